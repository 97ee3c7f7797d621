"""What Sayso knows about the threads of a graph on an Agent Server."""

from collections.abc import Collection

from sayso_bot.rules.case import Status
from sayso_bot.store.database import Connection, rows


async def read_so_far(conn: Connection, section: str) -> dict[str, str]:
    """Return the threads that have been read, each with the change that was its last then."""
    sql = "select thread_id, changed from sayso.server_threads where section = %s"
    return dict(await rows(conn, sql, [section]))


async def note_read(conn: Connection, section: str, thread_id: str, changed: str) -> None:
    sql = """insert into sayso.server_threads values (%s, %s, %s)
        on conflict (section, thread_id) do update set changed = excluded.changed"""
    await conn.execute(sql, [section, thread_id, changed])


async def forget(conn: Connection, section: str, thread_ids: Collection[str]) -> None:
    sql = "delete from sayso.server_threads where section = %s and thread_id = any(%s)"
    await conn.execute(sql, [section, list(thread_ids)])


async def with_unfinished_case(conn: Connection, section: str) -> dict[str, Status]:
    """Return the threads that have an unfinished case, each with that case's status."""
    sql = """select t.thread_id, c.status
        from sayso.cases c join sayso.threads t on t.case_id = c.id
        where c.due_at is not null and t.home = %s"""
    return dict(await rows(conn, sql, [section]))
