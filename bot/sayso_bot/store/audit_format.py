"""How events are stored and hashed. Every later release must read this, so it never changes.

The chain covers an event's codes, and a salted digest of its values. Once the values and the salt
are deleted, the chain still holds, and the digest tells nothing about them.
"""

import hashlib
import json
from datetime import UTC, datetime
from typing import Any

from pydantic_core import to_json

_LONG = 200  # characters; shorter text costs less to repeat than to share
_PART_SIZE = 4096

# The first format kept values among the codes, under these keys, and hashed them as they were.
_FIRST_FORMAT_VALUES = {
    "started": {"input"},
    "adopted": {"input"},
    "restarted": {"input"},
    "failed": {"error"},
    "cancelled": {"executed"},
    "done": {"executed"},
    "asked": {"title", "requested"},
    "voted": {"reason", "values"},
    "decided": {"title", "reason", "reply", "requested", "approved"},
    "withdrawn": {"reason"},
    "executed": {"name", "result"},
    "attempted": {"name", "result"},
}
FIRST_FORMAT_KINDS = list(_FIRST_FORMAT_VALUES)


def digest(*parts: object) -> str:
    return hashlib.sha256("\n".join(map(str, parts)).encode()).hexdigest()


def stamp(moment: datetime) -> str:
    """Write a time as the hashes cover it."""
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def as_json(value: Any) -> str:
    return to_json(value).decode()


def codes_of_first_format(kind: str, data: str) -> str:
    """Return what an erasure leaves of the `data` of an event that has no digest."""
    if kind not in _FIRST_FORMAT_VALUES:
        return data
    fields = json.loads(data)
    if not isinstance(fields, dict):  # it was tampered with, which its hash will show
        return data
    return json.dumps({k: v for k, v in fields.items() if k not in _FIRST_FORMAT_VALUES[kind]})


def pieces_of(values: dict[str, Any], parts: dict[str, str]) -> list[str]:
    """Cut the JSON of `values` into pieces. A long piece goes into `parts`, and leaves its name.

    A payload is cut in the same places whichever event holds it, so it is stored once. So is a
    conversation that grows at its end, because all but its last part stay the same.
    """
    pieces = []
    for section in _sections(values, as_json(values)):
        for start in range(0, len(section), _PART_SIZE):
            piece = section[start : start + _PART_SIZE]
            if len(piece) < _LONG:
                pieces.append(piece)
            else:
                name = digest(piece)[:32]
                parts[name] = piece
                pieces.append(name)
    return pieces


def _sections(value: Any, text: str) -> list[str]:
    """Cut `text`, the JSON of `value`, before and after each long member of an object."""
    if len(text) < _LONG or not isinstance(value, dict):
        return [text]
    sections, done = [], 0
    for member in value.values():
        member_text = as_json(member)
        if len(member_text) >= _LONG:
            start = text.index(member_text, done)
            sections += [text[done:start], *_sections(member, member_text)]
            done = start + len(member_text)
    return [*sections, text[done:]]
