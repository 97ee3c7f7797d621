"""The tool calls that an answer would let run, where the question itself does not name them."""

from typing import Any, NamedTuple


class Call(NamedTuple):
    tool: str
    arguments: dict[str, Any]
    id: str | None = None


def pending_calls(messages: Any) -> list[Call]:
    """Return those of the model's last turn that have no result yet. `messages` is plain data."""
    answered = []
    for message in reversed(messages) if isinstance(messages, list) else ():
        match message:
            case {"tool_call_id": id}:
                answered.append(id)
            case {"tool_calls": [*calls]}:
                return [
                    Call(str(call["name"]), call["args"], call.get("id") and str(call["id"]))
                    for call in calls
                    if _is_call(call) and call.get("id") not in answered
                ]
    return []


def _is_call(value: Any) -> bool:
    return isinstance(value, dict) and "name" in value and isinstance(value.get("args"), dict)
