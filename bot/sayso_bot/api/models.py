"""The API's bodies."""

from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from sayso_bot.rules import eligibility
from sayso_bot.rules.case import Case, Effect, Event
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Action, Question
from sayso_bot.rules.redaction import Redactor

Json = dict[str, Any]
Lowered = BeforeValidator(lambda v: v.strip().lower() if isinstance(v, str) else v)


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Start(Body):
    graph: str
    input: Any = None
    thread_id: Annotated[str | None, Field(min_length=1, max_length=500)] = None
    id: str | None = None
    requester: str | None = None
    context: Any = None


class Decide(Body):
    action: Annotated[Action, Lowered]
    expected_version: int
    values: Json | None = None
    reason: str | None = None
    text: str | None = None


class InEpoch(Body):
    expected_epoch: int | None = None


class Restart(InEpoch):
    input: Any = None


def case_json(case: Case, policy: Policy, state: Any) -> Json:
    follow_ups = [entry for entry in case.follow_ups if entry.epoch == case.epoch]
    deliveries = {entry.delivery for entry in follow_ups}
    return {
        "id": case.id,
        "graph": case.graph,
        "status": case.status,
        "epoch": case.epoch,
        "thread_id": case.thread_id,
        "requester": case.requester,
        "created_at": _time(case.created_at),
        "values": {} if state is None else Redactor(policy.redact, state)(state),
        "error": case.error,
        "stopping": case.stop and case.stop.kind,
        "executed": [_effect(case, effect) for effect in case.executed if effect.known],
        "attempted": [effect.name for effect in case.executed if not effect.known],
        "parent": case.parent,
        "delivery": next((d for d in ("failed", "pending", "delivered") if d in deliveries), None),
        "follow_ups": [entry.model_dump() for entry in case.follow_ups],
        "questions": [_question(case, question, policy) for question in case.questions],
    }


def event_json(event: Event) -> Json:
    return {"at": _time(event.at), "kind": event.kind, "actor": event.actor, "details": event.data}


def _question(case: Case, question: Question, policy: Policy) -> Json:
    prompt, decision, is_open = question.prompt, question.decision, question.status == "open"
    replied = {"reply": decision.shown_reply} if decision and decision.reply is not None else {}
    return {
        "version": question.version,
        "epoch": question.epoch,
        "status": question.status,
        "node": question.node,
        "title": prompt.title,
        "note": prompt.note,
        "actions": prompt.actions,
        "labels": prompt.labels,
        "editable": list((prompt.edit_form or {}).get("properties", ())),
        "form": prompt.reply_form,
        "requested": prompt.requested,
        "edits": question.shown_edits,
        "approved": question.approved,
        "votes": [{"by": v.by, "action": v.action, "at": _time(v.at)} for v in question.votes],
        "waiting_for": eligibility.waiting_for(case, question, policy),
        "asked_at": _time(question.chase.since),
        "next_reminder": _time(question.chase.next_reminder) if is_open else None,
        "decision": decision
        and {"action": decision.action, "by": decision.by, "reason": decision.reason, **replied},
        "withdrawn_because": question.withdrawn_because,
    }


def _effect(case: Case, effect: Effect) -> Json:
    earlier = {"epoch": effect.epoch} if effect.epoch != case.epoch else {}
    confirmed = {"confirmed_by": effect.confirmed_by} if effect.confirmed_by else {}
    return {"name": effect.name, "result": effect.result, **earlier, **confirmed}


def _time(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
