"""The requester hears each outcome, once."""

from langgraph.types import interrupt

import sayso
from tests.policy.support import one_node
from tests.support import ANA, BEN, DANA, answer, reference, refund


def test_the_first_line_says_how_it_ended(serve):
    bot = serve(quorum=2)
    for case_id in "YES", "CUT", "NO", "GONE":
        refund(bot, case_id, requester=DANA)
    answer(bot, bot.card("YES"), "Approve")
    answer(bot, bot.card("CUT"), "Edit", {"amount": "7000", "Reason": "Part only"})
    assert bot.slack.dms(DANA) == []
    for case_id in "YES", "CUT":
        answer(bot, bot.card(case_id), "Approve", user=BEN)
    answer(bot, bot.card("NO"), "Reject", {"Reason": "<!channel> *no*"})
    bot.api("POST", "/api/cases/GONE/cancel", {})
    bot.settle()
    refund(bot, "SMALL", 5, requester=DANA)

    yes, cut, no, gone, small = told = bot.slack.dms(DANA)
    assert [message.fallback for message in told] == [
        "✅ Approved: Refund order 88213 · 500,000 KRW (YES)",
        "✅ Approved with changes: Refund order 88213 · 7,000 KRW (CUT)",
        "⛔ Rejected: Refund order 88213 · 500,000 KRW (NO)",
        "🚫 Cancelled: Refund order 88213 · 500,000 KRW (GONE)",
        "✅ Done: G (SMALL)",
    ]
    assert f"Approved by <@{ANA}>, <@{BEN}>" in yes.text
    for text in "500,000 KRW → 7,000 KRW", "Part only", "Dry run: 7,000 KRW would":
        assert text in cut.text
    assert (f"<@{ANA}>: <!channel> *no*" in no.text, no.mentions) == (True, {ANA})
    assert "Result: Nothing was paid." in no.text
    assert "by the application" in gone.text
    assert "Nobody had to decide" in small.text


def test_a_failure_is_told_once_and_then_the_end(serve):
    failures = ["down", "down again"]

    def node(state):
        interrupt("Go ahead?")
        if failures:
            raise RuntimeError(failures.pop(0))
        return {"sent": 3}

    bot = serve(one_node(node), executed="sent")
    bot.start("g", {}, id="F-1", requester=DANA)
    for label in "Approve", "Retry", "Retry":
        answer(bot, bot.card("F-1"), label)
    failed, done = bot.slack.dms(DANA)
    assert ("Failed" in failed.text, "went wrong:\ndown" in failed.text) == (True, True)
    assert ("Approved" in done.text, "Done: Sent (3)" in done.text) == (True, True)


def test_a_follow_up_is_told_as_part_of_the_request(serve):
    delivery = reference(one_node(lambda state: state))
    bot = serve(one_node(lambda state: {"next": sayso.follow_up(delivery, {})}))
    bot.start("g", {}, id="P-1", requester=DANA)
    told = sorted(message.text.splitlines()[0] for message in bot.slack.dms(DANA))
    assert told == ["✅ Done: Follow-up of P-1", "✅ Done: G"]
