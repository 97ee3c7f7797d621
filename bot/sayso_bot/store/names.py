"""The ids that Slack has given for names, kept for when it cannot be asked."""

from datetime import datetime
from typing import NamedTuple

from sayso_bot.store.database import Connection, rows


class Known(NamedTuple):
    id: str
    seen_at: datetime


async def known(conn: Connection, name: str, *, sandbox: bool) -> Known | None:
    sql = "select id, seen_at from sayso.names where name = %s and sandbox = %s"
    found = await rows(conn, sql, [name, sandbox])
    return Known(*found[0]) if found else None


async def remember(conn: Connection, name: str, seen: Known, *, sandbox: bool) -> None:
    sql = """insert into sayso.names values (%s, %s, %s, %s)
        on conflict (name, sandbox) do update set id = excluded.id, seen_at = excluded.seen_at"""
    await conn.execute(sql, [name, sandbox, *seen])
