"""What runs later. Each task reads the present state, so any may run twice."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import procrastinate
from procrastinate import RetryDecision
from procrastinate.jobs import Job

from sayso_bot.cases import reminding
from sayso_bot.cases.advancing import Runner
from sayso_bot.cases.desk import Desk
from sayso_bot.cases.work import RUNS, SLACK
from sayso_bot.jobs import queue
from sayso_bot.logs import current_case
from sayso_bot.rules.errors import NotNow

log = logging.getLogger(__name__)

Task = Callable[..., Awaitable[None]]

# About a day and a half. Whatever still waits then is drawn again with each reminder.
_MOST_SLACK_ATTEMPTS = 2000


class _Retry(procrastinate.BaseRetryStrategy):
    def get_retry_decision(self, *, exception: BaseException, job: Job) -> RetryDecision | None:
        if isinstance(exception, NotNow):
            seconds = exception.seconds
        elif isinstance(exception, asyncio.CancelledError):  # shutdown
            seconds = 0
        elif job.queue == SLACK and job.attempts >= _MOST_SLACK_ATTEMPTS:
            return None
        else:
            seconds = min(2 ** min(job.attempts, 6), 60 if job.queue == SLACK else 5)
        # A retry blocks later jobs with its key, unless they outrank it.
        priority = -1 if job.lock else None
        return RetryDecision(retry_in={"milliseconds": int(seconds * 1000)}, priority=priority)


def declare(app: procrastinate.App, desk: Desk, runner: Runner, sends: Mapping[str, Task]) -> None:
    """`sends` holds the tasks that write to Slack."""

    async def refresh(section: str, changed: bool) -> None:
        await reminding.refresh(desk, section, changed)

    async def remind(timestamp: int | None = None) -> None:
        await reminding.remind(desk)

    async def sweep(timestamp: int) -> None:
        async with desk.pool.connection() as conn:
            await queue.sweep(conn)

    app.task(name="advance", queue=RUNS, retry=_Retry())(_logged(runner.advance))
    for name, task in {**sends, "refresh": refresh}.items():
        app.task(name=name, queue=SLACK, retry=_Retry())(_logged(task))
    # No retry: the next is never far off. Cron's sixth field is seconds.
    for task, cron in (remind, "* * * * * *"), (sweep, "* * * * * */10"):
        name = task.__name__
        declared = app.task(name=name, queue=SLACK, lock=name, priority=1)(_logged(task))
        app.periodic(cron=cron)(declared)


def _logged(task: Task) -> Task:
    async def logged(**args: Any) -> None:
        current_case.set(args.get("case_id"))
        try:
            await task(**args)
        except NotNow:
            raise
        except Exception as error:
            cause = str(error).partition("\n")[0]  # Postgres quotes rows on the later lines
            log.warning("%s will be retried: %s: %s", task.__name__, type(error).__name__, cause)
            raise

    return logged
