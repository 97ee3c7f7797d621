"""A quorum binds every way of saying yes."""

import pytest
from langgraph.types import interrupt
from pydantic import BaseModel

from tests.policy.support import (
    FINANCE,
    FINN,
    GROUPS,
    OVER_A_MILLION,
    asks_its_input,
    hearing,
    one_node,
    question,
    voters,
)
from tests.support import ANA, BEN, CHO, answer, config, decide, events


class Verdict(BaseModel):
    approved: bool
    amount: int


def asks_for_a_verdict(state):
    verdict = interrupt({"amount": state["amount"]}, response_schema=Verdict)
    return {"answer": dict(verdict)}


def test_a_form_is_a_proposal_which_the_remaining_seats_approve(serve):
    keys = {"quorum": 2, "rules": [OVER_A_MILLION], "options": {"groups": GROUPS}}
    bot = serve(one_node(asks_for_a_verdict), **keys)
    bot.start("g", {"amount": 500}, id="P-1")
    card = bot.card("P-1")
    assert (card.buttons, f"Needs 2 of <@{ANA}>" in card.text) == (["Reply", "Reject"], True)
    assert decide(bot, "P-1", "approve").status_code == 422

    with hearing(bot) as heard:
        answer(bot, card, "Reply", {"approved": "Yes", "amount": "9000000"})
    assert heard == {BEN: 1, CHO: 1, FINN: 1}  # the rule sees the reply's amount
    assert (card.buttons[0], "9,000,000" in card.text) == ("Approve", True)
    assert question(bot, "P-1")["waiting_for"] == [BEN, FINANCE]
    seen = card.copy()
    answer(bot, card, "Approve", user=CHO)

    values = {"approved": True, "amount": 2_000_000}
    decide(bot, "P-1", "reply", 2, BEN, values=values)
    assert voters(bot, "P-1") == [BEN]
    assert "has changed" in answer(bot, seen, "Approve").text
    decide(bot, "P-1", "reply", 3, FINN, values=values)  # the same again agrees to it
    assert bot.case("P-1")["status"] == "waiting"
    answer(bot, card, "Approve")
    assert bot.case("P-1")["values"]["answer"] == values
    assert question(bot, "P-1")["decision"]["by"] == [BEN, FINN, ANA]
    votes = [event["details"] for event in events(bot, "P-1") if event["kind"] == "voted"]
    assert [vote["proposal"]["amount"] for vote in votes] == [9e6] * 2 + [2e6] * 3


@pytest.mark.parametrize("node", [{"ask": "text"}, {"choices": ["go", "stay"]}, {"reply": True}])
def test_text_and_choices_need_every_seat_and_a_reject_needs_one(serve, node):
    bot = serve(asks_its_input(), quorum=2, nodes={"node": node})
    for case_id, last in ("YES", "approve"), ("NO", "reject"):
        bot.start("g", {"payload": "Go?"}, id=case_id)
        decide(bot, case_id, "reply", text="go")
        assert question(bot, case_id)["proposal"]["by"] == ANA
        assert decide(bot, case_id, "approve", 2).status_code == 409
        decide(bot, case_id, last, 2, BEN)
    assert bot.case("YES")["values"]["answer"] == "go"
    assert question(bot, "NO")["decision"] == {"action": "reject", "by": [BEN], "reason": None}
    assert bot.case("NO")["values"].get("answer") in (None, False)


def test_feedback_takes_one_person_and_a_proposal_does_not_block_a_plain_yes(start_bot):
    def section(reply):
        return config(asks_its_input(), quorum=2, nodes={"node": {"reply": reply}})["graphs"]["g"]

    bot = start_bot({"graphs": {"feedback": section("feedback"), "open": section(True)}})
    for graph in "feedback", "open":
        bot.start(graph, {"payload": "Send?"}, id=graph)
        answer(bot, bot.card(graph), "Reply", {"Reply": "Shorter, please"})
    assert bot.case("feedback")["values"]["answer"] == "Shorter, please"

    card = bot.card("open")
    answer(bot, card, "Approve without reply", user=BEN)
    assert (voters(bot, "open"), "Shorter" in card.text) == ([BEN], False)
    answer(bot, card, "Approve")
    assert bot.case("open")["values"]["answer"] is True
