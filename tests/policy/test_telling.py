"""Whoever is needed is really told: Slack notifies them, wherever they are."""

import pytest
from langgraph.types import interrupt

from sayso_bot.rules.seats import MOST_COPIES
from sayso_bot.sandbox import Person
from tests.policy.support import (
    FINANCE,
    FINN,
    GROUPS,
    HEAD,
    OVER_A_MILLION,
    hearing,
    nudges,
    one_node,
    question,
)
from tests.support import ANA, BEN, CHANNEL, CHO, answer, config, events, kinds, refund, sql


def test_someone_outside_the_channel_gets_the_card_and_its_reminders_by_dm(serve):
    bot = serve(quorum=2)
    bot.slack.leave(CHANNEL, BEN)
    with hearing(bot) as heard:
        refund(bot)
    card, [copy] = bot.card("R-1"), bot.slack.dms(BEN)
    assert (heard, copy.text, bot.slack.dms(ANA)) == ({ANA: 1, BEN: 1}, card.text, [])

    with hearing(bot) as heard:
        bot.advance_clock("4h")
    assert (heard, nudges(bot, "R-1")[0].mentions) == ({ANA: 1, BEN: 1}, {ANA})
    assert copy.ts.replace(".", "") in str(bot.slack.dms(BEN)[1].blocks)  # it links to his own

    with hearing(bot) as heard:
        answer(bot, card, "Edit", {"amount": "400000"})
    assert (heard, copy.text) == ({BEN: 1}, card.text)
    answer(bot, copy, "Approve", user=BEN)
    assert (bot.case("R-1")["status"], copy.buttons, copy.text) == ("done", [], card.text)
    noted = sql(bot._database_url, "select ts from sayso.shown")
    assert {(card.ts,), (copy.ts,), (bot.slack.replies(copy)[0].ts,)} <= set(noted)


def test_an_edit_tells_those_whom_it_brings_in_and_those_whose_votes_it_clears(serve):
    bot = serve(quorum=2, rules=[OVER_A_MILLION], options={"groups": GROUPS})
    bot.slack.leave(CHANNEL, FINN)
    refund(bot)
    with hearing(bot) as heard:
        answer(bot, bot.card("R-1"), "Approve")
    assert heard == {}
    with hearing(bot) as heard:
        answer(bot, bot.card("R-1"), "Edit", {"amount": "2000000"}, user=BEN)
    assert heard == {ANA: 1, CHO: 1, FINN: 1}
    assert "was changed" in bot.slack.notifications(ANA)[-1].text
    with hearing(bot) as heard:
        bot.restart_bot()
        answer(bot, bot.card("R-1"), "Approve", user=CHO)
    assert heard == {}


def test_a_failure_after_the_approval_is_told_at_once(serve):
    def pays(state):
        interrupt("Pay?")
        raise RuntimeError("The ledger is down")

    bot = serve(one_node(pays))
    bot.slack.leave(CHANNEL, BEN)
    bot.start("g", {}, id="F-1")
    for label in "Approve", "Retry":
        with hearing(bot) as heard:
            answer(bot, bot.card("F-1"), label)
        assert heard == {ANA: 1, BEN: 1}
        assert "has failed" in bot.slack.notifications(BEN)[-1].text


def test_more_approvers_than_a_card_names_are_told_in_its_thread(serve):
    people = [f"U0P{n}" for n in range(12)]
    bot = serve(approvers=people)
    with hearing(bot) as heard:
        refund(bot)
    assert heard == dict.fromkeys(people, 1)


@pytest.mark.faults
def test_a_group_of_two_thousand_gets_few_cards_and_few_mentions(serve):
    crowd = [f"U0P{n}" for n in range(2000)]
    bot = serve(approvers=["S0ALL"], options={"groups": {"S0ALL": crowd}})
    bot.slack.leave(CHANNEL, *crowd[500:])
    with hearing(bot) as heard:
        refund(bot)
    with hearing(bot) as reminded:
        bot.advance_clock("4h")
    assert heard == reminded
    assert (set(crowd[:500]) < set(heard), len(heard)) == (True, 500 + MOST_COPIES)
    assert sum(call.method == "chat.postMessage" for call in bot.slack.calls) == 2 + 2 * MOST_COPIES
    assert set(events(bot, "R-1")[-1]["details"]["to"]) == set(heard)


