"""When people are nudged and when a wait escalates. Time never decides."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from sayso_bot.rules import eligibility, events
from sayso_bot.rules.case import Case
from sayso_bot.rules.eligibility import Members
from sayso_bot.rules.ids import is_person
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Chase, Question

SNOOZE = timedelta(days=1)
# What falls due this close together goes out together, in one digest.
TOGETHER = timedelta(seconds=3)
_LONGEST_QUIET = timedelta(minutes=5)
_MOST_AT_ONCE = 5000  # nudges for one case in one pass


@dataclass(frozen=True)
class Nudge:
    recipient: str  # a person, or the channel when the people cannot be named
    case_id: str
    number: int  # of the card that shows the question, or the case's trouble
    since: datetime
    escalation: bool = False


def chases(case: Case) -> list[tuple[Question | None, Chase]]:
    """Everything about a case that someone must be reminded of."""
    own: list[tuple[Question | None, Chase]] = [(None, case.chase)] if case.chase else []
    return [*((question, question.chase) for question in case.open_questions), *own]


def due_at(case: Case, policy: Policy) -> datetime | None:
    times = (t for _, c in chases(case) for t in (c.next_reminder, _escalates_at(c, policy)) if t)
    return min(times, default=None)


def remind(case: Case, policy: Policy, members: Members, now: datetime) -> list[Nudge]:
    nudges: list[Nudge] = []
    for question, chase in chases(case):
        if len(nudges) >= _MOST_AT_ONCE:
            break  # the rest stay due for the next pass, so that other cases need not wait
        if (escalates_at := _escalates_at(chase, policy)) and escalates_at <= now:
            _escalate(case, question, chase, policy, now)
            chase.next_reminder = now
        if chase.next_reminder > now + min(TOGETHER, policy.remind_every / 4):
            continue
        moment = max(now, chase.next_reminder)
        if policy.next_open(moment) > moment:
            chase.next_reminder = policy.next_open(moment)
            continue
        if question:
            check_fillable(case, question, policy, members, now)
        # Keep the rhythm when on time. After downtime start afresh, so nothing is caught up.
        on_time = now - chase.next_reminder < min(TOGETHER, policy.remind_every / 2)
        last = chase.next_reminder if on_time else now
        chase.next_reminder = policy.next_open(last + policy.remind_every)
        chase.reminders += 1
        nudges += _nudges(case, question, chase, policy, members, now)
    return nudges


def quiet_after_digest(policies: Iterable[Policy]) -> timedelta:
    """Cases that were started over a minute fall due over a minute. That is not twenty digests."""
    return min([_LONGEST_QUIET, *(policy.remind_every / 4 for policy in policies)])


def follow_policy(case: Case, policy: Policy, now: datetime) -> None:
    """After a change of config: no reminder is further off than the new interval."""
    for _, chase in chases(case):
        chase.next_reminder = min(chase.next_reminder, policy.next_open(now + policy.remind_every))


def check_fillable(
    case: Case, question: Question, policy: Policy, members: Members, now: datetime
) -> None:
    """Seats that nobody can fill escalate at once."""
    chase = question.chase
    unfillable = not eligibility.can_be_filled(case, question, policy, members)
    if unfillable == chase.unfillable or question.status != "open":
        return
    chase.unfillable = unfillable
    change = events.Unfillable if unfillable else events.Fillable
    case.note(change(at=now, question=question.number))
    if unfillable and policy.escalate_to and not chase.escalated:
        _escalate(case, question, chase, policy, now)
        chase.next_reminder = now
    overdue = policy.escalate_after and chase.since + policy.escalate_after <= now
    # Or an edit into a rule that nobody can fill, and back, would let a stand-in vote early.
    if not (unfillable or overdue) and policy.groups <= members.keys():
        chase.escalated = chase.escalation_told = False


def _escalates_at(chase: Chase, policy: Policy) -> datetime | None:
    if chase.escalated or policy.escalate_after is None:
        return None
    return chase.since + policy.escalate_after


def _escalate(
    case: Case, question: Question | None, chase: Chase, policy: Policy, now: datetime
) -> None:
    chase.escalated = True
    number = question.number if question else None
    case.note(events.Escalated(at=now, question=number, to=list(policy.escalate_to)))


def _nudges(
    case: Case,
    question: Question | None,
    chase: Chase,
    policy: Policy,
    members: Members,
    now: datetime,
) -> list[Nudge]:
    people = eligibility.people_needed(case, question, policy, members)
    wanted = eligibility.waiting_for(case, question, policy)
    unnamed = not people or any(not is_person(name) and name not in members for name in wanted)
    recipients = [*people, *([policy.channel] if unnamed else [])]
    told: set[str] = set()
    if chase.escalated and not chase.escalation_told:
        chase.escalation_told = all(is_person(n) or n in members for n in policy.escalate_to)
        told = {person for name in policy.escalate_to for person in members.get(name, [name])}
    number = question.number if question else None
    if question:
        case.note(events.Reminded(at=now, question=question.number, to=recipients))
    else:
        case.note(events.RemindedOfTrouble(at=now, to=recipients))
    return [Nudge(to, case.id, number or case.focus, chase.since, to in told) for to in recipients]
