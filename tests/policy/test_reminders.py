"""Nudges, digests, snoozes and escalation."""

import asyncio
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.policy.support import (
    FINN,
    GROUPS,
    HEAD,
    OVER_A_MILLION,
    SUPPORT,
    named_in,
    nudges,
    question,
    second_bot,
    start_many,
)
from tests.support import (
    ANA,
    BEN,
    CHANNEL,
    CHO,
    DANA,
    answer,
    config,
    decide,
    eventually,
    kinds,
    refund,
)

ESCALATES = {"escalate_after": "1d", "escalate_to": [HEAD]}


def test_only_those_still_needed_are_nudged_until_someone_decides(serve):
    groups = {**GROUPS, SUPPORT: [ANA, BEN, DANA]}
    bot = serve(approvers=[SUPPORT], rules=[OVER_A_MILLION], options={"groups": groups})
    refund(bot, amount=2_000_000, requester=DANA)
    bot.advance_clock("3h")
    assert nudges(bot, "R-1") == []
    bot.advance_clock("1h")
    [first] = nudges(bot, "R-1")
    assert first.mentions == {ANA, BEN, CHO, FINN}
    for text in first.text, first.fallback:
        assert ("has waited 4 hours" in text, "press Reject" in text) == (True, True)

    answer(bot, bot.card("R-1"), "Approve")
    bot.advance_clock("4h")
    assert nudges(bot, "R-1")[1].mentions == {CHO, FINN}
    answer(bot, bot.card("R-1"), "Approve", user=CHO)
    bot.advance_clock("1w")
    assert (len(nudges(bot, "R-1")), bot.slack.dms(ANA)) == (2, [])


def test_the_periodic_job_nudges_by_itself(serve):
    bot = serve(remind_every="1s")
    refund(bot)
    assert eventually(lambda: nudges(bot, "R-1"))[0].mentions == {ANA, BEN}


def test_a_month_of_silence_brings_reminders_and_escalation_and_no_decision(serve):
    bot = serve(approvers=[ANA, BEN], quorum=2, **ESCALATES)
    refund(bot)
    card = bot.card("R-1")
    assert "not an approver" in answer(bot, card, "Approve", user=HEAD).text
    for _ in range(3):
        bot.advance_clock("10d")
    assert (bot.case("R-1")["status"], card.buttons) == ("waiting", ["Approve", "Edit", "Reject"])
    assert [nudge.mentions for nudge in nudges(bot, "R-1")] == [{ANA, BEN, HEAD}] * 3
    assert "has waited 30 days" in nudges(bot, "R-1")[-1].text
    assert (kinds(bot, "R-1").count("escalated"), f"Escalated to <@{HEAD}>" in card.text) == (1, 1)
    [told] = bot.slack.dms(HEAD)
    assert (named_in(told), "escalated" in told.text) == (["R-1"], True)

    bot.click(bot.home(HEAD), "Approve", user=HEAD)
    assert "already voted" in answer(bot, card, "Approve", user=HEAD).text  # one seat, not both
    answer(bot, card, "Approve", user=BEN)
    assert question(bot, "R-1")["decision"]["by"] == [HEAD, BEN]


def test_seats_that_nobody_can_fill_escalate_at_once(serve):
    bot = serve(approvers=[ANA], **ESCALATES)
    refund(bot, requester=ANA)
    assert "Too few of them can decide" in bot.card("R-1").text
    assert named_in(eventually(lambda: bot.slack.dms(HEAD))[0]) == ["R-1"]
    answer(bot, bot.card("R-1"), "Approve", user=HEAD)
    assert bot.case("R-1")["status"] == "done"


def test_a_snooze_is_one_persons_lasts_a_day_and_never_holds_back_an_escalation(serve):
    bot = serve(approvers=[ANA, BEN], escalate_after="12h", escalate_to=[BEN])
    refund(bot)
    bot.advance_clock("4h")
    [first] = nudges(bot, "R-1")
    for _ in range(3):
        assert "No reminders for you until" in bot.click(first, "Snooze", user=BEN).text
    for length in "4h", "4h", "12h", "5h":
        bot.advance_clock(length)
    assert [BEN in nudge.mentions for nudge in nudges(bot, "R-1")] == [1, 0, 1, 0, 1]
    assert all(ANA in nudge.mentions for nudge in nudges(bot, "R-1"))
    assert len(bot.slack.dms(BEN)) == 1


def test_nobody_is_nudged_over_the_weekend_on_which_the_clocks_change(serve):
    zone = ZoneInfo("Europe/Berlin")
    bot = serve(working_hours={"timezone": zone.key})
    march = datetime(bot.slack.now().year + 1, 3, 31, tzinfo=zone)
    sunday = march - timedelta(days=march.isoweekday() % 7)

    def go_to(days, hour):
        bot.advance_clock(sunday + timedelta(days=days, hours=hour) - bot.slack.now())

    go_to(-2, 16)
    refund(bot)
    due = datetime.fromisoformat(question(bot, "R-1")["next_reminder"])
    assert due == sunday + timedelta(days=1, hours=9)
    for moment in (-2, 21), (0, 12), (1, 8.9):
        go_to(*moment)
    assert nudges(bot, "R-1") == []
    go_to(1, 9.01)
    assert len(nudges(bot, "R-1")) == 1


