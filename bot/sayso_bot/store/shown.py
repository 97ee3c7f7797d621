"""The Slack messages that show a case's values, so that an erasure can find them.

Cards have a table of their own. They are added here when their case is erased.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from sayso_bot.store.database import Connection, rows, value

HOME = ""  # the `ts` of a Home tab, whose channel is its person


@dataclass(frozen=True)
class Shown:
    case_id: str
    channel: str
    ts: str
    card: int | None  # its number, if the message is a card


async def note(conn: Connection, case_ids: Iterable[str], channel: str, ts: str) -> None:
    """Remember a message that has just been posted. If its case was erased meanwhile, it is due."""
    # The lock puts this either before an erasure, which then finds the row, or after it.
    sql = """insert into sayso.shown (case_id, channel, ts, due_at)
        select id, %s, %s, case when erased = 'values' then now() end
        from sayso.cases where id = %s for share
        on conflict (case_id, channel, ts) do update set due_at = excluded.due_at"""
    for case_id in set(case_ids):
        await conn.execute(sql, [channel, ts, case_id])


async def note_home(conn: Connection, case_ids: set[str], person: str) -> None:
    """Remember what a person's Home tab shows now, in place of what it showed."""
    sql = """with gone as (delete from sayso.shown
            where channel = %(person)s and ts = '' and case_id <> all(%(ids)s))
        select case_id from sayso.shown where channel = %(person)s and ts = ''"""
    known = await rows(conn, sql, {"person": person, "ids": list(case_ids)})
    await note(conn, case_ids - {case_id for (case_id,) in known}, person, HOME)


async def make_due(conn: Connection, case_id: str, *, urgent: bool) -> None:
    """Mark every message that shows a case, its cards included, as one to clear."""
    sql = """insert into sayso.shown (case_id, channel, ts, card)
        select distinct on (channel, ts) case_id, channel, ts, slot::integer from sayso.cards
        where case_id = %s and ts is not null and slot ~ '^[0-9]+$'
          and recipient !~ '^(ask|moved):'
        on conflict (case_id, channel, ts) do update set card = excluded.card"""
    await conn.execute(sql, [case_id])
    await conn.execute("update sayso.cards set drawn = null where case_id = %s", [case_id])
    sql = "update sayso.shown set due_at = now(), urgent = %s where case_id = %s"
    await conn.execute(sql, [urgent, case_id])


async def due(conn: Connection, most: int) -> list[Shown]:
    sql = """select case_id, channel, ts, card from sayso.shown where due_at <= now()
        order by urgent desc, due_at limit %s"""
    return [Shown(*row) for row in await rows(conn, sql, [most])]


async def cleared(conn: Connection, message: Shown) -> None:
    sql = "delete from sayso.shown where (case_id, channel, ts) = (%s, %s, %s)"
    await conn.execute(sql, [message.case_id, message.channel, message.ts])


async def postpone(conn: Connection, message: Shown, trouble: str, length: timedelta) -> None:
    sql = """update sayso.shown set trouble = %s, due_at = now() + %s
        where (case_id, channel, ts) = (%s, %s, %s)"""
    await conn.execute(sql, [trouble, length, message.case_id, message.channel, message.ts])


async def of_case(conn: Connection, case_id: str) -> list[tuple[str, str | None]]:
    """List the messages that show a case: each one's channel, and why Slack would not clear it."""
    sql = """select channel, max(trouble) from (
            select channel, ts, trouble from sayso.shown where case_id = %(case)s union all
            select channel, ts, null from sayso.cards join sayso.cases c on c.id = case_id
            where case_id = %(case)s and ts is not null and c.erased is distinct from 'values'
        ) messages group by channel, ts"""
    return await rows(conn, sql, {"case": case_id})


async def gauges(conn: Connection) -> dict[str, int]:
    sql = "select count(*) from sayso.shown where due_at is not null"
    return {"uncleared_messages": await value(conn, sql)}
