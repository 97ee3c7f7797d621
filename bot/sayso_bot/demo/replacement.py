"""An ordinary graph that asks for a choice and then for a text. It ships nothing.

It does not use Sayso. The `nodes` tables of the demo's config say how each question is asked.
"""

from typing import TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

_WAYS = ["Post, in 4 days", "Courier, tomorrow", "Pick-up at the shop"]


class Replacement(TypedDict, total=False):
    order: str
    item: str
    problem: str
    way: str
    note: str
    shipment: str


def choose_way(state: Replacement) -> Replacement:
    question = f"How do we send the new {state['item']}?"
    return {"way": interrupt({"question": question, "order": state["order"], "options": _WAYS})}


def write_note(state: Replacement) -> Replacement:
    return {"note": interrupt("What should the note in the parcel say?")}


def ship(state: Replacement) -> Replacement:
    return {"shipment": f'dry run: {state["way"]}, with the note "{state["note"]}"'}


graph = (
    StateGraph(Replacement)
    .add_sequence([choose_way, write_note, ship])
    .add_edge(START, "choose_way")
    .compile()
)
