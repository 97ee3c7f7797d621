"""The manual's pages on configuration, policy, reminders and redaction, and for approvers."""

import re
import tomllib
from pathlib import Path

import pytest

from sayso_bot.config import GraphConfig, NodeConfig, parse_config
from sayso_bot.rules.answers import Answers
from sayso_bot.rules.conditions import Condition
from sayso_bot.rules.hours import WorkingHours
from sayso_bot.rules.servers import ServerConfig
from tests.policy.support import FINN, GROUPS
from tests.support import BEN, CHO, answer

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/configuration.md").read_text()


def example(page):
    [text] = re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    return tomllib.loads(text)


@pytest.mark.parametrize("page", ["configuration.md", "reminders.md", "redaction.md"])
def test_the_example_loads(page):
    assert len(parse_config(example(page), ROOT).graphs) == 1


def test_the_policy_example_does_what_the_page_says(start_bot):
    bot = start_bot(example("policy.md"), groups=GROUPS)
    bot.start("refund", {"order": "1", "amount": 1_000_001}, id="R-1042")
    for person in BEN, CHO, FINN:
        assert bot.case("R-1042")["status"] == "waiting"
        answer(bot, bot.card("R-1042"), "Approve", user=person)
    assert bot.case("R-1042")["status"] == "done"

    commands = re.findall(r"^\| `/approvals(.*?)`", (ROOT / "docs/approvers.md").read_text(), re.M)
    replies = {bot.command(text, user=BEN).text for text in commands}
    assert len(replies) == 5
    assert [reply for reply in replies if "There is no case" in reply] == []


def test_every_key_and_every_variable_is_in_a_table():
    tables = GraphConfig, NodeConfig, Answers, WorkingHours, Condition, ServerConfig
    keys = {field.alias or name for table in tables for name, field in table.model_fields.items()}
    sources = (
        path.read_text() for root in ("bot", "graph") for path in (ROOT / root).rglob("*.py")
    )
    variables = set(re.findall(r'"((?:SAYSO|SLACK|DATABASE)_[A-Z_]+)"', "".join(sources)))
    rows = "".join(line for line in PAGE.splitlines() if line.startswith("|"))
    assert len(variables) > 10
    # Sayso only hides SLACK_CLIENT_ID from Bolt.
    assert (keys | variables) - set(re.findall(r"`(\w+)`", rows)) == {"SLACK_CLIENT_ID"}
