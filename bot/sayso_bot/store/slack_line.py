"""The line in which calls wait after Slack has answered 429, shared by all replicas.

A scope is what one of Slack's limits applies to, such as the posts in one channel. While a scope
is paused or has a line, each call takes a ticket, and the tickets go in order.
"""

from dataclasses import asdict, dataclass
from typing import LiteralString

from sayso_bot.store.database import Connection, rows, transaction, value

_IN_LINE: LiteralString = "turn > now() - interval '3 s'"
SLOWED: LiteralString = f"""array(select scope from sayso.slack_pauses where until > now()
    union select scope from sayso.slack_line where {_IN_LINE})"""


@dataclass(frozen=True)
class Ticket:
    """Says where a call belongs in the line: the highest priority first, then the lowest place."""

    key: str  # the same on each attempt
    priority: int
    place: int
    is_card: bool = False


async def slowed(conn: Connection) -> frozenset[str]:
    """Return the scopes in which a call must take its turn."""
    return frozenset(await value(conn, f"select {SLOWED}"))


async def pause(conn: Connection, scope: str, seconds: float) -> None:
    sql = """insert into sayso.slack_pauses as p values (%s, now() + make_interval(secs => %s))
        on conflict (scope) do update set until = greatest(p.until, excluded.until)"""
    await conn.execute(sql, [scope, seconds])


async def join(conn: Connection, scope: str, ticket: Ticket, spacing: float) -> float:
    """Take a place in the line, or keep one. Returns the seconds to wait, which is 0 at its head.

    `spacing` is the seconds that each call ahead is expected to take.
    """
    given = {**asdict(ticket), "scope": scope, "spacing": spacing}
    enter = """insert into sayso.slack_line as l
        values (%(scope)s, %(key)s, %(priority)s, %(place)s, %(is_card)s, now())
        on conflict (scope, key) do update
            set place = least(l.place, excluded.place), is_card = excluded.is_card
        returning priority, place"""
    measure = f"""select
        (select extract(epoch from until - now())::float from sayso.slack_pauses
         where scope = %(scope)s and until > now()),
        (select count(*) from sayso.slack_line where scope = %(scope)s and {_IN_LINE}
           and (-priority, place) < (-%(priority)s::integer, %(place)s))"""
    expect_back = """update sayso.slack_line set turn = now() + make_interval(secs => %(wait)s)
        where scope = %(scope)s and key = %(key)s"""
    async with transaction(conn):
        [(given["priority"], given["place"])] = await rows(conn, enter, given)
        [(paused_for, ahead)] = await rows(conn, measure, given)
        wait: float = (paused_for or 0) + ahead * spacing
        await conn.execute(expect_back, {**given, "wait": wait})
    return wait


async def leave(conn: Connection, scope: str, ticket: Ticket) -> None:
    """Give a ticket up, and clear away those whose calls never came back."""
    sql = """delete from sayso.slack_line
        where scope = %s and (key = %s or turn < now() - interval '1 hour')"""
    await conn.execute(sql, [scope, ticket.key])


async def cards_waiting(conn: Connection) -> int:
    return int(
        await value(conn, f"select count(*) from sayso.slack_line where is_card and {_IN_LINE}")
    )
