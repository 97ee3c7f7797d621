"""People's names, for where a mention would notify somebody who has nothing to do."""

import asyncio
from collections.abc import Iterable
from datetime import datetime, timedelta

from sayso_bot.clock import Clock
from sayso_bot.slack.gateway import Gateway, SlackFault

_KEPT_FOR = timedelta(hours=12)
_REST_AFTER_FAILURE = timedelta(minutes=1)  # longer than any wait that Slack's rate limit asks for
_PATIENCE = 2  # seconds; a name is not worth holding up a card
_MOST_KEPT = 5000


class Profiles:
    def __init__(self, gateway: Gateway, clock: Clock) -> None:
        self._gateway, self._clock = gateway, clock
        self._known: dict[str, tuple[str, datetime]] = {}
        self._resting_until = clock.now()

    async def names(self, people: Iterable[str | None]) -> dict[str | None, str]:
        """Return each person's name by their id. The id stands in where Slack gives no name."""
        return {person: await self._name(person) for person in set(people) if person}

    async def _name(self, person: str) -> str:
        now = self._clock.now()
        name, kept_until = self._known.get(person, (person, now))
        if now < kept_until or now < self._resting_until:
            return name
        try:
            async with asyncio.timeout(_PATIENCE):
                user = (await self._gateway.call("users.info", user=person))["user"]
            name = user.get("profile", {}).get("display_name") or user.get("real_name") or person
        except (SlackFault, TimeoutError) as fault:
            if not isinstance(fault, SlackFault) or fault.error != "user_not_found":
                self._resting_until = now + _REST_AFTER_FAILURE
                return name
        if len(self._known) >= _MOST_KEPT:
            self._known.clear()
        self._known[person] = name, now + _KEPT_FOR
        return name
