"""Adds to a pause what surrounds it: the state, the tool calls under way, and the node's source."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from langgraph.types import StateSnapshot

from sayso._plain import plain
from sayso_bot.engines.base import Paused
from sayso_bot.engines.hosted import internals
from sayso_bot.engines.hosted.saver import GuardedSaver
from sayso_bot.engines.hosted.sources import Sources
from sayso_bot.rules import holds
from sayso_bot.rules.calls import Call, pending_calls
from sayso_bot.rules.readings import Reading


def with_readings(paused: Paused, sources: Sources, within: Sequence[str] = ()) -> Paused:
    if paused.pause.breakpoints:
        return paused
    found = sources.readings_in(paused.node)
    if within and any(reading.tool for reading in found):
        found = [reading for reading in found if reading.tool in (None, within[-1])]
    return dataclasses.replace(paused, readings=holds.that_asked(found, paused.value))


async def with_surroundings(
    paused: Paused, saver: GuardedSaver, sources: Sources, root: StateSnapshot, root_state: Any
) -> Paused:
    """Walk from the root graph down to the subgraph that asks. `root_state` is plain data."""
    state = dict(root_state) if isinstance(root_state, dict) else {}
    calls = pending_calls(state.get("messages"))
    own = next((t for t in root.tasks if any(t.id == task.id for task in paused.pause.tasks)), None)
    sent = await internals.tools_sent_to(saver, saver.thread_id, paused.pause.tasks, own)
    innermost = list(calls)
    for task in (task for task in reversed(paused.pause.tasks) if task.namespace):
        saved = await saver.aget_tuple(internals.at(saver.thread_id, task))
        values = plain(internals.state_in(saved)) if saved else {}
        state |= values
        calls += (pending := pending_calls(values.get("messages")))
        innermost = pending or innermost
    paused = with_readings(paused, sources, sent)
    within = [*sent, *_closest_tool(paused.readings, innermost, sources, sent)]
    return dataclasses.replace(paused, calls=calls, within=list(dict.fromkeys(within)), state=state)


def _closest_tool(
    readings: Sequence[Reading], pending: list[Call], sources: Sources, sent: list[str]
) -> list[str]:
    """Name the tool that asks where it has no task of its own, or the one that is asked about."""
    names = {call.tool for call in pending}
    asking = {reading.tool for reading in readings}
    if len(possible := (asking & names) or asking) == 1 and (tool := possible.pop()):
        return [tool] if tool in names or not names else []
    if len(names) != 1 or sent:
        return []
    # A tool that has a question of its own keeps its answers for that one.
    asks_itself = any(reading.tool in names for reading in sources.survey().readings)
    return [] if asks_itself and readings else list(names)
