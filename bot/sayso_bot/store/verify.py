"""Checking the record: its hash chains, its values, and a head that was kept from an earlier check.

A head is one hash over all events so far. It covers each event's codes and its hash, which an
erasure leaves as they are, and the names that were recorded before the last event. The first
format's heads covered the values themselves, so they are computed as well, for as long as the
record is in that format.
"""

import hashlib
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from psycopg.rows import class_row

from sayso_bot.store import audit, identities
from sayso_bot.store.audit_format import codes_of_first_format, digest, stamp
from sayso_bot.store.database import AUDIT_LOCK, LOCK_SPACE, Connection, rows, value

MOST_FAULTS = 20
_EMPTY_HEAD = hashlib.sha256().hexdigest()
# Every head begins with this, unless it is in the first format. After an erasure, a head in that
# format is only looked up in a table. Without the mark, someone who had rewritten the record could
# put a newer head into that table, and it would pass.
_HEAD_MARK = "00000002"

_COLUMNS = """id, lane, position, case_id, seq, graph, at, kind, actor, data::text, hash,
    digest, salt, event_values"""
_UNMIGRATED_EVENTS = f"""select {_COLUMNS}, false as erased, null as old_head
    from {audit.FIRST_FORMAT_RECORD} record order by id"""
_EVENTS = f"""select {_COLUMNS}, coalesce(seq < erasures.last, false) as erased, old.head old_head
    from sayso.audit_record
    left join (select case_id, sayso.erased_at(case_id) as last from sayso.audit_events
               where kind = 'erased' group by case_id) erasures using (case_id)
    left join sayso.audit_old_heads old on old.event_id = id
    order by id"""


@dataclass
class Report:
    events: int = 0
    head: str = _EMPTY_HEAD  # covers every event up to the start of the check
    through: int = 0  # the id of the last event that the head covers
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what a kept head no longer covers


@dataclass(frozen=True)
class _Row:
    id: int
    lane: int
    position: int
    case_id: str
    seq: int
    graph: str
    at: datetime
    kind: str
    actor: str | None
    data: str
    hash: str
    digest: str | None
    salt: str | None
    event_values: str | None
    erased: bool  # a later event says that its values were erased
    old_head: str | None

    @property
    def place(self) -> str:
        return f"event {self.id} (case {self.case_id}, {self.kind})"

    @property
    def heading(self) -> tuple[object, ...]:
        """Return what every hash covers before the event's data."""
        where = self.id, self.lane, self.position, self.case_id, self.seq, self.graph
        return *where, stamp(self.at), self.kind, self.actor or ""


@dataclass(frozen=True)
class _Link:
    position: int = 0
    hash: str = ""
    place: str = "the start of the record"


async def verify(
    conn: Connection,
    kept_head: str | None = None,
    progress: Callable[[int], None] | None = None,
    on_old_head: Callable[[int, str], None] | None = None,
) -> Report:
    """Check the whole record. It must still begin with what `kept_head` covered.

    `on_old_head` is given the id of each event in the first format, and that format's head there.
    """
    async with conn.transaction():
        # Wait for events in flight. After that, none can appear below this id.
        await conn.execute("select pg_advisory_xact_lock(%s, %s)", [LOCK_SPACE, AUDIT_LOCK])
        settled = await value(conn, "select coalesce(max(id), 0) from sayso.audit_events")
    async with conn.transaction(), conn.cursor("verify", row_factory=class_row(_Row)) as cursor:
        await conn.execute("set transaction isolation level repeatable read, read only")
        check = _Check(kept_head, settled, await _anchors(conn), on_old_head)
        is_migrated = await audit.is_migrated(conn)
        if is_migrated:
            check.add_identities(await identities.chain(conn))
        await cursor.execute(_EVENTS if is_migrated else _UNMIGRATED_EVENTS)
        cursor.itersize = 1000
        async for event in cursor:
            check.add(event)
            if progress and check.report.events % 1000 == 0:
                progress(check.report.events)
        report = check.finish()
        short_cases, short_lanes = await _short_cases(conn), await _short_lanes(conn, check.lanes)
    report.faults = [*short_cases, *report.faults, *short_lanes]
    return report


