"""Reading the record. `sayso.save_case` writes it."""

from collections.abc import AsyncGenerator
from datetime import datetime
from typing import Any

from sayso_bot.rules.events import Decided, Entry, Executed
from sayso_bot.store.cases import stamp
from sayso_bot.store.database import Connection, rows, value

COLUMNS = (
    *("id", "at", "case", "graph", "epoch", "seq", "kind", "actor", "route", "version", "title"),
    *("action", "requested", "approved", "executed", "changed", "reason", "policy", "details"),
    "hash",
)
NOT_REPORTED = "not reported"


async def timeline(conn: Connection, case_id: str, most: int) -> list[Entry]:
    """The last events, oldest first."""
    sql = """select kind, at, actor, data from sayso.audit_events where case_id = %s
        order by seq desc limit %s"""
    return [Entry(*row) for row in reversed(await rows(conn, sql, [case_id, most]))]


async def export(
    conn: Connection,
    *,
    since: datetime | None = None,
    until: datetime | None = None,
    graph: str | None = None,
    case_id: str | None = None,
) -> AsyncGenerator[dict[str, Any]]:
    """One flat row per event, streamed. A decision's row also has what was executed on it."""
    sql = """select e.id, e.at, e.case_id, e.graph, e.seq, e.kind, e.actor, e.data, e.hash,
            case when e.kind = 'decided' then array(
                select x.data from sayso.audit_events x
                where x.case_id = e.case_id and x.seq > e.seq and x.kind = 'executed'
                order by x.seq) end
        from sayso.audit_events e
        where (%(since)s::timestamptz is null or e.at >= %(since)s)
          and (%(until)s::timestamptz is null or e.at < %(until)s)
          and (%(graph)s::text is null or e.graph = %(graph)s)
          and (%(case)s::text is null or e.case_id = %(case)s)
        order by e.id"""
    async with conn.transaction(), conn.cursor("export") as cursor:
        await cursor.execute(sql, {"since": since, "until": until, "graph": graph, "case": case_id})
        cursor.itersize = 1000
        async for id, at, case, name, seq, kind, actor, data, digest, later in cursor:
            if kind == Decided.kind:
                its_own = (x for x in later if data["question"] in x["questions"])
                data["executed"] = [{"name": x["name"], "result": x["result"]} for x in its_own]
            elif kind == Executed.kind:
                data["executed"] = [{"name": data.pop("name"), "result": data.pop("result")}]
            if data.get("executed") == []:
                data["executed"] = NOT_REPORTED
            row = {column: data.pop(column, None) for column in COLUMNS}
            row.update(id=id, at=stamp(at), case=case, graph=name, seq=seq, kind=kind, actor=actor)
            yield {**row, "details": data or None, "hash": digest}


async def mentions(conn: Connection, *, graph: str | None, case_id: str | None) -> bool:
    sql = """select exists (select from sayso.audit_events
        where graph = coalesce(%s, graph) and case_id = coalesce(%s, case_id))"""
    return bool(await value(conn, sql, [graph, case_id]))
