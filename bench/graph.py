"""The four-node graph that every side runs. Its effect is a datagram to the benchmark."""

import asyncio
import os
import socket
import time
from typing import Any, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

_outbox = socket.socket(type=socket.SOCK_DGRAM)


class State(TypedDict, total=False):
    order: str
    amount: int
    thinks: float  # the seconds that the first node spends in a model call
    weighs: int  # the bytes that it adds to the state
    notes: str
    fee: int
    approved: bool
    paid: int


async def assess(state: State) -> State:
    if seconds := state.get("thinks"):
        await asyncio.sleep(seconds)
    return _assessment(state)


def assess_on_a_thread(state: State) -> State:
    time.sleep(state.get("thinks", 0))
    return _assessment(state)


def _assessment(state: State) -> State:
    return {"fee": state["amount"] // 100, "notes": os.urandom(state.get("weighs", 0) // 2).hex()}


async def check(state: State) -> State:
    return {"amount": state["amount"] - state["fee"]}


async def approve(state: State) -> State:
    question = {"title": "Pay?", "order": state["order"], "amount": state["amount"]}
    return {"approved": interrupt(question)}


async def pay(state: State) -> State:
    if not state["approved"]:
        return {"paid": 0}
    _outbox.sendto(state["order"].encode(), ("127.0.0.1", int(os.environ["BENCH_EFFECT_PORT"])))
    return {"paid": state["amount"]}


def _build(first: Any) -> Any:
    builder = StateGraph(State).add_sequence([("assess", first), check, approve, pay])
    return builder.add_edge(START, "assess").compile()


graph, sync_graph = _build(assess), _build(assess_on_a_thread)
