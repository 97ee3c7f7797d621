"""The graphs that the Python dev server runs. typescript/graphs.ts has the same ones.

Each payment is a line in the file that LEDGER names, so that tests see what really ran.
"""

import json
import operator
import os
import time
from pathlib import Path
from typing import Annotated, Any, TypedDict

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.config import get_config
from langgraph.graph import START, StateGraph
from langgraph.runtime import get_runtime
from langgraph.types import interrupt

from tests.engines.sample import builder

sample = builder.compile()


class State(TypedDict, total=False):
    amount: int
    card: str
    wait_while: str  # a file; paying waits until it is gone
    fail_while: str  # a file; paying raises while it is there
    answers: Annotated[list[Any], operator.add]


def note(**entry):
    configurable = get_config()["configurable"]
    entry.update(thread=configurable["thread_id"], ledger=configurable.get("ledger"))
    with open(os.environ["LEDGER"], "a") as file:
        file.write(json.dumps({**entry, "context": get_runtime().context or {}}) + "\n")


def asks(*questions):
    def ask(state):
        facts = {key: state[key] for key in ("amount", "card") if key in state}
        return {"answers": [interrupt({"question": text, **facts}) for text in questions]}

    return ask


def pay(state):
    while "wait_while" in state and Path(state["wait_while"]).exists():
        time.sleep(0.05)
    if "fail_while" in state and Path(state["fail_while"]).exists():
        raise RuntimeError(f"The bank refused card {state.get('card')}")
    if all(state["answers"]):
        note(amount=state["amount"], answers=state["answers"])
    return {}


def chain(*nodes, **options):
    graph = StateGraph(State).add_sequence([*nodes, ("pay", pay)])
    return graph.add_edge(START, nodes[0][0]).compile(**options)


one = chain(("ask", asks("Pay?")))
three = chain(("ask", asks("First?", "Second?", "Third?")))
seq = chain(("legal", asks("Legal?")), ("finance", asks("Finance?")))
stops = chain(("prepare", lambda state: {}), interrupt_before=["pay"])
inner = StateGraph(State).add_node("ask", asks("Pay?")).add_edge(START, "ask").compile()
nested = chain(("review", inner))
parallel = (
    StateGraph(State)
    .add_node("legal", asks("Legal?"))
    .add_node("finance", asks("Finance?"))
    .add_node(pay)
    .add_edge(START, "legal")
    .add_edge(START, "finance")
    .add_edge(["legal", "finance"], "pay")
    .compile()
)
mixed = (
    StateGraph(State)
    .add_node("legal", asks("Legal?"))
    .add_node("bank", stops)
    .add_edge(START, "legal")
    .add_edge(START, "bank")
    .compile()
)


def refund(amount: int) -> str:
    """Pay money back."""
    note(amount=amount)
    return f"Refunded {amount}"


class Scripted(BaseChatModel):
    """Calls the refund tool once in each turn."""

    _llm_type = "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, *args, **options):
        call = {"name": "refund", "args": {"amount": 500}, "id": f"call{len(messages)}"}
        calls = [call] if messages[-1].type == "human" else []
        return ChatResult(generations=[ChatGeneration(message=AIMessage("Ok", tool_calls=calls))])


agent = create_agent(Scripted(), [refund], middleware=[HumanInTheLoopMiddleware({"refund": True})])


def delegate(state):
    """The agent's messages stay out of this graph's state."""
    agent.invoke({"messages": [{"role": "user", "content": "Refund me"}]})


helper = StateGraph(State).add_node(delegate).add_edge(START, "delegate").compile()
