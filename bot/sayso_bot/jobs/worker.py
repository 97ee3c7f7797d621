"""The workers, and what Procrastinate leaves to its user: restarting them, and recovering jobs."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator, Mapping
from typing import Any

import procrastinate
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job, Status

from sayso_bot import background
from sayso_bot.clock import Clock
from sayso_bot.jobs.queue import stored_name
from sayso_bot.store import job_tables
from sayso_bot.store.database import Address, Unavailable
from sayso_bot.store.job_tables import WorkerPool

log = logging.getLogger(__name__)

STALLED_AFTER = 5  # seconds without a heartbeat
_PROBATION = 2  # seconds that a restarted worker must last, or it may only be about to stop again
_CONNECTIONS = 3


class Workers:
    """Runs one worker for each queue, so that a slow queue holds up no other."""

    def __init__(
        self, app: procrastinate.App, address: Address, concurrency: Mapping[str, int], clock: Clock
    ) -> None:
        """`concurrency` says, for each queue, how many of its jobs may run at once."""
        self._app, self._concurrency, self._clock = app, concurrency, clock
        self._can_listen = not address.behind_pooler
        self._pool = WorkerPool(address, _CONNECTIONS, patience=5)
        self._up_since: dict[str, float] = {}
        self._worker_ids: set[int] = set()  # of the workers in this process that have run a job
        self._running: set[int] = set()  # the ids of the jobs that really run here
        self._suspects: dict[tuple[int | None, int], float] = {}  # by id and attempt: since when

    @property
    def healthy(self) -> bool:
        now = time.monotonic()
        return all(self._up_since.get(queue, now + 1) <= now for queue in self._concurrency)

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with (
            self._pool,
            self._app.open_async(self._pool),
            background.running(self._recover_jobs(), self._work()),
        ):
            yield

    async def _work(self) -> None:
        """Run the workers, and start them afresh whenever the clock is set back.

        All that was scheduled by the wrong time would otherwise wait until that time comes, and so
        would Procrastinate's periodic jobs.
        """
        while True:
            async with background.running(*map(self._supervise, self._concurrency)):
                with contextlib.suppress(ConnectorException, Unavailable):
                    await self._app.tasks["reschedule"].defer_async()
                await self._clock.wait_until_set_back()
            log.warning("the clock was set back, so what was scheduled by it is scheduled anew")
            with contextlib.suppress(Unavailable):
                async with self._pool.connection() as conn:
                    await job_tables.make_all_due(conn)

    async def _supervise(self, queue: str) -> None:
        """Keep a worker running. One returns, or raises, when Postgres goes away."""
        this, probation = asyncio.current_task(), 0
        while this and not this.cancelling():
            self._up_since[queue] = time.monotonic() + probation
            try:
                await self._app.run_worker_async(
                    queues=[stored_name(queue)],
                    name=queue,
                    concurrency=self._concurrency[queue],
                    install_signal_handlers=False,
                    listen_notify=self._can_listen,
                    update_heartbeat_interval=1,
                    fetch_job_polling_interval=0.25 if self._can_listen else 0.1,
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
        job = context.job
        assert job.id and job.worker_id
        self._worker_ids.add(job.worker_id)
        self._running.add(job.id)
        try:
            return await call_next()
        finally:
            self._running.discard(job.id)

    async def _recover_jobs(self) -> None:
        """Queue again the jobs of dead workers, and those of ours that nothing here is running."""
        manager = self._app.job_manager
        while True:
            # The runner reports an outage, and another replica may recover the same job first.
            with contextlib.suppress(ConnectorException, Unavailable):
                stalled = await manager.get_stalled_jobs(seconds_since_heartbeat=STALLED_AFTER)
                for job in [*stalled, *await self._lost_jobs()]:
                    if job.id not in self._running:
                        await self._replace(job)
            await asyncio.sleep(1)

    async def _lost_jobs(self) -> list[Job]:
        """Find jobs that count as running here but are not, because a reply or a write was lost."""
        now, manager = time.monotonic(), self._app.job_manager
        idle = {
            (job.id, job.attempts): job
            for job in await manager.list_jobs_async(status=Status.DOING.value)
            if job.worker_id in self._worker_ids and job.id not in self._running
        }
        self._suspects = {key: self._suspects.get(key, now) for key in idle}
        return [job for key, job in idle.items() if now - self._suspects[key] > STALLED_AFTER]

    async def _replace(self, job: Job) -> None:
        """Defer a copy. A retry would keep the id, which a worker that wakes up could finish."""
        log.info("job %s was left unfinished, and is queued again", job.task_name)
        manager = self._app.job_manager
        await manager.defer_job_async(job.evolve(id=None, status=None, worker_id=None))
        await manager.finish_job(job, Status.FAILED, delete_job=True)
