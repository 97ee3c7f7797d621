"""The examples of the pages about set-up, the API, commands, the record and erasure."""

import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from sayso_bot.cli.terminal import Exit
from sayso_bot.config import parse_config
from sayso_bot.store.audit import COLUMNS
from tests.cli.running import client_settings
from tests.support import ANA, BEN

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?) *```", (DOCS / page).read_text())


def is_part(part, whole):
    if isinstance(part, dict):
        return all(is_part(value, whole[key]) for key, value in part.items())
    if isinstance(part, list):
        return len(part) == len(whole) and all(map(is_part, part, whole))
    return part == whole


@pytest.fixture
def bot(start_bot, sayso, tmp_path):
    (tmp_path / "sayso.toml").write_text(*blocks("slack-setup.md", "toml"))
    return start_bot(groups={"S0SUPPORT": [BEN]})


@pytest.mark.faults
def test_slack_setup(bot, sayso, tmp_path, sayso_database):
    [env] = blocks("slack-setup.md", "dotenv")
    env = env.replace("xoxb-…", bot.slack.bot_token).replace("xapp-…", bot.slack.app_token)
    (tmp_path / ".env").write_text(env)
    settings = {"SLACK_API_URL": bot.slack.api_url, "DATABASE_URL": sayso_database}
    commands = [b.replace("C0123ABCD", "C0REFUNDS") for b in blocks("slack-setup.md", "sh")]
    ran = [sayso(*shlex.split(command)[1:], **settings) for command in commands]
    assert [r.code for r in ran] == [0, 0, 0, 0]
    assert "Slack accepts them (Socket Mode)" in ran[1].out
    listed = re.findall(
        r"(?m)^\| `([a-z]+(?::[a-z.]+)?)` \|", (DOCS / "slack-setup.md").read_text()
    )
    assert listed == yaml.safe_load(ran[0].out)["oauth_config"]["scopes"]["bot"]


@pytest.mark.faults
@pytest.mark.timeout(300)
@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_api(bot, tmp_path, sayso_database):
    env = {
        **os.environ,
        **client_settings(bot, ANA, BEN),
        "ANAS_KEY": f"key-of-{ANA}",
        "DATABASE_URL": sayso_database,
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "no_proxy": "127.0.0.1",
    }
    printed = []
    pages = "api.md", "cli.md", "record.md", "erasure.md"
    for block in [b for page in pages for b in blocks(page, "sh")]:
        ran = subprocess.run(["bash", "-ec", block], env=env, capture_output=True, text=True)
        assert ran.returncode == 0, ran
        printed.append(ran.stdout)
        bot.settle()
    assert is_part(json.loads(*blocks("api.md", "json")), bot.case("R-1042"))
    assert bot.case("R-1043")["values"]["paid"] == 250_000
    with (tmp_path / "refunds.csv").open(encoding="utf-8-sig") as file:
        assert {row["case"] for row in csv.DictReader(file)} == {"R-1042", "R-1043"}
    assert printed[-3].startswith("The record is intact")
    assert re.findall(r"\(refund\): ([\w ]+)", printed[-1]) == ["would be erased", "erased"]
    kept = (
        parse_config(tomllib.loads(*blocks("erasure.md", "toml")), tmp_path).graphs["refund"].keep
    )
    assert (kept.state.days, kept.values.days) == (30, 400)
    assert [c for c in COLUMNS if f"`{c}`" not in (DOCS / "record.md").read_text()] == []

    page = (DOCS / "cli.md").read_text()
    assert re.findall(r"(?m)^\| (\d) \|", page) == [str(code) for code in (0, *map(int, Exit))]
    routes = bot.api("GET", "/openapi.json").json()["paths"]
    named = {f"{method.upper()} {path}" for path in routes for method in routes[path]}
    page = (DOCS / "api.md").read_text() + (DOCS / "application-reference.md").read_text()
    assert named == set(re.findall(r"`((?:GET|POST|PUT|DELETE) /\S+)`", page))
