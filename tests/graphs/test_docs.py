"""The examples in docs/graphs.md and docs/threads.md, as one project."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from sayso_bot.testing import Client
from tests.graphs.driving import Case
from tests.graphs.samples.agents import HELLO
from tests.support import ANA, CHANNEL

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "graphs.md").read_text() + (DOCS / "threads.md").read_text()
FILES = dict(re.findall(r"```python\n# (\S+)\n(.*?)```", PAGE, re.DOTALL))
TOML = "".join(re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL))
SHOP = """
from types import SimpleNamespace
from tests.graphs.samples.agents import Scripted

model = Scripted(turns=[[("refund", {"order": "1", "amount": 500})]])
bank = SimpleNamespace(transfer=lambda amount, idempotency_key: amount)
"""
CUT = "Edit", {"amount": "50"}
EXAMPLES = {
    "plain": ({"post": "Hello"}, ("Approve",), "'published': True"),
    "form": ({}, ("Reply", {"carrier": "post", "due": "2027-01-04"}), "1 by post, due 04 January"),
    "agent": (HELLO, CUT, "Refunded 50 for order 1."),
    "inbox": ({"to": "kim@example.com"}, ("Reject",), "'type': 'ignore'"),
    "gate": ({"amount": 500}, CUT, "'paid': 50}"),
    "payout": ({"amount": 500, "payee": "kim@example.com"}, CUT, "'paid': 50}"),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    needed = rf'\1\nchannel = "{CHANNEL}"\napprovers = ["{ANA}"]'
    config = re.sub(r"^(graph = .*)$", needed, TOML, flags=re.MULTILINE)
    for name, text in {**FILES, "shop.py": SHOP, "sayso.toml": config}.items():
        (folder / name).write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "path", list(sys.path))
        yield folder
    for name in *EXAMPLES, "shop":
        sys.modules.pop(name, None)


@pytest.fixture(scope="module")
def bot(project, database):
    with Client(project / "sayso.toml", database) as client:
        yield client


def test_no_example_is_left_out():
    assert set(tomllib.loads(TOML)["graphs"]) == set(EXAMPLES)
    assert set(FILES) == {f"{name}.py" for name in (*EXAMPLES, "adopt")}
    assert PAGE.count("```python") == len(FILES)


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_runs(bot, name):
    given, press, result = EXAMPLES[name]
    case = Case(bot, name, given)
    case.press(*press)
    assert case["status"] == "done"
    assert result in str(case["values"])
    if name == "payout":
        assert case["executed"] == [{"name": "transfer", "result": 50}]
        assert "Check the address." in bot.card(case["follow_ups"][0]["id"]).text


@pytest.mark.faults
def test_the_adoption_script_hands_its_thread_over(bot, project, database):
    key = bot.api("GET", "/healthz").request.headers["X-API-Key"]
    settings = {"DATABASE_URL": database, "SAYSO_URL": bot.url, "SAYSO_API_KEY": key}
    environment = {**os.environ, **settings, "NO_PROXY": "*", "no_proxy": "*"}
    subprocess.run([sys.executable, "adopt.py"], cwd=project, env=environment, check=True)
    bot.settle()
    bot.click(bot.card("order-7"), "Approve", user=ANA)
    assert bot.case("order-7")["executed"] == [{"name": "paid", "result": 500}]
