"""Who is in which user group, and who belongs to our organisation."""

import asyncio
import logging
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from sayso_bot.cases.desk import Caller
from sayso_bot.clock import Clock
from sayso_bot.rules.case import Actor
from sayso_bot.rules.eligibility import Members, names_of
from sayso_bot.rules.errors import NotNow
from sayso_bot.slack.gateway import Gateway, SlackFault
from sayso_bot.store.database import Pool

log = logging.getLogger(__name__)

# Slack allows 20 look-ups a minute. A decision gets a fresh one while few have been spent.
CACHED_FOR = timedelta(seconds=30)
_SPARE_LOOKUPS = 6
_PATIENCE = 1.5  # seconds; the click must be acked within three
_FAILURE_KEPT_FOR = timedelta(seconds=3)


@dataclass(frozen=True)
class _Entry:
    people: frozenset[str] | None  # None: the look-up failed
    until: datetime


class SlackDirectory:
    def __init__(self, gateway: Gateway, pool: Pool, clock: Clock) -> None:
        self._gateway, self._pool, self._clock = gateway, pool, clock
        self._groups: dict[str, _Entry] = {}
        self._in_flight: dict[str, asyncio.Task[None]] = {}
        self._lookups: deque[datetime] = deque(maxlen=_SPARE_LOOKUPS)
        self._colleagues: dict[str, tuple[bool, datetime]] = {}

    async def identify(self, caller: Caller, groups: Collection[str], *, fresh: bool) -> Actor:
        if caller.id is None:
            return Actor(None, caller.route)
        try:
            async with asyncio.timeout(_PATIENCE / 2):
                if not await self._is_colleague(caller.id, caller.team):
                    return Actor(caller.id, caller.route)
        except (SlackFault, NotNow, TimeoutError):
            return Actor(caller.id, caller.route, unchecked=True)
        members = await self.members(groups, fresh=fresh)
        return Actor(
            caller.id, caller.route, names_of(caller.id, members), len(members) < len(groups)
        )

    async def members(self, groups: Collection[str], *, fresh: bool = False) -> Members:
        """Groups that could not be looked up are left out."""
        now = self._clock.now()
        spent = sum(now - at < timedelta(minutes=1) for at in self._lookups)
        fresh = fresh and spent + len(groups) <= _SPARE_LOOKUPS
        for group in groups:
            entry = self._groups.get(group)
            if (fresh or not entry or entry.until <= now) and group not in self._in_flight:
                self._lookups.append(now)
                self._in_flight[group] = asyncio.create_task(self._look_up(group))
        if waiting := [self._in_flight[group] for group in groups if group in self._in_flight]:
            await asyncio.wait(waiting, timeout=_PATIENCE)
        known = ((group, self._groups.get(group)) for group in groups)
        return {g: e.people for g, e in known if e and e.people is not None and e.until > now}

    async def _look_up(self, group: str) -> None:
        workspace = self._gateway.known_workspace
        # An organisation-wide token must name the workspace.
        team = {"team_id": workspace.team} if workspace and workspace.enterprise else {}
        try:
            args = {"usergroup": group, **team}
            found = await self._gateway.paced(self._pool, "usergroups.users.list", args)
            self._groups[group] = _Entry(frozenset(found["users"]), self._clock.now() + CACHED_FOR)
        except NotNow:
            pass  # what is cached holds until it expires
        except Exception as error:
            log.warning("group %s could not be looked up: %s", group, error)
            self._groups[group] = _Entry(None, self._clock.now() + _FAILURE_KEPT_FOR)
        finally:
            del self._in_flight[group]

    async def _is_colleague(self, person: str, team: str | None) -> bool:
        """People from Slack Connect can click too. Those elsewhere in our Grid are colleagues."""
        if team is None:
            return True
        workspace = await self._gateway.workspace()
        if team == workspace.team or not workspace.enterprise:
            return team == workspace.team
        now = self._clock.now()
        self._colleagues = {p: seen for p, seen in self._colleagues.items() if seen[1] > now}
        if person not in self._colleagues:
            user = (await self._gateway.paced(self._pool, "users.info", {"user": person}))["user"]
            ours = (user.get("enterprise_user") or {}).get("enterprise_id") == workspace.enterprise
            self._colleagues[person] = ours, now + CACHED_FOR
        return self._colleagues[person][0]
