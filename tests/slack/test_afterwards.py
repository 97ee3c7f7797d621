"""What people see after a click."""

from tests.support import ANA, BEN, CHANNEL, EVE, answer, refund


def test_a_card_that_slack_has_frozen_gets_its_outcome_in_its_thread(serve):
    bot = serve()
    refund(bot)
    card = bot.card("R-1")
    bot.slack.fail("chat.update", error="edit_window_closed", times=None)
    answer(bot, card, "Approve")
    told = bot.slack.replies(card)[-1]
    assert (told.text.splitlines()[0], told.buttons) == ("✅ Approved: Refund order 88213", [])
    assert "500,000 KRW" in told.text.partition("Approved by")[2]
    replies = len(bot.slack.replies(card))
    assert "Already decided" in answer(bot, card, "Approve", user=BEN).text
    assert (len(bot.slack.replies(card)), bot.slack.messages(CHANNEL)) == (replies, [card])


def test_snooze_is_confirmed_in_the_thread_where_it_was_pressed(serve):
    bot = serve()
    refund(bot)
    bot.advance_clock("4h")
    card = bot.card("R-1")
    [confirmation] = bot.click(bot.slack.replies(card)[0], "Snooze", user=ANA).private
    assert confirmation.thread_ts == card.ts


def test_a_refusal_names_its_case_and_inspect_leads_to_the_card(serve):
    bot = serve()
    refund(bot)
    card = bot.card("R-1")
    assert answer(bot, card, "Approve", user=EVE).text.startswith("R-1: You are not an approver")
    [inspected] = bot.command("R-1", user=ANA).private
    assert f"/archives/{CHANNEL}/p{card.ts.replace('.', '')}" in str(inspected.blocks)
