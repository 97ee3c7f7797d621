"""Reminders that are due, and snoozes."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from datetime import datetime

from pydantic_core import to_json

from sayso_bot.rules.reminders import Nudge
from sayso_bot.store.database import Connection, rows, value

_NOT_HELD = "recipient not in (select recipient from sayso.digests where quiet_until > %(now)s)"


async def next_due(conn: Connection) -> datetime | None:
    moment: datetime | None = await value(conn, "select min(due_at) from sayso.cases")
    return moment


async def due_sections(conn: Connection, by: datetime) -> list[str]:
    sql = "select distinct section from sayso.cases where due_at <= %s"
    return [name for (name,) in await rows(conn, sql, [by])]


async def due_cases(conn: Connection, by: datetime, sections: Collection[str]) -> list[str]:
    sql = "select id from sayso.cases where due_at <= %s and section = any(%s) order by due_at"
    return [id for (id,) in await rows(conn, sql, [by, list(sections)])]


async def due_after(conn: Connection, section: str, moment: datetime) -> list[str]:
    sql = "select id from sayso.cases where due_at > %s and section = %s"
    return [id for (id,) in await rows(conn, sql, [moment, section])]


async def put_off(conn: Connection, case_id: str, until: datetime) -> None:
    """Keep a case out of the reminder pass for a while. Its next change undoes this."""
    sql = """update sayso.cases set due_at = %s where id = (
        select id from sayso.cases where id = %s and due_at is not null
        for no key update skip locked)"""
    await conn.execute(sql, [until, case_id])


async def gather(conn: Connection, nudges: Sequence[Nudge]) -> None:
    sql = """insert into sayso.nudges as n
        select * from json_populate_recordset(null::sayso.nudges, %s)
        on conflict (recipient, case_id, number)
        do update set escalation = n.escalation or excluded.escalation"""
    await conn.execute(sql, [to_json([asdict(nudge) for nudge in nudges]).decode()])


async def take(conn: Connection, now: datetime, most: int) -> dict[str, tuple[int, list[Nudge]]]:
    """Take the reminders that are not held back.

    For each recipient, return how many are due, and the oldest of them.
    """
    sql = f"""with taken as (delete from sayso.nudges where {_NOT_HELD} returning *),
        ranked as (
            select *, count(*) over (partition by recipient) total, row_number() over (
                partition by recipient order by escalation desc, since, case_id, number) rank
            from taken
            where exists (select from sayso.cases where id = case_id and due_at is not null)
              and (escalation or not exists (
                select from sayso.snoozes where person = recipient and until > %(now)s)))
        select total, recipient, case_id, number, since, escalation from ranked
        where rank <= %(most)s order by since, case_id, number"""
    due: dict[str, tuple[int, list[Nudge]]] = {}
    for total, *fields in await rows(conn, sql, {"now": now, "most": most}):
        nudge = Nudge(*fields)
        due.setdefault(nudge.recipient, (total, []))[1].append(nudge)
    return due


async def any_to_take(conn: Connection, now: datetime) -> bool:
    sql = f"select exists (select from sayso.nudges where {_NOT_HELD})"
    return bool(await value(conn, sql, {"now": now}))


async def hold(conn: Connection, recipients: Collection[str], until: datetime) -> None:
    sql = """insert into sayso.digests select unnest(%s::text[]), %s
        on conflict (recipient) do update set quiet_until = excluded.quiet_until"""
    await conn.execute(sql, [list(recipients), until])


async def shorten_holds(conn: Connection, latest: datetime) -> None:
    sql = "update sayso.digests set quiet_until = %(latest)s where quiet_until > %(latest)s"
    await conn.execute(sql, {"latest": latest})


async def snooze(conn: Connection, person: str, until: datetime) -> None:
    sql = """insert into sayso.snoozes values (%s, %s)
        on conflict (person) do update set until = excluded.until"""
    await conn.execute(sql, [person, until])


async def snoozed(conn: Connection, now: datetime) -> frozenset[str]:
    found = await rows(conn, "select person from sayso.snoozes where until > %s", [now])
    return frozenset(person for (person,) in found)
