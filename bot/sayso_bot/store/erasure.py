"""Finding the cases to erase, and removing their values from Sayso's own tables."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import LiteralString

from sayso_bot.rules.case import Depth
from sayso_bot.store import graph_schema
from sayso_bot.store.audit_format import FIRST_FORMAT_KINDS, codes_of_first_format
from sayso_bot.store.database import Connection, rows, value

_NOT_YET: dict[Depth, LiteralString] = {
    "state": "erased is null",
    "values": "erased is distinct from 'values'",
}
_IN_FIRST_FORMAT: LiteralString = "e.digest is null and e.kind = any(%(kinds)s)"


@dataclass(frozen=True)
class UsedThread:
    """A thread on which a case has run."""

    id: str
    home: str  # empty for a thread in Sayso's own database
    borrowed: bool  # another program has run it too, and may go on with it
    last_case: str
    last_is_erased: bool


async def with_subject(conn: Connection, subject: str) -> list[str]:
    sql = "select id from sayso.cases where subject = %s order by ordinal"
    return [id for (id,) in await rows(conn, sql, [subject])]


async def subjects_like(conn: Connection, subject: str) -> list[str]:
    """List the subjects that differ from this one only in letter case."""
    sql = """select distinct subject from sayso.cases
        where subject <> %(it)s and lower(subject) = lower(%(it)s) order by subject"""
    return [other for (other,) in await rows(conn, sql, {"it": subject})]


async def expired(
    conn: Connection,
    section: str,
    depth: Depth,
    ended_by: datetime,
    *,
    most: int,
    but: Collection[str],
    first_format: bool,
) -> list[str]:
    """List the cases that had ended by then and are not erased to this depth, oldest first.

    Without `first_format`, it leaves out those that have values in the record's first format.
    """
    sql = f"""select id from sayso.cases c
        where section = %(section)s and ended_at <= %(by)s and {_NOT_YET[depth]}
          and id <> all(%(but)s) and (%(first_format)s or not exists (
            select from sayso.audit_events e where e.case_id = c.id and {_IN_FIRST_FORMAT}))
        order by ended_at limit %(most)s"""
    params = {"section": section, "by": ended_by, "but": list(but), "most": most}
    params |= {"first_format": first_format, "kinds": FIRST_FORMAT_KINDS}
    return [id for (id,) in await rows(conn, sql, params)]


async def threads_of(conn: Connection, case_id: str) -> list[UsedThread]:
    """Return a case's threads. No later case can begin on them until the transaction ends."""
    await conn.execute("select from sayso.threads where case_id = %s for update", [case_id])
    await graph_schema.use(conn)
    # A thread is also another program's if the id that Sayso chose was taken. Then no checkpoint
    # has the mark that Sayso's runs leave. Those of the first release left none.
    taken = """not exists (select from sayso.audit_events
                           where case_id = t.case_id and seq = 1 and digest is null)
        and (select bool_or(metadata ? 'sayso_case') from checkpoints
             where thread_id = t.thread_id) is false"""
    sql = f"""select t.thread_id, t.home, last.borrowed or (t.turn = 1 and {taken}),
            last.id, last.erased is not null
        from sayso.threads t, lateral (
            select c.id, c.erased, bool_or(o.borrowed) over () borrowed
            from sayso.threads o join sayso.cases c on c.id = o.case_id
            where (o.thread_id, o.home) = (t.thread_id, t.home) order by o.turn desc limit 1) last
        where t.case_id = %s order by t.thread_id"""
    return [UsedThread(*row) for row in await rows(conn, sql, [case_id])]


async def remove_state(conn: Connection, case_id: str) -> None:
    await conn.execute("update sayso.cases set state = null where id = %s", [case_id])


async def remove_values(conn: Connection, case_id: str) -> None:
    """Remove the values of a case's events. The triggers allow it once the erasure is on record."""
    await conn.execute("delete from sayso.audit_values where case_id = %s", [case_id])
    await conn.execute("delete from sayso.audit_parts where case_id = %s", [case_id])
    sql = "update sayso.audit_events set data = %s where id = %s"
    for event_id, kind, data in await first_format_events(conn, case_id):
        await conn.execute(sql, [codes_of_first_format(kind, data), event_id])


async def first_format_events(conn: Connection, case_id: str) -> list[tuple[int, str, str]]:
    """Return the id, kind and data of the case's events whose hashes cover their raw values."""
    sql = f"""select id, kind, data::text from sayso.audit_events e
        where case_id = %(case)s and {_IN_FIRST_FORMAT}"""
    return await rows(conn, sql, {"case": case_id, "kinds": FIRST_FORMAT_KINDS})


async def is_anchored(conn: Connection) -> bool:
    sql = "select exists (select from sayso.audit_events where kind = 'anchored')"
    return bool(await value(conn, sql))


async def keep_old_heads(conn: Connection, heads: list[tuple[int, str]]) -> None:
    """Note the first format's head at each event, which an erasure makes impossible to compute."""
    await conn.execute("lock sayso.audit_old_heads in exclusive mode")
    await conn.execute("delete from sayso.audit_old_heads")
    async with conn.cursor() as cursor, cursor.copy("copy sayso.audit_old_heads from stdin") as to:
        for head in heads:
            await to.write_row(head)
