"""Which fields hold sums of money, and what an edit of one may be."""

import re
from decimal import Decimal
from typing import Any

from sayso._money import decimals
from sayso_bot.rules.appearance import CardConfig, words
from sayso_bot.rules.errors import BadValues
from sayso_bot.rules.question import Values

WORDS = {"amount", "price", "total", "subtotal", "cost", "paid", "fee", "balance", "refund"}
WORDS |= {"budget", "salary"}
# These name a sum by themselves or after one of `WORDS`, but not in days_requested.
_STAGES = {"requested", "approved"}
# A sum's name may say its currency, as in eur_amount. Codes that are also words are left out.
_COMMON = {"usd", "eur", "gbp", "jpy", "krw", "cny", "inr", "chf", "cad", "aud", "nzd", "brl"}
_COMMON |= {"mxn", "sgd", "hkd", "twd", "sek", "nok", "dkk", "pln", "zar", "aed", "thb", "idr"}
_MOST_WORDS = 8  # of a sum's name, when looking for its currency's field

# The codes that some values name, by the words before "currency": () stands for `currency`
# itself, and ("target",) for `target_currency`. A field that holds no code has None.
Currencies = dict[tuple[str, ...], str | None]

_LAST_WORD = re.compile(r"([A-Z]?[a-z0-9]+|[A-Z]+[0-9]*)[\W_]*$")
_CODE = re.compile("[A-Za-z]{3}")
_NUMERAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
# "50.000" is fifty in some countries, and fifty thousand in others.
_ONE_SEPARATOR = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}")


def is_sum(name: str, value: Any, card: CardConfig) -> bool:
    """Go by config, or else by the name's last word: total_items and amount_cents are not sums."""
    return (name in card.money or _names_a_sum(name)) and number_in(value) is not None


def _names_a_sum(name: str) -> bool:
    found = _LAST_WORD.search(name[-50:])
    last = found[1].lower() if found else ""
    if last in _STAGES:
        before = words(name)[:-1]
        return not before or before[-1] in WORDS
    return last in WORDS


def number_in(value: Any) -> Decimal | None:
    """Return the number that a value holds, or None.

    Text counts too, because many systems send sums that way to keep them exact.
    """
    is_numeral = isinstance(value, str) and _NUMERAL.fullmatch(value)
    return Decimal(str(value)) if is_numeral or type(value) in (int, float) else None


def currencies_in(values: Values) -> Currencies:
    """Read the fields whose names end in `currency` or `currency_code`."""
    found: Currencies = {}
    for name, value in values.items():
        parts = words(name)
        parts = parts[:-1] if parts[-1] == "code" else parts
        if parts[-1:] == ["currency"]:
            code = value.upper() if isinstance(value, str) and _CODE.fullmatch(value) else None
            owner = tuple(parts[:-1])
            found[owner] = code if found.get(owner, code) == code else None
    return found


def only_currency(currencies: Currencies) -> str | None:
    """Return the code in `currency`, unless another field names a different one."""
    plain = currencies.get(())
    return plain if all(code == plain for code in currencies.values()) else None


def currency_of(name: str, currencies: Currencies, card: CardConfig) -> str | None:
    """Return a sum's currency, or None where it would be a guess."""
    if name in card.money and card.money[name].currency:
        return card.money[name].currency
    parts = tuple(words(name)[:_MOST_WORDS])
    for length in range(len(parts), 0, -1):
        if parts[:length] in currencies:
            return currencies[parts[:length]]
    if len(named := _COMMON.intersection(parts)) == 1:
        return named.pop().upper()
    # Beside `currency` and `to_currency`, an amount is in the first, but converted_amount is not.
    return currencies.get(()) if len(parts) == 1 else only_currency(currencies)


def check_edit(requested: Values, edited: Values, typed: Values, card: CardConfig) -> None:
    """Refuse a sum that its currency cannot pay, or that could be read in two ways.

    `edited` holds all the values after the edit, and `typed` the changed ones as they were entered.
    """
    problems = {}
    before, after = currencies_in(requested), currencies_in(edited)
    for name, value in edited.items():
        if not is_sum(name, value, card):
            continue
        currency = currency_of(name, after, card)
        same_currency = currency == currency_of(name, before, card)
        if same_currency and name not in typed:
            continue
        if name in card.money and card.money[name].minor_units:
            allowed, rule = 0, "Minor units have no decimals."
        elif currency:
            allowed = decimals(currency)
            rule = f"{currency} has {allowed or 'no'} decimals."
        else:
            continue
        if same_currency:  # a unit price may be finer than its currency, and then so may its edit
            allowed = max(allowed, _decimals_in(requested.get(name)))
        if _could_mean_either(typed.get(name), allowed):
            problems[name] = (
                "The separator could mark either thousands or decimals. "
                f"{rule} Write thousands without a separator."
            )
        elif _decimals_in(value) > allowed:
            problems[name] = f"Has too many decimals. {rule}"
    if problems:
        raise BadValues(problems)


def _could_mean_either(entry: Any, allowed: int) -> bool:
    """Say whether an entry's one separator could mark either thousands or decimals.

    Cards write 1,000.50, so that reading is taken wherever nothing speaks against it.
    """
    found = _ONE_SEPARATOR.fullmatch(entry.strip()) if isinstance(entry, str) else None
    return found is not None and found[1] == ("," if allowed >= 3 else ".")


def _decimals_in(value: Any) -> int:
    return len(f"{number_in(value) or 0:f}".partition(".")[2].rstrip("0"))
