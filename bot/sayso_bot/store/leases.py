"""Leases, which say who runs a case.

A case has a row in sayso.leases for as long as it has something to run: saving the case sees to
that. The row is free until a process takes it, which gives it a token that is never used again.
The holder renews it while the run is alive, and every write of the run checks the token.

A transaction that needs both a case and its lease locks the case first.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import timedelta

from sayso_bot.rules.case import Case, Need
from sayso_bot.rules.runs import MAX_CRASHES
from sayso_bot.store.cases import parse
from sayso_bot.store.database import Connection, rows, value

LENGTH = timedelta(seconds=5)  # how long a lease lasts without being renewed


class LeaseLost(Exception):
    """The run no longer owns its case, so what it tried to write was refused."""


@dataclass(frozen=True)
class Wanted:
    """A case that has something to run."""

    case_id: str
    section: str
    need: Need
    # Set when one more crash would fail the case: the seconds that its last run held the lease.
    last_try: float | None = None


async def list_free(
    conn: Connection, room: Mapping[tuple[str, Need], int], *, last_tries: bool
) -> list[Wanted]:
    """List cases that nobody runs, up to the room for each kind: starts last, the oldest first."""
    sql = """select l.case_id, room.section, room.need, l.last_try
        from unnest(%(sections)s::text[], %(needs)s::text[], %(most)s::integer[])
            room (section, need, most),
        lateral (
            select * from (
                select l.case_id, l.until, (
                    select coalesce(extract(epoch from l.until - l.taken_at)::float, 5)
                    from sayso.cases c
                    where c.id = l.case_id and c.open_runs = %(crashes)s and l.need <> 'stop'
                ) last_try
                from sayso.leases l
                where l.token is null and (l.section, l.need) = (room.section, room.need)
                  and l.until <= now()) l
            where %(last_tries)s or l.last_try is null
            order by l.until limit room.most) l
        order by room.need = 'start', l.until"""
    given = {
        "sections": [section for section, _ in room],
        "needs": [need for _, need in room],
        "most": list(room.values()),
        "crashes": MAX_CRASHES - 1,
        "last_tries": last_tries,
    }
    return [Wanted(*row) for row in await rows(conn, sql, given)]


async def take(conn: Connection, case_id: str) -> tuple[int, Case] | None:
    """Take a free lease. Returns its token and the case, whose `open_runs` counts its crashes."""
    found = await rows(conn, "select * from sayso.take_lease(%s, %s)", [case_id, LENGTH])
    return (found[0][0], parse(*found[0][1:])) if found else None


async def renew(conn: Connection, tokens: Collection[int]) -> set[int]:
    """Renew these leases, and return the tokens of those that still hold.

    One whose row is being changed is left for the next time, so that it holds up no other.
    """
    sql = """with renewed as (
            update sayso.leases set until = clock_timestamp() + %(length)s where case_id in (
                select case_id from sayso.leases where token = any(%(tokens)s::bigint[])
                for no key update skip locked))
        select token from sayso.leases where token = any(%(tokens)s::bigint[])"""
    return {token for (token,) in await rows(conn, sql, {"length": LENGTH, "tokens": [*tokens]})}


async def list_stopping(conn: Connection) -> list[str]:
    """List the cases that are being run, and that someone has cancelled or restarted since."""
    sql = "select case_id from sayso.leases where need = 'stop' and token is not null"
    return [case_id for (case_id,) in await rows(conn, sql)]


async def release(conn: Connection, token: int, *, for_seconds: float = 0) -> None:
    """Free a lease, which nobody may take again for that long. Raises `LeaseLost` if it is gone."""
    sql = """update sayso.leases set token = null, until = now() + make_interval(secs => %s)
        where token = %s returning true"""
    if not await value(conn, sql, [for_seconds, token]):
        raise LeaseLost


async def acquit(conn: Connection, case_ids: Collection[str]) -> None:
    """Stop counting these cases' crashes against them. One stays, as the trace of a lost run."""
    sql = "update sayso.cases set open_runs = 1 where id = any(%s) and open_runs > 1"
    await conn.execute(sql, [[*case_ids]])


async def sweep(conn: Connection) -> list[str]:
    """Free the leases that have run out, and return their cases.

    A process that froze in the middle of a write keeps its lease's row locked. Its session is
    ended, so that the next sweep gets the row. Nothing is freed just after Postgres has started,
    since the holders may not have connected again yet.
    """
    just_started = "select pg_postmaster_start_time() > now() - %s"
    if await value(conn, just_started, [LENGTH]):
        return []
    sql = """with freed as (
            update sayso.leases set token = null where case_id in (
                select case_id from sayso.leases where token is not null and until < now()
                for update skip locked)
            returning case_id)
        select array(select case_id from freed), array(
            select 'sayso-run-' || token from sayso.leases where token is not null
              and until < now() and case_id not in (select case_id from freed))"""
    [(freed, frozen)] = await rows(conn, sql)
    if frozen:
        end = """select pg_terminate_backend(pid) from pg_stat_activity
            where application_name = any(%s) and datname = current_database()
              and pg_has_role(usesysid, 'member')"""
        await conn.execute(end, [frozen])
    return list(freed)
