"""A `card` table in config, and the example of it in docs/cards.md."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from sayso_bot.config import parse_config
from sayso_bot.dialects.settings import settings_for
from sayso_bot.rules.appearance import CardConfig
from sayso_bot.rules.errors import SetupError
from sayso_bot.rules.question import Prompt
from sayso_bot.sandbox import reading
from sayso_bot.slack.views import card, subject
from tests.policy.support import asks_its_input
from tests.rules import making
from tests.support import answer, config

PAGE = (Path(__file__).parents[2] / "docs/cards.md").read_text()
LINK = {"links": {"Order": "https://admin.example.com/orders/{order}"}}


def waiting(values, table, title="Go on?"):
    settings = CardConfig.model_validate(table)
    prompt = Prompt(title=title, requested=values, actions=["approve", "reject"], card=settings)
    return making.waiting_case(making.policy(), prompt)


def above_the_line(values, table, **options):
    blocks = card.card(waiting(values, table, **options), 1, making.policy())["blocks"]
    return reading.text(blocks[: blocks.index({"type": "divider"})]).splitlines()


def test_the_manuals_example_gives_the_card_that_it_shows(serve):
    [payload] = re.findall(r"(?s)```json\n(.*?)```", PAGE)
    table = tomllib.loads(re.findall(r"(?s)```toml\n(.*?)```", PAGE)[0])["graphs"]["shop"]["card"]
    drawn = re.findall(r"(?s)```text\n(.*?)```", PAGE)[-1]
    bot = serve(asks_its_input(), card=table)
    bot.start("g", {"payload": json.loads(payload)}, id="C-1")
    shown = bot.card("C-1")
    assert shown.text.startswith(drawn)
    assert "https://admin.example.com/orders/A%2F17" in str(shown.blocks)
    assert "Refund 49.99 USD on order A/17" in shown.fallback
    answer(bot, shown, "Approve")
    assert shown.text.startswith("✅ Approved: Refund 49.99 USD on order A/17")
    assert [key for key in CardConfig.model_fields if f"| `{key}` |" not in PAGE] == []


def test_missing_fields_leave_the_default_card():
    table = {
        "title": "Refund {order}",
        "labels": {"sku": "Item"},
        "money": {"cents": {"currency": "USD", "minor_units": True}},
        "diff": ["before", "after"],
        **LINK,
    }
    values = {"before": "old", "cents": "unknown"}
    assert above_the_line(values, table) == [
        "🟡 To decide: Go on?",
        "Before: old",
        "Cents: unknown",
    ]


def test_config_hides_neither_the_graphs_title_nor_a_value():
    table = {"title": "Nothing to see", "labels": {"payer": "Party", "payee": "Party"}}
    assert above_the_line({"payer": "A", "payee": "B"}, table, title="Wire it all?") == [
        *("🟡 To decide: Nothing to see", "Wire it all?"),
        *("Party (payer): A", "Party (payee): B"),
    ]


def test_a_diff_of_lines_keeps_those_that_did_not_change():
    values = {"old": "a\nb\nc", "new": "a\nB\nc"}
    shown = above_the_line(values, {"diff": ["old", "new"]})
    assert shown[1:] == ["Old → New:", "  a", "- b", "+ B", "  c"]


@pytest.mark.parametrize(
    ("order", "path"),
    [("../x?y#z", "..%2Fx%3Fy%23z"), (17, "17"), ("..", None), ({"a": 1}, None), (None, None)],
)
def test_a_value_cannot_lead_a_link_elsewhere(order, path):
    [question] = waiting({"order": order}, LINK).questions
    expected = {"Order": f"https://admin.example.com/orders/{path}"} if path else {}
    assert subject.links(question) == expected


def test_a_redacted_value_stays_out_of_the_title_and_of_links(serve):
    bot = serve(asks_its_input(), card={"title": "Ship {order}", **LINK}, redact=["order"])
    bot.start("g", {"payload": {"order": "SECRET-17"}}, id="C-1")
    shown = bot.card("C-1")
    assert shown.text.startswith("🟡 To decide: Ship [redacted]")
    assert re.search("SECRET|example.com", str(shown.blocks)) is None


def test_a_tools_table_is_laid_over_its_nodes_and_the_graphs():
    keys = {
        "card": {"title": "Graph", "labels": {"a": "Graph", "b": "Graph"}, **LINK},
        "nodes": {"tools": {"card": {"title": "Node", "labels": {"b": "Node"}}}},
        "tools": {"pay": {"card": {"title": "Tool"}}},
    }
    section = parse_config(config(**keys), Path()).graphs["g"]
    found = settings_for(section, "tools", ["pay"]).card
    assert (found.title, found.labels) == ("Tool", {"a": "Graph", "b": "Node"})
    assert found.links == LINK["links"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"title": "{amount * 2}"}, "only a field's name"),
        ({"links": {"Site": "https://{host}/x"}}, "the host must be fixed"),
        ({"links": {"Site": "javascript:alert(1)"}}, "begins with https://"),
        ({"money": {"fee": {"currency": "dollars"}}}, "three letters"),
        ({"diff": ["text"]}, "name two fields"),
        ({"hide": ["amount"]}, "hide"),
    ],
)
def test_a_mistake_is_named_at_the_start(table, message):
    with pytest.raises(SetupError, match=message):
        parse_config(config(card=table), Path())
