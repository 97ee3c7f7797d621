"""Votes, and the decision that they add up to."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sayso_bot.rules import events, forms, lifecycle, money
from sayso_bot.rules.case import Actor, Case, Stop
from sayso_bot.rules.eligibility import (
    check_seat,
    check_voter,
    is_own,
    missing,
    names_for,
    seats_of,
)
from sayso_bot.rules.errors import BadValues, Conflict, Invalid
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Action, Decision, Question, Values, Vote

MAX_REASON = 3000


@dataclass(frozen=True)
class Ballot:
    action: Action
    version: int
    values: Values | None = None
    reason: str | None = None
    text: str | None = None
    seal: str | None = None  # of what the card showed


def check(case: Case, policy: Policy, actor: Actor, ballot: Ballot) -> Question:
    """Whether this person may give this kind of answer, whatever its values."""
    question = check_voter(case, policy, actor, ballot.version, ballot.action)
    if ballot.seal not in (None, question.seal):
        raise Conflict("This card does not show what the case asks. Use its newest card.", "stale")
    offered = question.prompt.actions
    if ballot.action not in offered and question.prompt.needs_setup:
        reason = "The owner of this workflow must finish its set-up first. It can be rejected now."
        raise Invalid(f"This cannot be approved yet. {reason}", "needs_setup")
    if ballot.action not in offered:
        raise Invalid(f"This question takes {', '.join(offered)}; not {ballot.action}.")
    return question


def vote(case: Case, policy: Policy, actor: Actor, ballot: Ballot, now: datetime) -> Question:
    """Count one person's answer. A refusal leaves the case as it was."""
    question = check(case, policy, actor, ballot)
    assert actor.id
    _check_contents(ballot)
    action = ballot.action
    edits = _edits(question, ballot.values or {}) if action == "edit" else question.edits
    reply = _reply(question, ballot) if action == "reply" else None
    if isinstance(reply, str):
        _check_not_an_approval(question, policy, reply)
    if action == "edit" and edits == question.edits:
        check_seat(question, policy, actor)
        action = "approve"

    redact = case.redactor(policy.redact, question.prompt.unredacted, edits, reply)
    case.secrets = sorted(redact.secrets)
    reason = redact((ballot.reason or "").strip()) or None
    if action == "edit":
        question.edits, question.shown_edits, question.votes = edits, redact(edits), []
    names = sorted(names_for(question, policy, actor.names))
    cast = Vote(by=actor.id, action=action, at=now, route=actor.route, names=names, reason=reason)
    # The requester can have voted under an earlier policy.
    kept = (v for v in question.votes if v.by != actor.id and not is_own(case, policy, v.by))
    question.votes = [*kept, cast]
    case.note(
        events.Voted(
            at=now,
            actor=actor.id,
            question=question.number,
            version=ballot.version,
            route=actor.route,
            action=action,
            reason=reason,
            values=question.current,
        )
    )

    if action in ("reject", "reply"):
        question.decision = Decision(
            action=action, by=[actor.id], at=now, reason=reason, reply=reply
        )
        question.decision.shown_reply = redact(reply)
    elif not missing(question, policy):
        seats = seats_of(question, policy)
        counted = [
            v for v in question.votes if v.action == "edit" or any(s.fit(v.names) for s in seats)
        ]
        question.decision = Decision(
            action="edit" if question.edits else "approve",
            by=[v.by for v in counted],
            at=now,
            reason=next((v.reason for v in counted if v.reason), None),
        )
    elif action == "edit":
        case.version += 1
        question.versions.append(case.version)
    if question.decision:
        _decided(case, question, policy, actor, now)
    return question


def _decided(case: Case, question: Question, policy: Policy, actor: Actor, now: datetime) -> None:
    question.status = "decided"
    decision = question.decision
    assert decision
    case.note(
        events.Decided(
            at=now,
            actor=actor.id,
            question=question.number,
            version=question.version,
            title=question.prompt.title,
            action=decision.action,
            by=decision.by,
            reason=decision.reason,
            reply=decision.shown_reply,
            requested=question.prompt.requested,
            approved=question.approved,
            changed=decision.action == "edit",
            route=actor.route,
            policy=policy.in_force,
        )
    )
    if decision.action == "reject" and question.prompt.stop_on_reject:
        lifecycle.stop(case, policy, Stop(kind="cancel", by=actor.id, route=actor.route), now)
    elif case.ready and case.status != "failed":
        lifecycle.set_running(case, policy, now)


def _check_contents(ballot: Ballot) -> None:
    if ballot.values and ballot.action not in ("edit", "reply"):
        raise Invalid(f"values would be ignored by {ballot.action}. To change them, use edit.")
    if ballot.action == "edit" and ballot.values is None:
        raise Invalid("edit needs values: the fields to change.")
    if len(ballot.reason or "") > MAX_REASON:
        raise BadValues({"reason": f"May have at most {MAX_REASON:,} characters."})
    forms.check_storable({"reason": ballot.reason, "text": ballot.text, **(ballot.values or {})})


def _check_not_an_approval(question: Question, policy: Policy, reply: str) -> None:
    """One Reply decides, so it must not do what takes several approvals."""
    word = question.prompt.approve_word
    is_the_word = word and reply.strip().casefold() == word.strip().casefold()
    if is_the_word and sum(row.count for row in seats_of(question, policy)) > 1:
        raise BadValues({"text": "The graph takes this for an approval. Use Approve instead."})


def _edits(question: Question, patch: Values) -> Values:
    """How the values would differ from those requested."""
    form, requested = question.prompt.edit_form or {}, question.prompt.requested
    # A client may send all the fields back; those that it left alone are no edit.
    current = question.current
    changed = {k: v for k, v in patch.items() if k not in current or not forms.same(current[k], v)}
    edits = {**question.edits, **forms.check(form, changed, partial=True)}
    money.check_edit(requested, {**requested, **edits}, changed, question.prompt.card)
    return {k: v for k, v in edits.items() if k not in requested or not forms.same(requested[k], v)}


def _reply(question: Question, ballot: Ballot) -> Any:
    if form := question.prompt.reply_form:
        fields = list(form["properties"])
        if ballot.values is None and ballot.text is not None and len(fields) == 1:
            return forms.check(form, {fields[0]: ballot.text})
        return forms.check(form, ballot.values or {})
    if question.prompt.reply_is_a_click:
        return None
    if not (ballot.text or "").strip():
        raise BadValues({"text": "A reply needs some text."})
    return ballot.text
