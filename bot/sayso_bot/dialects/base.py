"""A dialect reads one format of payload, and makes its answer. This is what they share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from sayso._plain import plain
from sayso_bot.config import NodeConfig
from sayso_bot.rules.appearance import TITLE_KEYS
from sayso_bot.rules.forms import form_of
from sayso_bot.rules.question import Decision, Prompt, Question, Schema, Values
from sayso_bot.rules.value_types import schema_like, value_like

_LONGEST_TITLE = 200


@dataclass(frozen=True)
class Raised:
    """What the graph paused with."""

    value: Any
    schema: Schema | None  # the interrupt's response_schema
    node: str
    settings: NodeConfig
    tools: Mapping[str, Any] = field(default_factory=dict)  # those of the agent that asks

    @property
    def data(self) -> Any:
        """Return the payload as it is, unless it is an object, such as a pydantic model."""
        return self.value if isinstance(self.value, dict | list | tuple) else plain(self.value)


class Unanswerable(Exception):
    """Config gives no way to answer this question. The message says why."""


class Dialect(Protocol):
    """A module with these two functions."""

    def read(self, raised: Raised) -> list[Prompt] | None:
        """Return the questions in a payload, or None if the payload is not in this dialect."""

    def answer(self, raised: Raised, questions: Sequence[Question]) -> Any:
        """Return the resume value, once all those questions are decided.

        They come in the same order.
        """


def decision_on(question: Question) -> Decision:
    assert question.decision
    return question.decision


def titled(raised: Raised) -> tuple[str, Values]:
    """Return a title from the payload's usual keys, and its fields."""
    value = plain(raised.value)
    if isinstance(value, dict):
        value.pop("__interrupt__", None)  # LangGraph adds it to a dict state that is the payload
        fields, titles = value, [value.get(key) for key in TITLE_KEYS]
    else:
        fields, titles = {} if value is None else {"value": value}, [value]
    short = (t for t in titles if isinstance(t, str) and 0 < len(t.strip()) <= _LONGEST_TITLE)
    return next((t for t in short if "\n" not in t), f"Approve {raised.node}?"), fields


def form_like(arguments: Values) -> Schema:
    return form_of({name: schema_like(value) for name, value in arguments.items()})


def edited(arguments: Values, question: Question) -> Values:
    """Return the original arguments, secrets included, with the edits in their types."""
    changes = {name: value_like(arguments.get(name), new) for name, new in question.edits.items()}
    return {**arguments, **changes}
