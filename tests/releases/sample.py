"""The graphs and config that the stored databases were made with. Only ever add to them."""

import threading
from typing import TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from tests.support import ANA, BEN, CHANNEL, REFUND


class Mail(TypedDict, total=False):
    to: str
    sent: bool


def confirm(state: Mail):
    return {"sent": interrupt({"question": "Send this mail?", "to": state["to"]})}


mail = StateGraph(Mail).add_node(confirm).add_edge(START, "confirm").compile()

# Cleared while a database is stored, so that runs are caught in the middle of a node.
may_go_on = threading.Event()
may_go_on.set()


class Slow(TypedDict, total=False):
    stall: str  # "before" or "after" the question
    sent: bool


def confirm_slowly(state: Slow):
    if state["stall"] == "before":
        may_go_on.wait()
    sent = interrupt("Send it?")
    if state["stall"] == "after":
        may_go_on.wait()
    return {"sent": sent}


slow = StateGraph(Slow).add_node(confirm_slowly).add_edge(START, "confirm_slowly").compile()

_POLICY = {"channel": CHANNEL, "approvers": [ANA, BEN]}
CONFIG = {
    "graphs": {
        "refund": {"graph": REFUND, **_POLICY},
        "mail": {"graph": "tests.releases.sample:mail", "quorum": 2, **_POLICY},
        "slow": {"graph": "tests.releases.sample:slow", **_POLICY},
        "chat": {"runs_in": "app", "answers": {"approve": "yes", "reject": "no"}, **_POLICY},
    }
}

# What `sayso audit verify` of the first release prints for format-1.sql.
FIRST_HEAD = "4f31b8d5438a6227a4a47948acb63cbcd8a502ea6c9ca034091701e26a42ee64"
