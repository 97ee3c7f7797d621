"""Writing events to the record, and reading them back."""

import json
import secrets
from collections.abc import AsyncGenerator
from datetime import datetime
from typing import Any, LiteralString

from sayso_bot.rules.case import Case
from sayso_bot.rules.errors import SetupError
from sayso_bot.rules.events import Decided, Entry, Event, Executed, Resumed
from sayso_bot.store import identities
from sayso_bot.store.audit_format import as_json, digest, pieces_of, stamp
from sayso_bot.store.database import Connection, rows, value

COLUMNS = (
    *("id", "at", "case", "graph", "epoch", "seq", "kind", "actor", "route", "version", "title"),
    *("action", "requested", "approved", "executed", "changed", "reason", "policy", "details"),
    *("hash", "actor_name", "actor_email", "on_behalf_of", "used"),
)
NOT_REPORTED = "not reported"
# Stands in for the view sayso.audit_record until a server has migrated the database.
FIRST_FORMAT_RECORD: LiteralString = """(select *, null::text as digest, null::text as salt,
    null::text as event_values from sayso.audit_events)"""
_NO_IDENTITY: LiteralString = "select null::text as name, null::text as email"


async def append(conn: Connection, case: Case) -> None:
    """Add the case's unsaved events to the record, in one statement.

    Call it in the transaction that saves the case, once `case.events` counts them.
    """
    events = case.unsaved.events
    if not events:
        return
    parts: dict[str, str] = {}
    first = case.events - len(events) + 1
    stored = [_stored(event, seq, parts) for seq, event in enumerate(events, first)]
    sql = "select sayso.append_events(%s, %s, %s::jsonb, %s::jsonb)"
    await conn.execute(sql, [case.id, case.graph, as_json(stored), as_json(parts)])


def _stored(event: Event, seq: int, parts: dict[str, str]) -> dict[str, Any]:
    codes, erasable = event.data, event.value_fields()
    values = {name: codes.pop(name) for name in list(codes) if name in erasable}
    row: dict[str, Any] = {
        "seq": seq,
        "at": stamp(event.at),
        "kind": event.kind,
        "actor": event.actor,
        "data": as_json(codes),
    }
    if values:
        salt = secrets.token_hex(16)
        row.update(salt=salt, digest=digest(salt, as_json(values)), pieces=pieces_of(values, parts))
    return row


async def timeline(conn: Connection, case_id: str, most: int) -> list[Entry]:
    """Return a case's last events, oldest first."""
    sql = """select kind, at, actor, data, event_values from sayso.audit_record
        where case_id = %s order by seq desc limit %s"""
    return [
        Entry(kind, at, actor, _whole(codes, values))
        for kind, at, actor, codes, values in reversed(await rows(conn, sql, [case_id, most]))
    ]


async def export(
    conn: Connection,
    *,
    since: datetime | None = None,
    until: datetime | None = None,
    graph: str | None = None,
    case_id: str | None = None,
) -> AsyncGenerator[dict[str, Any]]:
    """Stream one flat row for each event. A decision's row also says what came of it."""
    record, identity = FIRST_FORMAT_RECORD, _NO_IDENTITY
    if await is_migrated(conn):
        record, identity = "sayso.audit_record", identities.OF_ACTOR
    sql = f"""select e.id, e.at, e.case_id, e.graph, e.seq, e.kind, e.actor, e.hash, e.data,
            e.event_values, who.name, who.email, case when e.kind = 'decided' then array(
                select json_build_array(x.kind, x.data, x.event_values) from {record} x
                where x.case_id = e.case_id and x.seq > e.seq and x.kind in ('executed', 'resumed')
                order by x.seq) end
        from {record} e left join lateral ({identity}) who on true
        where (%(since)s::timestamptz is null or e.at >= %(since)s)
          and (%(until)s::timestamptz is null or e.at < %(until)s)
          and (%(graph)s::text is null or e.graph = %(graph)s)
          and (%(case)s::text is null or e.case_id = %(case)s)
        order by e.id"""
    async with conn.transaction(), conn.cursor("export") as cursor:
        await cursor.execute(sql, {"since": since, "until": until, "graph": graph, "case": case_id})
        cursor.itersize = 1000
        async for id, at, case, name, seq, kind, actor, link, codes, values, *who, later in cursor:
            data = _whole(codes, values)
            if kind == Decided.kind:
                data.update(_what_came_of(data["question"], later))
            elif kind == Executed.kind:
                data["executed"] = [_take_effect(data)]
            if data.get("executed") == []:
                data["executed"] = NOT_REPORTED
            row = {column: data.pop(column, None) for column in COLUMNS}
            row.update(id=id, at=stamp(at), case=case, graph=name, seq=seq, kind=kind, actor=actor)
            row["actor_name"], row["actor_email"] = who
            yield {**row, "details": data or None, "hash": link}


def _what_came_of(question: int, later: list[Any]) -> dict[str, Any]:
    """Find, in a case's later events, whether the graph took an answer and what ran on it."""
    used, executed = False, []
    for kind, codes, values in later:
        if kind == Resumed.kind:
            used = used or codes["question"] == question
        elif question in codes["questions"]:
            executed.append(_take_effect(_whole(codes, values)))
    return {"used": used, "executed": executed}


def _take_effect(data: dict[str, Any]) -> dict[str, Any]:
    """Move an effect's name and result out of its event. Both are null after an erasure."""
    return {"name": data.pop("name", None), "result": data.pop("result", None)}


def _whole(codes: dict[str, Any], values: str | None) -> dict[str, Any]:
    try:
        return {**codes, **json.loads(values or "{}")}
    except ValueError:
        raise SetupError("An event's values are damaged. `sayso audit verify` names it.") from None


async def exists(conn: Connection) -> bool:
    return bool(await value(conn, "select to_regclass('sayso.audit_events')"))


async def is_migrated(conn: Connection) -> bool:
    return bool(await value(conn, "select to_regclass('sayso.audit_identities')"))


async def mentions(conn: Connection, *, graph: str | None, case_id: str | None) -> bool:
    sql = """select exists (select from sayso.audit_events
        where graph = coalesce(%s, graph) and case_id = coalesce(%s, case_id))"""
    return bool(await value(conn, sql, [graph, case_id]))


async def last_moment(conn: Connection) -> datetime | None:
    """Return the time of the record's newest event."""
    sql = "select at from sayso.audit_events order by id desc limit 1"
    moment: datetime | None = await value(conn, sql)
    return moment
