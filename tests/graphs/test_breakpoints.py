"""Static breakpoints, beyond the table."""

from typing import Annotated

import pytest
from langgraph.graph import START, StateGraph
from langgraph.types import Command, Send
from pydantic import BaseModel, Field

from tests.graphs.driving import Case
from tests.graphs.samples import State, asking, chain, do, failing, fan
from tests.support import decide, events


def act(name):
    return lambda state: {"log": [do(f"{name} {state['amount']}")]}


def routed():
    builder = chain(assess=lambda state: {})
    for name in "auto", "settle", "audit":
        builder.add_node(name, act(name))

    def route(state):
        return "auto" if state["amount"] < 5 else "settle" if state["amount"] < 100 else "audit"

    builder.add_conditional_edges("assess", route)
    return builder.compile(interrupt_before=["settle", "audit"])


def by_goto():
    builder = chain(assess=lambda state: Command(goto="settle")).add_node("settle", act("settle"))
    return builder.compile(interrupt_before=["settle"])


def joined():
    builder = fan(left=lambda state: {}, right=lambda state: {}).add_node("settle", act("settle"))
    return builder.add_edge(["left", "right"], "settle").compile(interrupt_before=["settle"])


def sent():
    builder = StateGraph(State).add_node("settle", act("settle"))
    builder.add_conditional_edges(START, lambda _: [Send("settle", {"amount": n}) for n in (1, 2)])
    return builder.compile(interrupt_before=["settle"])


class Bounded(BaseModel):
    amount: Annotated[int, Field(gt=0)]


def stumbling():
    stumble = failing()
    builder = chain(assess=lambda state: {}, settle=lambda state: stumble() or act("settle")(state))
    return builder.compile(interrupt_before=["settle"])


def gate(builder):
    return builder.compile(interrupt_before=["settle"])


EDITABLE = {"nodes": {"settle": {"editable": ["amount"]}}}
GRAPHS = {
    **{graph.__name__: (graph(), EDITABLE) for graph in (routed, by_goto, joined, sent)},
    "bounded": (gate(chain(Bounded, settle=lambda state: {})), EDITABLE),
    "then_asks": gate(chain(settle=asking("a"))),
    "after_asking": chain(ask=asking("a"), settle=act("settle")).compile(interrupt_after=["ask"]),
    "before_subgraph": gate(chain(settle=chain(ask=asking("a")).compile())),
    "Approve": (stumbling(), EDITABLE),
    "Edit": (stumbling(), EDITABLE),
    "routed_async": (routed(), {**EDITABLE, "durability": "async"}),
}


@pytest.mark.parametrize("graph", ["routed", "routed_async"])
def test_an_edit_that_changes_the_route_is_recorded(bot, graph):
    case = Case(bot, graph)
    case.press("Edit", {"amount": "1"})
    assert (case["status"], case.done) == ("done", ["auto 1"])
    [change] = [e["details"] for e in events(bot, case.id) if e["kind"] == "rerouted"]
    assert (change["was"], change["now"]) == (["settle"], ["auto"])


@pytest.mark.parametrize("graph", ["routed", "routed_async"])
def test_an_edit_that_leads_to_another_breakpoint_asks_again(bot, graph):
    case = Case(bot, graph)
    case.press("Edit", {"amount": "500"})
    assert (case.asks, case.done) == (["Run audit?"], [])
    case.press("Approve")
    assert (case["status"], case.done) == ("done", ["audit 500"])


@pytest.mark.parametrize("graph", ["by_goto", "joined"])
def test_an_edit_keeps_a_route_that_no_single_edge_gives(bot, graph):
    case = Case(bot, graph)
    case.press("Edit", {"amount": "7"})
    assert (case["status"], case.done) == ("done", ["settle 7"])


def test_what_was_sent_to_a_node_is_shown_and_cannot_be_edited(bot):
    case = Case(bot, "sent")
    [question] = case["questions"]
    assert question["requested"]["sent_to_nodes"] == [{"settle": {"amount": n}} for n in (1, 2)]
    assert question["actions"] == ["approve", "reject"]
    case.press("Approve")
    assert sorted(case.done) == ["settle 1", "settle 2"]


def test_an_edit_is_held_to_the_states_bounds_and_editable_keys(bot):
    case = Case(bot, "bounded")
    assert case.press("Edit", {"amount": "0"}).errors == {"amount": "Must be more than 0."}
    assert decide(bot, case.id, "edit", values={"log": []}).status_code == 422
    case.press("Edit", {"amount": "7"})
    assert (case["status"], case["values"]) == ("done", {"amount": 7})


@pytest.mark.parametrize(
    ("graph", "titles", "effects"),
    [
        ("then_asks", ["Run settle?", "a"], ["a paid 5"]),
        ("before_subgraph", ["Run settle?", "a"], ["a paid 5"]),
        ("after_asking", ["a", "Carry on after ask?"], ["a paid 5", "settle 5"]),
    ],
)
def test_a_breakpoint_and_an_interrupt_each_need_their_own_answer(bot, graph, titles, effects):
    case = Case(bot, graph)
    for title in titles:
        assert case.asks == [title]
        case.press("Approve")
    assert (case["status"], case.done) == ("done", effects)


@pytest.mark.parametrize(("button", "amount"), [("Approve", 5), ("Edit", 7)])
def test_retry_keeps_the_approval_of_a_breakpoint(bot, button, amount):
    case = Case(bot, button)
    case.press(button, {"amount": "7"})
    assert case["status"] == "failed"
    case.press("Retry")
    assert (case["status"], case.done) == ("done", [f"settle {amount}"])
    assert len(case["questions"]) == 1
