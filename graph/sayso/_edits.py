"""An edit comes back as JSON data. What it replaces may have held dates and decimals."""

import contextlib
from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from sayso._plain import fingerprint, plain


def with_inner_types(original: Any, edit: Any) -> Any:
    """Give each part of an edited dict or list the type that the original has there."""
    if isinstance(original, dict) and isinstance(edit, dict):
        keys = dict(zip(plain(original), original, strict=True))
        return {
            keys.get(name, name): _like(original[keys[name]], part) if name in keys else part
            for name, part in edit.items()
        }
    if original and type(original) in (list, tuple) and isinstance(edit, list | tuple):
        last = len(original) - 1
        return type(original)(_like(original[min(n, last)], part) for n, part in enumerate(edit))
    return edit


def _like(original: Any, edit: Any) -> Any:
    if fingerprint(original) == fingerprint(edit):
        return original
    if isinstance(original, dict) or type(original) in (list, tuple, bool, int, str):
        return with_inner_types(original, edit)
    with contextlib.suppress(PydanticUserError, ValidationError):
        return TypeAdapter(type(original)).validate_python(edit)
    return edit
