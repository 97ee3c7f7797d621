"""The manual's pages on configuration and for approvers."""

import re
import tomllib
from pathlib import Path

from sayso_bot.config import GraphConfig, NodeConfig, parse_config
from sayso_bot.rules.answers import Answers
from sayso_bot.rules.conditions import Condition
from sayso_bot.rules.hours import WorkingHours
from tests.policy.support import FINN, GROUPS
from tests.support import BEN, CHO, answer

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/configuration.md").read_text()
EXAMPLES = [tomllib.loads(text) for text in re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)]


def test_the_examples_load_and_the_first_does_what_the_page_says(start_bot):
    [_, legacy] = [parse_config(example, ROOT) for example in EXAMPLES]
    assert legacy.graphs["legacy"].nodes["billing/notify"].stop_on_reject

    bot = start_bot(EXAMPLES[0], groups=GROUPS)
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
    tables = GraphConfig, NodeConfig, Answers, WorkingHours, Condition
    keys = {field.alias or name for table in tables for name, field in table.model_fields.items()}
    sources = (
        path.read_text() for root in ("bot", "graph") for path in (ROOT / root).rglob("*.py")
    )
    variables = set(re.findall(r'"((?:SAYSO|SLACK|DATABASE)_[A-Z_]+)"', "".join(sources)))
    rows = "".join(line for line in PAGE.splitlines() if line.startswith("|"))
    assert len(variables) > 10
    # Sayso only hides SLACK_CLIENT_ID from Bolt.
    assert (keys | variables) - set(re.findall(r"`(\w+)`", rows)) == {"SLACK_CLIENT_ID"}
