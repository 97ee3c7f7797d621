"""`sayso init` and `sayso manifest`, and settings as people save them."""

import json
import os
import re
from pathlib import Path
from unittest import mock
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
import yaml

import sayso_bot
from sayso_bot import settings
from sayso_bot.config import load_config
from sayso_bot.rules.errors import SetupError
from sayso_bot.sandbox.methods import METHODS
from tests.processes import Replica
from tests.support import ANA, eventually
from tests.test_serve import AGENT, THEIR_GRAPH_PY

PACKAGE = Path(sayso_bot.__file__).parent


@pytest.mark.faults
def test_what_init_writes_runs_at_once_in_the_sandbox(sayso, tmp_path, sayso_database):
    (tmp_path / "agent.py").write_text(AGENT)
    (tmp_path / "graph.py").write_text(THEIR_GRAPH_PY)
    graphs = {"mail": "./agent.py:graph", "v1.2 메일": {"path": "./agent.py:graph"}, "js": "a.ts:g"}
    (tmp_path / "langgraph.json").write_text(json.dumps({"graphs": graphs}), "utf-8-sig")
    ran = sayso("init")
    assert "Left out js" in ran.out
    assert list(load_config(tmp_path / "sayso.toml").graphs) == ["mail", "v1.2-메일"]

    filled = f"SAYSO_API_KEY=app\nSAYSO_APPROVER_KEYS={ANA}:ana\nDATABASE_URL={sayso_database}\n"
    (tmp_path / ".env").write_text((tmp_path / ".env.example").read_text() + filled)
    server = Replica(["serve", "--sandbox"], tmp_path, os.environ)
    try:
        at = "--url", server.wait_until_healthy().url
        eventually(lambda: "The sandbox is at" in server.log)
        assert "<html" in httpx.get(server.url, trust_env=False).text
        assert sayso("start", "mail", '{"to": "a@example.com"}', "--id", "M-1", *at).code == 0
        eventually(lambda: "M-1 is waiting" in sayso("show", "M-1", *at).out)
        assert sayso("decide", "M-1", "approve", "--version", 1, "--wait", 30, *at).code == 0
        assert (tmp_path / "sent.txt").read_text() == "a@example.com\n"
    finally:
        server.kill()


def test_init_overwrites_nothing_and_its_comments_are_real_settings(sayso, tmp_path):
    path = tmp_path / "sayso.toml"
    (tmp_path / ".env.example").write_text("MINE=1\n")
    assert "SLACK_BOT_TOKEN=" in sayso("init").out
    path.write_text(uncommented := re.sub(r"(?m)^# (?=\w+ = |\[)", "", path.read_text()))
    assert load_config(path).graphs["refund"].escalate_to == ("U0HEAD",)
    assert sayso("init", "./other.py:graph").code == 2
    assert (path.read_text(), (tmp_path / ".env.example").read_text()) == (uncommented, "MINE=1\n")


@pytest.mark.parametrize("text", ["{", "[]", '{"graphs": {"a": 1}}'])
def test_init_names_a_bad_langgraph_json(sayso, tmp_path, text):
    (tmp_path / "langgraph.json").write_text(text)
    ran = sayso("init")
    assert (ran.code, ran.err.startswith("sayso: langgraph.json")) == (2, True)
    assert not (tmp_path / "sayso.toml").exists()


def test_the_manifest_and_its_link(sayso):
    socket, http = sayso("manifest"), sayso("manifest", "--url", "https://bot.example.com/")
    assert socket.out == (PACKAGE.parents[1] / "manifest.yml").read_text()
    for ran in socket, http:
        [linked] = parse_qs(urlsplit(ran.err.split()[-1]).query)["manifest_json"]
        assert json.loads(linked) == yaml.safe_load(ran.out)
    assert http.out.count("url: https://bot.example.com/slack/events\n") == 3
    assert yaml.safe_load(http.out)["settings"]["socket_mode_enabled"] is False
    assert sayso("manifest", "--url", "https://bot.example.com/slack/events").out == http.out
    assert sayso("manifest", "--url", "http://bot.example.com").code == 2


def test_the_scopes_are_those_of_the_methods_that_the_code_calls(sayso):
    family = "apps|auth|chat|conversations|files|pins|reactions|team|usergroups|users|views"
    callers = (p for p in PACKAGE.rglob("*.py") if p.parent.name not in ("sandbox", "postgres"))
    source = "".join(path.read_text() for path in callers)
    called = set(re.findall(rf'"((?:{family})(?:\.[a-zA-Z]+)+)"', source))
    assert not re.findall(rf"client\.(?:{family})_", source)  # which the line above would miss
    needs = {name: {method.scope} - {None} for name, method in METHODS.items()}
    needs["conversations.info"] = {"channels:read", "groups:read"}  # by the kind of channel
    needs["apps.connections.open"] = set()  # the app token's
    needed = {"commands"}.union(*(needs[name] for name in called))
    assert set(yaml.safe_load(sayso("manifest").out)["oauth_config"]["scopes"]["bot"]) == needed


def test_a_config_as_people_save_it(tmp_path):
    path = tmp_path / "sayso.toml"
    text = '[graphs.a]\r\ngraph = " a:b "\r\nchannel = " c0ops"\r\napprovers = ["u0ana "]\r\n'
    path.write_text(text + 'remind_every = " 2 Hours "\r\n', "utf-8-sig")
    read = load_config(path).graphs["a"]
    assert (read.graph, read.channel, read.approvers) == ("a:b", "C0OPS", (ANA,))
    assert read.remind_every.total_seconds() == 7200
    path.write_text(text, "utf-16")
    with pytest.raises(SetupError, match="Save it as UTF-8"):
        load_config(path)


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_an_env_file_as_people_save_it(tmp_path, scheme):
    text = f'DATABASE_URL = {scheme}://db/x \r\nexport SAYSO_APPROVER_KEYS=" u0ana : k1, "\r\n'
    (tmp_path / ".env").write_text(text, "utf-8-sig")
    with mock.patch.dict(os.environ):
        settings.load_env_file(tmp_path)
        assert settings.database_url() == "postgresql://db/x"
        assert settings.api_keys().approvers == {"k1": ANA}


@pytest.mark.parametrize(
    "line", ["DATABASE_URL: postgres://secret", 'A="secret', "A\0=\0secret", "DATABASE_URL:secret"]
)
def test_a_line_of_env_that_would_be_skipped_is_named(sayso, tmp_path, line):
    (tmp_path / ".env").write_text(f"# comment\n\n{line}\n")
    ran = sayso("audit", "verify")
    assert (ran.code, ".env: line 3 " in ran.err, "secret" in ran.err) == (2, True, False)
