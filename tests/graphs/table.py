"""Every dialect and shape, and what each button must bring about."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from langgraph.checkpoint.memory import InMemorySaver

from tests.graphs.samples import agents, chain, dialects, shapes
from tests.graphs.samples.agents import HELLO, LOOK_UP, MAIL, PAY
from tests.support import ANA


@dataclass
class Way:
    """What follows when the first card gets one answer."""

    effects: list
    values: dict | None = None  # typed into the modal
    then: tuple = ()  # (title, button, values) for each later card
    status: str = "done"
    told: str = ""  # what an agent's model must have heard


@dataclass
class Row:
    graph: Any
    title: str  # of the first card
    ways: dict[str, Way]  # by button; the card must offer exactly these
    keys: dict = field(default_factory=dict)
    input: Any = None
    before: tuple = ()  # effects that need no answer


ENDS = Way([], status="cancelled")
YES_OR_NO = {"Approve": Way(["True"]), "Reject": Way(["False"])}
WORDS = {"answers": {"approve": "yes", "reject": {"no": 0}}, "reply": True}
IN_WORDS = {
    "Approve": Way(["'yes'"]),
    "Reply": Way(["'Later'"], {"Reply": "Later"}),
    "Reject": Way(["{'no': 0}"]),
}


def _plain():
    order = dialects.Order("Ship it?", Decimal("9.50"), date(2027, 1, 4))
    for name, payload, title in [
        ("text", "Go on?", "Go on?"),
        ("dict", {"question": "Send it?", "to": "Kim"}, "Send it?"),
        ("none", None, "Approve confirm?"),
        ("list", [1, ("two", 3.0)], "Approve confirm?"),
        ("dataclass", order, "Ship it?"),
        ("unstorable", {"n": 2**70, "thing": object(), "nul": "\0"}, "Approve confirm?"),
    ]:
        yield f"plain_{name}", Row(dialects.hearing(payload), title, YES_OR_NO)
    graph = dialects.hearing("Go on?")
    yield "plain_answers", Row(graph, "Go on?", IN_WORDS, {"nodes": {"confirm": WORDS}})
    keys = {"nodes": {"child/confirm": WORDS}}
    yield "plain_in_subgraph", Row(chain(child=graph.compile()), "Go on?", IN_WORDS, keys)
    ways = {"Approve": Way(["went on"]), "Reject": ENDS}
    keys = {"nodes": {"confirm": {"stop_on_reject": True}}}
    yield "plain_stop_on_reject", Row(dialects.deaf(), "Go on?", ways, keys)


def _typed():
    for name, schema in ("bool", bool), ("json_bool", {"type": "boolean"}):
        graph = dialects.hearing("Go on?", response_schema=schema)
        yield f"schema_{name}", Row(graph, "Go on?", YES_OR_NO)
    for name, schema, values, heard in [
        ("model", dialects.Shipping, {"carrier": "post"}, "Shipping(carrier='post', boxes=1)"),
        ("text", str, {"answer": "Kim"}, "'Kim'"),
        ("number", int, {"answer": "0"}, "0"),
        ("choice", Literal["x", "y"], {"answer": "y"}, "'y'"),
        ("json", dict[str, int], {"answer": "{}"}, "{}"),
    ]:
        ways = {"Reply": Way([heard], values), "Reject": ENDS}
        yield f"schema_{name}", Row(dialects.hearing("How?", response_schema=schema), "How?", ways)
    ways = {
        "Approve": Way([f"True Decimal('5.50') None ('{ANA}',)"]),
        "Edit": Way([f"True Decimal('1.1') Less ('{ANA}',)"], {"amount": "1.10", "Reason": "Less"}),
        "Reply": Way([f"False Decimal('5.50') Why? ('{ANA}',)"], {"Reply": "Why?"}),
        "Reject": Way([f"False Decimal('5.50') No ('{ANA}',)"], {"Reason": "No"}),
    }
    yield "ask", Row(dialects.with_ask(), "Pay?", ways)


def _tool_ways(*others, then=()):
    edit, reason = {"amount": "7", "urgent": "Yes"}, "Paid last week"
    return {
        "Approve": Way(["paid 5", *others], then=then, told="pay: paid 5"),
        "Edit": Way(["paid 7 urgently", *others], edit, then, told="paid 7 urgently"),
        "Reply": Way([*others], {"Reply": "Ask Kim"}, then, told="pay: Ask Kim"),
        "Reject": Way([*others], {"Reason": reason}, then, told=f"with reason: {reason}"),
    }


def _agents():
    def row(graph, ways, before=()):
        return Row(graph, "Run pay?", ways, input=HELLO, before=before)

    for mode in "batched", "per_call":
        one = agents.agent(mode, [PAY])
        yield mode, row(one, _tool_ways())
        ways = _tool_ways("looked up", then=[("Run mail?", "Reject", None)])
        before = ("looked up",) if mode == "per_call" else ()
        yield f"{mode}_three_calls", row(agents.agent(mode, [MAIL, LOOK_UP, PAY]), ways, before)
        only = agents.agent(mode, [PAY], pay_allows={"allowed_decisions": ["approve"]})
        yield f"{mode}_only_approve", row(only, {"Approve": Way(["paid 5"]), "Reject": ENDS})
        yield f"{mode}_from_a_tool", row(agents.supervisor(one), _tool_ways())
    yield "from_an_async_tool", row(agents.supervisor(one, asynchronous=True), _tool_ways())


def _inbox():
    def ways(*others, then=()):
        edited = {"action": "pay", "args": {"amount": 7, "to": "Kim"}}
        return {
            "Approve": Way([("accept", None), *others], then=then),
            "Edit": Way([("edit", edited), *others], {"amount": "7"}, then),
            "Reply": Way([("response", "Why?"), *others], {"Reply": "Why?"}, then),
            "Reject": Way([("ignore", None), *others], then=then),
        }

    yield "inbox", Row(dialects.agent_inbox("pay"), "pay", ways())
    yield "inbox_unlisted", Row(dialects.agent_inbox("pay", listed=False), "pay", ways())
    both = ways(("response", "Later"), then=[("mail", "Reply", {"Reply": "Later"})])
    yield "inbox_two", Row(dialects.agent_inbox("pay", "mail"), "pay", both)
    graph = dialects.agent_inbox("pay", accept=False, respond=False, ignore=False)
    yield "inbox_only_edit", Row(graph, "pay", {"Edit": ways()["Edit"], "Reject": ENDS})


def _breakpoints():
    ways = {
        "Approve": Way(["assessed", "paid 5 after ['assessed']"]),
        "Edit": Way(["assessed", "paid 7 after ['new']"], {"amount": "7", "log": '["new"]'}),
        "Reject": Way(["assessed"], status="cancelled"),
    }
    keys = {"nodes": {"settle": {"editable": ["amount", "log"]}}}
    for name, options, title in [
        ("before", {"interrupt_before": ["settle"]}, "Run settle?"),
        ("after", {"interrupt_after": ["assess"]}, "Carry on after assess?"),
        ("both", {"interrupt_after": ["assess"], "interrupt_before": ["settle"]}, "Run settle?"),
        ("saver", {"interrupt_before": ["settle"], "checkpointer": InMemorySaver()}, "Run settle?"),
    ]:
        graph = dialects.gated(**options)
        yield f"static_{name}", Row(graph, title, ways, keys, before=("assessed",))
    then = [("Run settle?", "Approve", None)]
    ways = {
        "Approve": Way(["assessed", "paid 5 after ['assessed']"], then=then),
        "Edit": Way(["assessed", "paid 7 after ['assessed']"], {"amount": "7"}, then),
        "Reject": ENDS,
    }
    keys = {"nodes": {"assess": {"editable": ["amount"]}}}
    yield "static_every_node", Row(dialects.gated(interrupt_before="*"), "Run assess?", ways, keys)


def _shapes():
    """The second question gets another answer than the first, so that a misplaced one shows."""
    answers = [
        ("Approve", None, "paid 5"),
        ("Reject", None, "refused"),
        ("Edit", {"amount": "7"}, "paid 7"),
        ("Reply", {"Reply": "Why?"}, "heard Why?"),
    ]
    ways = {
        first[0]: Way([f"a {first[2]}", f"b {second[2]}"], first[1], [("b", *second[:2])])
        for first, second in zip(answers, [*answers[1:], answers[0]], strict=True)
    }
    for shape in *shapes.IN_TURN, *shapes.SIDE_BY_SIDE:
        yield shape.__name__, Row(shape(), "a", ways)
    yield "asking_tools", Row(agents.with_asking_tools(), "a", ways, input=HELLO)
    for durability in "async", "exit":
        for shape in shapes.subgraph_of_one_node, shapes.parallel:
            keys = {"durability": durability}
            yield f"{shape.__name__}_{durability}", Row(shape(), "a", ways, keys)


TABLE = dict(r for rows in (_plain, _typed, _agents, _inbox, _breakpoints, _shapes) for r in rows())
