"""What runs later. Each task reads the present state, so any may run twice."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import procrastinate
from procrastinate import RetryDecision
from procrastinate.jobs import Job

from sayso_bot import logs
from sayso_bot.cases import absences, reminding, threads, work
from sayso_bot.cases.desk import Desk
from sayso_bot.cases.work import SLACK, Priority
from sayso_bot.jobs.queue import drop_earlier_retries, stored_name
from sayso_bot.rules.errors import NotNow
from sayso_bot.store.database import Unavailable
from sayso_bot.store.slack_line import Ticket

log = logging.getLogger(__name__)

Task = Callable[..., Awaitable[None]]

_LONGEST_WAIT = 60  # seconds between two attempts


class _Retry(procrastinate.BaseRetryStrategy):
    """Tries again without end, since a job that is given up would leave a card wrong for good."""

    def get_retry_decision(self, *, exception: BaseException, job: Job) -> RetryDecision | None:
        if isinstance(exception, NotNow):
            seconds = exception.seconds
        elif isinstance(exception, asyncio.CancelledError):  # shutdown
            seconds = 0
        else:
            seconds = min(2 ** min(job.attempts, 10), _LONGEST_WAIT)
        # A retry blocks later jobs with its key, unless they outrank it.
        priority = _first_priority(job) - 1 if job.lock else None
        return RetryDecision(retry_in={"milliseconds": int(seconds * 1000)}, priority=priority)


def _first_priority(job: Job) -> Priority:
    """Return the priority that a job had before a retry lowered it."""
    return min(priority for priority in Priority if priority >= job.priority)


def declare(app: procrastinate.App, desk: Desk, sends: Mapping[str, Task], retain: Task) -> None:
    """Give Procrastinate the tasks. `sends` holds those that write to Slack or to a receiver."""
    queue = stored_name(SLACK)

    async def refresh(section: str, changed: bool) -> None:
        await reminding.refresh(desk, section, changed)

    async def recheck(case_id: str) -> None:
        await threads.recheck(desk, case_id)

    async def follow_absence(person: str) -> None:
        await absences.follow(desk, person)

    async def reschedule() -> None:
        await reminding.reschedule(desk)

    async def remind(timestamp: int | None = None) -> None:
        await absences.end_those_due(desk)
        await reminding.remind(desk)

    for name, task in {
        **sends,
        "refresh": refresh,
        "recheck": recheck,
        "follow_absence": follow_absence,
        "reschedule": reschedule,
    }.items():
        retried = app.task(name=name, queue=queue, retry=_Retry(), pass_context=True)
        retried(_replacing_retries(_logged(task)))
    # No retry: the next pass is never far off. Cron's sixth field is seconds.
    every_pass = app.task(
        name="remind", queue=queue, lock="remind", priority=Priority.PERIODIC, pass_context=True
    )
    app.periodic(cron="* * * * * *")(every_pass(_logged(remind)))
    retention = app.task(name="retain", queue=queue, lock="retain", pass_context=True)
    app.periodic(cron="* * * * * */10")(retention(_logged(retain)))


def _replacing_retries(task: Task) -> Task:
    """Wrap a task, so that a job of it that fails takes the place of those that failed before."""

    async def replacing(context: procrastinate.JobContext, /, **args: Any) -> None:
        try:
            await task(context, **args)
        except Exception:
            await drop_earlier_retries(context.app, context.job)
            raise

    return replacing


def _logged(task: Task) -> Task:
    """Wrap a task, so that its log lines name its case and its calls to Slack keep their place."""

    async def logged(context: procrastinate.JobContext, /, **args: Any) -> None:
        job = context.job
        assert job.id
        key, is_card = job.lock or str(job.id), job.task_name == "draw"
        work.ticket.set(Ticket(key, _first_priority(job), job.id, is_card))
        logs.current_case.set(args.get("case_id"))
        try:
            await task(**args)
        except NotNow:
            raise
        except Unavailable as error:
            log.warning(
                "%s will be retried: no database: %s", task.__name__, logs.first_line(error)
            )
            raise
        except Exception as error:
            logs.unexpected(log, f"{task.__name__}, which will be retried,", error)
            raise

    return logged