class _Check:
    """Follows the events in the order of their ids."""

    def __init__(
        self,
        kept_head: str | None,
        settled: int,
        anchors: dict[int, str],
        on_old_head: Callable[[int, str], None] | None,
    ) -> None:
        self.report = Report()
        self.lanes: dict[int, _Link] = {}
        self._kept_head, self._head_found = kept_head, kept_head in (None, _EMPTY_HEAD)
        self._settled = settled
        self._anchors, self._anchored_through = anchors, max(anchors, default=0)
        self._old_head: str | None = _EMPTY_HEAD  # None from the first event in the new format
        self._on_old_head = on_old_head
        self._last_unhashable: _Row | None = None
        self._identities: deque[identities.Link] = deque()  # those that no head covers yet

    def add_identities(self, chain: list[identities.Link]) -> None:
        """Check the chain of people's names. Call this before the first event is added."""
        previous = ""
        for link in chain:
            if link.hash_after(previous) != link.hash:
                place = f"Name {link.position} (of {link.identity.person})"
                self._fault(f"{place} was changed, or the one before it was removed.")
            previous = link.hash
        self._identities.extend(chain)

    def add(self, event: _Row) -> None:
        last = self.lanes.get(event.lane, _Link())
        self.lanes[event.lane] = _Link(event.position, event.hash, event.place)
        self.report.events += 1
        codes = event.data if event.digest else codes_of_first_format(event.kind, event.data)
        covered = [event.data, event.digest] if event.digest else [event.data]
        intact = digest(last.hash, *event.heading, *covered) == event.hash
        # An erased event of the first format cannot match its hash. An anchor vouches for it.
        anchored = event.id <= self._anchored_through and not event.digest
        unhashable = not intact and anchored and event.erased and event.data == codes

        if event.position != last.position + 1:
            self._fault(f"Events were removed or reordered between {last.place} and {event.place}.")
        elif not intact and not unhashable:
            self._fault(f"{_capital(event.place)} was changed or moved.")
        else:
            self._check_values(event)
        if event.id <= self._settled:
            self._extend_head(event, codes)
            self._extend_old_head(event, last, unhashable)

    def finish(self) -> Report:
        for through in self._anchors:  # those that were not found to hold
            self._fault(f"Events up to {through} were changed or removed after they were anchored.")
        if not self._head_found:
            self.report.faults.append(
                "The record no longer begins with the events that --head covers."
            )
        return self.report

    def _check_values(self, event: _Row) -> None:
        if event.salt is None and event.event_values is None:
            if event.digest and not event.erased:
                self._fault(f"The values of {event.place} were removed without an erasure.")
        elif digest(event.salt, event.event_values) != event.digest:
            self._fault(f"{_capital(event.place)} was changed: its values differ.")

    def _extend_head(self, event: _Row, codes: str) -> None:
        head = self.report.head
        while self._identities and self._identities[0].after_event < event.id:
            head = digest(head, self._identities.popleft().hash)
        head = digest(head, *event.heading, codes, event.digest or "", event.hash)
        head = _HEAD_MARK + head[len(_HEAD_MARK) :]
        self.report.head, self.report.through = head, event.id
        self._head_found = self._head_found or head == self._kept_head
        if self._anchors.get(event.id) == head:
            del self._anchors[event.id]

    def _extend_old_head(self, event: _Row, last: _Link, unhashable: bool) -> None:
        if event.digest or self._old_head is None:
            self._old_head = None
            return
        if unhashable:
            self._old_head, self._last_unhashable = event.old_head, event
        else:
            self._old_head = digest(self._old_head, last.hash, *event.heading, event.data)
        if self._old_head and self._on_old_head:
            self._on_old_head(event.id, self._old_head)
        if self._last_unhashable and (self._kept_head or "").startswith(_HEAD_MARK):
            return
        if self._old_head and self._old_head == self._kept_head:
            self._head_found = True
            if self._last_unhashable:
                self.report.notes.append(
                    "--head is in the first format, which hashed the values themselves. Some have "
                    f"been erased, so it no longer covers {self._last_unhashable.place} or any "
                    "earlier event. The record was verified and anchored before that erasure. "
                    "Keep the new head from now on."
                )

    def _fault(self, text: str) -> None:
        if len(self.report.faults) < MOST_FAULTS:
            self.report.faults.append(text)


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


async def _anchors(conn: Connection) -> dict[int, str]:
    """Return the head of each anchor, by the id of the last event that it covers."""
    sql = """select (data->>'through')::bigint, data->>'head' from sayso.audit_events
        where kind = 'anchored' and data->>'through' ~ '^[0-9]{1,18}$'"""
    return dict(await rows(conn, sql))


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
    ends = {lane: (length, end) for lane, length, end in found}
    last = ((lane, seen.get(lane, _Link())) for lane in sorted({*ends, *seen}))
    return [
        f"Events were removed or changed after {link.place}, at the end of chain {lane}."
        for lane, link in last
        if ends.get(lane) != (link.position, link.hash)
    ]
