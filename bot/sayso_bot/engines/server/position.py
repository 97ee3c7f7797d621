"""Where a thread stands, read from what its server says. Nothing here makes a call.

No single field says what a thread asks now. Its status is "error" after a bad resume, and
"interrupted" after a cancelled run. Its tasks still list the interrupts that were answered.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sayso._plain import fingerprint, plain
from sayso_bot.engines.base import Paused
from sayso_bot.engines.server import runs
from sayso_bot.engines.server.client import Json, Snapshot
from sayso_bot.rules.breakpoints import Breakpoint
from sayso_bot.rules.calls import Call, pending_calls
from sayso_bot.rules.question import Pause, Task

# LangGraph takes a resume whose keys have any other form for the answer itself, which is truthy.
_INTERRUPT_ID = re.compile(r"[0-9a-f]{32}")
_NO_RUN = (
    "The server does not have the run that paused this thread, so its assistant and context are "
    "not known. Carry the thread on from your application."
)


@dataclass(frozen=True)
class _Unfinished:
    """A task that has no result yet, in the innermost subgraph that the server shows."""

    node: str  # "parent/child" in a subgraph
    task: Json
    states: Sequence[Json]  # the root graph's first, and last that of the task's own graph


@dataclass
class Position:
    """Where a thread stands while no run is under way."""

    snapshot: Snapshot
    pauses: list[Paused] = field(default_factory=list)
    next: list[str] = field(default_factory=list)  # the nodes that have yet to finish
    errors: list[str] = field(default_factory=list)  # what any of those have raised
    obstacle: str | None = None  # why the thread cannot go on safely
    # It stands between two steps because a run was cancelled or broke off, and not to ask.
    cut_short: bool = False
    # It has stopped in order to ask, even if an obstacle keeps Sayso from answering.
    wants_answer: bool = False

    @property
    def values(self) -> Any:
        return plain(self.snapshot.state["values"])

    def find(self, pause: Pause) -> Paused | None:
        return next((paused for paused in self.pauses if paused.pause.key == pause.key), None)


def read(snapshot: Snapshot, marks: Mapping[str, str]) -> Position:
    """Work out a thread's position. `marks` tell the configured assistant's runs from others."""
    unfinished = list(_unfinished([snapshot.state], ""))
    position = Position(snapshot, next=list(dict.fromkeys(each.node for each in unfinished)))
    if not unfinished:
        return position
    for each in unfinished:
        if each.task.get("error"):
            position.errors.append(f"Node {each.node} raised {_error_text(each.task['error'])}")
        else:
            asked = (_interrupt(snapshot, each, raised) for raised in _live(snapshot, each.task))
            position.pauses += [paused for paused in asked if not position.find(paused.pause)]
    if not position.pauses and not position.errors:
        position.pauses = [_breakpoint(snapshot, unfinished)]
        position.cut_short = not snapshot.runs or snapshot.runs[-1]["status"] != "success"
    position.wants_answer = not (position.errors or position.cut_short)

    last = runs.that_paused(snapshot)
    if last and not runs.is_marked(last, marks):
        position.obstacle = f"The thread was last run by another assistant, {last['assistant_id']}."
        position.wants_answer = False
    else:
        position.obstacle = _obstacle(position, unfinished) if last else _NO_RUN
    if position.obstacle:
        position.pauses = []
    return position


def _breakpoint(snapshot: Snapshot, unfinished: Sequence[_Unfinished]) -> Paused:
    """Describe a thread that stands between two steps as a question: may the next nodes run?"""
    nodes = list(dict.fromkeys(each.node for each in unfinished))
    state = unfinished[0].states[-1]
    key, places = f"gate:{_checkpoint(state)}", [f"before:{node}" for node in nodes]
    pause = Pause(
        key=key,
        checkpoint=_checkpoint(snapshot.state),
        fingerprint=fingerprint(places),
        answers=runs.next_attempt(snapshot.runs, key),
        breakpoints=places,
    )
    values = state["values"] if isinstance(state["values"], dict) else {"state": state["values"]}
    # Nothing is editable: an update and a run are two calls, and a crash could come between them.
    return Paused(pause, nodes[0], Breakpoint(nodes, [], values, {}), calls=_calls(unfinished[0]))


def _unfinished(states: Sequence[Json], prefix: str) -> Iterator[_Unfinished]:
    for task in states[-1]["tasks"]:
        if task.get("result") is not None and not task.get("error"):
            continue
        node, child = prefix + task["name"], task.get("state")
        inner = list(_unfinished([*states, child], f"{node}/")) if child else []
        yield from inner
        # A node that calls a subgraph can also ask, or raise, by itself.
        is_explained = any(each.task.get("error") or each.task["interrupts"] for each in inner)
        if not inner or (not is_explained and (task.get("error") or task["interrupts"])):
            yield _Unfinished(node, task, states)


def _live(snapshot: Snapshot, task: Json) -> list[Json]:
    """Return a task's interrupts, without those that the thread's last run did not raise again."""
    by_task = snapshot.thread.get("interrupts") or {}
    raised = {each.get("id") for listed in by_task.values() for each in listed}
    if snapshot.thread["status"] != "interrupted" or not raised:
        return list(task["interrupts"])
    return [each for each in task["interrupts"] if each.get("id") in raised]


def _interrupt(snapshot: Snapshot, asking: _Unfinished, raised: Json) -> Paused:
    key, value, schema = str(raised.get("id")), raised.get("value"), raised.get("response_schema")
    checkpoint = _checkpoint(snapshot.state)
    namespace = asking.states[-1]["checkpoint"].get("checkpoint_ns") or ""
    pause = Pause(
        key=key,
        checkpoint=checkpoint,
        tasks=[Task(namespace, checkpoint, asking.task["id"])],
        answers=runs.next_attempt(snapshot.runs, key),
    )
    schema = schema if isinstance(schema, dict) else None
    state = {name: item for values in _values(asking) for name, item in values.items()}
    return Paused(pause, asking.node, value, schema, calls=_calls(asking), state=state)


def _obstacle(position: Position, unfinished: Sequence[_Unfinished]) -> str | None:
    """Say why an answer to one of the thread's interrupts might do more than answer it."""
    keys = [paused.pause.key for paused in position.pauses if not paused.pause.breakpoints]
    if not all(map(_INTERRUPT_ID.fullmatch, keys)):
        return (
            "The server gives an interrupt no id that a resume could name, so an answer might "
            "reach the wrong question. Upgrade LangGraph on the server to 1.0 or later."
        )
    for each in unfinished if keys and not position.errors else ():
        beside = each.states[-1]["tasks"]
        if len(each.states) > 1 and not any(task["interrupts"] for task in beside):
            return (
                f"Node {each.node} waits at a static breakpoint while another branch asks, and "
                "any answer would let it run. Call interrupt() in that node instead."
            )
    return None


def _values(asking: _Unfinished) -> list[dict[str, Any]]:
    """Return the state of the root graph, and then of each subgraph down to the one that asks."""
    return [plain(state["values"]) for state in asking.states if isinstance(state["values"], dict)]


def _calls(asking: _Unfinished) -> list[Call]:
    return [call for values in _values(asking) for call in pending_calls(values.get("messages"))]


def _checkpoint(state: Json) -> str:
    return str(state["checkpoint"]["checkpoint_id"])


def _error_text(error: str) -> str:
    """Read a server's error as text.

    The Python server gives an exception's repr, and the TypeScript server gives JSON.
    """
    try:
        return "{name}: {message}".format_map(json.loads(error))
    except (ValueError, KeyError, TypeError):
        return error
