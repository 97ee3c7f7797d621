"""A case: one piece of work on one graph. Stored, so fields are only ever added."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, Field, field_validator

from sayso_bot.rules.events import Event
from sayso_bot.rules.question import Question, Routing, Wait
from sayso_bot.rules.redaction import Redactor
from sayso_bot.rules.roster import Roster

Status = Literal["running", "waiting", "done", "failed", "cancelled"]
Need = Literal["start", "answer", "stop"]  # what a case's next run is for
Depth = Literal["state", "values"]  # of an erasure; rules/erasure.py explains them
OWN_CARD = 0  # the card number of a case that needs attention and has no decided card to say so


@dataclass(frozen=True)
class Actor:
    """Who acts, and by which route."""

    id: str | None  # None for the application's key
    route: str
    names: frozenset[str] = frozenset()  # their id, their groups and "anyone"; none for an outsider
    unchecked: bool = False  # Slack could not be asked, so `names` may lack some
    unusable_groups: Mapping[str, str] = field(default_factory=dict)  # each with the reason
    roster: Roster = field(default_factory=Roster)  # which says whom they cover for


class Effect(BaseModel):
    name: str
    result: Any = None
    epoch: int = 0
    known: bool = True  # False: attempted, with no result
    confirmed_by: list[str] = Field(default_factory=list)
    questions: list[int] = Field(default_factory=list)  # those whose answers let it run
    tool_call_id: str | None = None  # of the call in which it ran
    is_tool_result: bool = False  # it was read from a ToolMessage, and not recorded by `once`
    skipped: int = 0  # how often its node came to it again, and did not run it
    skipped_after: list[int] = Field(default_factory=list)  # the questions that led to that


class FollowUp(BaseModel):
    id: str
    graph: str
    epoch: int
    delivery: Literal["pending", "delivered", "failed"] = "pending"
    summary: str | None = None  # that of its case


class Failure(BaseModel):
    """A failure that no run has got past yet. It outlasts a Retry, so that it keeps its card."""

    card: int
    kind: str = ""  # a fingerprint by which the same error is known again
    retries: int = 0
    retried_by: str | None = None  # who did it last; None for an application
    retried_at: datetime | None = None


class Stop(BaseModel):
    """A cancel or a restart, which waits until what the last run did has been recorded."""

    kind: Literal["cancel", "restart"]
    by: str | None
    route: str
    input: Any = None


@dataclass
class Unsaved:
    """What the present transaction has to write beside the case itself."""

    events: list[Event] = field(default_factory=list)
    revision: int = 0  # as it was read; 0 for a case that is not stored yet
    state: Any = None
    stored_questions: dict[int, str] = field(default_factory=dict)
    stored_focus: int = OWN_CARD
    stored_need: Need | None = None
    stored_failure: Failure | None = None
    was_in_trouble: bool = False


class Case(BaseModel):
    id: str
    graph: str
    section: str  # whose policy applies: a follow-up may inherit its parent's
    thread_id: str
    created_at: datetime
    # The fingerprint of what started it, to tell a repeat from a clash. Format 1 says "request".
    request_digest: str = Field(validation_alias=AliasChoices("request_digest", "request"))
    input: Any = None
    context: Any = None
    configurable: dict[str, Any] = Field(default_factory=dict)
    # The values that `redact` has matched so far. They are kept so that they can be masked where
    # later text repeats them, such as a reason, when the state that held them is out of reach.
    secrets: list[str] = Field(default_factory=list)
    requester: str | None = None
    subject: str | None = None  # whom it is about, so that their cases can be erased together
    erased: Depth | None = None
    # The approvers whom the caller named, each with the entries of `may_name` that allowed it.
    named: dict[str, list[str]] = Field(default_factory=dict)
    routing: Routing | None = None  # its own, which applies until it has a question
    parent: str | None = None
    parent_context: Any = None  # for the conditions of a follow-up that has its parent's policy
    adopted: bool = False  # its thread was paused already, so it has no input
    joined: bool = False  # its input is the next turn of a thread that the caller named
    found_thread: bool = False  # it joined a thread that another program had begun
    thread_home: str = ""  # for a thread that is not in Sayso's database, the section's name
    turn: int = 1  # its place among its thread's cases
    scope: str = ""  # keeps its `once` names apart from those of its thread's other cases
    status: Status = "running"
    epoch: int = 1
    version: int = 0
    events: int = 0
    # Set while it is running or failed. Format 1 names it "chase".
    wait: Wait | None = Field(default=None, validation_alias=AliasChoices("wait", "chase"))
    error: str | None = None
    retryable: bool = True
    failure: Failure | None = None
    has_own_card: bool = False  # it was in trouble before any decision; that card follows it
    retry: str | None = None  # the time of a Retry, until a run has come to something after it
    stop: Stop | None = None
    cancelled_by: str | None = None
    begun: bool = False  # this epoch has had a run
    open_runs: int = 0  # begun and never recorded: the one in flight, and those that crashed
    incomplete: bool = False  # a run's result was lost, and its thread has not been read since
    sent: list[str] = Field(default_factory=list)  # the pauses that the last run set out to answer
    handed_over: bool = False  # another program carries the thread on, and will report
    executed: list[Effect] = Field(default_factory=list)
    summary: str | None = None  # what its graph said at its end of what had happened
    follow_ups: list[FollowUp] = Field(default_factory=list)
    questions: list[Question] = Field(default_factory=list, exclude=True)
    is_partial: bool = Field(default=False, exclude=True)  # some of it is hidden from its reader
    unsaved: Unsaved = Field(default_factory=Unsaved, exclude=True)

    @field_validator("sent", mode="before")
    @classmethod
    def _as_list(cls, stored: Any) -> Any:
        """Format 1 stored one pause here, or none."""
        return [stored] if isinstance(stored, str) else stored or []

    @property
    def need(self) -> Need | None:
        """Return what Sayso has to run for this case, if anything."""
        if self.stop:
            return "stop"
        if self.status != "running" or self.handed_over:
            return None
        return "answer" if self.this_epoch else "start"

    @property
    def may_lack_results(self) -> bool:
        """Say whether a run may have done things that are not on the record yet."""
        return self.open_runs > 0 or self.incomplete

    @property
    def unclaimed(self) -> bool:
        """Say whether the case waits for the application that runs its graph to fetch an answer."""
        return self.handed_over and not self.open_runs

    @property
    def ended(self) -> bool:
        return self.status in ("done", "cancelled")

    @property
    def this_epoch(self) -> list[Question]:
        return [question for question in self.questions if question.epoch == self.epoch]

    @property
    def held_questions(self) -> list[Question]:
        return [question for question in self.open_questions if question.prompt.needs_setup]

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions if question.status == "open"]

    @property
    def ready(self) -> list[list[Question]]:
        """List the questions of each pause that has all its decisions and awaits them.

        The oldest come first.
        """
        pauses: dict[str, list[Question]] = {}
        for question in self.this_epoch:
            if question.live:
                pauses.setdefault(question.pause.key, []).append(question)
        return [batch for batch in pauses.values() if all(q.decision for q in batch)]

    @property
    def in_trouble(self) -> bool:
        """Say whether the case has failed, or has run for so long that people have been told."""
        return self.status == "failed" or bool(self.wait and self.wait.reminders)

    @property
    def focus(self) -> int:
        """Return the number of the card that shows the case's own trouble."""
        return self.failure.card if self.failure and self.status == "failed" else self.last_decided

    @property
    def last_decided(self) -> int:
        """Return the number of the card that was decided last, or else of the case's own."""
        decided = [(q.decision.at, q.number) for q in self.this_epoch if q.decision]
        return max(decided)[1] if decided else OWN_CARD

    def question(self, number: int) -> Question | None:
        """Find a question by any of its versions."""
        return next((q for q in self.questions if number in q.versions), None)

    def redactor(self, patterns: Sequence[str], *sources: Any) -> Redactor:
        """Make a redactor that knows all of this case's secrets, and those in `sources`."""
        given = self.input, self.context, self.configurable
        return Redactor(patterns, *given, *sources, known=self.secrets)

    def note(self, event: Event) -> None:
        """Add an event to the record. It is written when the case is saved."""
        self.unsaved.events.append(event.model_copy(update={"epoch": self.epoch}))
