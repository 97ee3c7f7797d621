"""When people are nudged and when a wait escalates. Time never decides."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sayso_bot.rules import events, reach, routing
from sayso_bot.rules.case import Case
from sayso_bot.rules.ids import ANYONE
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Question, Wait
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


def waits_of(case: Case) -> list[tuple[Question | None, Wait]]:
    """List everything about a case that someone must be reminded of."""
    own: list[tuple[Question | None, Wait]] = [(None, case.wait)] if case.wait else []
    return [*((question, question.wait) for question in case.open_questions), *own]


def due_at(case: Case, policy: Policy) -> datetime | None:
    times = (t for _, c in waits_of(case) for t in (c.next_reminder, _escalates_at(c, policy)) if t)
    return min(times, default=None)


def remind(case: Case, policy: Policy, roster: Roster, now: datetime) -> list[Nudge]:
    nudges: list[Nudge] = []
    for question, wait in waits_of(case):
        if len(nudges) >= _MOST_AT_ONCE:
            break  # the rest stay due for the next pass, so that other cases need not wait
        if (escalates_at := _escalates_at(wait, policy)) and escalates_at <= now:
            _escalate(case, question, wait, policy, now)
            wait.next_reminder = now
        if wait.next_reminder > now + min(TOGETHER, policy.remind_every / 4):
            continue
        moment = max(now, wait.next_reminder)
        if policy.next_open(moment) > moment:
            wait.next_reminder = policy.next_open(moment)
            continue
        # Keep the rhythm when on time. After downtime start afresh, so nothing is caught up.
        on_time = now - wait.next_reminder < min(TOGETHER, policy.remind_every / 2)
        last = wait.next_reminder if on_time else now
        wait.reminders += 1
        review(case, question, policy, roster, now)
        wait.next_reminder = policy.next_open(last + policy.remind_every)
        nudges += _nudges(case, question, wait, policy, roster, now)
    return nudges


def quiet_after_digest(policies: Iterable[Policy]) -> timedelta:
    """Return how long to hold reminders back after a digest.

    Cases that were started over a minute fall due over a minute, and must not make twenty digests.
    """
    return min([_LONGEST_QUIET, *(policy.remind_every / 4 for policy in policies)])


def follow_policy(case: Case, policy: Policy, now: datetime) -> None:
    """Route a case again after a change of config, and fit its reminders to the new interval."""
    routing.route_again(case, policy)
    for _, wait in waits_of(case):
        wait.next_reminder = min(wait.next_reminder, policy.next_open(now + policy.remind_every))


def review(
    case: Case, question: Question | None, policy: Policy, roster: Roster, now: datetime
) -> bool:
    """Bring an open question, or the case's trouble, up to date with who is there to deal with it.

    Covers are asked, and what nobody can decide escalates at once. Returns True for any change.
    """
    wait = question.wait if question else case.wait
    if wait is None or not (question.status == "open" if question else case.in_trouble):
        return False
    before = wait.model_copy(deep=True), question and question.routing
    if question:
        question.routing = routing.routing_of(case, question, policy)
        _check_fillable(case, question, policy, roster, now)
    else:
        needed = reach.needed(case, None, policy, roster, with_escalation=False)
        is_open_ended = ANYONE in needed.names or roster.unknown_groups(needed.names)
        wait.all_away = bool(needed.away and not needed.present and not is_open_ended)
    if (wait.unfillable or wait.all_away) and policy.escalate_to and not wait.escalated:
        _escalate(case, question, wait, policy, now)
        wait.next_reminder = now
    _ask_covers(case, question, wait, policy, roster, now)
    return before != (wait, question and question.routing)


def _check_fillable(
    case: Case, question: Question, policy: Policy, roster: Roster, now: datetime
) -> None:
    wait, tally = question.wait, Tally(case, question, policy)
    unfillable = tally.shortfall(roster) > 0
    all_away = unfillable and not tally.shortfall(replace(roster, away={}))
    if (unfillable, all_away) == (wait.unfillable, wait.all_away):
        return
    if not unfillable and roster.unknown_groups(tally.listed):
        return  # Slack does not say, which is no news
    wait.unfillable, wait.all_away = unfillable, all_away
    if unfillable:
        case.note(events.Unfillable(at=now, question=question.number, all_away=all_away))
        return
    case.note(events.Fillable(at=now, question=question.number))
    # Or an edit into a rule that nobody can fill, and back, would let a stand-in vote early.
    if not (policy.escalate_after and wait.since + policy.escalate_after <= now):
        wait.escalated = wait.escalation_told = False
        wait.told_of_escalation = []


def _ask_covers(
    case: Case,
    question: Question | None,
    wait: Wait,
    policy: Policy,
    roster: Roster,
    now: datetime,
) -> None:
    covers = reach.needed(case, question, policy, roster).covers if roster.away else {}
    if roster.unknown_groups(policy.groups):  # a cover stays until it is known to have ended
        covers |= {who: by for who, by in wait.covers.items() if roster.away.get(who) == by}
    if covers != wait.covers:
        wait.covers = covers
        number = question.number if question else None
        case.note(events.CoverChanged(at=now, question=number, covers=covers))


def _escalates_at(wait: Wait, policy: Policy) -> datetime | None:
    if wait.escalated or policy.escalate_after is None:
        return None
    return wait.since + policy.escalate_after


def _escalate(
    case: Case, question: Question | None, wait: Wait, policy: Policy, now: datetime
) -> None:
    wait.escalated = True
    number = question.number if question else None
    case.note(events.Escalated(at=now, question=number, to=list(policy.escalate_to)))


def _nudges(
    case: Case,
    question: Question | None,
    wait: Wait,
    policy: Policy,
    roster: Roster,
    now: datetime,
) -> list[Nudge]:
    """Choose whom to remind, and put just that in the record."""
    needed = reach.needed(case, question, policy, roster)
    channels = routing.channels_of(case, question, policy)
    reached = reach.reach(case, needed.present, needed.names, channels, roster).people
    escalated_to = _tell_of_escalation(wait, policy, roster, reached)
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
    return [Nudge(to, case.id, card, wait.since, to in escalated_to) for to in recipients]


def _tell_of_escalation(wait: Wait, policy: Policy, roster: Roster, reached: list[str]) -> set[str]:
    """Return those for whom this reminder is the news that something has escalated to them."""
    if not wait.escalated or wait.escalation_told:
        return set()
    wait.escalation_told = not roster.unknown_groups(policy.escalate_to)
    heads = {wait.covers.get(head, head) for head in roster.people_in(policy.escalate_to)}
    wait.told_of_escalation = sorted(heads.intersection(reached))
    return set(wait.told_of_escalation)


def _remind_requester(case: Case, question: Question, roster: Roster, now: datetime) -> None:
    person = case.requester
    if person and question.unanswered and not (person in roster.away or person in roster.snoozed):
        case.note(events.RequesterReminded(at=now, question=question.number, to=[person]))
