"""Finding and counting cases. Pages are cut by key, so they cost the same at any depth."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any, LiteralString

from sayso_bot.rules import visibility
from sayso_bot.rules.case import Case
from sayso_bot.rules.ids import folded
from sayso_bot.rules.visibility import REGULARS
from sayso_bot.store.cases import ABRIDGED, WHOLE, parse, selecting
from sayso_bot.store.database import Connection, Params, rows

Place = tuple[datetime, int]  # in the queue


@dataclass(frozen=True)
class Scope:
    """The cases that someone may see.

    Those are their own, those that are routed to one of their `names`, and those of `sections`
    that take no route. An application has no `names`, and sees all the cases of its sections.
    """

    sections: Collection[str]
    requester: str | None = None
    names: Collection[str] | None = None

    @property
    def params(self) -> dict[str, Any]:
        viewers = None if self.names is None else list(self.names)
        return {"sections": list(self.sections), "requester": self.requester, "viewers": viewers}

    def part_of(self, case: Case) -> Case | None:
        """Return as much of a case as is within this scope, if any of it is."""
        is_regular = case.section in self.sections
        if self.names is None:
            return case if is_regular else None
        if self.requester and case.requester == self.requester:
            return case
        return visibility.part_for(case, {*self.names, *([REGULARS] if is_regular else [])})


@dataclass(frozen=True)
class Filters:
    """What a list of cases is narrowed to. None lets every case through."""

    status: str | None = None
    graph: str | None = None
    requested_by: str | None = None
    before: int | None = None  # an ordinal


@dataclass(frozen=True)
class Located:
    id: str
    section: str


@dataclass(frozen=True)
class Stats:
    waiting: int
    oldest: tuple[str, datetime] | None
    decided: int
    median_seconds: float | None
    p90_seconds: float | None
    by_action: dict[str, int]


_IN_SCOPE = """(c.requester = %(requester)s or c.viewers && %(viewers)s::text[]
    or (c.section = any(%(sections)s)
        and (c.viewers is null or %(viewers)s::text[] is null or 'regulars' = any(c.viewers))))"""


async def _planned(conn: Connection, sql: LiteralString, params: Params) -> list[tuple[Any, ...]]:
    """Run a query with a fresh plan, since the best index depends on whose list it is."""
    return await (await conn.execute(sql, params, prepare=False)).fetchall()


async def queue(
    conn: Connection, among: Scope | Collection[str], after: Place | None, limit: int
) -> list[tuple[Place, Case]]:
    """Return what waits for people, oldest first: within a scope, or for any of some names."""
    where: LiteralString
    if isinstance(among, Scope):
        where, params = _IN_SCOPE, among.params
    else:
        where, params = "c.audience && %(names)s", {"names": list(among)}
    if after:
        where += " and (c.waiting_since, c.ordinal) > (%(since)s, %(ordinal)s)"
        params.update(since=after[0], ordinal=after[1])
    sql = f"""select c.waiting_since, c.ordinal, {ABRIDGED} from sayso.cases c
        where c.waiting_since is not null and {where}
        order by c.waiting_since, c.ordinal limit %(limit)s"""
    found = await _planned(conn, sql, {**params, "limit": limit})
    return [((since, ordinal), parse(*whole)) for since, ordinal, *whole in found]


async def newest(
    conn: Connection, scope: Scope, wanted: Filters, limit: int
) -> list[tuple[int, Case, Any]]:
    """List cases, each with its ordinal and its state."""
    sql = f"""select c.ordinal, c.state, {WHOLE} from sayso.cases c where {_IN_SCOPE}
        and (%(status)s::text is null or c.status = %(status)s)
        and (%(graph)s::text is null or c.graph = %(graph)s)
        and (%(requested_by)s::text is null or c.requester = %(requested_by)s)
        and (%(before)s::bigint is null or c.ordinal < %(before)s)
        order by c.ordinal desc limit %(limit)s"""
    found = await _planned(conn, sql, {**scope.params, **vars(wanted), "limit": limit})
    return [(ordinal, parse(*whole), state) for ordinal, state, *whole in found]


async def requested_by(conn: Connection, person: str, limit: int) -> list[Case]:
    sql = f"""select {ABRIDGED} from sayso.cases c where requester = %s
        order by ordinal desc limit %s"""
    return [parse(*whole) for whole in await rows(conn, sql, [person, limit])]


async def recently_decided(conn: Connection, scope: Scope, limit: int) -> list[tuple[Case, int]]:
    sql = f"""select d.number, {selecting("q.number = d.number")}
        from sayso.questions d join sayso.cases c on c.id = d.case_id
        where d.decided_at is not null and {_IN_SCOPE} order by d.decided_at desc limit %(limit)s"""
    found = await _planned(conn, sql, {**scope.params, "limit": limit})
    return [(parse(*whole), number) for number, *whole in found]


async def named(conn: Connection, text: str) -> list[Case]:
    """Find cases by id in any letter case, or the last case of a thread by the thread's id."""
    sql = f"""select {WHOLE} from sayso.cases c where c.id = any(array(
        (select id from sayso.cases where folded = %s limit 20)
        union (select distinct on (home) case_id from sayso.threads where thread_id = %s
               order by home, turn desc)))"""
    return [parse(*whole) for whole in await rows(conn, sql, [folded(text), text])]


