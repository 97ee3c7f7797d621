"""Procrastinate's tables, as our own transactions use them.

Plain SQL on the pinned schema: one round trip queues all of a change's jobs, where the Python
API takes one each and cannot replace a waiting job.
"""

from collections.abc import Sequence
from importlib.resources import files

from procrastinate.schema import SchemaManager
from pydantic_core import to_json

from sayso_bot.cases import work
from sayso_bot.cases.work import Job
from sayso_bot.store import migrate
from sayso_bot.store.database import JOBS_SCHEMA, Connection, literal, rows, value


async def install(conn: Connection) -> None:
    ours = (files(__package__) / "procrastinate.sql").read_text("utf-8")
    script = f"""create schema if not exists {JOBS_SCHEMA}; set local search_path = {JOBS_SCHEMA};
        {SchemaManager.get_schema()}; {ours}"""
    await migrate.apply(conn, "procrastinate-3.10", script)


class JobQueue:
    def statement(self, conn: Connection, jobs: Sequence[Job]) -> bytes:
        if not jobs:
            return b""
        return b"select sayso_jobs.add_jobs(%b)" % literal(
            conn, to_json([vars(job) for job in jobs]).decode()
        )

    async def add(self, conn: Connection, jobs: Sequence[Job]) -> None:
        if jobs:
            await conn.execute(self.statement(conn, jobs), prepare=False)


async def sweep(conn: Connection) -> None:
    """Give a job to any running case that lacks one."""
    sql = """select id from sayso.cases where status = 'running' except
        select args->>'case_id' from procrastinate_jobs
        where task_name = 'advance' and status in ('todo', 'doing')"""
    await JobQueue().add(conn, [work.advance(case_id) for (case_id,) in await rows(conn, sql)])


async def is_idle(conn: Connection, within: float) -> bool:
    """No job is running or due `within` these seconds. Periodic ones do not count."""
    sql = """select not exists (select from procrastinate_jobs
        where status in ('todo', 'doing') and not args ? 'timestamp'
          and coalesce(scheduled_at, now()) < now() + make_interval(secs => %s))"""
    return bool(await value(conn, sql, [within]))


async def catch_up(conn: Connection) -> None:
    """After the clock has skipped: retries fall due, and a reminder pass runs."""
    await conn.execute("update procrastinate_jobs set scheduled_at = null where status = 'todo'")
    await JobQueue().add(conn, [Job("remind", {}, key="remind")])
