"""Quorums, rules and edits, as the card tells them."""

from langgraph.types import interrupt

from tests.policy.support import (
    FINANCE,
    GROUPS,
    HEAD,
    OVER_A_MILLION,
    SUPPORT,
    asks_its_input,
    one_node,
    question,
    voters,
)
from tests.support import ANA, BEN, CHO, DANA, answer, decide, refund

BECAUSE = f"<!subteam^{FINANCE}>, because amount is over 1,000,000"


def test_the_card_says_whom_it_needs_why_and_who_has_voted(serve):
    bot = serve(approvers=[ANA, BEN, DANA], quorum=2, rules=[OVER_A_MILLION])
    refund(bot, amount=1_000_001)
    card = bot.card("R-1")
    assert f"Needs 2 of <@{ANA}>, <@{BEN}> or <@{DANA}>" in card.text
    assert BECAUSE in card.text
    answer(bot, card, "Approve")
    assert f"Agreed so far: <@{ANA}>" in card.text
    assert f"Needs <@{BEN}> or <@{DANA}>" in card.text
    assert question(bot, "R-1")["waiting_for"] == [BEN, DANA, FINANCE]


def test_one_reject_decides_even_from_someone_who_had_approved(serve):
    bot = serve(approvers=[ANA, BEN, CHO], quorum=3)
    refund(bot)
    for user in ANA, BEN:
        answer(bot, bot.card("R-1"), "Approve", user=user)
    answer(bot, bot.card("R-1"), "Reject")
    assert question(bot, "R-1")["decision"] == {"action": "reject", "by": [ANA], "reason": None}
    assert bot.case("R-1")["values"]["paid"] == 0


def test_someone_in_two_lists_fills_one_seat_and_counts_where_needed(serve):
    groups = {SUPPORT: [ANA, CHO], FINANCE: [CHO]}
    bot = serve(approvers=[SUPPORT], rules=[OVER_A_MILLION], options={"groups": groups})
    refund(bot, amount=2_000_000)
    card = bot.card("R-1")
    answer(bot, card, "Approve", user=CHO)
    assert "already voted" in answer(bot, card, "Approve", user=CHO).text
    assert bot.case("R-1")["status"] == "waiting"
    assert SUPPORT in card.mentions  # Ana is the only one left, so the card must ask for her
    answer(bot, card, "Approve", user=ANA)
    assert question(bot, "R-1")["decision"]["by"] == [CHO, ANA]


def test_an_edit_clears_the_votes_and_every_older_view_goes_stale(serve):
    bot = serve(approvers=[ANA, BEN, CHO], quorum=2)
    refund(bot)
    card = bot.card("R-1")
    answer(bot, card, "Approve")
    old_card, old_home = card.copy(), bot.home(CHO).copy()
    assert "clears the votes" in bot.click(card, "Edit", user=CHO).modal.text
    answer(bot, card, "Edit", {"amount": "400000", "Reason": "No shipping"}, user=BEN)

    assert (voters(bot, "R-1"), question(bot, "R-1")["version"]) == ([BEN], 2)
    for text in "500,000 KRW → 400,000 KRW", f"Edited by <@{BEN}>", "No shipping":
        assert text in card.text
    refusals = [
        bot.submit({"amount": "450000"}, user=CHO).text,
        bot.click(old_home, "Approve", user=CHO).text,
        answer(bot, old_card, "Approve", user=CHO).text,
        answer(bot, old_card, "Reject", user=CHO).text,
        decide(bot, "R-1", "approve", 1, CHO).json()["message"],
    ]
    assert ["Look" in text and "again" in text for text in refusals] == [True] * 5

    answer(bot, card, "Approve")
    assert question(bot, "R-1")["decision"] == {
        "action": "edit",
        "by": [BEN, ANA],
        "reason": "No shipping",
    }
    assert bot.case("R-1")["values"]["paid"] == 400_000


