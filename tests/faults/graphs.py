"""One graph for the tests of replicas and of Slack. Its input says how its nodes misbehave."""

import asyncio
import os
import signal
import sys
import time
from pathlib import Path
from typing import TypedDict

from langgraph.graph import START, StateGraph

import sayso


class State(TypedDict, total=False):
    folder: str
    name: str
    then: str | None
    card_number: str
    approved: bool


def mark(state, step):
    with Path(state["folder"], "steps.txt").open("a") as steps:
        print(state["name"], step, os.getpid(), file=steps)


def steps(folder, name, step):
    """The process of each time that this step was taken."""
    path = folder / "steps.txt"
    lines = (line.split() for line in (path.read_text() if path.exists() else "").splitlines())
    return [int(line[2]) for line in lines if line[:2] == [name, step]]


def release(folder):
    (folder / "released").touch()


def _block(state):
    while not Path(state["folder"], "released").exists():
        time.sleep(0.05)


def ask(state):
    fields = {key: state[key] for key in ("name", "card_number") if key in state}
    return {"approved": bool(sayso.ask("Go ahead?", fields))}


async def work(state):
    mark(state, "work")
    released = Path(state["folder"], "released").exists()
    match None if released else state.get("then"):
        case "block":
            await asyncio.to_thread(_block, state)
        case "block the loop":
            _block(state)
        case "await for ever":
            await asyncio.Event().wait()
        case "run env":
            await (await asyncio.create_subprocess_shell("env > env.txt")).wait()
        case "exit":
            sys.exit(3)
        case "exit in a thread":
            await asyncio.to_thread(sys.exit, 3)
        case "die":
            os.kill(os.getpid(), signal.SIGKILL)
        case "raise":
            raise RuntimeError(f"The bank refused {state.get('card_number')}.")
    return {}


def pay(state):
    if state["approved"]:
        sayso.once("payout", lambda key: mark(state, "pay"))
    return {}


graph = StateGraph(State).add_sequence([ask, work, pay]).add_edge(START, "ask").compile()
