"""A graph's own types: checking what is sent to it, and describing what may be edited."""

import dataclasses
from typing import Annotated, Any

from langgraph.channels import BinaryOperatorAggregate
from langgraph.channels.base import BaseChannel
from langgraph.channels.delta import DeltaChannel
from pydantic import BaseModel, TypeAdapter, ValidationError

from sayso_bot.engines.hosted import internals
from sayso_bot.engines.hosted.internals import Graph
from sayso_bot.rules.errors import Invalid
from sayso_bot.rules.value_types import adapter_for, json_schema

REDUCING = BinaryOperatorAggregate, DeltaChannel


def typed_input(graph: Graph, data: Any) -> Any:
    """Convert JSON input to the types that the graph's nodes expect."""
    builder = getattr(graph, "builder", None)
    if builder is None:  # the functional API
        channel = graph.channels.get(str(graph.input_channels))
        return _validated(adapter_for(getattr(channel, "UpdateType", Any)), data, "input")
    schema = builder.input_schema
    channels = builder.schemas[schema]
    if "__root__" in channels:
        return data
    if not isinstance(data, dict):
        raise Invalid(
            f"input must be an object, with keys from: {', '.join(channels)}.", "bad_input"
        )
    if unknown := [key for key in data if key not in channels]:
        keys = ", ".join(channels)
        raise Invalid(
            f"input.{unknown[0]}: the graph has no such key. It takes {keys}.", "bad_input"
        )
    reduced = {key for key in data if isinstance(channels[key], REDUCING)}
    for key in reduced:
        _try_reducer(channels[key], data[key], key)
    if _is_model(schema):
        # A reducer takes other forms than its key's type, and fills the key when it is absent.
        filled = {key for key, channel in channels.items() if isinstance(channel, REDUCING)}
        model = _validated(adapter_for(schema), data, "input", ignore=filled)
        if isinstance(model, schema):  # it may take forms that the state's own types do not
            return {key: data[key] if key in reduced else getattr(model, key) for key in data}
    return {
        key: value
        if key in reduced
        else _validated(state_adapter(graph, key), value, f"input.{key}")
        for key, value in data.items()
    }


def typed_context(graph: Graph, data: Any) -> Any:
    if _is_model(graph.context_schema) and data is not None:
        return _validated(adapter_for(graph.context_schema), data, "context")
    return data


def state_adapter(graph: Graph, key: str) -> TypeAdapter[Any] | None:
    """Make a validator for one key of the state, with the bounds that a pydantic state gives it."""
    builder = getattr(graph, "builder", None)
    field = getattr(getattr(builder, "state_schema", None), "model_fields", {}).get(key)
    if field and field.metadata:
        return adapter_for(Annotated[field.annotation, *field.metadata])
    return adapter_for(getattr(graph.channels.get(key), "ValueType", Any))


def _is_model(schema: Any) -> bool:
    is_class = isinstance(schema, type)
    return is_class and (issubclass(schema, BaseModel) or dataclasses.is_dataclass(schema))


def _validated(
    adapter: TypeAdapter[Any] | None, value: Any, where: str, ignore: set[str] | None = None
) -> Any:
    try:
        return adapter.validate_python(value, extra="allow") if adapter else value
    except ValidationError as error:
        faults = [f for f in error.errors() if not (f["loc"] and f["loc"][0] in (ignore or ()))]
    if not faults:
        return value
    lines = (f"{'.'.join([where, *map(str, f['loc'])])}: {f['msg']}." for f in faults[:5])
    raise Invalid(" ".join(lines), "bad_input")


def _try_reducer(channel: BaseChannel[Any, Any, Any], value: Any, key: str) -> None:
    try:
        internals.try_write(channel, value)
    except Exception as error:
        cause = f"the graph's reducer does not take it ({type(error).__name__})"
        raise Invalid(f"input.{key}: {cause}. Check its type.", "bad_input") from None


def sample_input(graph: Graph) -> Any:
    """Return an empty input of the right shape, for a person to fill in."""
    builder = getattr(graph, "builder", None)
    blanks = {"string": "", "integer": 0, "number": 0, "boolean": False, "array": []}
    sample: dict[str, Any] = {}
    fields = getattr(builder and builder.input_schema, "model_fields", {})
    for key in builder.schemas[builder.input_schema] if builder else ():
        if key in fields and not fields[key].is_required():  # a blank would replace its default
            continue
        schema = json_schema(state_adapter(graph, key))
        kind = schema.get("anyOf", [schema])[0].get("type")
        if key == "messages":
            return {key: [{"role": "user", "content": ""}]}
        if kind in blanks:
            sample[key] = blanks[kind]
    return sample
