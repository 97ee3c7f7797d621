"""Who is in which user group and channel, and who belongs to our organisation."""

import asyncio
import logging
from collections import deque
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from sayso_bot.cases.directory import UNKNOWN_TEAM, Caller, Profile
from sayso_bot.clock import Clock
from sayso_bot.rules.case import Actor
from sayso_bot.rules.errors import NotNow, SlackUnavailable
from sayso_bot.rules.roster import Members, Roster
from sayso_bot.slack.gateway import Gateway, SlackFault
from sayso_bot.slack.lookups import FREE_PLAN, Group, Lookups
from sayso_bot.slack.memo import Memo
from sayso_bot.store.database import Pool

log = logging.getLogger(__name__)

# Slack allows 20 look-ups of groups a minute. A decision gets a fresh one while few are spent.
CACHED_FOR = timedelta(seconds=30)
_SPARE_LOOKUPS = 6
_PROFILES_CACHED_FOR = timedelta(minutes=10)
_PATIENCE = 1.5  # seconds; a click must be acked within three
_FAILURES = (SlackFault, NotNow, TimeoutError)
_WHY_NO_GROUPS = {
    FREE_PLAN: "user groups need a paid Slack plan",
    "missing_scope": "the app lacks the scope usergroups:read",
}


class SlackDirectory:
    def __init__(self, gateway: Gateway, pool: Pool, clock: Clock) -> None:
        self._gateway, self._pool, self._clock = gateway, pool, clock
        self._lookups = Lookups(gateway, self._paced)
        self._group_lookups: deque[datetime] = deque(maxlen=_SPARE_LOOKUPS)
        self._groups = Memo(self._fetch_groups, clock, CACHED_FOR)
        self._channels = Memo(self._lookups.channel_members, clock, CACHED_FOR)
        self._profiles = Memo(self._lookups.profile, clock, _PROFILES_CACHED_FOR)

    async def identify(self, caller: Caller, groups: Collection[str], *, fresh: bool) -> Actor:
        if caller.id is None:
            return Actor(None, caller.route)
        try:
            async with asyncio.timeout(_PATIENCE / 2):
                if not await self._is_colleague(caller.id, caller.team):
                    return Actor(caller.id, caller.route)
        except _FAILURES:
            return Actor(caller.id, caller.route, unchecked=True)
        members, broken = await self._members(groups, fresh=fresh)
        unchecked = any(group not in members and group not in broken for group in groups)
        roster = Roster(members)
        return Actor(caller.id, caller.route, roster.names_of(caller.id), unchecked, broken, roster)

    async def members(self, groups: Collection[str]) -> Members:
        members, _ = await self._members(groups, fresh=False)
        return members

    async def in_channel(self, channel: str) -> frozenset[str] | None:
        try:
            return await self._channels.get(channel, patience=_PATIENCE)
        except _FAILURES as error:
            if isinstance(error, SlackFault) and error.is_an_answer:
                return None
            raise _unavailable(f"who is in {channel}", error) from None

    async def profile(self, person: str) -> Profile | None:
        try:
            return await self._profiles.get(person, patience=_PATIENCE / 2)
        except _FAILURES:
            return None

    async def id_of(self, name: str) -> str:
        try:
            return await self._lookups.id_of(name)
        except (SlackFault, NotNow) as error:
            raise _unavailable(f"about {name}", error) from None

    async def _members(
        self, groups: Collection[str], *, fresh: bool
    ) -> tuple[Members, dict[str, str]]:
        """Return the members of the groups that are known, and why any group can never be used."""
        if not groups:
            return {}, {}
        now = self._clock.now()
        spent = sum(abs(now - at) < timedelta(minutes=1) for at in self._group_lookups)
        fresh = fresh and spent < _SPARE_LOOKUPS
        try:
            found = await self._groups.get("all", patience=_PATIENCE, fresh=fresh)
        except _FAILURES as error:
            why = _WHY_NO_GROUPS.get(error.error) if isinstance(error, SlackFault) else None
            return (dict.fromkeys(groups, ()), dict.fromkeys(groups, why)) if why else ({}, {})
        gone = [group for group in groups if group not in found or found[group].disabled]
        members = {g: frozenset() if g in gone else found[g].members for g in groups}
        return members, dict.fromkeys(gone, "it has been deleted or disabled in Slack")

    async def _fetch_groups(self, _: str) -> dict[str, Group]:
        self._group_lookups.append(self._clock.now())
        try:
            return await self._lookups.groups()
        except SlackFault as fault:
            log.warning("user groups could not be looked up: %s", fault)
            raise

    async def _is_colleague(self, person: str, team: str | None) -> bool:
        """Say whether a person belongs to our organisation.

        People from Slack Connect can click too. Those elsewhere in our Grid are colleagues.
        """
        if team is None:
            return True
        workspace = await self._gateway.workspace()
        if team in workspace.teams:
            return True
        if team != UNKNOWN_TEAM and not workspace.enterprise:
            return False
        try:
            return (await self._profiles.get(person)).can_decide
        except SlackFault as fault:
            # An app without users:read keeps its Home tab, whose event names no team.
            if fault.error == "missing_scope" and team == UNKNOWN_TEAM:
                return True
            raise

    async def _paced(self, method: str, args: dict[str, Any]) -> Any:
        return await self._gateway.paced(self._pool, method, args)


def _unavailable(about: str, error: Exception) -> SlackUnavailable:
    cause = "too many requests" if isinstance(error, NotNow) else str(error) or "it is slow"
    message = f"Slack could not be asked {about} ({cause}). Try again."
    return SlackUnavailable(message, error.seconds if isinstance(error, NotNow) else None)
