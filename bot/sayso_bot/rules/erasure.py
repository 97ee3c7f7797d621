"""What is left of a finished case after an erasure, and for how long its values are kept.

An erasure has two depths. "state" removes what only a run needs, which is also all that is stored
unredacted. "values" also removes what people were shown and what they wrote.

The lists below name the fields that stay. So a field that is added to a model later is erased with
the values, unless it is added here too.
"""

from datetime import datetime, timedelta
from functools import partial
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, PlainSerializer, model_validator

from sayso_bot.rules import events
from sayso_bot.rules.case import Case, Depth
from sayso_bot.rules.durations import in_seconds, parse_duration
from sayso_bot.rules.policy import Table
from sayso_bot.rules.question import Question

Model = TypeVar("Model", bound=BaseModel)

ERASED = "Values erased"  # stands where a model needs some text

_OF_CASE = {
    *("id", "graph", "section", "created_at", "requester", "parent", "cancelled_by"),
    *("thread_id", "thread_home", "turn", "scope", "adopted", "joined", "found_thread", "begun"),
    *("status", "epoch", "version", "events", "sent", "routing", "unsaved"),
}
_OF_QUESTION = {"versions", "epoch", "node", "wait", "status", "applied", "routing"}
_OF_PAUSE = {"key", "checkpoint"}
_OF_PROMPT = {"actions", "dialect"}
_OF_VOTE = {"by", "action", "at", "route", "names", "on_behalf_of", "cover_names"}
_OF_DECISION = {"action", "by", "at"}
_OF_EFFECT = {"epoch", "known", "confirmed_by", "questions"}
_OF_FOLLOW_UP = {"id", "graph", "epoch", "delivery"}

_Period = Annotated[
    timedelta, BeforeValidator(partial(parse_duration, most_years=100)), PlainSerializer(in_seconds)
]


class Keep(Table):
    """How long after a case's end each depth is erased. None means never."""

    state: _Period | None = None
    values: _Period | None = None

    @model_validator(mode="after")
    def _state_goes_first(self) -> Self:
        if self.state and self.values and self.state > self.values:
            raise ValueError("the state goes with the values, so state cannot be the longer time")
        return self


def is_erased(case: Case, depth: Depth) -> bool:
    return case.erased in (depth, "values")


def erased(case: Case, depth: Depth, route: str, now: datetime) -> Case:
    """Return what stays of a finished case, with the event that says so."""
    assert case.ended
    left = _without_values(case) if depth == "values" else _without_state(case)
    left.erased = depth
    left.note(events.Erased(at=now, what=depth, route=route))
    return left


def _without_state(case: Case) -> Case:
    case.input, case.context, case.configurable, case.secrets = None, None, {}, []
    case.parent_context = None
    for question in case.questions:
        question.edits = question.shown_edits
        question.prompt.covered = []
        question.prompt.unredacted, question.prompt.calls = None, []
        if question.proposal:
            question.proposal.reply = question.proposal.shown
        if question.decision:
            question.decision.reply = question.decision.shown_reply
    return case


def _without_values(case: Case) -> Case:
    return _only(
        case,
        _OF_CASE,
        request_digest="",  # a fingerprint of the input would confirm a guess at it
        follow_ups=[_only(entry, _OF_FOLLOW_UP) for entry in case.follow_ups],
        executed=[_only(effect, _OF_EFFECT, name=ERASED) for effect in case.executed],
        questions=[_question_without_values(question) for question in case.questions],
    )


def _question_without_values(question: Question) -> Question:
    return _only(
        question,
        _OF_QUESTION,
        pause=_only(question.pause, _OF_PAUSE),
        prompt=_only(question.prompt, _OF_PROMPT, title=ERASED, requested={}),
        votes=[_only(vote, _OF_VOTE) for vote in question.votes],
        decision=question.decision and _only(question.decision, _OF_DECISION),
        withdrawn_because=question.withdrawn_because and "The reason was erased.",
    )


def _only(model: Model, kept: set[str], **replaced: Any) -> Model:
    """Copy a model with these fields. All its others get their defaults."""
    return type(model)(**{name: getattr(model, name) for name in kept}, **replaced)
