"""Any Python value as JSON data that Postgres stores and a person can read."""

import dataclasses
import hashlib
import json
import math
import re
from collections import deque
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from enum import Enum
from typing import Any

from pydantic import BaseModel

MAX_DEPTH = 100  # past the API's limit of 64, and short of what pydantic can read back
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def plain(value: Any, _parents: tuple[int, ...] = ()) -> Any:
    """Turn any value into JSON data.

    Equal values give equal results in every process, so results can be compared.
    """
    match value:
        case None | bool():
            return value
        case Enum():
            return plain(value.value, _parents)
        case str():
            return _UNSTORABLE.sub(lambda found: f"⟨U+{ord(found[0]):04X}⟩", str(value))
        case int():
            return int(value) if value.bit_length() < 1000 else str(Decimal(value))
        case float():
            return float(value) if math.isfinite(value) else str(value)
        case Decimal():
            return _number(value)
        case date() | time():
            return value.isoformat()
    if id(value) in _parents:
        return "⟨contains itself⟩"
    if len(_parents) >= MAX_DEPTH:
        return _describe(value)
    inner = (*_parents, id(value))
    if isinstance(value, BaseModel):
        value = dict(value)
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    match value:
        case Mapping():
            return _mapping(value, inner)
        case set() | frozenset():
            return sorted((plain(item, inner) for item in value), key=json.dumps)
        case list() | tuple() | deque():
            return [plain(item, inner) for item in value]
    return _describe(value)


def fingerprint(value: Any) -> str:
    return hashlib.sha256(json.dumps(plain(value), sort_keys=True).encode()).hexdigest()


def _number(value: Decimal) -> int | float | str:
    """Return a JSON number where that is exact, and text where it would lose digits."""
    if value.is_finite() and abs(value.adjusted()) < 100:
        if value == value.to_integral_value():
            return int(value)
        if Decimal(repr(float(value))) == value:
            return float(value)
    return str(value)


def _mapping(value: Mapping[Any, Any], parents: tuple[int, ...]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, item in value.items():
        name = plain(key, parents)
        name = name if isinstance(name, str) else json.dumps(name, ensure_ascii=False)
        while name in result:  # 1 and "1" are two keys, and neither may hide the other
            name += "′"
        result[name] = plain(item, parents)
    return result


def _describe(value: Any) -> Any:
    try:
        text = repr(value) if isinstance(value, bytes | BaseException) else str(value)
    except Exception:
        text = f"<{type(value).__name__}>"
    return plain(_ADDRESS.sub("", text))
