"""What an edit of a sum may be."""

import pytest

from sayso_bot.rules import forms, money
from sayso_bot.rules.appearance import CardConfig
from sayso_bot.rules.errors import BadValues

FORM = forms.form_of({"amount": {"type": "number"}})


def edit(typed, currency, requested=500, card=None):
    before = {"amount": requested, "currency": currency}
    after = {**before, **forms.check(FORM, {"amount": typed})}
    money.check_edit(before, after, {"amount": typed}, CardConfig.model_validate(card or {}))
    return after["amount"]


@pytest.mark.parametrize(
    ("typed", "currency", "meant"),
    [
        *[("50,000", "KRW", 50_000), (" 50000.00 ", "krw", 50_000), (19.99, "USD", 19.99)],
        *[("1,000", "USD", 1000), ("1,000.5", "USD", 1000.5), ("1.250", "KWD", 1.25)],
        ("0.125", None, 0.125),
    ],
)
def test_a_clear_sum_is_taken(typed, currency, meant):
    assert edit(typed, currency) == meant


@pytest.mark.parametrize(
    ("typed", "currency", "reason"),
    [
        (0.001, "KRW", "too many decimals. KRW has no decimals"),
        (19.999, "USD", "too many decimals. USD has 2 decimals"),
        ("19.999", "USD", "either thousands or decimals. USD has 2"),
        ("50.000", "KRW", "either thousands or decimals"),
        ("1,250", "KWD", "either thousands or decimals"),
        ("19,99", "EUR", "A comma can only mark thousands"),
        ("1.000,50", "EUR", "A comma can only mark thousands"),
        ("0,500", "EUR", "A comma can only mark thousands"),
    ],
)
def test_any_other_is_refused_with_the_reason(typed, currency, reason):
    with pytest.raises(BadValues, match=reason):
        edit(typed, currency)


def test_config_and_the_request_set_the_decimals():
    assert edit("0.0135", "USD", requested=0.0125) == 0.0135
    with pytest.raises(BadValues, match="JPY has no decimals"):
        edit("1.5", None, card={"money": {"amount": {"currency": "JPY"}}})
    with pytest.raises(BadValues, match="Minor units have no decimals"):
        edit("49.99", "USD", card={"money": {"amount": {"minor_units": True}}})


def test_an_edit_is_held_to_the_currency_that_the_sum_is_then_in():
    def check(requested, **typed):
        money.check_edit(requested, {**requested, **typed}, typed, CardConfig())

    check({"amount": 20, "currency": "USD"}, currency="KRW")
    with pytest.raises(BadValues, match="KRW has no decimals"):
        check({"amount": 19.99, "currency": "USD"}, currency="KRW")
    with pytest.raises(BadValues, match="KRW has no decimals"):
        check({"currency": "USD", "fee": 500, "fee_currency": "KRW"}, fee=0.5)
