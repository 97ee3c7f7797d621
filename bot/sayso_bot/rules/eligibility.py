"""The one check of who may act, shared by button, modal, Home, API and CLI."""

from collections.abc import Collection, Mapping

from sayso_bot.rules.calls import Call, pending_calls
from sayso_bot.rules.case import Actor, Case
from sayso_bot.rules.errors import Conflict, NotAllowed, Refusal
from sayso_bot.rules.ids import ANYONE, is_person
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Action, Question
from sayso_bot.rules.seats import ESCALATED, Seats, helps, unfilled

Members = Mapping[str, Collection[str]]  # user group -> people; a group that is absent is unknown


def names_of(person: str, members: Members) -> frozenset[str]:
    return frozenset({person, ANYONE, *(g for g, people in members.items() if person in people)})


def seats_of(question: Question, policy: Policy) -> list[Seats]:
    prompt, edits = question.prompt, question.edits
    requested, calls = prompt.unredacted or prompt.requested, prompt.calls
    if edits:
        edited = [Call(call.tool, {**call.arguments, **edits}) for call in calls]
        calls = [*calls, *edited, *pending_calls(edits.get("messages"))]
    values = prompt.covered or [requested, {**requested, **edits}]
    return policy.seats(prompt.tool, *values, calls=calls)


def missing(question: Question, policy: Policy) -> list[Seats]:
    return unfilled(seats_of(question, policy), [vote.names for vote in question.votes])


def names_for(question: Question, policy: Policy, names: frozenset[str]) -> frozenset[str]:
    escalated = question.chase.escalated and not names.isdisjoint(policy.escalate_to)
    return names | {ESCALATED} if escalated else names


def fills_a_seat(question: Question, policy: Policy, names: frozenset[str]) -> bool:
    seats, names = seats_of(question, policy), names_for(question, policy, names)
    voters = [vote.names for vote in question.votes]
    # With no seat left, a quorum was lowered. Then a person confirms; the deploy does not.
    if not voters or not unfilled(seats, voters):
        return any(row.fit(names) for row in seats)
    return all(vote.by not in names for vote in question.votes) and helps(seats, voters, names)


def waiting_for(case: Case, question: Question | None, policy: Policy) -> list[str]:
    """The people and groups whose click would move a question, or the case's trouble, on."""
    if question is None:
        escalated = policy.escalate_to if case.chase and case.chase.escalated else ()
        return list(dict.fromkeys((*policy.approvers, *escalated))) if case.in_trouble else []
    if question.status != "open":
        return []
    listed = [name for row in seats_of(question, policy) for name in row.approvers]
    listed += policy.escalate_to if question.chase.escalated else ()
    return [
        name
        for name in dict.fromkeys(listed)
        if not is_own(case, policy, name) and fills_a_seat(question, policy, frozenset({name}))
    ]


def people_needed(
    case: Case, question: Question | None, policy: Policy, members: Members
) -> list[str]:
    """`waiting_for`, with each known group replaced by those of its people who are needed."""
    wanted = waiting_for(case, question, policy)
    people = dict.fromkeys(p for name in wanted for p in members.get(name, [name]) if is_person(p))
    if question is None:
        return list(people)
    return [p for p in people if is_needed(case, question, policy, p, names_of(p, members))]


def is_needed(
    case: Case, question: Question | None, policy: Policy, person: str, names: frozenset[str]
) -> bool:
    if question is None:
        return not names.isdisjoint(waiting_for(case, None, policy))
    is_open = question.status == "open" and not is_own(case, policy, person)
    return is_open and fills_a_seat(question, policy, names)


def can_be_filled(case: Case, question: Question, policy: Policy, members: Members) -> bool:
    """False only when it is certain that the listed people are too few."""
    seats = seats_of(question, policy)
    listed = {name for row in seats for name in row.approvers}
    unknown = {name for name in listed if not is_person(name) and name not in members}
    people = {p for name in listed - unknown for p in members.get(name, [name])}
    people -= {vote.by for vote in question.votes}
    available = [names_of(p, members) for p in people if not is_own(case, policy, p)]
    bounded = [row for row in seats if unknown.isdisjoint(row.approvers)]
    return not unfilled(bounded, [*(vote.names for vote in question.votes), *available])


def may_see(case: Case, policy: Policy, actor: Actor, channel: str | None = None) -> bool:
    if actor.id is None:
        return True
    concerned = actor.id == case.requester or channel == policy.channel
    return bool(actor.names) and (concerned or not actor.names.isdisjoint(policy.everyone))


def check_handler(policy: Policy, actor: Actor) -> None:
    """Retry and Cancel are for the graph's approvers and the application."""
    if actor.id is not None and actor.names.isdisjoint(policy.everyone):
        raise _not_listed(actor)


def check_voter(case: Case, policy: Policy, actor: Actor, version: int, action: Action) -> Question:
    """The question that `version` names, if this person may answer it this way right now."""
    if actor.id is None:
        raise NotAllowed("The application's key can never decide. Use an approver's key.")
    check_handler(policy, actor)
    question = case.question(version)
    if question is None:
        raise _stale(f"Case {case.id} has no version {version}.", case.open_questions)
    if is_own(case, policy, actor.id):
        raise NotAllowed("This is your own request, so someone else must decide.", "self_approval")
    if question.status != "open":
        raise _closed(question)
    names = names_for(question, policy, actor.names)
    if not any(row.fit(names) for row in seats_of(question, policy)):
        raise _not_listed(actor)
    if version != question.version:
        raise _stale(f"The values were edited after version {version}.", [question])
    if action == "approve":
        check_seat(question, policy, actor)
    return question


def check_seat(question: Question, policy: Policy, actor: Actor) -> None:
    if fills_a_seat(question, policy, actor.names):
        return
    if any(vote.by == actor.id for vote in question.votes):
        raise Conflict("You have already voted on this. It waits for others.", "already_voted")
    if actor.unchecked:
        raise _not_listed(actor)
    raise NotAllowed("The seats that you can fill are taken. It waits for others.", "not_needed")


def is_own(case: Case, policy: Policy, person: str) -> bool:
    return person == case.requester and not policy.self_approval


def _not_listed(actor: Actor) -> Refusal:
    if actor.unchecked:
        message = "Slack could not be asked whether you are an approver. Try again in a moment."
        return NotAllowed(message, "unchecked")
    if not actor.names:
        return NotAllowed("Only people in this organisation can decide.", "outsider")
    unusable = [f" Nobody counts as in {g}: {why}." for g, why in actor.unusable_groups.items()]
    return NotAllowed(
        "".join(["You are not an approver for this. The card says who is.", *unusable])
    )


def _stale(cause: str, current: list[Question]) -> Conflict:
    now = f" Look again: version {current[0].version} is open." if current else ""
    return Conflict(cause + now, "stale")


def _closed(question: Question) -> Conflict:
    if question.status == "withdrawn" or question.decision is None:
        return Conflict(f"This question was withdrawn. {question.withdrawn_because}", "withdrawn")
    who = ", ".join(f"<@{person}>" for person in question.decision.by)
    return Conflict(f"Already decided by {who}: {question.decision.action}.", "already_decided")
