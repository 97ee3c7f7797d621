"""A graph that logs each node that it enters, for the tests of durability."""

import os
import threading
from pathlib import Path
from typing import TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt


class State(TypedDict, total=False):
    log: str
    first: bool
    second: bool


def entered(state, node):
    with Path(state["log"]).open("a") as log:
        print(node, file=log)


def first(state):
    approved = interrupt("Begin?")
    entered(state, "first")
    return {"first": approved}


def work(state):
    entered(state, "work")


def slow(state):
    entered(state, "slow")
    if os.environ.get("SLOW_HANGS"):
        threading.Event().wait()


def second(state):
    return {"second": interrupt("Finish?")}


graph = (
    StateGraph(State).add_sequence([first, work, slow, second]).add_edge(START, "first").compile()
)
