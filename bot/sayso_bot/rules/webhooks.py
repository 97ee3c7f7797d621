"""Webhooks: who hears of which events, and how long a delivery is tried."""

import hashlib
from datetime import timedelta
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from sayso_bot.rules import events
from sayso_bot.rules.keys import Variables
from sayso_bot.rules.policy import Names, Table

TYPES: dict[type[events.Event], str] = {
    events.Asked: "question.asked",
    events.Decided: "question.decided",
    events.Withdrawn: "question.withdrawn",
    events.Done: "case.done",
    events.Failed: "case.failed",
    events.Cancelled: "case.cancelled",
}
TRIED_FOR = timedelta(days=3)
_LONGEST_WAIT = 900  # seconds between two attempts


def _url(text: str) -> str:
    # The messages leave the text out, because an address can hold a secret.
    url, example = text.strip(), "give an address such as https://shop.example.com/sayso"
    try:
        parts = urlsplit(url)
        complete = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        raise ValueError(example) from None
    if not complete or " " in url or not url.isprintable():
        raise ValueError(example)
    if "@" in parts.netloc:
        raise ValueError("leave the user and password out. The signature says who is calling")
    return url


def _types(names: tuple[str, ...]) -> tuple[str, ...]:
    for name in names:
        if name.lower() not in TYPES.values():
            raise ValueError(f"{name!r} is not one of {', '.join(TYPES.values())}")
    return tuple(name.lower() for name in names)


class Receiver(Table):
    """A [[webhooks]] table."""

    url: Annotated[str, AfterValidator(_url)]
    secret_env: Variables
    events: Annotated[Names, Field(min_length=1), AfterValidator(_types)] = tuple(TYPES.values())
    graphs: Annotated[Names, Field(min_length=1)] | None = None

    @property
    def id(self) -> str:
        """Return what stands for this receiver in the database."""
        return hashlib.sha256(self.url.encode()).hexdigest()[:16]

    @property
    def address(self) -> str:
        """Return the URL without its query, which may hold a token."""
        return self.url.partition("?")[0]

    def wants(self, graph: str, type: str) -> bool:
        return type in self.events and (self.graphs is None or graph in self.graphs)


def wait_after(attempts: int) -> float:
    """Return the seconds between this many failed attempts and the next."""
    return float(min(2 ** min(attempts, 10), _LONGEST_WAIT))
