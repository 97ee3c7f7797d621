"""`sayso.ask` pauses a graph with a question, and returns a typed decision."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from langgraph.types import interrupt
from pydantic import PydanticUserError, TypeAdapter, ValidationError

from sayso._edits import with_inner_types
from sayso._host import ASK, TAG
from sayso._plain import fingerprint, plain


@dataclass(frozen=True)
class Decision:
    """What people decided. True for approve and edit only."""

    action: Literal["approve", "edit", "reject", "reply"]
    values: dict[str, Any]
    """The fields, with any edits."""
    reason: str | None = None
    """The reason given, or the text of a reply."""
    who: tuple[str, ...] = ()
    """Slack user ids."""

    def __bool__(self) -> bool:
        return self.action in ("approve", "edit")


def ask(
    title: str,
    fields: Mapping[str, Any],
    editable: Iterable[str] | Mapping[str, Any] = (),
    *,
    reply: bool = False,
) -> Decision:
    """Pause the graph until people decide on `fields`.

    `editable` names the fields that Edit may change; each keeps its type. To add bounds, map the
    name to a type, such as `Annotated[Decimal, Field(gt=0)]`. `reply` also offers free text.
    """
    adapters = _adapters(fields, editable)
    question = {
        TAG: ASK,
        "title": title,
        "fields": plain(fields),
        "editable": {name: adapter.json_schema() for name, adapter in adapters.items()},
        "reply": reply,
        "fingerprint": fingerprint([title, fields]),
    }
    problem = None
    while True:
        answer = interrupt({**question, "problem": problem})
        if not isinstance(answer, dict) or answer.get("fingerprint") != question["fingerprint"]:
            problem = "The last answer was given for other values, so it was not used."
            continue
        try:
            edits = {k: adapters[k].validate_python(v) for k, v in answer["values"].items()}
        except ValidationError as error:
            problem = f"The last edit was not used: {error.errors()[0]['msg']}."
            continue
        if not isinstance(editable, Mapping):
            edits = {name: with_inner_types(fields[name], edit) for name, edit in edits.items()}
        values = {**fields, **edits}
        return Decision(answer["action"], values, answer["reason"], tuple(answer["who"]))


def _adapters(
    fields: Mapping[str, Any], editable: Iterable[str] | Mapping[str, Any]
) -> dict[str, TypeAdapter[Any]]:
    names = [editable] if isinstance(editable, str) else list(editable)
    if unknown := [name for name in names if name not in fields]:
        raise ValueError(f"sayso.ask: editable names {unknown[0]!r}, which is not in fields.")
    if isinstance(editable, Mapping):
        return {name: TypeAdapter(editable[name]) for name in names}
    return {name: _adapter_for(type(fields[name])) for name in names}


def _adapter_for(kind: type) -> TypeAdapter[Any]:
    if kind is type(None):
        return TypeAdapter(Any)
    try:
        adapter: TypeAdapter[Any] = TypeAdapter(kind)
        adapter.json_schema()
    except PydanticUserError as error:
        raise ValueError(f"sayso.ask: a {kind.__name__} cannot be edited in a form.") from error
    return adapter
