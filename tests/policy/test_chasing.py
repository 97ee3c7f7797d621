"""Failed, slow, undelivered and deleted: none of them goes quiet."""

import threading

import pytest
from langgraph.types import interrupt

from tests.policy.support import HEAD, named_in, nudges, one_node, start_many
from tests.support import ANA, BEN, CHANNEL, EVE, answer, eventually, refund


def breaks(state):
    if state.get("ask"):
        interrupt("Go ahead?")
    raise RuntimeError("The ledger is down")


@pytest.mark.parametrize("ask", [False, True], ids=["before a question", "after an approval"])
def test_a_failed_case_is_chased_and_escalated_until_it_is_cancelled(serve, ask):
    bot = serve(one_node(breaks), escalate_after="1d", escalate_to=[HEAD])
    bot.start("g", {"ask": ask}, id="F-1")
    card = bot.card("F-1")
    if ask:
        answer(bot, card, "Approve")
    bot.advance_clock("4h")
    [nudge] = nudges(bot, "F-1")
    assert (nudge.mentions, "failed 4 hours ago" in nudge.text) == ({ANA, BEN}, True)
    assert "F-1  Failed" in bot.command(user=ANA).text
    bot.advance_clock("20h")
    assert named_in(bot.slack.dms(HEAD)[0]) == ["F-1"]

    for label in card.buttons:
        assert "not an approver" in answer(bot, card, label, user=EVE).text
    bot.click(bot.home(HEAD), "Cancel", user=HEAD)
    bot.advance_clock("1d")
    assert (bot.case("F-1")["status"], card.buttons, len(nudges(bot, "F-1"))) == (
        "cancelled",
        [],
        2,
    )
    assert len(bot.slack.messages(CHANNEL)) == 1


def test_a_run_is_too_long_after_one_reminder_interval(serve):
    release = threading.Event()
    bot = serve(one_node(lambda state: {"released": release.wait(100)}))
    try:
        bot.start("g", {}, id="L-1", settle=False)
        assert "Nothing waits" in bot.command(user=ANA).text
        bot.advance_clock("4h", settle=False)
        [card] = eventually(lambda: bot.cards("L-1"))
        assert (card.mentions, card.buttons) == ({ANA, BEN}, ["Cancel"])
        assert "L-1  Still running" in bot.command(user=ANA).text
        bot.advance_clock("4h", settle=False)
        eventually(lambda: any("running for 8 hours" in n.text for n in nudges(bot, "L-1")))
    finally:
        release.set()
    eventually(lambda: card.buttons == [])
    assert "✅ Done" in card.text


def test_an_undelivered_card_is_chased_by_dm_and_marked_in_the_queue(serve):
    bot = serve()
    bot.slack.remove_bot(CHANNEL)
    refund(bot)
    bot.advance_clock("4h")
    copy, reminder = bot.slack.dms(ANA)
    for text in reminder.text, bot.command(user=ANA).text:
        assert "undelivered (not_in_channel)" in text
    answer(bot, copy, "Approve")
    assert bot.case("R-1")["status"] == "done"


@pytest.mark.parametrize("with_replies", [False, True])
def test_a_deleted_card_is_posted_again_at_the_next_reminder(serve, with_replies):
    bot = serve()
    refund(bot)
    if with_replies:
        bot.advance_clock("4h")
    bot.slack.delete(bot.card("R-1"))
    bot.advance_clock("4h")
    [card] = bot.slack.messages(CHANNEL)
    answer(bot, card, "Approve")
    assert (bot.case("R-1")["status"], card.buttons) == ("done", [])


@pytest.mark.faults
def test_deleted_cards_come_back_when_their_reminder_is_a_digest(serve):
    bot = serve(one_node(breaks))
    for case_id in "F-1", "F-2":
        bot.start("g", {"ask": True}, id=case_id)
    answer(bot, bot.card("F-1"), "Approve")
    for card in bot.slack.messages(CHANNEL):
        bot.slack.delete(card)
    bot.advance_clock("4h")
    assert [bot.card(case_id).buttons[0] for case_id in ("F-1", "F-2")] == ["Retry", "Approve"]
    assert len(bot.slack.messages(CHANNEL)) == 2


def test_one_closed_door_does_not_stop_the_others_digests(serve):
    bot = serve()
    start_many(bot, 2)
    del bot.slack.people[ANA]
    bot.advance_clock("4h")
    assert list(map(named_in, bot.slack.dms(BEN))) == [["R-1", "R-2"]]
    assert sum(bool(call.error) for call in bot.slack.calls) == 3  # two cards and a digest


def test_the_escalation_dm_waits_for_a_group_that_could_not_be_looked_up(serve):
    groups = {"S0HEADS": [HEAD]}
    bot = serve(escalate_after="1h", escalate_to=["S0HEADS"], options={"groups": groups})
    refund(bot)
    bot.slack.fail("usergroups.list", status=500, times=None)
    bot.advance_clock("1h")
    bot.slack.heal()
    for _ in range(2):
        bot.advance_clock("4h")
    assert len(bot.slack.dms(HEAD)) == 1
