"""What can happen to a case: one class for each kind of event in the record.

To add an event, write a class with a new `kind`, and pass it to `Case.note`. Kinds and the names
of fields are stored, so they never change, and a field that is added later needs a default.

Mark a field `Value[...]` if it can hold anything that a graph, a caller or a person wrote. Values
are stored apart, so that they can be erased. Every other field is a code (a number, an id, a word
of Sayso's, a piece of config) and stays in the record for good.
"""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel, ConfigDict

from sayso_bot.rules.question import Action

_ERASABLE = "erasable"
_STORED_IF_SET = ("sandbox", "on_behalf_of", "proposal")
_T = TypeVar("_T")
Value = Annotated[_T, _ERASABLE]


class Event(BaseModel):
    """What every event has."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: ClassVar[str]
    at: datetime
    actor: str | None = None  # who did it; None for Sayso, the graph or an application
    epoch: int = 0  # `Case.note` fills it in
    sandbox: bool = False  # the sandbox's sample people go by the real approvers' ids

    @classmethod
    @cache
    def value_fields(cls) -> frozenset[str]:
        """Return the names of the fields that an erasure removes."""
        return frozenset(n for n, field in cls.model_fields.items() if _ERASABLE in field.metadata)

    @property
    def data(self) -> dict[str, Any]:
        """Return its codes and values under their stored names."""
        unset = {name for name in _STORED_IF_SET if not getattr(self, name, None)}
        return self.model_dump(exclude={"at", "actor", *unset})


@dataclass(frozen=True)
class Entry:
    """An event as it is read back from the record, which any release may have written."""

    kind: str
    at: datetime
    actor: str | None
    data: dict[str, Any]


class QuestionEvent(Event):
    """An event about one question, named by its number."""

    question: int


# A case's beginning and end


class Started(Event):
    """A case began. The actor is its requester."""

    kind = "started"
    route: str
    thread_id: str
    input: Value[Any]


class Adopted(Started):
    """A case began on a thread that had paused elsewhere."""

    kind = "adopted"


class Failed(Event):
    kind = "failed"
    error: Value[str]


class Retried(Event):
    kind = "retried"
    route: str


class Stopping(Event):
    """A cancel or a restart was asked for, and waits for the run in flight."""

    kind = "stopping"
    route: str
    action: str


class Restarted(Event):
    kind = "restarted"
    route: str
    input: Value[Any]


class Cancelled(Event):
    kind = "cancelled"
    route: str
    executed: Value[list[dict[str, Any]]]


class Done(Event):
    kind = "done"
    executed: Value[list[dict[str, Any]]]


# Questions and their answers


class Asked(QuestionEvent):
    kind = "asked"
    node: str
    title: Value[str]
    requested: Value[dict[str, Any]]


class Voted(QuestionEvent):
    """One person answered. `values` is what their card showed, with their own edit in it."""

    kind = "voted"
    version: int
    route: str
    action: Action
    reason: Value[str | None]
    values: Value[dict[str, Any]]
    on_behalf_of: str | None = None  # whom the actor covered for
    proposal: Value[Any] = None  # the reply that the vote is for, where it needs several people


class Decided(QuestionEvent):
    """The votes added up to a decision. The actor cast the last of them."""

    kind = "decided"
    version: int
    title: Value[str]
    action: Action
    by: list[str]
    reason: Value[str | None]
    reply: Value[Any]
    requested: Value[dict[str, Any]]
    approved: Value[dict[str, Any] | None]
    changed: bool
    route: str
    policy: dict[str, Any]
    on_behalf_of: str | None = None  # whom those in `by` covered for, with commas between several


class RequesterAsked(QuestionEvent):
    """An approver put a question to the requester."""

    kind = "requester_asked"
    text: Value[str]


class RequesterAnswered(QuestionEvent):
    kind = "requester_answered"
    to: list[str]
    text: Value[str]


class Refused(Event):
    """Someone tried an action and was turned away. `reason` is the refusal's code."""

    kind = "refused"
    route: str
    action: str
    reason: str


class Withdrawn(QuestionEvent):
    kind = "withdrawn"
    reason: Value[str]


class SetupChanged(QuestionEvent):
    """A new config has changed a held question. Unless it is still `held`, it can be approved."""

    kind = "setup_changed"
    held: bool


class Resumed(QuestionEvent):
    """The graph took the answer."""

    kind = "resumed"


# What the graph did


class Rerouted(Event):
    """An edit at a breakpoint changed which nodes run next."""

    kind = "rerouted"
    was: list[str]
    now: list[str]


class Executed(Event):
    """A side effect ran. `questions` are those whose answers let it run."""

    kind = "executed"
    name: Value[str]
    result: Value[Any]
    confirmed_by: list[str]
    questions: list[int]


class Attempted(Executed):
    """A side effect began, and nobody knows whether it finished."""

    kind = "attempted"


class Skipped(Event):
    """A node came again to a side effect that had run already, and did not repeat it."""

    kind = "skipped"
    name: Value[str]
    questions: list[int]


class Delivery(Event):
    """A follow-up of this case was started, delivered or given up."""

    kind = "delivery"
    follow_up: str
    status: str


# Reminders and policy


class Reminded(QuestionEvent):
    """`to` lists the people and channels that a reminder was sent to."""

    kind = "reminded"
    to: list[str]


class NotReminded(Event):
    """A reminder fell due, and there was nobody to send it to."""

    kind = "not_reminded"
    question: int | None
    snoozed: list[str]
    away: list[str]


class RequesterReminded(QuestionEvent):
    """The requester was reminded of an approver's question."""

    kind = "requester_reminded"
    to: list[str]


class CoverChanged(Event):
    """`covers` says who is now asked in place of each approver who is away."""

    kind = "cover_changed"
    question: int | None
    covers: dict[str, str]


class RemindedOfTrouble(Event):
    """People were reminded of a case that has failed or runs for too long."""

    kind = "chased"
    question: None = None
    to: list[str]


class Escalated(Event):
    """A question was escalated, or without one, the case's trouble."""

    kind = "escalated"
    question: int | None
    to: list[str]


class Unfillable(QuestionEvent):
    """Too few people can decide the question."""

    kind = "unfillable"
    all_away: bool = False  # there would be enough if nobody were away


class Fillable(QuestionEvent):
    """Enough people can decide the question again."""

    kind = "fillable"


class PolicyChanged(Event):
    kind = "policy_changed"


# The record itself


class Erased(Event):
    """The case's state was removed, or all of its values. `route` is "cli" or "retention"."""

    kind = "erased"
    what: Literal["state", "values"]
    route: str


class Anchored(Event):
    """The record was found intact, with this head over the events up to the id `through`.

    It comes before the first erasure of an event in the first format, whose hash cannot be checked
    afterwards.
    """

    kind = "anchored"
    head: str
    through: int
