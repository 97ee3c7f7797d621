"""When reminders fall."""

from datetime import UTC, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest

from sayso_bot.rules import reminders
from sayso_bot.rules.durations import spoken
from sayso_bot.rules.hours import WorkingHours
from sayso_bot.rules.roster import Roster
from tests.rules.making import MONDAY, policy, waiting_case
from tests.support import ANA, BEN, CHO

HOUR, MINUTE = timedelta(hours=1), timedelta(minutes=1)


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def hours(days, opens, closes, zone="America/New_York"):
    return {"days": days, "from": opens, "to": closes, "timezone": zone}


def sent_until(end, case, rules):
    """With a bot that is always on time."""
    times = []
    while (now := reminders.due_at(case, rules)) < end:
        times += [now] if reminders.remind(case, rules, Roster(), now) else []
    return times


# New York's clocks go forward on 14 March 2027 and back on 7 November, both Sundays at 02:00.
@pytest.mark.parametrize(
    ("table", "moment", "expected"),
    [
        (hours("mon-fri", "09:00", "18:00"), "2027-03-12 13:00", "2027-03-12 14:00"),
        (hours("mon-fri", "09:00", "18:00"), "2027-03-12 22:59", "2027-03-12 22:59"),
        (hours("mon-fri", "09:00", "18:00"), "2027-03-12 23:00", "2027-03-15 13:00"),
        (hours("mon-fri", "09:00", "18:00"), "2027-11-05 22:00", "2027-11-08 14:00"),
        (hours("sun", "02:30", "05:00"), "2027-03-14 05:00", "2027-03-14 07:30"),
        (hours("sun", "02:15", "03:00"), "2027-03-14 05:00", "2027-03-21 06:15"),
        (hours("sun", "01:30", "03:00"), "2027-11-07 06:10", "2027-11-07 06:10"),
        (hours("sat", "22:00", "06:00"), "2027-11-07 10:59", "2027-11-07 10:59"),
        (hours("sat", "22:00", "06:00"), "2027-03-14 10:00", "2027-03-21 02:00"),
        (hours("fri-mon", "00:00", "24:00"), "2027-01-05 05:00", "2027-01-08 05:00"),
    ],
)
def test_working_hours_follow_the_wall_clock(table, moment, expected):
    assert WorkingHours.model_validate(table).next_open(utc(moment)) == utc(expected)


@pytest.mark.parametrize(
    "zone", ["America/New_York", "Europe/Berlin", "Australia/Lord_Howe", "America/Santiago"]
)
def test_through_a_year_each_working_day_has_the_same_reminders_and_no_other_day_any(zone):
    rules = policy(working_hours=hours("sun-thu", "09:00", "18:00", zone))
    first = datetime(2027, 1, 3, tzinfo=ZoneInfo(zone))
    case = waiting_case(rules, now=first.astimezone(UTC))
    sent = sent_until(first + timedelta(weeks=52), case, rules)
    days = [first + timedelta(days=n) for n in range(364) if n % 7 < 5]
    assert sent == [day.replace(hour=hour) for day in days for hour in (9, 13, 17)]


def test_outages_never_bring_a_burst_a_night_nudge_or_a_decision():
    for random in map(Random, range(60)):
        every = random.choice([10, 60, 240, 1440]) * MINUTE
        rules = policy(
            remind_every=f"{every.total_seconds()}s",
            working_hours=hours("mon-fri", "09:00", "18:00", "UTC"),
        )
        case, now, sent = waiting_case(rules), MONDAY, [MONDAY]
        for _ in range(40):
            outage = random.choice([0, 0, 1, 90, 5000]) * MINUTE * random.random()
            now = max(now, reminders.due_at(case, rules)) + outage
            if nudges := reminders.remind(case, rules, Roster(), now):
                assert [nudge.recipient for nudge in nudges] == [ANA, BEN]
                assert now.weekday() < 5
                assert 9 <= now.hour < 18
                assert now - sent[-1] >= every - reminders.TOGETHER
                sent.append(now)
            assert reminders.due_at(case, rules) > now
        assert len(sent) > 5
        assert (case.status, case.questions[0].status) == ("waiting", "open")


def test_at_night_a_wait_escalates_on_time_and_is_told_in_the_morning():
    table = hours("mon-fri", "09:00", "18:00", "UTC")
    rules = policy(working_hours=table, remind_every="1w", escalate_after="12h", escalate_to=[CHO])
    case = waiting_case(rules)
    assert sent_until(MONDAY + 13 * HOUR, case, rules) == []
    assert case.questions[0].wait.escalated
    assert reminders.due_at(case, rules) == MONDAY + 24 * HOUR
    nudges = reminders.remind(case, rules, Roster(), MONDAY + 24 * HOUR)
    assert {n.recipient: n.escalation for n in nudges} == {ANA: False, BEN: False, CHO: True}


def test_a_group_that_empties_escalates_with_one_round_of_nudges():
    rules = policy(approvers=["S0X"], escalate_to=[CHO])
    case, now = waiting_case(rules), MONDAY + 4 * HOUR
    assert [n.recipient for n in reminders.remind(case, rules, Roster({"S0X": []}), now)] == [CHO]
    assert reminders.due_at(case, rules) == now + 4 * HOUR


def test_a_length_of_time_is_spoken_in_two_units():
    lengths = [0, 59, 3600, 3725, 86400 + 59, 100_800, 86400 * 30]
    assert [spoken(timedelta(seconds=n)) for n in lengths] == [
        *("0 seconds", "59 seconds", "1 hour", "1 hour 2 minutes", "1 day", "1 day 4 hours"),
        "30 days",
    ]
