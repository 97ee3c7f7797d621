"""A card neither misstates nor leaves out a value, in payloads that invite it to."""

import pytest

from sayso_bot.cases.reading import Inspection
from sayso_bot.rules.case import Effect
from sayso_bot.rules.question import Decision
from sayso_bot.sandbox import reading
from sayso_bot.slack.views import card, outcome, reports, subject
from tests.rules import making
from tests.slack.test_card_settings import above_the_line, waiting
from tests.support import ANA


def lines_after(edits, values, **options):
    case = waiting(values, {}, **options)
    case.questions[0].edits = case.questions[0].shown_edits = edits
    return reading.text(card.card(case, 1, making.policy())["blocks"]).splitlines()


@pytest.mark.parametrize(
    ("values", "line"),
    [
        ({"fee": 5000, "fee_currency": "KRW"}, "Fee: 5,000 KRW"),
        ({"fee": 5, "fee_currency": "USDT"}, "Fee: 5"),
        ({"targetAmount": 15000, "targetCurrency": "JPY"}, "Target amount: 15,000 JPY"),
        ({"eur_amount": 92}, "Eur amount: 92.00 EUR"),
        ({"converted_amount": 15000, "to_currency": "JPY"}, "Converted amount: 15,000"),
        ({"converted_amount": 15000, "to_currency": "JPY"}, "Currency: USD"),
        ({"converted_amount": 15000, "to_currency": "JPY"}, "Amount: 100.00 USD"),
        ({"payout": {"amount": 5000, "currency_code": "JPY"}}, "Payout › Amount: 5,000 JPY"),
        ({"payout": {"amount": 5000}, "payout_currency": "JPY"}, "Payout › Amount: 5,000"),
        ({"payout": {"net_amount": 5}}, "Payout › Net amount: 5.00 USD"),
        ({"days_requested": 3000}, "Days requested: 3000"),
        ({"amount_requested": 3}, "Amount requested: 3.00 USD"),
    ],
)
def test_a_number_is_not_given_its_neighbours_currency(values, line):
    assert line in above_the_line({"amount": 100, "currency": "USD", **values}, {})


def test_an_edit_of_the_currency_alone_is_shown():
    shown = lines_after({"currency": "USD"}, {"amount": 500, "currency": "KRW"})
    assert shown[1:3] == ["Amount: 500.00 USD", "Currency: KRW → USD"]


def test_a_diff_leaves_sums_their_currency():
    values = {"old_price": "19.99", "new_price": "29.99", "currency": "EUR"}
    shown = above_the_line(values, {"diff": ["old_price", "new_price"]})
    assert shown[1:] == ["Old price: 19.99 EUR", "New price: 29.99 EUR"]


def test_a_number_in_a_text_changes_as_a_whole():
    text = "As we agreed on the telephone last week, we will pay you {} won today."
    shown = lines_after({"body": text.format("1,900,000")}, {"body": text.format("1,000,000")})
    assert "pay you 1,000,000 → 1,900,000 won" in shown[2]


def test_minor_units_read_the_same_in_a_result_and_in_inspect():
    values = {"amount": 4999, "currency": "usd"}
    case = waiting(values, {"money": {"amount": {"minor_units": True}}})
    [question] = case.questions
    question.status = "decided"
    question.decision = Decision(action="approve", by=[ANA], at=making.MONDAY)
    case.executed = [Effect(name="refund", result=values, questions=[1], epoch=case.epoch)]
    for message in (
        card.card(case, 1, making.policy()),
        outcome.outcome(case),
        reports.inspection(Inspection(case, [], None, {}), making.policy()),
    ):
        text = reading.text(message["blocks"])
        assert "Done: Refund (Amount: 49.99 USD)" in text
        assert "4,999" not in text


def test_only_the_field_that_gave_the_title_is_left_out():
    shown = above_the_line({"drop_table": "users", "title": "users"}, {}, title="users")
    assert shown == ["🟡 To decide: users", "Drop table: users"]
    values = {"title": "", "question": "Go?"}
    assert "Title: empty → Go?" in lines_after({"title": "Go?"}, values, title="Go?")


def test_part_of_a_word_or_of_a_number_does_not_stand_for_a_title_or_a_sum():
    assert "lock" in above_the_line({"action": "lock"}, {"title": "Unlock it"}, title="lock")
    for title, headline in [("Order 15003", "Order 15003 · 500"), ("Pay 500.", "Pay 500.")]:
        [question] = waiting({"amount": 500}, {}, title=title).questions
        assert subject.headline(question) == headline
