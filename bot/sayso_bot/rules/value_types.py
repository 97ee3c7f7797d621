"""The Python types of a graph's values, as JSON Schema for a form and back again for an edit."""

from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter

from sayso._edits import with_inner_types
from sayso._plain import plain
from sayso_bot.rules.question import Schema


def schema_like(value: Any) -> Schema:
    """Return a schema that holds an edit to the types of the value it replaces."""
    if isinstance(value, dict):
        return {"type": "object", "properties": {str(k): schema_like(v) for k, v in value.items()}}
    if isinstance(value, list | tuple):
        alike = value and all(type(item) is type(value[0]) for item in value)
        return {"type": "array", "items": schema_like(value[0]) if alike else {}}
    return json_schema(None if value is None else adapter_for(type(value)))


def value_like(original: Any, edit: Any) -> Any:
    """Return an edit, which is JSON data, in the type of the value it replaces."""
    # The edit is None, or a whole number gets a fraction, only where its form has allowed that.
    if edit is None:
        return None
    adapter = None if original is None or type(original) is int else adapter_for(type(original))
    return with_inner_types(original, adapter.validate_python(edit) if adapter else edit)


def json_schema(adapter: TypeAdapter[Any] | None) -> Schema:
    try:
        schema: Schema = plain(adapter.json_schema()) if adapter else {}
    except Exception:
        return {}
    return schema


def adapter_for(kind: Any) -> TypeAdapter[Any] | None:
    """Return a type's validator, or None if pydantic cannot check it.

    Such values go to the graph as they are.
    """
    try:
        return _cached_adapter(kind)
    except TypeError:  # unhashable metadata
        return _cached_adapter.__wrapped__(kind)


@lru_cache(maxsize=1024)
def _cached_adapter(kind: Any) -> TypeAdapter[Any] | None:
    try:
        adapter: TypeAdapter[Any] = TypeAdapter(kind)
        adapter.rebuild()
    except Exception:
        return None
    return adapter
