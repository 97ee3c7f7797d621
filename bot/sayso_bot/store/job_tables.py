"""The schema that holds Procrastinate's tables.

Jobs are deferred, run and finished through Procrastinate's own API, which names its tables without
a schema. The SQL here leads it to ours, and serves the sandbox and the tests.
"""

import contextlib
import json
from collections.abc import AsyncIterator, Collection, Mapping
from typing import Any, LiteralString

from sayso_bot.store.database import Address, Connection, Pool, rows, transaction, value

# The table of jobs swings between empty and a burst, so its statistics always mislead. These
# settings keep a fetch on its indexes. Any job may run twice, so a fetch or an end that Postgres
# forgets in a crash does no harm, and need not wait for the disk.
_FOR_WORKERS: LiteralString = """set search_path = sayso_jobs; set synchronous_commit = off;
    set plan_cache_mode = force_custom_plan; set enable_seqscan = off;
    set enable_bitmapscan = off; set enable_sort = off; set jit = off"""


class WorkerPool(Pool):
    """Lends connections that are set up for Procrastinate's workers.

    A pooler would pass a session's settings on to other clients, so behind one they are made anew
    in a transaction for each use.
    """

    def __init__(self, address: Address, size: int, patience: float) -> None:
        self._behind_pooler = address.behind_pooler
        super().__init__(address, "jobs", size, patience)

    async def _set_up(self, conn: Connection) -> None:
        await super()._set_up(conn)
        if not self._behind_pooler:
            await conn.execute(_FOR_WORKERS, prepare=False)

    @contextlib.asynccontextmanager
    async def connection(self, timeout: float | None = None) -> AsyncIterator[Connection]:
        async with super().connection(timeout) as conn:
            if self._behind_pooler:
                async with transaction(conn, _FOR_WORKERS.replace("set ", "set local ")):
                    yield conn
            else:
                yield conn


async def use(conn: Connection) -> None:
    """Lead Procrastinate to our tables for the rest of the open transaction."""
    await conn.execute("set local search_path = sayso_jobs")


async def create(conn: Connection, script: str) -> None:
    await conn.execute("create schema if not exists sayso_jobs")
    await use(conn)
    await conn.execute(script.encode())


async def take_out_altered(conn: Connection) -> list[tuple[Any, ...]]:
    """Drop the altered schema of Sayso's first release, and return its unfinished jobs.

    Each is a task, its arguments and its key. Runs have become leases, and periodic jobs come
    again by themselves.
    """
    if not await value(conn, "select to_regclass('sayso_jobs.unfinished_by_lock')"):
        return []
    sql = """select task_name, args, lock from sayso_jobs.procrastinate_jobs
        where status::text in ('todo', 'doing') and task_name not in ('advance', 'remind', 'sweep')
        order by id"""
    waiting = await rows(conn, sql)
    await conn.execute("drop schema sayso_jobs cascade")
    return waiting


async def already_waiting(conn: Connection, wanted: Mapping[int, tuple[str, Any]]) -> set[int]:
    """Return the keys of the tasks that are queued already, with at least these arguments."""
    sql = """select key::integer from jsonb_each(%s) where exists (
        select from sayso_jobs.procrastinate_jobs
        where (status = 'todo' or status = 'doing' and attempts > 0)
          and task_name = value->>0 and args @> (value->1))"""
    return {key for (key,) in await rows(conn, sql, [json.dumps(wanted)])}


async def has_live_workers(conn: Connection) -> bool:
    """Say whether another replica is running."""
    sql = """select exists (select from sayso_jobs.procrastinate_workers
        where last_heartbeat > now() - interval '5 s')"""
    return bool(await value(conn, sql))


async def queues(conn: Connection) -> list[str]:
    """List the queues that have jobs, by the names that Sayso gives them."""
    found = await rows(conn, "select distinct queue_name from sayso_jobs.procrastinate_jobs")
    return [name.removeprefix("sayso.") for (name,) in found]


async def is_idle(conn: Connection, within: float, listened_to: Collection[str] = ()) -> bool:
    """Say whether no run and no job is under way, or due within these seconds.

    Periodic jobs do not count. It is one query, since a run's end and its jobs commit together.
    In the sections `listened_to`, a run counts while an application has it too.
    """
    sql = """select not exists (select from sayso_jobs.procrastinate_jobs
            where status in ('todo', 'doing') and not args ? 'timestamp'
              and coalesce(scheduled_at, now()) < now() + make_interval(secs => %(within)s))
        and not exists (select from sayso.leases
            where token is not null or until < now() + make_interval(secs => %(within)s))
        and not exists (select from sayso.cases
            where status = 'running' and section = any(%(sections)s))"""
    return bool(await value(conn, sql, {"within": within, "sections": [*listened_to]}))


async def make_all_due(conn: Connection) -> None:
    """Have whatever waits for a retry tried now, because the time has jumped."""
    sql = "update sayso_jobs.procrastinate_jobs set scheduled_at = null where status = 'todo'"
    await conn.execute(sql)
    await conn.execute("update sayso.leases set until = least(until, now()) where token is null")
