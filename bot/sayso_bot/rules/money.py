"""Which fields hold sums of money, and what an edit of one may be."""

import re
from decimal import Decimal
from typing import Any

from sayso._money import decimals
from sayso_bot.rules.appearance import CardConfig
from sayso_bot.rules.errors import BadValues
from sayso_bot.rules.question import Values

WORDS = {"amount", "price", "total", "subtotal", "cost", "paid", "fee", "balance", "refund"}
WORDS |= {"budget", "salary", "requested", "approved"}

_LAST_WORD = re.compile(r"([A-Z]?[a-z0-9]+|[A-Z]+[0-9]*)[\W_]*$")
_CODE = re.compile("[A-Za-z]{3}")
_NUMERAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
# "50.000" is fifty in some countries, and fifty thousand in others.
_ONE_SEPARATOR = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}")


def is_sum(name: str, value: Any, card: CardConfig) -> bool:
    """Go by config, or else by the name's last word: total_items and amount_cents are not sums."""
    last = _LAST_WORD.search(name[-50:])
    named_so = name in card.money or (last is not None and last[1].lower() in WORDS)
    return named_so and number_in(value) is not None


def number_in(value: Any) -> Decimal | None:
    """Text counts too, because many systems send sums that way to keep them exact."""
    is_numeral = isinstance(value, str) and _NUMERAL.fullmatch(value)
    return Decimal(str(value)) if is_numeral or type(value) in (int, float) else None


def currency_code(value: Any) -> str | None:
    return value.upper() if isinstance(value, str) and _CODE.fullmatch(value) else None


def check_edit(requested: Values, edited: Values, typed: Values, card: CardConfig) -> None:
    """Refuse a sum that its currency cannot pay, or that could be read in two ways.

    `edited` holds all the values after the edit, and `typed` the changed ones as they were entered.
    """
    problems = {}
    for name, entry in typed.items():
        if not is_sum(name, edited[name], card):
            continue
        configured = card.money.get(name)
        currency = (configured and configured.currency) or currency_code(edited.get("currency"))
        if configured and configured.minor_units:
            allowed, rule = 0, "Minor units have no decimals."
        elif currency:
            allowed = decimals(currency)
            rule = f"{currency} has {allowed or 'no'} decimals."
        else:
            continue
        # A unit price may be finer than its currency, and then so may its edit.
        allowed = max(allowed, _decimals_in(requested.get(name)))
        if _could_mean_either(entry, allowed):
            problems[name] = (
                "The separator could mark either thousands or decimals. "
                f"{rule} Write thousands without a separator."
            )
        elif _decimals_in(edited[name]) > allowed:
            problems[name] = f"Has too many decimals. {rule}"
    if problems:
        raise BadValues(problems)


def _could_mean_either(entry: Any, allowed: int) -> bool:
    """Cards write 1,000.50, so that reading is taken wherever nothing speaks against it."""
    found = _ONE_SEPARATOR.fullmatch(entry.strip()) if isinstance(entry, str) else None
    return found is not None and found[1] == ("," if allowed >= 3 else ".")


def _decimals_in(value: Any) -> int:
    return len(f"{number_in(value) or 0:f}".partition(".")[2].rstrip("0"))
