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
    assert [message.fallback.removeprefix("Your request ") for message in told] == [
        *("YES was approved", "CUT was approved with changes", "NO was rejected"),
        *("GONE was cancelled", "SMALL is done"),
    ]
    assert f"Approved by <@{ANA}>, <@{BEN}>" in yes.text
    for text in "500,000 → 7,000", "Part only", "payout (amount: 7,000":
        assert text in cut.text
    assert ("Reason: <!channel> *no*" in no.text, no.mentions) == (True, {ANA})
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
    assert ("has failed" in failed.text, "RuntimeError: down" in failed.text) == (True, True)
    assert ("was approved" in done.text, "Executed: sent: 3" in done.text) == (True, True)


def test_a_follow_up_is_told_as_part_of_the_request(serve):
    delivery = reference(one_node(lambda state: state))
    bot = serve(one_node(lambda state: {"next": sayso.follow_up(delivery, {})}))
    bot.start("g", {}, id="P-1", requester=DANA)
    told = sorted(message.text.splitlines()[0] for message in bot.slack.dms(DANA))
    assert told[0].endswith("of your request P-1 is done.")
    assert told[1:] == ["Your request P-1 is done."]
