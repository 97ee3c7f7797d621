"""What the use cases need to know about people. `slack/directory.py` answers it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from sayso_bot.rules.case import Actor
from sayso_bot.rules.roster import Members

UNKNOWN_TEAM = "unknown"  # Slack's request did not say where the person is from


@dataclass(frozen=True)
class Caller:
    """Who a request says it is from, before their groups are looked up."""

    id: str | None  # None for the application's key
    route: str
    team: str | None = None  # their workspace; None where the operator vouches for them by a key


@dataclass(frozen=True)
class Profile:
    name: str
    email: str | None  # None unless the app has the scope users:read.email
    timezone: str | None
    can_decide: bool  # an active person of our own organisation


class Directory(Protocol):
    async def identify(self, caller: Caller, groups: Collection[str], *, fresh: bool) -> Actor:
        """Return the caller, with those of `groups` that they are in. `fresh` avoids the cache."""

    async def members(self, groups: Collection[str]) -> Members:
        """Say who is in each group. A group that could not be looked up is left out."""

    async def in_channel(self, channel: str) -> frozenset[str] | None:
        """Say who is in a channel, or None if the app may not know. May raise SlackUnavailable."""

    async def profile(self, person: str) -> Profile | None:
        """Say who someone is, or None if Slack does not say within a moment."""

    async def id_of(self, name: str) -> str:
        """Return the id of an e-mail address, `@group` or `#channel`.

        Raises UnknownName or SlackUnavailable.
        """
