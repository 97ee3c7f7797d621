"""Showing a list of chat messages as the turns of a conversation."""

from typing import Any

from sayso_bot.rules.durations import counted
from sayso_bot.rules.question import Prompt, Values
from sayso_bot.slack.views.blocks import Block, labelled, leaf, line, quote
from sayso_bot.slack.views.labels import readable
from sayso_bot.slack.views.text import chunks, short
from sayso_bot.slack.views.values import as_json

LAST_TURNS = 3
_LONGEST_REQUEST = 200  # characters
_SPEAKERS = {
    **dict.fromkeys(("human", "user"), "Person"),
    **dict.fromkeys(("ai", "assistant"), "Agent"),
    **dict.fromkeys(("system", "developer"), "Instructions"),
    "tool": "Result",
}
# What a chat message has beside the parts that are shown. Any other key makes it plain data.
_BOOKKEEPING = {"role", "type", "id", "name", "tool_call_id", "status", "artifact"}
_BOOKKEEPING |= {"additional_kwargs", "response_metadata", "usage_metadata", "invalid_tool_calls"}


def is_conversation(value: Any) -> bool:
    def is_turn(item: Any) -> bool:
        if not isinstance(item, dict) or "content" not in item or _role(item) not in _SPEAKERS:
            return False
        return item.keys() <= {"content", "tool_calls", *_BOOKKEEPING}

    return isinstance(value, list) and bool(value) and all(map(is_turn, value))


def all_turns(label: str, messages: list[Values]) -> list[Block]:
    parts = [line(leaf(f"{label}:", bold=True))]
    for message in messages:
        first, *rest = chunks(said(message)) or [""]
        parts.append(quote(leaf(f"{_SPEAKERS[_role(message)]}: ", bold=True), first))
        parts += map(quote, rest)
    return parts


def last_turns(label: str, messages: list[Values]) -> list[Block]:
    caption, *turns = all_turns(label, messages[-LAST_TURNS:])
    if (earlier := len(messages) - LAST_TURNS) > 0:
        note = f"the last {LAST_TURNS}, after {counted(earlier, 'earlier turn')}"
        caption = labelled(label, leaf(note, italic=True))
    return [caption, *turns]


def leading_up(prompt: Prompt) -> list[Block]:
    """Show what an agent was asked before its call, or the turns before a terse payload."""
    turns = prompt.turns
    if prompt.tool:
        asked = (short(turn.text, _LONGEST_REQUEST) for turn in turns)
        return [line(leaf(f"The agent was asked: “{text}”", italic=True)) for text in asked]
    parts = [line(leaf("Said before this:", bold=True))] if turns else []
    for turn in turns:
        first, *rest = chunks(turn.text) or [""]
        speaker = "Result" if turn.speaker == "tool" else turn.speaker.capitalize()
        parts += [quote(leaf(f"{speaker}: ", bold=True), first), *map(quote, rest)]
    return parts


def said(message: Values) -> str:
    """Return a turn's words, and the calls that it asks for."""
    content, calls = message["content"], message.get("tool_calls") or []
    texts = [*map(_content, _as_list(content)), *map(_call, _as_list(calls))]
    return "\n".join(filter(None, texts))


def _role(message: Values) -> str:
    return str(message.get("role", message.get("type")))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _content(part: Any) -> str:
    match part:
        case str():
            return part
        case {"type": "text", "text": str(text)}:
            return text
    return as_json(part)


def _call(call: Any) -> str:
    match call:
        case {"name": str(name), "args": arguments}:
            return f"Wants to run: {readable(name)} {as_json(arguments)}"
    return f"Wants to run: {as_json(call)}"
