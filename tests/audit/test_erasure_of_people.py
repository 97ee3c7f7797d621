"""An erasure also reaches what people wrote to each other, in every copy of a card."""

from langgraph.types import interrupt

from tests.audit.test_erasure import MARK, database, erase  # noqa: F401
from tests.audit.test_verify import verify
from tests.audit.traces import slack_with, tables_with
from tests.graphs.driving import Case
from tests.graphs.samples import chain
from tests.support import ANA, BEN, CHANNEL, CHO, DANA, answer


def test_questions_to_the_requester_proposals_and_cards_by_dm(serve, sayso, sayso_database):
    graph = chain(dict, ask=lambda state: {"got": interrupt({"question": "Subject?", **state})})
    route = {"when": {"field": "region", "is": "EU"}, "approvers": [ANA, BEN]}
    bot = serve(graph, ask="text", quorum=2, approvers=[ANA, CHO], routes=[route])
    bot.slack.leave(CHANNEL, BEN)
    case = Case(bot, "g", {"name": MARK, "region": "EU"}, requester=DANA, context={"who": MARK})
    card, [copy] = case.card(), bot.slack.dms(BEN)
    for _ in range(2):  # the second is never answered
        answer(bot, copy, "Ask", {"Question": f"Is it {MARK}?"}, user=BEN)
    bot.advance_clock("4h")
    answer(bot, bot.slack.dms(DANA)[-1], "Answer", {"Answer": f"It is {MARK}."}, user=DANA)
    answer(bot, card, "Reply", {"Reply": f"Dear {MARK}"})
    answer(bot, copy, "Approve", user=BEN)
    assert case["values"]["got"] == f"Dear {MARK}"
    showing = set(slack_with(bot.slack, MARK))
    for messages in bot.slack.replies(card), bot.slack.replies(copy), bot.slack.dms(DANA), [copy]:
        assert showing & set(messages)

    assert erase(sayso, bot, "--case", case.id)[case.id]["left"] == []
    assert (tables_with(sayso_database, MARK), slack_with(bot.slack, MARK)) == (set(), [])
    assert f"<@{BEN}>" in card.text
    assert verify(sayso)["ok"]
