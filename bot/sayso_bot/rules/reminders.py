"""When people are nudged and when a wait escalates. Time never decides."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sayso_bot.rules import events, reach, routing
from sayso_bot.rules.case import Case
from sayso_bot.rules.ids import ANYONE
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Chase, Question
from sayso_bot.rules.roster import Roster
from sayso_bot.rules.tally import Tally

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
    """List everything about a case that someone must be reminded of."""
    own: list[tuple[Question | None, Chase]] = [(None, case.chase)] if case.chase else []
    return [*((question, question.chase) for question in case.open_questions), *own]


def due_at(case: Case, policy: Policy) -> datetime | None:
    times = (t for _, c in chases(case) for t in (c.next_reminder, _escalates_at(c, policy)) if t)
    return min(times, default=None)


def remind(case: Case, policy: Policy, roster: Roster, now: datetime) -> list[Nudge]:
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
        # Keep the rhythm when on time. After downtime start afresh, so nothing is caught up.
        on_time = now - chase.next_reminder < min(TOGETHER, policy.remind_every / 2)
        last = chase.next_reminder if on_time else now
        chase.reminders += 1
        review(case, question, policy, roster, now)
        chase.next_reminder = policy.next_open(last + policy.remind_every)
        nudges += _nudges(case, question, chase, policy, roster, now)
    return nudges


def quiet_after_digest(policies: Iterable[Policy]) -> timedelta:
    """Return how long to hold reminders back after a digest.

    Cases that were started over a minute fall due over a minute, and must not make twenty digests.
    """
    return min([_LONGEST_QUIET, *(policy.remind_every / 4 for policy in policies)])


def follow_policy(case: Case, policy: Policy, now: datetime) -> None:
    """Route a case again after a change of config, and fit its reminders to the new interval."""
    routing.route_again(case, policy)
    for _, chase in chases(case):
        chase.next_reminder = min(chase.next_reminder, policy.next_open(now + policy.remind_every))


def review(
    case: Case, question: Question | None, policy: Policy, roster: Roster, now: datetime
) -> bool:
    """Bring an open question, or the case's trouble, up to date with who is there to deal with it.

    Covers are asked, and what nobody can decide escalates at once. Returns True for any change.
    """
    chase = question.chase if question else case.chase
    if chase is None or not (question.status == "open" if question else case.in_trouble):
        return False
    before = chase.model_copy(deep=True), question and question.routing
    if question:
        question.routing = routing.routing_of(case, question, policy)
        _check_fillable(case, question, policy, roster, now)
    else:
        needed = reach.needed(case, None, policy, roster, with_escalation=False)
        is_open_ended = ANYONE in needed.names or roster.unknown_groups(needed.names)
        chase.all_away = bool(needed.away and not needed.present and not is_open_ended)
    if (chase.unfillable or chase.all_away) and policy.escalate_to and not chase.escalated:
        _escalate(case, question, chase, policy, now)
        chase.next_reminder = now
    _ask_covers(case, question, chase, policy, roster, now)
    return before != (chase, question and question.routing)


def _check_fillable(
    case: Case, question: Question, policy: Policy, roster: Roster, now: datetime
) -> None:
    chase, tally = question.chase, Tally(case, question, policy)
    unfillable = tally.shortfall(roster) > 0
    all_away = unfillable and not tally.shortfall(replace(roster, away={}))
    if (unfillable, all_away) == (chase.unfillable, chase.all_away):
        return
    if not unfillable and roster.unknown_groups(tally.listed):
        return  # Slack does not say, which is no news
    chase.unfillable, chase.all_away = unfillable, all_away
    if unfillable:
        case.note(events.Unfillable(at=now, question=question.number, all_away=all_away))
        return
    case.note(events.Fillable(at=now, question=question.number))
    # Or an edit into a rule that nobody can fill, and back, would let a stand-in vote early.
    if not (policy.escalate_after and chase.since + policy.escalate_after <= now):
        chase.escalated = chase.escalation_told = False
        chase.told_of_escalation = []


def _ask_covers(
    case: Case,
    question: Question | None,
    chase: Chase,
    policy: Policy,
    roster: Roster,
    now: datetime,
) -> None:
    covers = reach.needed(case, question, policy, roster).covers if roster.away else {}
    if roster.unknown_groups(policy.groups):  # a cover stays until it is known to have ended
        covers |= {who: by for who, by in chase.covers.items() if roster.away.get(who) == by}
    if covers != chase.covers:
        chase.covers = covers
        number = question.number if question else None
        case.note(events.CoverChanged(at=now, question=number, covers=covers))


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
    roster: Roster,
    now: datetime,
) -> list[Nudge]:
    """Choose whom to remind, and put just that in the record."""
    needed = reach.needed(case, question, policy, roster)
    channels = routing.channels_of(case, question, policy)
    reached = reach.reach(case, needed.present, needed.names, channels, roster).people
    escalated_to = _tell_of_escalation(chase, policy, roster, reached)
    snoozed = {person for person in reached if person in roster.snoozed} - escalated_to
    recipients = [person for person in reached if person not in snoozed]
    if not reached or ANYONE in needed.names or roster.unknown_groups(needed.names):
        recipients += channels
    number = question.number if question else None
    if not recipients:
        skipped = events.NotReminded(
            at=now, question=number, snoozed=sorted(snoozed), away=needed.away
        )
        case.note(skipped)
    elif question:
        case.note(events.Reminded(at=now, question=question.number, to=recipients))
    else:
        case.note(events.RemindedOfTrouble(at=now, to=recipients))
    if question:
        _remind_requester(case, question, roster, now)
    card = number or case.focus
    return [Nudge(to, case.id, card, chase.since, to in escalated_to) for to in recipients]


def _tell_of_escalation(
    chase: Chase, policy: Policy, roster: Roster, reached: list[str]
) -> set[str]:
    """Return those for whom this reminder is the news that something has escalated to them."""
    if not chase.escalated or chase.escalation_told:
        return set()
    chase.escalation_told = not roster.unknown_groups(policy.escalate_to)
    heads = {chase.covers.get(head, head) for head in roster.people_in(policy.escalate_to)}
    chase.told_of_escalation = sorted(heads.intersection(reached))
    return set(chase.told_of_escalation)


def _remind_requester(case: Case, question: Question, roster: Roster, now: datetime) -> None:
    person = case.requester
    if person and question.unanswered and not (person in roster.away or person in roster.snoozed):
        case.note(events.RequesterReminded(at=now, question=question.number, to=[person]))