def test_an_edit_cannot_dodge_a_rule_in_either_direction(serve):
    bot = serve(rules=[OVER_A_MILLION], options={"groups": GROUPS})
    for case_id, requested, edited in ("DOWN", 2_000_000, 900_000), ("UP", 900_000, 2_000_000):
        refund(bot, case_id, requested)
        card = bot.card(case_id)
        answer(bot, card, "Edit", {"amount": str(edited)})
        assert (bot.case(case_id)["status"], BECAUSE in card.text) == ("waiting", True)
        assert decide(bot, case_id, "approve", 2, BEN).status_code == 403
        answer(bot, card, "Approve", user=CHO)
        assert bot.case(case_id)["values"]["paid"] == edited


def test_an_amount_that_cannot_be_read_matches_and_the_card_says_so(serve):
    bot = serve(asks_its_input(), rules=[OVER_A_MILLION], options={"groups": GROUPS})
    for number, payload in enumerate([{}, {"amount": "a lot"}, {"amount": [1]}, "Pay?"]):
        bot.start("g", {"payload": payload}, id=f"C-{number}")
        assert "because amount is missing or not a number" in bot.card(f"C-{number}").text
    bot.start("g", {"payload": {"amount": "999999.99"}}, id="small")
    assert question(bot, "small")["waiting_for"] == [ANA, BEN]


def test_a_rule_sees_what_is_redacted(serve):
    bot = serve(asks_its_input(), rules=[OVER_A_MILLION], redact=["amount"])
    for case_id, amount, seats in ("small", 5, [ANA, BEN]), ("large", 5e6, [ANA, BEN, FINANCE]):
        bot.start("g", {"payload": {"amount": amount}}, id=case_id)
        assert question(bot, case_id)["waiting_for"] == seats


def test_a_rule_by_tool_binds_that_tool_only(serve):
    def calls(state):
        tools = ["send_mail", "run_sql"]
        request = {
            "action_requests": [{"name": name, "args": {"x": 1}} for name in tools],
            "review_configs": [
                {"action_name": name, "allowed_decisions": ["approve", "reject"]} for name in tools
            ],
        }
        return interrupt(request)

    bot = serve(one_node(calls), rules=[{"when": {"tool": "run_sql"}, "approvers": [CHO]}])
    bot.start("g", {}, id="T-1")
    mail, sql = bot.card("T-1", 1), bot.card("T-1", 2)
    assert f"<@{CHO}>, because the tool is run sql" in sql.text
    for card in mail, sql:
        answer(bot, card, "Approve")
    assert (mail.buttons, bot.case("T-1")["status"]) == ([], "waiting")
    answer(bot, sql, "Approve", user=CHO)
    assert bot.case("T-1")["values"] == {"decisions": [{"type": "approve"}] * 2}


def test_a_reply_cannot_stand_for_several_approvals(serve):
    node = {"answers": {"approve": "yes", "reject": "no"}, "reply": "feedback"}
    bot = serve(asks_its_input(), quorum=2, nodes={"node": node})
    bot.start("g", {"payload": "Pay?"}, id="P-1")
    assert "Use Approve" in answer(bot, bot.card("P-1"), "Reply", {"Reply": " Yes"}).text
    answer(bot, bot.card("P-1"), "Reply", {"Reply": "Ask the customer first"})
    assert bot.case("P-1")["values"]["answer"] == "Ask the customer first"


def test_an_edit_into_an_unfillable_rule_and_back_leaves_no_escalation(serve):
    rule = {**OVER_A_MILLION, "approvers": [CHO]}
    bot = serve(quorum=2, rules=[rule], escalate_to=[HEAD], escalate_after="7d")
    refund(bot, requester=CHO)
    for amount, escalated in ("2000000", True), ("400000", False):
        answer(bot, bot.card("R-1"), "Edit", {"amount": amount})
        assert (HEAD in question(bot, "R-1")["waiting_for"]) == escalated
    assert decide(bot, "R-1", "approve", 3, HEAD).status_code == 403
