"""The graph that every engine's suite runs. What it has done is in the thread's `log`."""

import operator
from pathlib import Path
from typing import Annotated, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

SETTINGS = {"answers": {"approve": "yes", "reject": "no"}, "redact": ["card_number"]}


class State(TypedDict, total=False):
    amounts: list[int]  # one question for each, in turn
    fails_while: str  # a file: `pay` raises for as long as it exists
    answers: list[str]
    log: Annotated[list[str], operator.add]


def ask(state):
    questions = [{"amount": n, "card_number": "4000123412341234"} for n in state["amounts"]]
    return {"answers": [interrupt(question) for question in questions]}


def pay(state):
    if state.get("fails_while") and Path(state["fails_while"]).exists():
        raise RuntimeError("The bank is closed.")
    pairs = zip(state["amounts"], state["answers"], strict=True)
    return {"log": [f"{'paid' if said == 'yes' else 'kept'} {n}" for n, said in pairs]}


builder = StateGraph(State).add_sequence([ask, pay]).add_edge(START, "ask")
