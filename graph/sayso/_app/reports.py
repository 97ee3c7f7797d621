"""What the application tells Sayso about a thread."""

import json
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from sayso._app import effects
from sayso._app.application import Application
from sayso._app.link import Json, Refused
from sayso._app.position import Position, Question, conversations
from sayso._plain import plain

log = logging.getLogger("sayso")

_LARGEST_STATE = 256 * 1024  # characters of JSON; a whole request may have 1 MiB
_LAST_MESSAGES = 20
UNACCEPTABLE = (413, 422)  # the statuses with which Sayso refuses what a request holds


async def describe(
    application: Application, thread_id: str, position: Position, *, share_state: bool
) -> Json:
    """Return the part that a report and an outcome have in common."""
    scope = await effects.present_scope(application, thread_id)
    return {
        "interrupts": [
            await _interrupt(application, thread_id, position, question, scope)
            for question in ([] if position.broken else position.questions)
        ],
        "error": position.broken,
        "state": _shortened(plain(position.state.values)) if share_state else None,
        "executed": await effects.recorded(application, thread_id, scope),
    }


async def tool_messages(
    application: Application, thread_id: str, position: Position, interrupt: Json
) -> list[Json]:
    """Return the results of the tool calls that were waiting when `interrupt` was reported."""
    wanted = {call["id"] for call in interrupt["tool_calls"]}
    if not wanted:
        return []
    found = await conversations(application, thread_id, position, interrupt["mark"]["namespace"])
    latest = {message.get("tool_call_id"): message for each in found for message in each}
    return [
        {key: message.get(key) for key in ("tool_call_id", "name", "content", "status")}
        for id, message in latest.items()
        if id and id in wanted
    ]


async def send(request: Callable[[Json], Awaitable[Json]], body: Json) -> Json:
    """Send a report or an outcome. If Sayso cannot take all of it, send what matters most.

    A question that is too large for Sayso must not go unnoticed, so it becomes a failed case.
    """
    extras: Json = {"state": None} | ({"tool_messages": []} if "tool_messages" in body else {})
    without_results = [{**effect, "result": None} for effect in body.get("executed", ())]
    for attempt in body, body | extras, body | extras | {"executed": without_results}:
        try:
            return await request(attempt)
        except Refused as refusal:
            if refusal.status not in UNACCEPTABLE:
                raise
            problem = f"Sayso cannot take what the thread asks. {refusal}"
    log.error(problem)
    return await request(body | extras | {"interrupts": [], "executed": [], "error": problem})


async def _interrupt(
    application: Application, thread_id: str, position: Position, question: Question, scope: str
) -> Json:
    interrupt, mark = question.asked.interrupt, question.asked.mark
    schema = getattr(interrupt, "response_schema", None)  # older versions have none
    found = await conversations(application, thread_id, position, mark["namespace"])
    return {
        "id": interrupt.id,
        "value": plain(interrupt.value),
        "mark": mark,
        "memo": {"scope": scope},
        "node": question.node,
        "response_schema": plain(schema) if isinstance(schema, dict) else None,
        "tool_calls": [call for messages in found for call in _waiting_calls(messages)],
    }


def _waiting_calls(messages: list[Json]) -> list[Json]:
    """Return the tool calls of the model's last turn that have no result yet."""
    answered = []
    for message in reversed(messages):
        if "tool_call_id" in message:
            answered.append(message["tool_call_id"])
        elif isinstance(calls := message.get("tool_calls"), list):
            return [
                {key: call.get(key) for key in ("id", "name", "args")}
                for call in calls
                if isinstance(call, dict) and isinstance(call.get("args"), dict)
                if call.get("id") not in answered
            ]
    return []


def _shortened(state: Any) -> Any:
    """Cut a state down to what a report may hold.

    A long conversation keeps its last messages. After that the largest values are left out.
    """
    if not isinstance(state, dict) or _size(state) <= _LARGEST_STATE:
        return state
    if isinstance(state.get("messages"), list):
        state["messages"] = state["messages"][-_LAST_MESSAGES:]
    sizes = {key: _size(value) for key, value in state.items()}
    total = sum(sizes.values())
    for key in sorted(sizes, key=sizes.__getitem__, reverse=True):
        if total > _LARGEST_STATE:
            state[key], total = "⟨too large to send⟩", total - sizes[key]
    return state


def _size(value: Any) -> int:
    return len(json.dumps(value))