async def locate(conn: Connection, text: str) -> Located | None:
    """Return the case with this id, or else the only one that has it in another letter case."""
    sql = "select id, section from sayso.cases where folded = %s order by id <> %s limit 2"
    alike = [Located(*row) for row in await rows(conn, sql, [folded(text), text])]
    return alike[0] if alike and (alike[0].id == text or len(alike) == 1) else None


async def ids_near(conn: Connection, text: str, scope: Scope) -> list[str]:
    """List candidates for a mistyped id: its neighbours in the alphabet, and the newest cases."""
    columns: LiteralString = "select id, section, requester, viewers from sayso.cases"
    sql = f"""select distinct c.id from (
        ({columns} where folded >= %(text)s order by folded limit 100) union all
        ({columns} where folded < %(text)s order by folded desc limit 100) union all
        ({columns} order by ordinal desc limit 300)) c where {_IN_SCOPE}"""
    return [id for (id,) in await rows(conn, sql, {**scope.params, "text": folded(text)})]


async def unfinished(conn: Connection, section: str, after: str, limit: int) -> list[str]:
    sql = """select id from sayso.cases where due_at is not null and section = %s and id > %s
        order by id limit %s"""
    return [id for (id,) in await rows(conn, sql, [section, after, limit])]


async def held(conn: Connection, sections: Collection[str]) -> list[tuple[str, int]]:
    """Return the cases that have held questions, each with the number of its last question."""
    sql = """select c.id, (select max(number) from sayso.questions where case_id = c.id)
        from sayso.cases c where c.held > 0 and c.section = any(%s) order by c.ordinal"""
    return [(case_id, last) for case_id, last in await rows(conn, sql, [list(sections)])]


async def stats(conn: Connection, scope: Scope, since: datetime) -> Stats:
    params = {**scope.params, "since": since}
    waiting: LiteralString = f"from sayso.cases c where c.waiting_since is not null and {_IN_SCOPE}"
    [(depth,)] = await _planned(conn, f"select count(*) {waiting}", params)
    first = f"select c.id, c.waiting_since {waiting} order by c.waiting_since, c.ordinal limit 1"
    oldest = next(iter(await _planned(conn, first, params)), None)
    decided = f"""select q.action, count(*), percentile_cont(array[0.5, 0.9])
            within group (order by extract(epoch from q.decided_at - q.asked_at))
        from sayso.questions q join sayso.cases c on c.id = q.case_id
        where q.decided_at >= %(since)s and {_IN_SCOPE}
        group by rollup (q.action) order by q.action nulls first"""
    (_, total, times), *actions = await _planned(conn, decided, params)
    median, p90 = times or (None, None)
    return Stats(depth, oldest, total, median, p90, {action: n for action, n, _ in actions})


async def gauges(conn: Connection, now: datetime) -> dict[str, float]:
    sql = """select
        (select count(*) from sayso.cases where waiting_since is not null),
        (select extract(epoch from %s - min(waiting_since)) from sayso.cases),
        (select count(*) from sayso.cases where status = 'failed'),
        (select count(*) from sayso.cards where trouble is not null),
        (select coalesce(sum(held), 0) from sayso.cases where held > 0)"""
    [(depth, oldest, failed, undelivered, held)] = await rows(conn, sql, [now])
    busy = f"select {WHOLE} from sayso.cases c where status in ('running', 'failed') and events > 1"
    cases = (parse(*whole) for whole in await rows(conn, busy))
    return {
        "queue_depth": depth,
        "oldest_wait_seconds": float(oldest or 0),
        "failed_cases": failed,
        "held_questions": held,
        "undelivered_cards": undelivered,
        "decided_not_resumed": sum(
            bool(q.decision and q.live) for c in cases for q in c.this_epoch
        ),
    }
