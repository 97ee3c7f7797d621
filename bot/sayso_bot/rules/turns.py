"""The end of a conversation, for a question whose payload says too little by itself."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any, Literal

from sayso_bot.rules.question import Turn

_MOST_TURNS = 3
_SPEAKERS: dict[Any, Literal["person", "agent", "tool"]] = {
    "human": "person",
    "user": "person",
    "ai": "agent",
    "assistant": "agent",
    "tool": "tool",
}


def last_turns(messages: Any) -> list[Turn]:
    """Return the last turns of a conversation, oldest first.

    `messages` is plain data. Instructions to the model are no turn.
    """
    return list(islice(_newest_first(messages), _MOST_TURNS))[::-1]


def last_request(messages: Any) -> list[Turn]:
    """Return the last thing that a person said, if any. It tells why an agent makes a call."""
    return list(islice((t for t in _newest_first(messages) if t.speaker == "person"), 1))


def _newest_first(messages: Any) -> Iterator[Turn]:
    for message in reversed(messages) if isinstance(messages, list) else ():
        match message:
            case {"content": content}:
                role = message.get("role", message.get("type"))
                text = "\n".join([*_texts(content), *_calls(message.get("tool_calls"))])
            case [str(role), str(text)]:
                pass
            case str(text):
                role = "user"
            case _:
                continue
        if text.strip() and (speaker := _SPEAKERS.get(str(role))):
            yield Turn(speaker=speaker, text=text.strip())


def _texts(content: Any) -> list[str]:
    parts = content if isinstance(content, list) else [content]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    return [text for text in texts if isinstance(text, str) and text]


def _calls(calls: Any) -> list[str]:
    return [
        f"Wants to run: {call.get('name')} {json.dumps(call.get('args'), ensure_ascii=False)}"
        for call in (calls if isinstance(calls, list) else ())
        if isinstance(call, dict)
    ]