@pytest.mark.faults
def test_fifty_stale_questions_on_two_bots_after_a_day_down_are_one_digest_each(serve):
    bot = serve()
    case_ids = start_many(bot, 50)
    decide(bot, "R-2", "reject")
    with second_bot(bot):
        bot.advance_clock("1d")
        eventually(lambda: bot.slack.dms(ANA) and bot.slack.dms(BEN))
        for length in "1s", "1h":
            bot.advance_clock(length)

    for person in ANA, BEN:
        [digest] = bot.slack.dms(person)
        assert named_in(digest) == ["R-1", *case_ids[2:11]]
        assert ("49 requests wait" in digest.text, "and 39 more" in digest.text) == (True, True)
    assert f"/archives/{CHANNEL}/p{bot.card('R-1').ts.replace('.', '')}" in str(digest.blocks)
    cards = bot.slack.messages(CHANNEL)
    assert (len(cards), [r for card in cards for r in bot.slack.replies(card)]) == (50, [])


def test_a_batch_that_falls_due_bit_by_bit_is_two_digests_and_not_a_stream(serve):
    bot = serve(approvers=[ANA], remind_every="1w", escalate_after="4h", escalate_to=[HEAD])
    for number in range(1, 7):
        refund(bot, f"R-{number}")
        bot.advance_clock("30s")
    bot.advance_clock("3h 57m 30s")
    for _ in range(4):
        bot.advance_clock("30s")
    decide(bot, "R-5", "reject")
    bot.advance_clock("5m")
    for person in ANA, HEAD:
        first, second = map(named_in, bot.slack.dms(person))
        assert first + second == ["R-1", "R-2", "R-3", "R-4", "R-6"]


def test_two_bots_nudge_once_and_take_one_decision_from_a_storm_of_clicks(serve):
    bot = serve()
    refund(bot)
    card = bot.card("R-1").copy()

    async def storm():
        clicks = [bot.slack.click(ANA, card, "Approve") for _ in range(10)]
        return await asyncio.gather(*clicks[:5], bot.slack.submit(BEN), *clicks[5:])

    with second_bot(bot):
        for _ in range(3):
            bot.advance_clock("4h")
        eventually(lambda: len(nudges(bot, "R-1")) >= 3)
        bot.click(card, "Reject", user=BEN)
        responses = bot.run(storm())
        eventually(lambda: bot.case("R-1")["status"] == "done")
        eventually(lambda: len(bot.slack.private(ANA)) + bool(responses[5].modal) == 10)

    [winner] = question(bot, "R-1")["decision"]["by"]
    told = [m.text for m in [*bot.slack.private(ANA), responses[5].modal] if m]
    assert all(f"Already decided by <@{winner}>" in text for text in told)
    record = kinds(bot, "R-1")
    assert [record.count(kind) for kind in ("reminded", "decided", "resumed")] == [3, 1, 1]
    assert len(nudges(bot, "R-1")) == 3


def test_a_reminder_that_slack_delays_leaves_out_what_was_decided_meanwhile(serve):
    bot = serve(approvers=[ANA])
    start_many(bot, 3)
    for decided in ["R-1"], ["R-2", "R-3"]:
        bot.slack.fail("chat.postMessage", status=503, times=None)
        calls = len(bot.slack.calls)
        bot.advance_clock("4h", settle=False)
        eventually(lambda calls=calls: any(call.error for call in bot.slack.calls[calls:]))
        for case_id in decided:
            bot.click(bot.card(case_id), "Approve", user=ANA, settle=False)
        eventually(lambda last=decided[-1]: bot.case(last)["status"] == "done")
        bot.slack.heal()
        bot.advance_clock("1s")
        assert list(map(named_in, bot.slack.dms(ANA))) == [["R-2", "R-3"]]


def test_under_anyone_the_channel_is_reminded_and_nobody_is_named(serve):
    bot = serve(approvers=["anyone"])
    refund(bot)
    bot.advance_clock("4h")
    [nudge] = nudges(bot, "R-1")
    assert (nudge.mentions, nudge.buttons) == (set(), [])
    refund(bot, "R-2")
    bot.advance_clock("4h")
    assert named_in(bot.slack.messages(CHANNEL)[-1]) == ["R-1", "R-2"]


@pytest.mark.faults
def test_a_group_that_cannot_be_looked_up_is_mentioned_as_a_group(serve):
    bot = serve(approvers=[SUPPORT, CHO], options={"groups": GROUPS})
    refund(bot)
    bot.slack.fail("usergroups.list", times=None)
    bot.advance_clock("4h")
    assert [nudge.mentions for nudge in nudges(bot, "R-1")] == [{SUPPORT, CHO}]


@pytest.mark.faults
def test_reminders_keep_their_times_over_a_restart_and_follow_a_shorter_interval(serve):
    bot = serve()
    refund(bot)
    due = question(bot, "R-1")["next_reminder"]
    bot.restart_bot()
    bot.advance_clock("1h")
    assert (question(bot, "R-1")["next_reminder"], nudges(bot, "R-1")) == (due, [])
    bot.restart_bot(config(remind_every="10m"))
    bot.settle()
    bot.advance_clock("10m")
    assert len(nudges(bot, "R-1")) == 1
