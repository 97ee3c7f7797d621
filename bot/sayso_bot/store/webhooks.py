"""Webhooks that wait to be delivered."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

from psycopg.rows import class_row
from pydantic_core import to_json

from sayso_bot.store.database import Connection, rows, value

_COLUMNS = """id, receiver, address, case_id, revision, type, question, at, trying_since,
    attempts, error"""


@dataclass(frozen=True)
class Webhook:
    """One event for one receiver."""

    id: str
    receiver: str
    address: str
    case_id: str
    revision: int  # of the case, before the change
    type: str
    question: int | None  # its version
    at: datetime
    trying_since: datetime | None  # None once it has been given up
    attempts: int = 0
    error: str | None = None


async def add(conn: Connection, webhooks: Sequence[Webhook], content: str) -> None:
    """Queue the webhooks of one change, in their order. `content` is the case's JSON."""
    sql = f"""with shown as (insert into sayso.webhook_cases values (%s, %s, %s))
        insert into sayso.webhooks ({_COLUMNS})
        select {_COLUMNS} from json_populate_recordset(null::sayso.webhooks, %s)
        with ordinality order by ordinality"""
    listed = to_json([asdict(webhook) for webhook in webhooks]).decode()
    await conn.execute(sql, [webhooks[0].case_id, webhooks[0].revision, content, listed])


async def next_for(conn: Connection, receiver: str, case_id: str) -> tuple[Webhook, str] | None:
    """Return the oldest of a case's webhooks that is still being tried, and the case's JSON."""
    sql = f"""select {_COLUMNS}, content
        from sayso.webhooks join sayso.webhook_cases using (case_id, revision)
        where receiver = %s and case_id = %s and trying_since is not null
        order by ordinal limit 1"""
    for *fields, content in await rows(conn, sql, [receiver, case_id]):
        return Webhook(*fields), content
    return None


async def note_failure(conn: Connection, webhook_id: str, error: str, *, give_up: bool) -> None:
    sql = """update sayso.webhooks set attempts = attempts + 1, error = %s,
        trying_since = case when not %s then trying_since end where id = %s"""
    await conn.execute(sql, [error, give_up, webhook_id])


async def remove(conn: Connection, ids: Collection[str]) -> None:
    await conn.execute("delete from sayso.webhooks where id = any(%s)", [list(ids)])


async def remove_unused_content(conn: Connection, case_ids: Collection[str]) -> None:
    """Call it after `remove` has committed, or two receivers may each see the other's webhook."""
    sql = """delete from sayso.webhook_cases c where case_id = any(%s) and not exists (
        select from sayso.webhooks w where (w.case_id, w.revision) = (c.case_id, c.revision))"""
    await conn.execute(sql, [list(case_ids)])


async def replace_content(conn: Connection, case_id: str, content: str) -> None:
    sql = "update sayso.webhook_cases set content = %s where case_id = %s"
    await conn.execute(sql, [content, case_id])


async def undelivered(conn: Connection, case_id: str | None = None) -> list[Webhook]:
    """List the webhooks that wait or were given up, oldest first."""
    sql = f"""select {_COLUMNS} from sayso.webhooks
        where case_id = coalesce(%s, case_id) order by ordinal"""
    async with conn.cursor(row_factory=class_row(Webhook)) as cursor:
        return await (await cursor.execute(sql, [case_id])).fetchall()


async def try_again(
    conn: Connection, ids: Collection[str], now: datetime, to: tuple[str, str] | None
) -> None:
    """Begin the retries afresh. `to` is the id and the address of another receiver."""
    sql = """update sayso.webhooks set trying_since = %s, attempts = 0,
        receiver = coalesce(%s, receiver), address = coalesce(%s, address) where id = any(%s)"""
    await conn.execute(sql, [now, *(to or (None, None)), list(ids)])


async def gauges(conn: Connection) -> dict[str, int]:
    sql = """select json_build_object('undelivered_webhooks', count(*),
        'given_up_webhooks', count(*) filter (where trying_since is null)) from sayso.webhooks"""
    return dict(await value(conn, sql))
