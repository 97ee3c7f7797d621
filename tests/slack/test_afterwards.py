"""What people see after a click."""

import pytest
from langgraph.types import interrupt

from sayso_bot.testing import Client
from tests.graphs.driving import Case
from tests.graphs.samples import chain, fan
from tests.slack.fresh import assert_nothing_is_stale
from tests.support import ANA, BEN, CHANNEL, DANA, EVE, answer, config, refund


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


def fails(times, *, after=None):
    """A node that raises so many times, each time with another id in its message."""
    ids = list(range(times))

    def node(state):
        if after:
            interrupt(after)
        if ids:
            raise RuntimeError(f"The ledger refused request {ids.pop()}")

    return node


def first_line(card):
    return card.text.splitlines()[0]


@pytest.mark.faults
def test_the_card_of_a_first_node_that_raised_follows_its_case_to_the_end(serve):
    bot = serve(chain(fetch=fails(1), confirm=fails(0, after="Go on?")))
    bot.home(ANA)
    case = Case(bot, "g")
    own = case.card()
    for label, state in ("Retry", "🟡 Waiting"), ("Approve", "✅ Approved"):
        case.press(label)
        assert (first_line(own).startswith(state), own.buttons) == (True, [])
        assert_nothing_is_stale(bot, [case.id], [ANA])


def test_a_retry_that_fails_says_who_tried_and_a_cancel_takes_over_the_heading(serve):
    bot = serve(chain(pay=fails(3, after="Pay?")))
    case = Case(bot, "g")
    card = case.card()
    case.press("Approve")
    assert "tried again" not in card.text
    case.press("Retry", user=BEN)
    assert f"<@{BEN}> tried again, " in card.text and "and it failed again." in card.text
    case.press("Retry")
    assert f"<@{ANA}> tried again, " in card.text and "That makes 2 retries" in card.text
    case.press("Cancel", user=BEN)
    assert (first_line(card), "The ledger refused" in card.text) == ("🚫 Cancelled: Pay?", True)
    assert_nothing_is_stale(bot, [case.id])


def test_an_error_stays_on_the_card_where_it_arose(serve):
    bot = serve(fan(a=fails(2, after="A?"), b=fails(0, after="B?")))
    case = Case(bot, "g")
    a, b = case.card("A?"), case.card("B?")
    for card, label in (a, "Approve"), (b, "Approve"), (a, "Retry"):
        answer(bot, card, label)
        assert (a.buttons, "The ledger refused" in a.text) == (["Retry", "Cancel"], True)
        assert "Retry" not in b.buttons and "ledger" not in b.text
        assert_nothing_is_stale(bot, [case.id])
    answer(bot, a, "Retry")
    assert [first_line(a), first_line(b)] == ["✅ Approved: A?", "✅ Approved: B?"]
    assert "tried again" not in a.text


def test_an_edit_that_is_then_rejected_shows_the_request_the_edit_and_every_reason(serve):
    bot = serve(quorum=2)
    refund(bot, amount=2_400_000, requester=DANA)
    card, reason = bot.card("R-1"), "The parcel was signed for. " * 24 + "So no."
    assert DANA not in card.mentions
    answer(bot, card, "Edit", {"amount": "50000", "Reason": "One item only"})
    answer(bot, card, "Reject", {"Reason": reason}, user=BEN)
    for message in card, bot.slack.dms(DANA)[-1]:
        assert first_line(message).startswith("⛔ Rejected")
        assert "2,400,000 KRW → 50,000 KRW" in message.text
        assert f"<@{ANA}>: One item only" in message.text
        assert f"<@{BEN}>: {reason}" in message.text


def test_the_sandboxs_time_carries_on_after_a_restart(sayso_database):
    with Client(config(), sayso_database) as bot:
        refund(bot)
        bot.advance_clock("3d")
    with Client(config(), sayso_database) as bot:
        # The new sandbox gets the card again. Until it has, that post stands in for a reminder.
        bot.settle()
        bot.advance_clock("4h")
        assert "has waited 3 days" in bot.slack.replies(bot.card("R-1"))[0].text
