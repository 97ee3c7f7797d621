"""The four-node graph that both sides run. Its effect is a datagram to the benchmark."""

import os
import socket
from typing import TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

_outbox = socket.socket(type=socket.SOCK_DGRAM)


class State(TypedDict, total=False):
    order: str
    amount: int
    fee: int
    approved: bool
    paid: int


async def assess(state: State) -> State:
    return {"fee": state["amount"] // 100}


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


graph = (
    StateGraph(State)
    .add_sequence([assess, check, approve, pay])
    .add_edge(START, "assess")
    .compile()
)
