"""An approver asks the requester, who answers from a DM."""

from tests.policy.support import HEAD, asks_its_input, hearing, question
from tests.support import ANA, BEN, CHANNEL, DANA, EVE, answer, events, refund

QUESTION = "Was it *really* <!channel> damaged?"


def test_a_question_and_its_answer_are_in_every_thread_and_the_record_and_decide_nothing(serve):
    bot = serve(escalate_after="8h", escalate_to=[HEAD])
    bot.slack.leave(CHANNEL, BEN)
    refund(bot, requester=DANA)
    card, [copy] = bot.card("R-1"), bot.slack.dms(BEN)
    assert card.buttons == ["Approve", "Edit", "Ask", "Reject"]
    with hearing(bot) as heard:
        answer(bot, copy, "Ask", {"Question": QUESTION}, user=BEN)
    [dm] = bot.slack.dms(DANA)
    assert (heard, dm.buttons, QUESTION in dm.text) == ({DANA: 1}, ["Answer"], True)
    assert "1 question to answer" in card.text

    with hearing(bot) as heard:
        bot.advance_clock("4h")
    assert heard == {ANA: 1, BEN: 1, DANA: 1}
    with hearing(bot) as heard:
        bot.advance_clock("4h")
    assert set(heard) == {ANA, BEN, DANA, HEAD}

    reminder = bot.slack.dms(DANA)[-1]
    with hearing(bot) as heard:
        answer(bot, reminder, "Answer", {"Answer": "Yes, all ten."}, user=DANA)
    assert (heard, dm.buttons, "all ten" in dm.text) == ({BEN: 1}, [], True)
    assert "already" in answer(bot, reminder, "Answer", user=DANA).text
    for each in card, copy:
        thread = "\n".join(reply.text for reply in bot.slack.replies(each))
        assert (thread.count(QUESTION), thread.count("all ten")) == (1, 1)
    said = [
        (e["actor"], e["details"]["text"]) for e in events(bot, "R-1") if "text" in e["details"]
    ]
    assert said == [(BEN, QUESTION), (DANA, "Yes, all ten.")]
    asked = question(bot, "R-1")
    assert (asked["status"], asked["votes"], asked["version"]) == ("open", [], 1)
    with hearing(bot) as heard:
        bot.advance_clock("4h")
    assert DANA not in heard


def test_only_approvers_ask_and_a_decision_needs_no_answer(serve):
    bot = serve(asks_its_input(), redact=["iban"])
    bot.start("g", {"payload": {"iban": "DE0012345"}}, id="NOBODY")
    assert "Ask" not in bot.card("NOBODY").buttons
    bot.start("g", {"payload": {"iban": "DE0012345"}}, id="P-1", requester=DANA)
    card = bot.card("P-1")
    assert "not an approver" in answer(bot, card, "Ask", user=EVE).text
    for _ in range(2):
        answer(bot, card, "Ask", {"Question": "Is DE0012345 yours?"})
    [dm] = bot.slack.dms(DANA)
    assert "Is [redacted] yours?" in dm.text

    bot.click(dm, "Answer", user=DANA)
    answer(bot, card, "Approve", user=BEN)
    assert (dm.buttons, "no longer needs an answer" in dm.text) == ([], True)
    assert "Already decided" in bot.submit({"Answer": "Yes"}, user=DANA).text


def test_a_requester_whom_no_dm_reaches_answers_in_the_thread(serve):
    bot = serve()
    refund(bot, requester=DANA)
    bot.slack.fail("chat.postMessage", error="cannot_dm_bot", channel=DANA, times=None)
    with hearing(bot) as heard:
        answer(bot, bot.card("R-1"), "Ask", {"Question": "Why?"})
    [reply] = bot.slack.replies(bot.card("R-1"))
    assert heard == {DANA: 1}
    assert "Only the person who made" in answer(bot, reply, "Answer", user=BEN).text
    answer(bot, reply, "Answer", {"Answer": "Because"}, user=DANA)
    assert [remark["text"] for remark in question(bot, "R-1")["remarks"]] == ["Why?", "Because"]
