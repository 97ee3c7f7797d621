"""Graphs of each shape, with what people answer and what must come of it.

Answers differ from one question to the next, so one that is given twice shows in the result.
"""

import operator
from dataclasses import dataclass, field
from typing import Annotated, TypedDict

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langgraph.config import get_config
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

import sayso

LEDGER = "ledger.txt"


class State(TypedDict, total=False):
    amount: int
    got: Annotated[list[str], operator.add]


def pay(key):
    """The outside world: a line for each payment, in the replica's folder."""
    with open(LEDGER, "a") as ledger:
        print(get_config()["configurable"]["thread_id"].partition(":")[0], file=ledger)
    return "paid"


def asks(*titles):
    return lambda state: {"got": [f"{t}={interrupt({'question': f'{t}?'})}" for t in titles]}


def says(word):
    return lambda state: {"got": [word]}


def chain(**nodes):
    return StateGraph(State).add_sequence(list(nodes.items())).add_edge(START, next(iter(nodes)))


plain = chain(a=asks("First"), b=asks("Second"), end=says("end"))
twice = chain(both=asks("First", "Second"), end=says("end"))
subgraph = chain(inner=chain(both=asks("First", "Second")).compile(), end=says("end"))

parallel = chain(a=asks("First")).add_node("b", asks("Second")).add_edge(START, "b")
parallel.add_node("end", says("end")).add_edge(["a", "b"], "end")

gate = chain(
    draft=says("draft"), settle=lambda state: {"got": [f"{state['amount']}"]}, end=says("end")
).compile(interrupt_before=["settle", "end"])


def _pay_between_questions(state):
    first = sayso.ask("First?", {"amount": state["amount"]}, editable=["amount"])
    sayso.once("payout", pay)
    second = interrupt({"question": "Second?"})
    return {"got": [f"First={first.values['amount']}", f"Second={second}"]}


once = chain(both=_pay_between_questions)


class _Model(BaseChatModel):
    _llm_type = "scripted"

    def bind_tools(self, tools, **kwargs):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        results = sorted(f"{m.name}={m.status}" for m in messages if isinstance(m, ToolMessage))
        calls = [{"name": name, "args": {}, "id": name} for name in ("first", "second")]
        reply = AIMessage(" ".join(results)) if results else AIMessage("", tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])


batch = create_agent(
    _Model(),
    [tool(name, description=name)(lambda: "ran") for name in ("first", "second")],
    middleware=[HumanInTheLoopMiddleware({"first": True, "second": True})],
)


@dataclass(frozen=True)
class Shape:
    answers: dict[str, str]  # a question's node or title, and the button to press
    got: list[str]
    input: dict = field(default_factory=lambda: {"amount": 500})
    settings: str = ""
    payments: int = 0
    tool_results: int = 0


EDITED = 50
_YES_NO = Shape({"First?": "Approve", "Second?": "Reject"}, ["First=True", "Second=False", "end"])
SHAPES = {
    "plain": _YES_NO,
    "twice": _YES_NO,
    "parallel": _YES_NO,
    "subgraph": _YES_NO,
    "gate": Shape(
        {"settle": "Edit", "end": "Approve"},
        [f"{EDITED}", "draft", "end"],
        settings='nodes.settle.editable = ["amount"]',
    ),
    "batch": Shape(
        {"Run first?": "Approve", "Run second?": "Reject"},
        ["first=success", "second=error"],
        input={"messages": [{"role": "user", "content": "Go"}]},
        tool_results=1,
    ),
    "once": Shape(
        {"First?": "Edit", "Second?": "Reject"}, [f"First={EDITED}", "Second=False"], payments=1
    ),
}


def result(values):
    return sorted(
        values["messages"][-1]["content"].split() if "messages" in values else values["got"]
    )


def check_answers(shape, values, where):
    """Require that each answer reached its own question. The error says what the graph got."""
    got = result(values)
    assert got == shape.got, f"a misplaced answer: {' '.join(got)}, at {where}"


# How that error begins when the first question's Approve has answered the second one too.
APPROVED_TWICE = "^a misplaced answer: First=True Second=True"
