"""The main job: a refund pauses, a person decides, the graph resumes."""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support import ANA, BEN, CHANNEL, CHO, DANA, EVE, answer, decide, events, kinds, refund


@pytest.fixture
def bank(monkeypatch):
    class Bank(BaseHTTPRequestHandler):
        payments, status = [], 200

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.payments.append((self.headers["Idempotency-Key"], body))
            self.send_response(self.status)
            self.end_headers()

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Bank) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("SAYSO_REFUND_URL", f"http://127.0.0.1:{server.server_port}/?key=s3cret")
        yield Bank
        server.shutdown()


@pytest.mark.parametrize("http", [False, True], ids=["socket", "http"])
def test_approve_pays_once_and_closes_the_card(serve, bank, http):
    bot = serve(options={"http": http})
    assert refund(bot, requester=DANA)["status"] == "waiting"
    card = bot.card("R-1")
    assert card.buttons == ["Approve", "Edit", "Ask", "Reject"]
    assert "Refund order 88213" in card.text
    assert "Amount: 500,000 KRW" in card.text
    assert bank.payments == []

    bot.click(card, "Approve", user=ANA)

    case = bot.case("R-1")
    assert (case["status"], case["values"]["outcome"]) == ("done", "approved")
    assert [body for _, body in bank.payments] == [
        {"order": "88213", "amount": 500000, "currency": "KRW"}
    ]
    assert card.buttons == []
    assert f"Approved by <@{ANA}>" in card.text
    assert "Result: Paid 500,000 KRW." in card.text
    assert len(bot.slack.messages(CHANNEL)) == 1
    assert card.updates <= 2


def test_a_cut_is_a_human_decision_and_pays_the_approved_amount(serve, bank):
    bot = serve()
    refund(bot, requester=DANA)
    card = bot.card("R-1")
    answer(bot, card, "Edit", {"amount": "50000", "Reason": "Shipping excluded"})

    case = bot.case("R-1")
    [question] = case["questions"]
    assert (question["requested"]["amount"], question["approved"]["amount"]) == (500000, 50000)
    assert question["decision"] == {"action": "edit", "by": [ANA], "reason": "Shipping excluded"}
    assert case["executed"] == [{"name": "payout", "result": {"amount": 50000, "currency": "KRW"}}]
    values = case["values"]
    assert (values["requested"], values["paid"], values["outcome"]) == (500000, 50000, "edited")
    assert [body["amount"] for _, body in bank.payments] == [50000]
    [told] = bot.slack.dms(DANA)
    for text in card.text, told.text:
        assert "500,000 KRW → 50,000 KRW" in text
        assert "Shipping excluded" in text
        assert f"<@{ANA}>" in text
        assert "Result: Paid 50,000 KRW." in text


def test_reject_reaches_the_end_and_pays_nothing(serve, bank):
    bot = serve()
    refund(bot)
    answer(bot, bot.card("R-1"), "Reject", {"Reason": "Already refunded"})
    case = bot.case("R-1")
    assert (case["status"], case["executed"], bank.payments) == ("done", [], [])
    assert (case["values"]["paid"], case["values"]["outcome"]) == (0, "rejected")
    assert "Already refunded" in bot.card("R-1").text


def test_the_threshold_and_the_dry_run(serve):
    bot = serve()
    case = refund(bot, amount=100_000)
    assert (case["status"], case["values"]["outcome"], case["questions"]) == ("done", "auto", [])
    assert case["executed"][0]["result"]["dry_run"] is True
    assert bot.slack.messages(CHANNEL) == []
    assert refund(bot, "R-2", "100001")["questions"][0]["requested"]["amount"] == 100001


def test_another_currency_always_asks_and_each_keeps_to_its_decimals(serve, bank):
    bot = serve()
    dollars = {"order": "1", "amount": 20, "currency": "usd"}
    assert bot.start("g", dollars, id="R-1")["status"] == "waiting"
    refund(bot, "R-2")
    for case_id, typed, rule in ("R-1", "19.999", "USD has 2"), ("R-2", "0.001", "KRW has no"):
        assert rule in answer(bot, bot.card(case_id), "Edit", {"amount": typed}).errors["amount"]
    refused = bot.api("POST", "/api/cases", {"graph": "g", "input": {"order": "1", "amount": 0.5}})
    assert (refused.status_code, "KRW has no decimals" in refused.text) == (422, True)
    assert bank.payments == []


