"""Which decision an effect is shown on."""

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware

import sayso as library
from sayso_bot.engines.hosted.versions import names_tool_calls
from tests.audit.test_export import exported
from tests.graphs.driving import Case
from tests.graphs.samples import chain, fan
from tests.graphs.samples.agents import HELLO, Scripted


def pay(amount: int):
    """Pay."""
    return str(library.once(f"pay {amount}", lambda key: amount))


def asks(amount, then=pay):
    def node(state):
        if library.ask(f"Pay {amount}?", {"amount": amount}):
            then(amount)

    return node


def careless(state):
    library.ask("Pay?", {})
    pay(100)


def drifting():
    prices = iter([500, 900, 900, 900])
    return chain(node=lambda state: asks(next(prices))(state))


batch = create_agent(
    Scripted(turns=[[("pay", {"amount": 100}), ("pay", {"amount": 900})]]),
    [pay],
    middleware=[HumanInTheLoopMiddleware({"pay": True})],
)
SHAPES = {
    "batch": (batch, ["Approve", "Reject"], [[100], []]),
    "parallel": (fan(a=asks(100), b=asks(900)), ["Reject", "Approve"], [[], [900]]),
    "in turn": (chain(a=asks(100), b=asks(900)), ["Approve"] * 2, [[100], [900]]),
    "two stages": (chain(a=asks(9, then=str), b=asks(900)), ["Approve"] * 2, [[900], [900]]),
    "unused": (drifting(), ["Approve"] * 2, [[], [900]]),
    "a no ignored": (chain(node=careless), ["Reject"], [[100]]),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_export_and_the_cards_agree(serve, sayso, sayso_database, monkeypatch, shape):
    if shape == "batch" and not names_tool_calls():
        pytest.skip("this langgraph-prebuilt lists a call twice, as test_tool_results.py shows")
    graph, presses, wanted = SHAPES[shape]
    bot = serve(graph)
    case = Case(bot, "g", HELLO if shape == "batch" else None)
    for label in presses:
        case.press(label)
    monkeypatch.setenv("DATABASE_URL", sayso_database)
    rows = [row for row in exported(sayso) if row["kind"] == "decided"]
    for row, amounts in zip(rows, wanted, strict=True):
        effects = [{"name": f"pay {amount}", "result": amount} for amount in amounts]
        assert row["executed"] == (effects or "not reported")
        [question] = [q for q in case["questions"] if q["version"] == row["version"]]
        assert row["used"] == question["used"] == (shape != "unused" or bool(amounts))
        card = bot.card(case.id, row["version"]).text
        assert [n for n in (100, 900) if f"Done: pay {n}" in card] == amounts
