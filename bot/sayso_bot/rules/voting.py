"""Votes, and the decision that they add up to."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sayso_bot.rules import cover, events, forms, lifecycle, money, routing, yes_words
from sayso_bot.rules.case import Actor, Case, Stop
from sayso_bot.rules.cover import Capacity
from sayso_bot.rules.eligibility import check_seat, check_voter
from sayso_bot.rules.errors import BadValues, Conflict, Invalid
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Action, Decision, Proposal, Question, Values, Vote
from sayso_bot.rules.tally import Tally, is_own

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
    """Return the question, if this person may give this kind of answer, whatever its values."""
    question = check_voter(case, policy, actor, ballot.version, ballot.action)
    if ballot.seal not in (None, question.seal):
        raise Conflict("This card does not show what the case asks. Use its newest card.", "stale")
    if _drops_proposal(question, ballot):
        return question
    offered = question.actions
    if ballot.action not in offered and question.prompt.needs_setup:
        reason = "The owner of this workflow must finish its set-up first. It can be rejected now."
        raise Invalid(f"This cannot be approved yet. {reason}", "needs_setup")
    if ballot.action not in offered:
        raise Invalid(f"This question takes {', '.join(offered)}; not {ballot.action}.")
    return question


def vote(case: Case, policy: Policy, actor: Actor, ballot: Ballot, now: datetime) -> Question:
    """Count one person's answer. A refusal leaves the case as it was.

    An edit, or a reply that may mean yes, changes what the votes are for, so it clears the earlier
    ones. A Reject, or a reply that is only feedback, decides at once.
    """
    question = check(case, policy, actor, ballot)
    assert actor.id
    _check_contents(ballot)
    if ballot.action == "reject":
        _check_reason(question, ballot.reason or "")
    action, proposal = ballot.action, question.proposal
    is_edit = action == "edit" and not _drops_proposal(question, ballot)
    edits = _edits(question, ballot.values or {}) if is_edit else question.edits
    reply = _reply(question, ballot) if action == "reply" else None
    if isinstance(reply, str):
        _check_not_an_approval(case, question, policy, reply)
    proposes = action == "reply" and question.prompt.reply_may_mean_yes
    same_edit = action == "edit" and edits == question.edits and not proposal
    if same_edit or (proposes and proposal and forms.same(proposal.reply, reply)):
        check_seat(case, question, policy, actor)
        action, proposes = "approve", False

    redact = case.redactor(policy.redact, question.prompt.unredacted, edits, reply)
    case.secrets = sorted(redact.secrets)
    reason = redact((ballot.reason or "").strip()) or None
    before = Tally(case, question, policy)
    entitled = list(filter(before.fits, cover.capacities_of(case, policy, actor)))
    if action == "edit":
        question.edits, question.shown_edits = edits, redact(edits)
        question.proposal, question.votes = None, []
    elif proposes:
        question.proposal = Proposal(by=actor.id, reply=reply, shown=redact(reply))
        question.votes = []
    question.routing = routing.routing_of(case, question, policy)
    said = "approve" if action == "edit" and not is_edit else action
    cast = _cast(case, question, policy, actor, entitled, said, reason, now)

    tally = Tally(case, question, policy)
    is_changed = action == "edit" or proposes
    if action == "reject" or (action == "reply" and not proposes):
        question.decision = Decision(
            action=action, by=[actor.id], at=now, reason=reason, reply=reply
        )
        question.decision.shown_reply = redact(reply)
    elif not tally.missing:
        question.decision = _agreement(question, tally, now)
    elif is_changed:
        lifecycle.new_version(case, question)
    if proposes and question.decision:
        question.proposal = None  # one person was enough, so it was simply a reply
    case.note(_voted(question, cast, ballot.version))
    if question.decision:
        _decided(case, question, policy, actor, now)
    return question


def _drops_proposal(question: Question, ballot: Ballot) -> bool:
    """Say whether a ballot approves without the proposed reply.

    An edit of nothing approves the request as it stands, without the reply that is proposed.
    """
    can_approve = "approve" in question.prompt.actions
    return bool(question.proposal and can_approve and ballot.action == "edit" and not ballot.values)


def _cast(
    case: Case,
    question: Question,
    policy: Policy,
    actor: Actor,
    entitled: list[Capacity],
    action: Action,
    reason: str | None,
    now: datetime,
) -> Vote:
    """Add a vote, in place of any earlier one of the same people."""
    tally = Tally(case, question, policy)
    useful = list(filter(tally.needs, entitled))
    capacity = (useful or entitled)[0]
    if len(useful) > 1 and action != "reject":  # a cover counts where they are hardest to replace
        capacity = min(useful, key=lambda each: tally.shortfall(actor.roster, after=each))
    cast = Vote(
        by=capacity.person,
        action=action,
        at=now,
        route=actor.route,
        names=sorted(tally.names_for(capacity.names)),
        reason=reason,
        on_behalf_of=capacity.on_behalf_of,
        cover_names=sorted(actor.names) if capacity.on_behalf_of else [],
    )
    # The requester can have voted under an earlier policy.
    others = (v for v in question.votes if not is_own(case, policy, v.by))
    question.votes = [*(v for v in others if v.people.isdisjoint(cast.people)), cast]
    return cast


def _agreement(question: Question, tally: Tally, now: datetime) -> Decision:
    """Make the decision that full seats stand for. Whoever wrote what it approves is named too."""
    counted = [v for v in question.votes if v.action != "approve" or v in tally.votes]
    decision = Decision(
        action="edit" if question.edits else "approve",
        by=[vote.by for vote in counted],
        at=now,
        reason=next((vote.reason for vote in counted if vote.reason), None),
    )
    if proposal := question.proposal:
        decision.action = "reply"
        decision.reply, decision.shown_reply = proposal.reply, proposal.shown
    return decision


def _voted(question: Question, cast: Vote, version: int) -> events.Voted:
    return events.Voted(
        at=cast.at,
        actor=cast.by,
        question=question.number,
        version=version,
        route=cast.route,
        action=cast.action,
        reason=cast.reason,
        values=question.current,
        on_behalf_of=cast.on_behalf_of,
        proposal=question.proposal and question.proposal.shown,
    )


def _decided(case: Case, question: Question, policy: Policy, actor: Actor, now: datetime) -> None:
    question.status = "decided"
    decision = question.decision
    assert decision
    covered = (vote.on_behalf_of for vote in question.votes if vote.by in decision.by)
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
            on_behalf_of=", ".join(filter(None, covered)) or None,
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


def _check_reason(question: Question, reason: str) -> None:
    """Refuse a Reject whose reason the graph would take for a yes, and so act on."""
    words = question.prompt.reasons_meaning_yes
    if not words or question.prompt.stop_on_reject:
        return
    if yes_words.is_among(reason, [*words, *yes_words.YES]):
        what = "this reason" if reason.strip() else "an empty reason"
        problem = f"The workflow could take {what} for an approval. Say why you reject it."
        raise BadValues({"reason": problem})


def _check_not_an_approval(case: Case, question: Question, policy: Policy, reply: str) -> None:
    """Refuse a reply that is the word for an approval, where several approvals are needed."""
    word = question.prompt.approve_word
    is_the_word = word and yes_words.is_among(reply, [word])
    if is_the_word and sum(row.count for row in Tally(case, question, policy).seats) > 1:
        raise BadValues({"text": "The graph takes this for an approval. Use Approve instead."})


def _edits(question: Question, patch: Values) -> Values:
    """Return how the values would differ from those requested."""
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
