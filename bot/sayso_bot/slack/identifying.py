"""Asking Slack for a person's name and e-mail address, and putting them on record."""

import logging
from datetime import datetime
from functools import partial

from sayso_bot.cases.desk import Desk
from sayso_bot.slack.gateway import Gateway, SlackFault
from sayso_bot.slack.lookups import Lookups, name_of
from sayso_bot.store import identities
from sayso_bot.store.identities import Identity

log = logging.getLogger(__name__)

_NO_USE_RETRYING = ("user_not_found", "user_not_visible", "missing_scope")


class Identifier:
    def __init__(self, desk: Desk, gateway: Gateway) -> None:
        self._desk, self._lookups = desk, Lookups(gateway, partial(gateway.paced, desk.pool))

    async def identify(self, person: str, at: str) -> None:
        """Record who acted at that time. If Slack does not answer, the job is tried again."""
        desk, since = self._desk, datetime.fromisoformat(at)
        if desk.identified.covers(person, since):
            return
        try:
            user = await self._lookups.user(person)
        except SlackFault as fault:
            if fault.error not in _NO_USE_RETRYING:
                raise
            log.info("the record gets no name for %s: %s", person, fault.error)
        else:
            email = (user.get("profile") or {}).get("email")
            identity = Identity(person, desk.sandbox, since, name_of(user) or person, email)
            async with desk.pool.connection() as conn:
                await identities.note(conn, identity)
        desk.identified.note(person, since)
