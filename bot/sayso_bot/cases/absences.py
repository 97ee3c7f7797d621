"""Going away and coming back, and having the cases that wait follow that."""

import logging
from dataclasses import dataclass
from datetime import UTC, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from sayso_bot.cases import naming, reading, rosters, work
from sayso_bot.cases.desk import Caller, Desk
from sayso_bot.rules import absences
from sayso_bot.rules.absences import Absence, Wish
from sayso_bot.rules.errors import BadValues, NotAllowed, Outage
from sayso_bot.rules.ids import ANYONE
from sayso_bot.store import absences as stored
from sayso_bot.store import listings
from sayso_bot.store.database import Connection, transaction

log = logging.getLogger(__name__)

_PAGE = 100


@dataclass(frozen=True)
class Receipt:
    """An absence that has been stored, and what its cover will not be able to do."""

    absence: Absence
    uncovered: list[str]  # the person's graphs whose `may_cover` leaves the cover out
    cover_is_away: bool


async def zone_of(desk: Desk, person: str) -> tzinfo:
    """Return the time zone of someone's Slack profile, or UTC if Slack does not say."""
    profile = await desk.directory.profile(person)
    try:
        return ZoneInfo(profile.timezone) if profile and profile.timezone else UTC
    except ZoneInfoNotFoundError:
        return UTC


async def go_away(desk: Desk, caller: Caller, wish: Wish, zone: tzinfo) -> Receipt:
    """Store an absence, in place of any that this person had."""
    person = caller.id
    assert person
    if not (await desk.identify(caller)).names:
        raise NotAllowed("Only people in this organisation can be set away.", "outsider")
    until = absences.end_of(wish, desk.clock.now(), zone)
    absence = Absence(person, until, wish.cover and await _cover(desk, person, wish.cover))
    roster = await rosters.look_up(desk, desk.groups)
    async with desk.pool.connection() as conn, transaction(conn):
        earlier = await stored.remove(conn, person)
        await stored.keep(conn, absence)
        await _announce(desk, conn, [absence, *([earlier] if earlier else [])])
    log.info("away until %s, covered by %s", until, absence.cover, extra={"actor": person})
    if absence.cover is None:
        return Receipt(absence, [], cover_is_away=False)
    own, theirs = roster.names_of(person) - {ANYONE}, roster.names_of(absence.cover)
    uncovered = [
        name
        for name, config in desk.sections.items()
        if name in desk.startable
        and not own.isdisjoint([*config.everyone, *config.may_name])
        and theirs.isdisjoint(config.may_cover)
    ]
    return Receipt(absence, uncovered, absence.cover in roster.away)


async def come_back(desk: Desk, person: str) -> bool:
    """End someone's absence. Returns False if they had none."""
    async with desk.pool.connection() as conn, transaction(conn):
        ended = await stored.remove(conn, person)
        await _announce(desk, conn, [ended] if ended else [])
    if ended:
        log.info("back", extra={"actor": person})
    return ended is not None


async def concerning(desk: Desk, person: str) -> list[Absence]:
    """List a person's own absence, and those that they cover."""
    async with desk.pool.connection() as conn:
        return await stored.concerning(conn, person, desk.clock.now())


async def end_those_due(desk: Desk) -> None:
    async with desk.pool.connection() as conn:
        if await stored.any_ended(conn, desk.clock.now()):
            async with transaction(conn):
                await _announce(desk, conn, await stored.take_ended(conn, desk.clock.now()))


async def follow(desk: Desk, person: str) -> None:
    """Draw each card that waits for this person, or for someone whom they cover.

    A draw looks at who is there, so it asks the cover, escalates, or tells the person who is back.
    """
    roster = await rosters.look_up(desk, desk.groups)
    people = [person, *(absent for absent, cover in roster.away.items() if cover == person)]
    names = {name for each in people for name in roster.names_of(each)} - {ANYONE}
    after = None
    while True:
        async with desk.pool.connection() as conn:
            page = await listings.queue(conn, names, after, _PAGE)
        items = (item for _, case in page for item in reading.items_of(case))
        await desk.enqueue(
            *(work.draw(i.case.id, i.number, 0, work.Priority.MESSAGE) for i in items)
        )
        if len(page) < _PAGE:
            break
        after = page[-1][0]
    if roster.unknown_groups(desk.groups):
        raise Outage("Slack has not said who is in the user groups")


async def _cover(desk: Desk, person: str, named: str) -> str:
    cover = await naming.person_id(desk, named, "cover")
    if cover == person:
        raise BadValues({"cover": "You cannot cover for yourself. Name someone else, or nobody."})
    profile = await desk.directory.profile(cover)
    if profile and not profile.can_decide:
        raise BadValues({"cover": "This is no active person of this organisation."})
    return cover


async def _announce(desk: Desk, conn: Connection, changed: list[Absence]) -> None:
    """Queue what shows a change of these absences on cards and in Home."""
    away = sorted({absence.person for absence in changed})
    covers = sorted({absence.cover for absence in changed if absence.cover})
    homes = [work.follow_homes(person=person) for person in (*away, *covers)]
    await desk.queue.add(conn, [*map(work.follow_absence, away), *homes])