def test_bad_amounts_are_refused_at_the_start_and_in_the_modal(serve):
    bot = serve()
    for amount in 0, -5, "lots", "NaN", True, None, [1]:
        body = {"graph": "g", "input": {"order": "1", "amount": amount}}
        response = bot.api("POST", "/api/cases", body)
        assert response.status_code == 422, amount
        assert "input.amount" in response.json()["message"]
    refund(bot)
    bot.click(bot.card("R-1"), "Edit", user=ANA)
    for amount in "0", "-5":
        assert bot.submit({"amount": amount}, user=ANA).errors == {"amount": "Must be more than 0."}
    assert "amount" in bot.submit({"amount": "lots"}, user=ANA).errors
    for amount in "lots", "1,5", True, None, "0.12345678901234567890123":
        assert decide(bot, "R-1", "edit", values={"amount": amount}).status_code == 422, amount
    assert decide(bot, "R-1", "edit", values={"order": "2"}).status_code == 422
    assert bot.case("R-1")["questions"][0]["status"] == "open"


@pytest.mark.faults
def test_twenty_clicks_at_once_give_one_resume(serve, bank):
    bot = serve()
    refund(bot)
    card = bot.card("R-1").copy()

    async def storm():
        clicks = (bot.slack.click(user, card, "Approve") for user in [ANA, BEN] * 10)
        return await asyncio.gather(*clicks)

    bot.run(storm())
    bot.settle()
    assert len(bank.payments) == 1
    assert [kinds(bot, "R-1").count(kind) for kind in ("resumed", "refused")] == [1, 19]
    [winner] = bot.case("R-1")["questions"][0]["decision"]["by"]
    told = [message.text for user in (ANA, BEN) for message in bot.slack.private(user)]
    assert told == [f"R-1: Already decided by <@{winner}>: approve."] * 19


def test_a_stranger_is_told_privately_and_the_click_is_recorded(serve):
    bot = serve()
    refund(bot)
    card = bot.card("R-1")
    for label in card.buttons:
        response = bot.click(card, label, user=EVE)
        assert (response.modal, "not an approver" in response.text) == (None, True)
    assert (bot.case("R-1")["status"], card.updates) == ("waiting", 0)
    refused = [(e["actor"], e["details"]["action"]) for e in events(bot, "R-1")[2:]]
    assert refused == [(EVE, "approve"), (EVE, "edit"), (EVE, "reject")]


def test_a_payment_with_an_unknown_outcome_asks_before_it_repeats(serve, bank):
    bot = serve()
    refund(bot)
    bank.status = 502
    card = bot.card("R-1")
    bot.click(card, "Approve", user=ANA)
    assert "Approved, but it failed" in card.text
    assert "s3cret" not in card.text
    assert (card.buttons, bot.case("R-1")["attempted"]) == (["Retry", "Cancel"], ["payout"])

    bank.status = 200
    bot.click(card, "Retry", user=BEN)
    assert (len(bank.payments), card.buttons) == (1, [])
    assert card.text.startswith("⚠️ Approved, but the outcome is unknown")
    assert bot.card("R-1").buttons == ["Run it again", "It happened", "Reject"]
    bot.click(bot.card("R-1"), "Run it again", user=ANA)
    first, second = bank.payments
    assert first == second
    assert bot.case("R-1")["values"]["paid"] == 500000
    assert card.text.startswith("✅ Approved: ") and "Nobody knows" not in card.text


@pytest.mark.parametrize(
    ("amount", "cut_to", "needed"),
    [(5000, None, {ANA, BEN}), (500_000, None, {ANA, BEN}), (2_400_000, 7000, {ANA, BEN, CHO})],
)
def test_run_it_again_shows_what_to_check_and_needs_whom_the_refund_needed(
    serve, bank, amount, cut_to, needed
):
    bot = serve(rules=[{"when": {"field": "amount", "over": 1_000_000}, "approvers": [CHO]}])
    bank.status = 502
    refund(bot, amount=amount)
    if cut_to:
        answer(bot, bot.card("R-1"), "Edit", {"amount": str(cut_to)})
    if "Approve" in bot.card("R-1").buttons:
        answer(bot, bot.card("R-1"), "Approve", user=CHO if cut_to else ANA)
    answer(bot, bot.card("R-1"), "Retry")
    card = bot.card("R-1")
    assert f"Amount: {cut_to or amount:,}" in card.text and "Order: 88213" in card.text
    assert (card.mentions, "primary" in str(card.blocks)) == (needed, False)


def test_a_mistyped_address_is_no_attempt(serve, monkeypatch):
    bot = serve()
    monkeypatch.setenv("SAYSO_REFUND_URL", "127.0.0.1/pay")
    case = refund(bot, amount=5)
    assert "SAYSO_REFUND_URL must begin" in case["error"] and case["attempted"] == []
