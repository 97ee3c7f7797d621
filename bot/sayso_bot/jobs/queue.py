"""Queueing jobs in Sayso's own transactions.

Procrastinate's tables are in a schema of their own, and its queues have a prefix, so that it and
any Procrastinate of the user's in the same database never notice each other.
"""

import asyncio
import contextlib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

import procrastinate
import psycopg
from procrastinate.exceptions import ConnectorException
from procrastinate.schema import SchemaManager

from sayso_bot.cases.work import Job
from sayso_bot.store import job_tables, migrate
from sayso_bot.store.database import Connection, Unavailable, transaction

_INSTALLED = "procrastinate-3.10-as-shipped"


def stored_name(queue: str) -> str:
    """Return a queue's name with Sayso's prefix.

    Procrastinate notifies by a queue's name, across all the schemas of a database.
    """
    return f"sayso.{queue}"


async def install(conn: Connection) -> None:
    """Install Procrastinate's schema, and move over the jobs of one that Sayso had altered."""
    async with conn.transaction():
        if not await migrate.is_new(conn, _INSTALLED):
            return
        waiting = await job_tables.take_out_altered(conn)
        await job_tables.create(conn, SchemaManager.get_schema())
        jobs = [Job(task, args, key=key) for task, args, key in waiting]
        await JobQueue().add(conn, jobs)


class JobQueue:
    """Defers jobs on the caller's connection, so that they commit with the caller's change."""

    def __init__(self) -> None:
        self.app = procrastinate.App(connector=procrastinate.PsycopgConnector())
        self._held_back: dict[str, int] = {}  # by key, the ids of our jobs that are not due yet

    async def add(self, conn: Connection, jobs: Sequence[Job]) -> None:
        """Queue these jobs. Each takes the place of one with its key that is still held back."""
        jobs = await _without_repeats(conn, jobs)
        if not jobs:
            return
        manager = self.app.job_manager
        async with transaction(conn):
            await job_tables.use(conn)
            with _postgres_errors():
                for job in jobs:
                    if job.key and (needless := self._held_back.pop(job.key, None)):
                        await manager.cancel_job_by_id_async(
                            needless, delete_job=True, connection=conn
                        )
                stored = await manager.batch_defer_jobs_async(list(map(_stored, jobs)), conn)
        for job, row in zip(jobs, stored, strict=True):
            if job.key and job.provisional and row.id:
                self._held_back[job.key] = row.id
                asyncio.get_running_loop().call_later(job.delay, self._held_back.pop, job.key, None)


async def drop_earlier_retries(app: procrastinate.App, job: procrastinate.jobs.Job) -> None:
    """Remove the same work where it waits for a retry, since this job is about to be retried.

    Retries with one key run oldest first, so this one would wait for the longest of their delays,
    and they would pile up for as long as the trouble lasts.
    """
    if not job.lock:
        return
    manager = app.job_manager
    with contextlib.suppress(ConnectorException, Unavailable):  # then both are tried
        for other in await manager.list_jobs_async(lock=job.lock, status="todo"):
            is_same = (other.task_name, other.task_kwargs) == (job.task_name, job.task_kwargs)
            if is_same and other.attempts and other.id:
                await manager.cancel_job_by_id_async(other.id, delete_job=True)


async def _without_repeats(conn: Connection, jobs: Sequence[Job]) -> Sequence[Job]:
    wanted = {
        place: (job.task, {name: job.args[name] for name in job.unless_waiting})
        for place, job in enumerate(jobs)
        if job.unless_waiting
    }
    repeats = await job_tables.already_waiting(conn, wanted) if wanted else set()
    return [job for place, job in enumerate(jobs) if place not in repeats]


def _stored(job: Job) -> procrastinate.jobs.Job:
    return procrastinate.jobs.Job(
        queue=stored_name(job.queue),
        task_name=job.task,
        task_kwargs=job.args,
        lock=job.key,
        queueing_lock=None,
        priority=job.priority,
        scheduled_at=datetime.now(UTC) + timedelta(seconds=job.delay) if job.delay else None,
    )


@contextlib.contextmanager
def _postgres_errors() -> Iterator[None]:
    """Raise psycopg's own error, which Procrastinate wraps, so that an outage is known as one."""
    try:
        yield
    except ConnectorException as error:
        if isinstance(error.__cause__, psycopg.Error):
            raise error.__cause__ from None
        raise
