"""Graphs as users write them, and a ledger of what their nodes did."""

import operator
from collections import defaultdict
from typing import Annotated, TypedDict

from langgraph.config import get_config
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

_ledger = defaultdict(list)


class State(TypedDict, total=False):
    amount: int
    log: Annotated[list[str], operator.add]


def thread():
    return get_config()["configurable"]["thread_id"]


def do(effect):
    """A side effect with no protection, so that a repeat shows."""
    _ledger[thread()].append(effect)
    return effect


def done(case):
    """The side effects on a case's present thread, in order."""
    return list(_ledger[case["thread_id"]])


def failing(times=1):
    """A function that raises on its first calls."""
    failures = iter(range(times))

    def stumble():
        if next(failures, None) is not None:
            raise ConnectionError("the bank is down")

    return stumble


def forget():
    _ledger.clear()


def confirm(name, amount=5):
    """Ask in the one dialect that offers every action and checks nothing, and say what came."""
    allowed = dict.fromkeys(["allow_accept", "allow_edit", "allow_respond", "allow_ignore"], True)
    request = {"action_request": {"action": name, "args": {"amount": amount}}, "config": allowed}
    match interrupt([request]):
        case [{"type": "accept"}]:
            return f"{name} paid {amount!r}"
        case [{"type": "edit", "args": {"args": {"amount": edited}}}]:
            return f"{name} paid {edited!r}"
        case [{"type": "response", "args": text}]:
            return f"{name} heard {text}"
        case [{"type": "ignore"}]:
            return f"{name} refused"
    raise AssertionError("not an answer of this dialect")


def asking(name):
    """A node that asks, then acts."""
    return lambda state: {"log": [do(confirm(name))]}


def chain(state=State, /, **nodes):
    """A builder whose nodes run one after another."""
    return StateGraph(state).add_sequence(nodes.items()).add_edge(START, next(iter(nodes)))


def fan(state=State, /, **nodes):
    """A builder whose nodes run side by side."""
    builder = StateGraph(state)
    for name, node in nodes.items():
        builder.add_node(name, node).add_edge(START, name)
    return builder
