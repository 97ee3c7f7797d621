"""A case as applications see it, in the API's replies and in webhooks.

These types are also the reply models of /openapi.json. Their values are redacted as on cards.
"""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict  # before Python 3.12, pydantic cannot read typing's

from sayso_bot.rules import eligibility
from sayso_bot.rules.case import Case, Depth, Effect, Status
from sayso_bot.rules.events import Entry
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Action, Decision, Question, Vote
from sayso_bot.rules.redaction import Redactor

Json = dict[str, Any]
Time = Annotated[str, Field(json_schema_extra={"format": "date-time"})]
Delivery = Literal["failed", "pending", "delivered"]
_WORST_FIRST: tuple[Delivery, ...] = ("failed", "pending", "delivered")


class VoteReply(TypedDict):
    """One person's answer. `on_behalf_of` is there if they cover for someone who is away."""

    by: str
    action: Action
    at: Time
    on_behalf_of: NotRequired[str]


class ProposalReply(TypedDict):
    """A reply that needs several people. To approve the question is to approve this reply."""

    by: str
    reply: Any


class RemarkReply(TypedDict):
    """An approver's question to the requester, or an answer to the remark at `answers`."""

    by: str
    at: Time
    text: str
    answers: int | None


class DecisionReply(TypedDict):
    """The outcome of a question, once enough people have voted."""

    action: Action
    by: list[str]
    reason: str | None
    reply: NotRequired[Any]


class QuestionReply(TypedDict):
    """One thing to decide. A decision names the `version` that the person saw.

    `used` says whether the graph has taken the decision.
    """

    version: int
    epoch: int
    status: Literal["open", "decided", "withdrawn"]
    node: str
    title: str
    note: str | None
    actions: list[Action]
    labels: dict[Action, str]
    editable: list[str]
    form: Json | None
    requested: Json
    edits: Json
    approved: Json | None
    votes: list[VoteReply]
    proposal: ProposalReply | None
    remarks: list[RemarkReply]
    waiting_for: list[str]
    asked_at: Time
    next_reminder: Time | None
    decision: DecisionReply | None
    used: bool
    withdrawn_because: str | None
    needs_setup: str | None


class EffectReply(TypedDict):
    """Something that the graph reports having done. `epoch` is there if it is an earlier one."""

    name: str
    result: Any
    epoch: NotRequired[int]
    confirmed_by: NotRequired[list[str]]


class FollowUpReply(TypedDict):
    """A case that this one has started."""

    id: str
    graph: str
    epoch: int
    delivery: Delivery


class CaseReply(TypedDict):
    """One piece of work on one graph. `done` means that the graph ended, approved or not."""

    id: str
    graph: str
    status: Status
    epoch: int
    thread_id: str
    requester: str | None
    subject: str | None
    erased: Depth | None
    created_at: Time
    values: Any
    error: str | None
    stopping: Literal["cancel", "restart"] | None
    executed: list[EffectReply]
    attempted: list[str]
    parent: str | None
    delivery: Delivery | None
    follow_ups: list[FollowUpReply]
    questions: list[QuestionReply]


class EventReply(TypedDict):
    """One entry of a case's timeline."""

    at: Time
    kind: str
    actor: str | None
    details: Json


def case_json(case: Case, policy: Policy, state: Any) -> CaseReply:
    deliveries = {entry.delivery for entry in case.follow_ups if entry.epoch == case.epoch}
    return {
        "id": case.id,
        "graph": case.graph,
        "status": case.status,
        "epoch": case.epoch,
        "thread_id": case.thread_id,
        "requester": case.requester,
        "subject": case.subject,
        "erased": case.erased,
        "created_at": time_text(case.created_at),
        "values": {} if state is None else Redactor(policy.redact, state)(state),
        "error": case.error,
        "stopping": case.stop.kind if case.stop else None,
        "executed": [_effect(case, effect) for effect in case.executed if effect.known],
        "attempted": [effect.name for effect in case.executed if not effect.known],
        "parent": case.parent,
        "delivery": next((delivery for delivery in _WORST_FIRST if delivery in deliveries), None),
        "follow_ups": [
            {"id": entry.id, "graph": entry.graph, "epoch": entry.epoch, "delivery": entry.delivery}
            for entry in case.follow_ups
        ],
        "questions": [_question(case, question, policy) for question in case.questions],
    }


def outline_json(case: Case, policy: Policy) -> CaseReply:
    """Give only a case's identity and status, for a key that may not read what it holds."""
    named = {
        "id",
        "graph",
        "section",
        "thread_id",
        "created_at",
        "request_digest",
        "status",
        "epoch",
    }
    return case_json(Case(**case.model_dump(include=named)), policy, None)


def event_json(event: Entry) -> EventReply:
    return {
        "at": time_text(event.at),
        "kind": event.kind,
        "actor": event.actor,
        "details": event.data,
    }


def time_text(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _question(case: Case, question: Question, policy: Policy) -> QuestionReply:
    assert not question.abridged
    prompt, proposal, is_open = question.prompt, question.proposal, question.status == "open"
    return {
        "version": question.version,
        "epoch": question.epoch,
        "status": question.status,
        "node": question.node,
        "title": prompt.title,
        "note": prompt.note,
        "actions": question.actions,
        "labels": prompt.labels,
        "editable": list((prompt.edit_form or {}).get("properties", ())),
        "form": prompt.reply_form,
        "requested": prompt.requested,
        "edits": question.shown_edits,
        "approved": question.approved,
        "votes": list(map(_vote, question.votes)),
        "proposal": {"by": proposal.by, "reply": proposal.shown} if proposal else None,
        "remarks": [
            {"by": each.by, "at": time_text(each.at), "text": each.text, "answers": each.answers}
            for each in question.remarks
        ],
        "waiting_for": eligibility.waiting_for(case, question, policy),
        "asked_at": time_text(question.wait.since),
        "next_reminder": time_text(question.wait.next_reminder) if is_open else None,
        "decision": _decision(question.decision) if question.decision else None,
        "used": question.applied and question.status == "decided",
        "withdrawn_because": question.withdrawn_because,
        "needs_setup": prompt.needs_setup if is_open else None,
    }


def _vote(vote: Vote) -> VoteReply:
    shown: VoteReply = {"by": vote.by, "action": vote.action, "at": time_text(vote.at)}
    if vote.on_behalf_of:
        shown["on_behalf_of"] = vote.on_behalf_of
    return shown


def _decision(decision: Decision) -> DecisionReply:
    shown: DecisionReply = {"action": decision.action, "by": decision.by, "reason": decision.reason}
    if decision.reply is not None:
        shown["reply"] = decision.shown_reply
    return shown


def _effect(case: Case, effect: Effect) -> EffectReply:
    shown: EffectReply = {"name": effect.name, "result": effect.result}
    if effect.epoch != case.epoch:
        shown["epoch"] = effect.epoch
    if effect.confirmed_by:
        shown["confirmed_by"] = effect.confirmed_by
    return shown
