"""A rule on a tool holds however the call is gated."""

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import tool
from langgraph.graph import MessagesState
from langgraph.types import interrupt

import sayso
from tests.graphs.driving import Case
from tests.graphs.samples import chain, do, done, thread
from tests.graphs.samples.agents import HELLO, Scripted
from tests.support import ANA, CHO

RULES = [{"when": {"tool": "wire", "field": "amount", "over": 1000}, "approvers": [CHO]}]


def sends(amount: int):
    return do(f"wired {amount}")


def asks_itself(amount: int):
    return sends(amount) if interrupt("Wire it?") else "refused"


def times_out_once(amount: int):
    def send(key):
        sends(amount)
        if len(done({"thread_id": thread()})) == 1:
            raise TimeoutError

    return str(sayso.once("wire", send))


def agent(code, amount, **options):
    model = Scripted(turns=[[("wire", {"amount": amount})]])
    return create_agent(model, [tool("wire", description="Wire money.")(code)], **options)


def ways(amount):
    gated = {"middleware": [HumanInTheLoopMiddleware({"wire": True})]}
    inner = agent(asks_itself, amount)
    return {
        "middleware": agent(sends, amount, **gated),
        "breakpoint": agent(sends, amount, interrupt_before=["tools"]),
        "interrupt": inner,
        "subgraph": chain(MessagesState, outer=lambda state: inner.invoke(HELLO) and {}),
        "flaky": agent(times_out_once, amount, **gated),
    }


GRAPHS = {
    f"{way}-{amount}": (graph, {"rules": RULES})
    for amount in (5, 5000)
    for way, graph in ways(amount).items()
}


@pytest.mark.parametrize("way", ["middleware", "breakpoint", "interrupt", "subgraph"])
def test_a_large_call_needs_the_rules_seat_and_a_small_one_does_not(bot, way):
    small, large = (Case(bot, f"{way}-{amount}", HELLO) for amount in (5, 5000))
    assert "the tool is wire and amount is over 1,000" in large.card().text
    for case in small, large:
        case.press("Approve", user=ANA)
    assert (small.done, large.done) == (["wired 5"], [])
    large.press("Approve", user=CHO)
    assert large.done == ["wired 5000"]


def test_running_it_again_needs_the_seats_that_the_first_time_did(bot):
    case = Case(bot, "flaky-5000", HELLO)
    for user in ANA, CHO:
        case.press("Approve", user=user)
    case.press("Retry")
    case.press("Run it again", user=ANA)
    assert case.done == ["wired 5000"]
    case.press("Run it again", user=CHO)
    assert case.done == ["wired 5000"] * 2
