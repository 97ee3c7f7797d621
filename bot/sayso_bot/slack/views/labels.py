"""A programmer's names as a reader's words: `customer_id` becomes "Customer ID"."""

import re
from collections import Counter
from collections.abc import Iterable

from sayso_bot.rules.appearance import WORD, CardConfig
from sayso_bot.slack.views.text import visible

_ACRONYMS = {"api", "bcc", "cc", "csv", "html", "http", "iban", "id", "ip", "json", "pdf", "sku"}
_ACRONYMS |= {"sms", "sql", "url", "uuid", "vat"}
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9]*([_-][A-Za-z0-9]+)*")


def readable(name: str) -> str:
    """Turn a field's name into words.

    A name that is not shaped like an identifier is somebody's wording already, and stays.
    """
    if not _IDENTIFIER.fullmatch(name):
        return visible(name, one_line=True)
    parts = (word if word.isupper() else word.lower() for word in WORD.findall(name))
    text = " ".join(word.upper() if word in _ACRONYMS else word for word in parts)
    return text[0].upper() + text[1:]


def labels_of(names: Iterable[str], card: CardConfig) -> dict[str, str]:
    """Return a label for each name. Those that would read the same are told apart by the names."""
    labels = {name: _label(name, card) for name in names}
    uses = Counter(labels.values())
    return {
        name: label if uses[label] == 1 else f"{label} ({visible(name, one_line=True)})"
        for name, label in labels.items()
    }


def _label(name: str, card: CardConfig) -> str:
    if name in card.labels:
        return visible(card.labels[name], one_line=True)
    if name in card.money and card.money[name].minor_units:  # it is no longer shown in cents
        return readable(name.removesuffix("_cents"))
    return readable(name)
