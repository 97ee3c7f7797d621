"""Single values as text. Formatting never drops a digit, and an id stays as it was written."""

import json
import re
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from typing import Any

from sayso._money import decimals
from sayso_bot.rules import money
from sayso_bot.rules.appearance import CardConfig, words
from sayso_bot.rules.question import Values
from sayso_bot.slack.views.labels import labels_of
from sayso_bot.slack.views.text import clip

_IDENTIFYING = {"id", "no", "number", "code", "year", "key", "ref", "reference", "version"}
_TIMES = {"date", "day", "time", "timestamp", "at", "on", "due", "deadline", "when", "since"}
_TIMES |= {"until", "start", "started", "end", "expires", "created", "updated"}
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d{1,6})?(Z|[+-]\d\d:\d\d)?)?")


@dataclass(frozen=True)
class Group:
    """Values that stand side by side, such as a payload's fields or the cells of one row.

    They are read together because a sum takes its currency from its neighbours.
    """

    values: Values
    card: CardConfig = field(default_factory=CardConfig)
    outer_currency: str | None = None

    def inner(self, values: Values) -> "Group":
        return Group(values, self.card, money.only_currency(self.currencies))

    def with_values(self, values: Values) -> "Group":
        return replace(self, values=values)

    @cached_property
    def labels(self) -> dict[str, str]:
        return labels_of(self.values, self.card)

    @cached_property
    def currencies(self) -> money.Currencies:
        return {(): self.outer_currency, **money.currencies_in(self.values)}

    @cached_property
    def in_order(self) -> list[str]:
        """List the sums first, then what config has labelled, then the rest as the graph gave it.

        A currency that all the sums spell out is not listed again.
        """
        sums = [name for name in self.values if self.is_money(name)]
        labelled = [name for name in self.card.labels if name in self.values]
        currency = self.currencies[()]
        spelt_out = currency and {self.currency_of(name) for name in sums} == {currency}
        names = dict.fromkeys([*sums, *labelled, *self.values])
        return [name for name in names if not (spelt_out and name == "currency")]

    def is_money(self, name: str) -> bool:
        return money.is_sum(name, self.values[name], self.card)

    def currency_of(self, name: str) -> str | None:
        return money.currency_of(name, self.currencies, self.card)

    def text(self, name: str) -> str:
        value, parts = self.values[name], words(name)
        if self.is_money(name):
            return self._sum(name)
        if parts[-1] in _IDENTIFYING:
            return literal(value)
        if type(value) in (int, float) and not money.WORDS.isdisjoint(parts):
            return f"{Decimal(str(value)):,f}"
        if isinstance(value, str) and not _TIMES.isdisjoint(parts):
            return _moment(value)
        return literal(value)

    def _sum(self, name: str) -> str:
        number, currency = money.number_in(self.values[name]), self.currency_of(name)
        assert number is not None
        sign, digits, exponent = number.as_tuple()
        assert isinstance(exponent, int)
        if name in self.card.money and self.card.money[name].minor_units:
            if not currency:
                return f"{number:,f} in minor units"
            exponent -= decimals(currency)
        usual = decimals(currency) if currency else 2 if exponent < 0 else 0
        text = f"{Decimal((sign, digits, exponent)):,.{max(usual, -exponent)}f}"
        return f"{text} {currency}" if currency else text


def literal(value: Any) -> str:
    """Return a value as it stands.

    Text is put in quotes where spaces at its ends would go unseen.
    """
    match value:
        case bool():
            return "yes" if value else "no"
        case None:
            return "none"
        case "" | [] | {} if not value:
            return "empty"
        case str() if value == value.strip() or ("\n" in value and value.strip()):
            return value
    return as_json(value)


def is_wordless(value: Any) -> bool:
    """Say whether `literal` gives a word of Sayso's.

    It is set in italics, unlike the text "yes".
    """
    return isinstance(value, bool) or value in (None, "", [], {})


def as_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)


def brief(value: Any, most: int, card: CardConfig) -> str:
    """Return any value in about `most` characters. Fields follow one another on a line.

    `card` is needed so that a sum in minor units reads here as it does on its card.
    """
    if not isinstance(value, dict) or not value:
        return clip(literal(value), most)
    group = Group(value, card)
    return clip(" · ".join(f"{group.labels[n]}: {group.text(n)}" for n in group.in_order), most)


def _moment(text: str) -> str:
    if not _MOMENT.fullmatch(text):
        return text
    try:
        day = datetime.fromisoformat(text)
    except ValueError:
        return text
    clock = re.sub(r"(?=[+-]\d\d:\d\d$)", " ", re.sub(r"(Z|\+00:00)$", " UTC", text[11:]))
    return f"{day:%a} {day.day} {day:%b %Y}" + (f", {clock}" if clock else "")
