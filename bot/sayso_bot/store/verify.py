"""Checking the record's hash chains."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field

from sayso_bot.store.cases import stamp
from sayso_bot.store.database import AUDIT_LOCK, LOCK_SPACE, Connection, rows, value

MOST_FAULTS = 20


@dataclass
class Report:
    events: int = 0
    head: str = hashlib.sha256().hexdigest()  # covers every event up to the start of the check
    faults: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Link:
    position: int = 0
    hash: str = ""
    place: str = "the start of the record"


async def verify(
    conn: Connection, kept_head: str | None = None, progress: Callable[[int], None] | None = None
) -> Report:
    """`kept_head` is an earlier report's head. The record must still begin with what it covered."""
    async with conn.transaction():
        # Wait for events in flight. After that, none can appear below this id.
        await conn.execute("select pg_advisory_xact_lock(%s, %s)", [LOCK_SPACE, AUDIT_LOCK])
        settled = await value(conn, "select coalesce(max(id), 0) from sayso.audit_events")
    report = Report()
    head_found = kept_head in (None, report.head)
    lanes: dict[int, _Link] = {}
    faults: list[str] = []
    async with conn.transaction(), conn.cursor("verify") as cursor:
        await conn.execute("set transaction isolation level repeatable read, read only")
        await cursor.execute(
            """select id, lane, position, case_id, seq, graph, at, kind, actor, data::text, hash
            from sayso.audit_events order by id"""
        )
        cursor.itersize = 1000
        async for id, lane, position, case, seq, graph, at, kind, actor, data, stored in cursor:
            last, place = lanes.get(lane, _Link()), f"event {id} (case {case}, {kind})"
            parts = last.hash, id, lane, position, case, seq, graph, stamp(at), kind, actor or ""
            if position != last.position + 1:
                faults.append(f"Events were removed or reordered between {last.place} and {place}.")
            elif _digest(*parts, data) != stored:
                faults.append(f"{place[0].upper()}{place[1:]} was changed or moved.")
            del faults[MOST_FAULTS:]
            lanes[lane] = _Link(position, stored, place)
            report.events += 1
            if id <= settled:
                report.head = _digest(report.head, *parts, data)
                head_found = head_found or report.head == kept_head
            if progress and report.events % 1000 == 0:
                progress(report.events)
        report.faults = [*await _short_cases(conn), *faults, *await _short_lanes(conn, lanes)]
    if not head_found:
        report.faults.append("The record no longer begins with the events that --head covers.")
    return report


def _digest(*parts: object) -> str:
    return hashlib.sha256("\n".join(map(str, parts)).encode()).hexdigest()


async def _short_cases(conn: Connection) -> list[str]:
    sql = """select coalesce(c.id, e.case_id), c.events, coalesce(e.found, 0) from sayso.cases c
        full join (select case_id, count(*) found from sayso.audit_events group by case_id) e
            on e.case_id = c.id
        where c.events is distinct from e.found limit %s"""
    return [
        f"Case {case} should have {expected} events and has {found}."
        if expected is not None
        else f"Case {case} was removed, and {found} of its events remain."
        for case, expected, found in await rows(conn, sql, [MOST_FAULTS])
    ]


async def _short_lanes(conn: Connection, seen: dict[int, _Link]) -> list[str]:
    found = await rows(conn, "select lane, length, hash from sayso.audit_lanes")
    ends = {lane: (length, digest) for lane, length, digest in found}
    last = ((lane, seen.get(lane, _Link())) for lane in sorted({*ends, *seen}))
    return [
        f"Events were removed or changed after {link.place}, at the end of chain {lane}."
        for lane, link in last
        if ends.get(lane) != (link.position, link.hash)
    ]