@pytest.mark.faults
def test_a_new_approver_is_told_and_a_new_channel_takes_the_card(serve):
    bot = serve()
    refund(bot)
    old = bot.card("R-1")
    bot.slack.people[CHO], bot.slack.channels["C0NEW"] = Person(CHO, "Cho"), "new"
    with hearing(bot) as heard:
        bot.restart_bot(config(approvers=[ANA, BEN, CHO]))
        bot.advance_clock("5s")
    assert heard == {CHO: 1}

    bot.restart_bot(config(channel="C0NEW"))
    bot.advance_clock("5s")
    [new] = bot.cards("R-1")
    assert (new.channel, old.buttons, old.text) == ("C0NEW", [], "Case R-1 has moved to <#C0NEW>.")
    answer(bot, new, "Approve")
    assert ("Approved" in new.text, "has moved" in old.text) == (True, True)


@pytest.mark.parametrize("error", ["restricted_action_thread_locked", "a_code_of_tomorrow"])
def test_any_lasting_refusal_falls_back_to_dms_and_holds_up_nobody(serve, error):
    bot = serve(approvers=[ANA, BEN, CHO], quorum=3)
    refund(bot)
    bot.slack.fail("chat.postMessage", error=error, channel=CHANNEL, times=None)
    bot.slack.fail("chat.postMessage", error=error, channel=ANA, times=None)
    with hearing(bot) as heard:
        bot.advance_clock("4h")
    assert heard == {BEN: 1, CHO: 1}
    assert sum(call.error == error for call in bot.slack.calls) == 2
    with hearing(bot) as heard:
        answer(bot, bot.card("R-1"), "Edit", {"amount": "400000"}, user=CHO)
    assert (heard, bot.slack.dms(BEN)[-1].buttons[0]) == ({BEN: 1}, "Approve")
    refund(bot, "R-2")
    assert f"would not take it ({error})" in bot.slack.dms(CHO)[-1].text


@pytest.mark.faults
def test_someone_outside_is_told_once_slack_says_who_is_in_the_channel(serve):
    bot = serve()
    bot.slack.leave(CHANNEL, BEN)
    bot.slack.fail("conversations.members", status=503)
    with hearing(bot) as heard:
        refund(bot)
    assert heard == {ANA: 1, BEN: 1}


def test_the_record_says_which_reminders_were_sent(serve):
    bot = serve(approvers=[ANA])
    refund(bot)
    bot.advance_clock("4h")
    bot.click(nudges(bot, "R-1")[0], "Snooze", user=ANA)
    bot.advance_clock("4h")
    assert kinds(bot, "R-1")[-2:] == ["reminded", "not_reminded"]
    assert events(bot, "R-1")[-1]["details"]["snoozed"] == [ANA]


@pytest.mark.faults
def test_a_stand_ins_vote_stops_counting_when_config_removes_them(serve):
    keys = {"quorum": 2, "escalate_after": "1h"}
    bot = serve(**keys, escalate_to=[HEAD, FINANCE], options={"groups": GROUPS})
    bot.slack.leave(CHANNEL, HEAD)
    refund(bot)
    bot.advance_clock("1h")
    [copy] = [message for message in bot.slack.dms(HEAD) if "Approve" in message.buttons]
    assert len(bot.slack.dms(HEAD)) == 2  # the card, and the news of the escalation
    answer(bot, copy, "Approve", user=HEAD)
    bot.restart_bot(config(**keys, escalate_to=[FINANCE]))
    answer(bot, bot.card("R-1"), "Approve")
    assert f"the vote of <@{HEAD}> no longer counts" in bot.card("R-1").text
    answer(bot, bot.card("R-1"), "Approve", user=BEN)
    assert question(bot, "R-1")["decision"]["by"] == [ANA, BEN]


def test_those_to_whom_it_has_escalated_hear_of_an_edit_too(serve):
    bot = serve(quorum=2, escalate_after="1h", escalate_to=[HEAD])
    bot.slack.leave(CHANNEL, HEAD)
    refund(bot)
    bot.advance_clock("1h")
    with hearing(bot) as heard:
        answer(bot, bot.card("R-1"), "Edit", {"amount": "400000"})
    assert heard == {BEN: 1, HEAD: 1}


def test_a_retry_does_not_wait_behind_an_older_one_of_the_same_card(serve):
    bot = serve(quorum=3, approvers=[ANA, BEN, CHO])
    bot.slack.archive(CHANNEL)
    refund(bot)
    for person in ANA, BEN:
        answer(bot, bot.slack.dms(person)[0], "Approve", user=person)
    draws = "select count(*) from sayso_jobs.procrastinate_jobs where task_name = 'draw'"
    assert sql(bot._database_url, draws) == [(1,)]
