"""The workers, and what Procrastinate leaves to its user: restarting them, and recovering jobs."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator, Callable
from typing import Any

import procrastinate
from procrastinate.jobs import Job

from sayso_bot.cases.work import RUNS, SLACK
from sayso_bot.store import database, locks
from sayso_bot.store.database import JOBS_SCHEMA, Connection

log = logging.getLogger(__name__)

STALLED_AFTER = 5  # seconds without a heartbeat
_PROBATION = 2  # seconds that a restarted worker must last, or it may only be about to stop again
_SLACK_CONCURRENCY = 8


class Workers:
    def __init__(self, url: str, replica: str, max_runs: int) -> None:
        self._url, self._replica = url, replica
        self._concurrency = {RUNS: max_runs, SLACK: _SLACK_CONCURRENCY}
        self._pool = database.make_pool(url, "sayso jobs", size=4, timeout=5, setup=_JOBS_SESSION)
        self.app = procrastinate.App(connector=procrastinate.PsycopgConnector())
        self._ended: dict[int, tuple[Job, float]] = {}
        self._up_since: dict[str, float] = {}
        self._last_pulse = 0.0

    @property
    def healthy(self) -> bool:
        now = time.monotonic()
        up = {queue for queue, since in self._up_since.items() if since <= now}
        return up == {RUNS, SLACK} and now - self._last_pulse < STALLED_AFTER

    @contextlib.asynccontextmanager
    async def running(self, drain: Callable[[], Any]) -> AsyncIterator[None]:
        """On the way out `drain` is awaited, while the pulse still shows that we are alive."""
        async with self._pool, self.app.open_async(self._pool):
            pulse = asyncio.create_task(self._pulse())
            workers = [asyncio.create_task(self._supervise(queue)) for queue in self._concurrency]
            try:
                yield
            finally:
                for worker in workers:
                    worker.cancel()
                await asyncio.gather(drain(), *workers, return_exceptions=True)
                pulse.cancel()
                await asyncio.gather(pulse, return_exceptions=True)

    async def _supervise(self, queue: str) -> None:
        """A worker returns normally when Postgres goes away."""
        this, probation = asyncio.current_task(), 0
        while this and not this.cancelling():
            self._up_since[queue] = time.monotonic() + probation
            try:
                await self.app.run_worker_async(
                    queues=[queue],
                    name=queue,
                    concurrency=self._concurrency[queue],
                    install_signal_handlers=False,
                    update_heartbeat_interval=1,
                    fetch_job_polling_interval=0.25,
                    shutdown_graceful_timeout=2,  # with a heartbeat, under STALLED_AFTER
                    delete_jobs="always",
                    worker_middleware=[self._track],
                )
            except Exception as error:
                log.warning("the %s worker stopped, and restarts: %r", queue, error)
            finally:
                del self._up_since[queue]
            probation = _PROBATION
            if not this.cancelling():
                await asyncio.sleep(0.5)

    async def _track(self, call_next: Any, context: procrastinate.JobContext, worker: Any) -> Any:
        """Remember jobs that end, to notice when the write that says so is lost."""
        assert context.job.id
        self._ended.pop(context.job.id, None)
        try:
            return await call_next()
        finally:
            self._ended[context.job.id] = context.job, time.monotonic()

    async def _pulse(self) -> None:
        while True:
            try:
                async with await database.connect(
                    self._url, locks.pulse_name(self._replica)
                ) as conn:
                    await conn.execute(database.SESSION)
                    while True:
                        await self._recover(conn)
                        self._last_pulse = time.monotonic()
                        await asyncio.sleep(1)
            except Exception as error:
                self._last_pulse = 0
                log.warning("no database: %s", str(error).partition("\n")[0])
                await asyncio.sleep(1)

    async def _recover(self, conn: Connection) -> None:
        """Requeue the jobs of dead workers, and our own whose end was never written."""
        limit = time.monotonic() - STALLED_AFTER
        old = {id: job for id, (job, at) in self._ended.items() if at < limit}
        lost = [f"{id}:{job.worker_id}:{job.attempts}" for id, job in old.items()]
        await conn.execute(_RECOVER, {"lost": lost, "seconds": STALLED_AFTER})
        for id, job in old.items():
            if self._ended.get(id, (None,))[0] is job:
                del self._ended[id]
        await locks.free_frozen(conn)


# Any job may run twice, so a fetch or an end that Postgres forgets in a crash does no harm.
_JOBS_SESSION = f"set search_path = {JOBS_SCHEMA}; set synchronous_commit = off"

_RECOVER = """update procrastinate_jobs set status = 'todo', attempts = attempts + 1 where id in (
    select j.id from procrastinate_jobs j left join procrastinate_workers w on w.id = j.worker_id
    where j.status = 'doing' and (
        coalesce(w.last_heartbeat < now() - make_interval(secs => %(seconds)s), true)
        or concat_ws(':', j.id, j.worker_id, j.attempts) = any(%(lost)s))
    for update of j skip locked)"""
