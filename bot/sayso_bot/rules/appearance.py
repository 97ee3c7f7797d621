"""A `card` table of sayso.toml: how a question's values are titled, labelled and arranged.

No key takes a value off the card. Each question keeps a copy of the table that applies to it, so
that every view of it agrees.
"""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, StringConstraints

from sayso_bot.rules.policy import Table

# A plain payload's title is taken from the first of these fields that holds a short text.
TITLE_KEYS = ("title", "question", "prompt", "message", "summary", "description", "action", "task")
PLACEHOLDER = re.compile(r"\{\s*([\w-]+(?:\.[\w-]+)*)\s*\}")  # {order}, or {customer.name}
WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])[0-9]*")  # of a field's name


def words(name: str) -> list[str]:
    """Return the words of a name in lower case, whichever way it joins them.

    There is always one.
    """
    return [word.lower() for word in WORD.findall(name)] or [""]


def _template(text: str) -> str:
    if re.search("[{}]", PLACEHOLDER.sub("", text)):
        raise ValueError("only a field's name may stand in braces, as in {amount}")
    return text


def _address(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.netloc or re.search(r"\s", text):
        raise ValueError("write an address that begins with https:// and has no spaces")
    if "{" in parts.netloc:
        raise ValueError("the host must be fixed. A field may stand only after it, as in /{order}")
    return text


def _currency(text: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", text.strip()):
        raise ValueError('write a code of three letters, such as "USD"')
    return text.strip().upper()


def _pair(names: tuple[str, ...]) -> tuple[str, ...]:
    if len(names) != 2 or names[0] == names[1]:
        raise ValueError('name two fields, the old text and the new, as in ["before", "after"]')
    return names


_Name = Annotated[str, StringConstraints(strip_whitespace=True)]
_Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
_Template = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=500),
    AfterValidator(_template),
]


class Money(Table):
    """A field that holds a sum. Without `currency`, the payload gives it."""

    currency: Annotated[str, AfterValidator(_currency)] | None = None
    minor_units: bool = False  # 4999 stands for 49.99


class CardConfig(Table):
    title: _Template | None = None
    labels: dict[_Name, _Label] = Field(default_factory=dict)
    money: dict[_Name, Money] = Field(default_factory=dict)
    links: dict[_Label, Annotated[_Template, AfterValidator(_address)]] = Field(
        default_factory=dict, max_length=5
    )
    diff: Annotated[tuple[_Name, ...], AfterValidator(_pair)] | None = None

    def under(self, closer: "CardConfig") -> "CardConfig":
        """Return these settings with those of a node or a tool laid over them."""
        return CardConfig.model_construct(
            title=closer.title or self.title,
            labels={**self.labels, **closer.labels},
            money={**self.money, **closer.money},
            links=closer.links or self.links,
            diff=closer.diff or self.diff,
        )
