"""Static breakpoints. They leave no mark, so waiting at one looks like a crash just before it."""

import json
from collections.abc import Container, Sequence
from typing import Any

from langgraph.checkpoint.base import CheckpointTuple
from langgraph.types import Command, Overwrite, StateSnapshot, StateUpdate

from sayso._plain import fingerprint
from sayso_bot.config import GraphConfig
from sayso_bot.engines.base import Paused
from sayso_bot.engines.hosted import internals, schemas
from sayso_bot.engines.hosted.internals import Graph
from sayso_bot.engines.hosted.saver import GuardedSaver
from sayso_bot.rules.breakpoints import SENT, Breakpoint
from sayso_bot.rules.question import Pause, Task, Values
from sayso_bot.rules.value_types import json_schema, schema_like

# On the checkpoint that an approved edit makes, so that the approval survives a crash after it.
_EDIT_MARK = "sayso_edit"


async def pause_at(
    graph: Graph, state: StateSnapshot, head: CheckpointTuple, config: GraphConfig
) -> Paused | None:
    """Return the breakpoint that a thread stands at, unless an approved edit has passed it."""
    coming = _names(state)
    before = _among(coming, graph.interrupt_before_nodes)
    after = []
    if coming and graph.interrupt_after_nodes:
        after = _among(await _ran_last(graph, state), graph.interrupt_after_nodes)
    places = [*(f"before:{node}" for node in before), *(f"after:{node}" for node in after)]
    if set(places) <= set(_edit_mark(state).get("gated", ())):
        return None
    configured = (config.nodes[n] for n in (*coming, *after) if n in config.nodes)
    names = [key for node in configured if not node.edits_payload for key in node.editable]
    values = state.values if isinstance(state.values, dict) else {"state": state.values}
    if sends := internals.sends_in(head):  # these carry their own input, which no edit reaches
        values, names = {**values, SENT: [{s.node: s.arg} for s in sends]}, []
    editable = {
        key: json_schema(schemas.state_adapter(graph, key)) or schema_like(values[key])
        for key in names
        if key in values
    }
    checkpoint, node = head.checkpoint["id"], (before or after)[0]
    pause = Pause(
        key=f"gate:{checkpoint}",
        checkpoint=checkpoint,
        fingerprint=fingerprint(places),
        breakpoints=places,
    )
    return Paused(pause, node, Breakpoint(before, after, values, editable))


async def was_passed(saver: GuardedSaver, pause: Pause, *, edited: bool) -> bool:
    """Read from the checkpoint tables whether the thread has gone on from this breakpoint."""
    place = Task("", pause.checkpoint, "")
    later = await internals.children(saver, saver.thread_id, place)
    if edited:  # an edit is first stored as pending writes, which alone change nothing
        return any(_EDIT_MARK in child for child in later)
    saved = await saver.aget_tuple(internals.at(saver.thread_id, place))
    moved_on = any(child["source"] == "loop" for child in later)
    return moved_on or bool(saved and saved.pending_writes)


async def edit(
    graph: Graph, state: StateSnapshot, pause: Pause, edits: Values, editable: Container[str]
) -> None:
    """Write the edit as the nodes before the breakpoint, so that their edges are followed again.

    An `editable` key is replaced. Any other is a verdict from config, and goes through its reducer.
    """
    update: dict[str, Any] = {}
    for key, value in edits.items():
        if key not in editable:
            update[key] = value
            continue
        adapter = schemas.state_adapter(graph, key)
        typed = adapter.validate_python(value) if adapter else value
        update[key] = (
            Overwrite(typed) if isinstance(graph.channels[key], schemas.REDUCING) else typed
        )
    if "__root__" in graph.channels:  # a state without keys is written whole
        update = {**state.values, **update}
    writers = await _ran_last(graph, state, hidden=True)
    branches = getattr(getattr(graph, "builder", None), "branches", {})
    # A route chosen by Command(goto=...) is in no edge, and would be lost.
    fixed = bool(writers) and writers != ["__start__"] and not any(map(branches.get, writers))
    first: Any = Command(update=update, goto=_names(state)) if fixed else update
    updates = [StateUpdate(first, writers[0] if writers else None)]
    updates += [StateUpdate({}, writer) for writer in writers[1:]]
    mark = json.dumps({"of": pause.checkpoint, "gated": pause.breakpoints, "next": _names(state)})
    thread = {"thread_id": state.config["configurable"]["thread_id"]}
    await graph.abulk_update_state(
        {"configurable": thread, "metadata": {_EDIT_MARK: mark}}, [updates]
    )


def rerouted(state: StateSnapshot) -> dict[str, list[str]] | None:
    """Say how an edit, if it made the latest checkpoint, has changed where the graph goes."""
    was, now = _edit_mark(state).get("next"), _names(state)
    return {"was": was, "now": now} if was and set(was) != set(now) else None


def _edit_mark(state: StateSnapshot) -> dict[str, Any]:
    mark: dict[str, Any] = json.loads(str((state.metadata or {}).get(_EDIT_MARK, "{}")))
    parent = (state.parent_config or {}).get("configurable", {}).get("checkpoint_id")
    return mark if mark.get("of") == parent else {}


async def _ran_last(graph: Graph, state: StateSnapshot, *, hidden: bool = False) -> list[str]:
    """Return the nodes of the last real step. An update of the state since then changes nothing."""
    while state.parent_config and state.metadata:
        parent = await graph.aget_state(state.parent_config)
        if state.metadata["source"] not in ("update", "fork"):
            adjacent = parent.metadata and parent.metadata["step"] == state.metadata["step"] - 1
            return _names(parent, hidden) if adjacent and state.metadata["source"] == "loop" else []
        state = parent
    return []


def _names(state: StateSnapshot, hidden: bool = False) -> list[str]:
    return list(dict.fromkeys(t.name for t in state.tasks if hidden or t.name != "__start__"))


def _among(nodes: list[str], listed: str | Sequence[str]) -> list[str]:
    return [node for node in nodes if listed == "*" or node in listed]
