"""Publishing App Home, and keeping it in step with the cases while it is open."""

import logging
from dataclasses import replace
from datetime import timedelta

from sayso._plain import fingerprint
from sayso_bot.cases import absences, reading, work
from sayso_bot.cases.desk import Caller, Desk
from sayso_bot.rules.errors import NotNow
from sayso_bot.slack.gateway import Gateway, SlackFault
from sayso_bot.slack.profiles import Profiles
from sayso_bot.slack.views import absence, home
from sayso_bot.store import homes, listings, shown
from sayso_bot.store.homes import Tab

log = logging.getLogger(__name__)

# Slack says when a tab is opened, and never when it is left.
_OPEN_FOR = timedelta(hours=1)
# Slack allows 100 publications a minute. Following takes at most 80 of them, and 60 in the long
# run, so that some are left for people who open the tab.
_TURN = timedelta(seconds=1)
_BURST = 20 * _TURN
_AFTER_A_FAULT = 5  # seconds


class Homes:
    def __init__(self, desk: Desk, gateway: Gateway) -> None:
        self._desk, self._gateway = desk, gateway
        self._profiles = Profiles(gateway, desk.clock)

    async def home(self, person: str, team: str | None) -> None:
        """Publish the tab of someone who has just opened it, or has pressed a button in it."""
        async with self._desk.pool.connection() as conn:
            await homes.keep_open(conn, Tab(person, team), self._desk.clock.now() + _OPEN_FOR)
        await self.redraw(person)

    async def follow_homes(self, case_id: str | None, person: str | None) -> None:
        """Note whose tabs a change concerns, then redraw stale tabs as far as the pace allows.

        These jobs run one at a time, so no tab is marked while another of them is redrawing it.
        """
        desk = self._desk
        async with desk.pool.connection() as conn:
            if case_id:
                await homes.mark_case(conn, case_id, desk.clock.now())
            if person:
                await homes.mark_person(conn, person)
            stale = await homes.stale(conn, desk.clock.now())
        come_back_in = 0.0
        for tab in stale:
            try:
                await self._take_turn()
                await self._draw(tab)
            except NotNow as later:
                come_back_in = later.seconds
                break
            except SlackFault as fault:  # it may concern only this person
                log.warning("the Home of %s could not be redrawn: %s", tab.person, fault)
                come_back_in = _AFTER_A_FAULT
        if come_back_in:
            await desk.enqueue(work.follow_homes(delay=come_back_in))

    async def redraw(self, person: str) -> None:
        """Publish a tab again though it may have been left long ago, since Slack still keeps it."""
        async with self._desk.pool.connection() as conn:
            tab = await homes.tab_of(conn, person)
        await self._draw(replace(tab, drawn=None))
        # While the tab was on its way, a case may have changed, or `follow_homes` overtaken it.
        await self._desk.enqueue(work.follow_homes(person=person))

    async def _take_turn(self) -> None:
        """Use one turn of the allowance, or raise `NotNow` if none is left."""
        now = self._desk.clock.now()
        async with self._desk.pool.connection() as conn:
            used = await homes.allowance_used_until(conn) - now
            if _BURST - _TURN < used <= _BURST:
                raise NotNow(_TURN.total_seconds())
            # More than a burst can be in use only if the clock has been set back.
            used = used if timedelta() < used <= _BURST else timedelta()
            await homes.use_allowance(conn, now + used + _TURN)

    async def _draw(self, tab: Tab) -> None:
        """Publish a tab, unless it shows the same already."""
        desk, person = self._desk, tab.person
        actor = await desk.identify(Caller(person, "home", tab.team))
        waiting = await reading.my_queue(desk, actor, None, home.MOST_WAITING)
        async with desk.pool.connection() as conn:
            requests = await listings.requested_by(conn, person, home.MOST_LISTED)
        scope = reading.scope_of(desk, actor)
        decisions = await reading.recently_decided(desk, scope, home.MOST_LISTED)
        away = await absences.concerning(desk, person)
        setting = absence.in_home(person, away) if actor.names else []
        names = await self._profiles.names(item.case.requester for item in waiting.items)
        view = home.home(waiting, requests, decisions, desk.policy, names, setting)
        drawn = fingerprint(view)
        if drawn != tab.drawn:
            await self._gateway.paced(desk.pool, "views.publish", {"user_id": person, "view": view})
        listed = [*(item.case for item in waiting.items), *requests, *(c for c, _ in decisions)]
        case_ids = {case.id for case in listed}
        async with desk.pool.connection() as conn:
            await shown.note_home(conn, {c.id for c in listed if c.erased != "values"}, person)
            await homes.note_drawn(
                conn, replace(tab, drawn=drawn), actor.names, scope.sections, case_ids
            )
