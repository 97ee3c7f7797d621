"""The one check of who may act, shared by button, modal, Home, API and CLI."""

from collections.abc import Collection

from sayso_bot.rules import cover, routing
from sayso_bot.rules.case import Actor, Case
from sayso_bot.rules.cover import Capacity
from sayso_bot.rules.errors import Conflict, NotAllowed, Refusal
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Action, Question
from sayso_bot.rules.tally import Tally, is_own


def listed_for(
    case: Case, question: Question | None, policy: Policy, *, with_escalation: bool = True
) -> list[str]:
    """List the approvers whose click would move a question, or the case's trouble, on."""
    if question is None:
        is_escalated = with_escalation and case.wait and case.wait.escalated
        names = [*routing.handlers_of(case, policy), *(policy.escalate_to if is_escalated else ())]
        return list(dict.fromkeys(names)) if case.in_trouble else []
    if question.status != "open":
        return []
    tally = Tally(case, question, policy, with_escalation=with_escalation)
    listed = dict.fromkeys([*tally.listed, *tally.stand_ins])
    return [name for name in listed if tally.needs(Capacity(name, frozenset({name})))]


def waiting_for(case: Case, question: Question | None, policy: Policy) -> list[str]:
    """List those approvers, and the people who cover for any of them."""
    listed = listed_for(case, question, policy)
    return list(dict.fromkeys([*listed, *_covers(case, question)])) if listed else []


def is_needed(
    case: Case, question: Question | None, policy: Policy, person: str, names: frozenset[str]
) -> bool:
    if question is None:
        return not names.isdisjoint(waiting_for(case, None, policy))
    if question.status != "open":
        return False
    own_right = Capacity(person, names)
    return person in _covers(case, question) or Tally(case, question, policy).needs(own_right)


def check_handler(case: Case, policy: Policy, actor: Actor) -> None:
    """Refuse an actor who may not retry or cancel this case.

    Retry and Cancel are for the application, and for those who have a say in the case.
    """
    if actor.id is not None:
        _check_say(case, case.question(case.focus), policy, actor)


def check_voter(case: Case, policy: Policy, actor: Actor, version: int, action: Action) -> Question:
    """Return the question that `version` names, if this person may answer it this way right now."""
    if actor.id is None:
        raise NotAllowed("The application's key can never decide. Use an approver's key.")
    question = case.question(version)
    _check_say(case, question, policy, actor)
    if question is None:
        raise _stale(f"Case {case.id} has no version {version}.", case.open_questions)
    if is_own(case, policy, actor.id):
        raise NotAllowed("This is your own request, so someone else must decide.", "self_approval")
    check_open(question)
    tally = Tally(case, question, policy)
    if not any(map(tally.fits, cover.capacities_of(case, policy, actor))):
        raise _not_listed(case, policy, actor, [*tally.listed, *tally.stand_ins])
    if version != question.version:
        raise _stale(f"The values were edited after version {version}.", [question])
    if action == "approve":
        check_seat(case, question, policy, actor)
    return question


def check_seat(case: Case, question: Question, policy: Policy, actor: Actor) -> None:
    """Refuse an approval that would fill no further seat."""
    tally, capacities = Tally(case, question, policy), cover.capacities_of(case, policy, actor)
    if any(map(tally.needs, capacities)):
        return
    if any(vote.by == actor.id for vote in tally.votes):
        raise Conflict("You have already voted on this. It waits for others.", "already_voted")
    for vote in tally.votes:
        if vote.on_behalf_of == actor.id:
            message = f"<@{vote.by}> has already voted on your behalf. It waits for others."
            raise Conflict(message, "already_voted")
    for capacity in capacities[1:]:
        if tally.has_voted(capacity):
            message = f"The vote of <@{capacity.on_behalf_of}> is in already. It waits for others."
            raise Conflict(message, "already_voted")
    if actor.unchecked:
        raise _not_listed(case, policy, actor, ())
    raise NotAllowed("The seats that you can fill are taken. It waits for others.", "not_needed")


def check_open(question: Question) -> None:
    if question.status == "withdrawn":
        raise Conflict(f"This question was withdrawn. {question.withdrawn_because}", "withdrawn")
    if decision := question.decision:
        who = ", ".join(f"<@{person}>" for person in decision.by)
        raise Conflict(f"Already decided by {who}: {decision.action}.", "already_decided")


def _covers(case: Case, question: Question | None) -> list[str]:
    wait = question.wait if question else case.wait
    return list(wait.covers.values()) if wait else []


def _check_say(case: Case, question: Question | None, policy: Policy, actor: Actor) -> None:
    """Turn away someone who has nothing to do with a question, before they learn how it stands."""
    viewers = routing.routing_of(case, question, policy).viewers
    listed = policy.regulars if viewers is None else viewers
    if all(each.names.isdisjoint(listed) for each in cover.capacities_of(case, policy, actor)):
        raise _not_listed(case, policy, actor, listed)


def _not_listed(case: Case, policy: Policy, actor: Actor, listed: Collection[str]) -> Refusal:
    if actor.unchecked:
        message = "Slack could not be asked whether you are an approver. Try again in a moment."
        return NotAllowed(message, "unchecked")
    if not actor.names:
        return NotAllowed("Only people in this organisation can decide.", "outsider")
    for absent in cover.absent_for(actor):
        why = cover.why_barred(case, policy, actor.roster, absent)
        if why and not actor.roster.names_of(absent).isdisjoint(listed):
            return NotAllowed(why, "cannot_cover")
    unusable = [f" Nobody counts as in {g}: {why}." for g, why in actor.unusable_groups.items()]
    return NotAllowed(
        "".join(["You are not an approver for this. The card says who is.", *unusable])
    )


def _stale(cause: str, current: list[Question]) -> Conflict:
    now = f" Look again: version {current[0].version} is open." if current else ""
    return Conflict(cause + now, "stale")
