"""The Home tabs that are open, and which of them have fallen behind."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sayso_bot.store.database import Connection, rows, value


@dataclass(frozen=True)
class Tab:
    person: str
    team: str | None
    drawn: str | None = None  # the fingerprint of what it shows
    drawings: int = 0  # how often it had been drawn when this was read


async def keep_open(conn: Connection, tab: Tab, until: datetime) -> None:
    sql = """insert into sayso.homes (person, team, open_until) values (%s, %s, %s)
        on conflict (person) do update set team = excluded.team, open_until = excluded.open_until"""
    await conn.execute(sql, [tab.person, tab.team, until])


async def tab_of(conn: Connection, person: str) -> Tab:
    sql = "select person, team, drawn, drawings from sayso.homes where person = %s"
    found = await rows(conn, sql, [person])
    return Tab(*found[0]) if found else Tab(person, None)


async def any_open(conn: Connection, now: datetime) -> bool:
    sql = "select exists (select from sayso.homes where open_until > %s)"
    return bool(await value(conn, sql, [now]))


async def note_drawn(
    conn: Connection,
    tab: Tab,
    names: Collection[str],
    sections: Collection[str],
    case_ids: Collection[str],
) -> None:
    """Remember what a tab shows, and what its person may see, for `mark_case` to go by.

    If another job has drawn the tab since `tab` was read, nobody knows which drawing Slack got
    last. Then no fingerprint is kept, so that the next drawing is published whatever it shows.
    """
    sql = """update sayso.homes set stale = false, drawn = case when drawings = %s then %s end,
        drawings = drawings + 1, names = %s, sections = %s, cases = %s where person = %s"""
    seen = [list(names), list(sections), list(case_ids)]
    await conn.execute(sql, [tab.drawings, tab.drawn, *seen, tab.person])


async def mark_case(conn: Connection, case_id: str, now: datetime) -> None:
    """Mark as stale each open tab that shows a case, or that may have to now."""
    sql = """update sayso.homes h set stale = true from sayso.cases c
        where c.id = %s and h.open_until > %s and not h.stale and (c.id = any(h.cases)
            or c.requester = h.person or c.section = any(h.sections) or c.audience && h.names
            or c.viewers && h.names)"""
    await conn.execute(sql, [case_id, now])


async def mark_person(conn: Connection, person: str) -> None:
    await conn.execute("update sayso.homes set stale = true where person = %s", [person])


async def stale(conn: Connection, now: datetime) -> list[Tab]:
    """List the open tabs that have fallen behind.

    The tab that was opened last comes first, since it is the likeliest to be looked at.
    """
    sql = """select person, team, drawn, drawings from sayso.homes
        where stale and open_until > %s order by open_until desc"""
    return [Tab(*row) for row in await rows(conn, sql, [now])]


async def allowance_used_until(conn: Connection) -> datetime:
    moment: datetime = await value(conn, "select used_until from sayso.home_allowance")
    return moment


async def use_allowance(conn: Connection, until: datetime) -> None:
    await conn.execute("update sayso.home_allowance set used_until = %s", [until])
