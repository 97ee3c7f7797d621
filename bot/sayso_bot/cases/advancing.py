"""One run of a case: take its lease, have its engine run it, and record what came of that.

A start, an answer, a retry, a cancel and the recovery from a crash all come this way.
"""

import asyncio
import dataclasses
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sayso._plain import fingerprint
from sayso_bot.cases import asking
from sayso_bot.cases.desk import Desk
from sayso_bot.cases.outcomes import outcome_of, own_fault
from sayso_bot.config import GraphConfig
from sayso_bot.engines.base import Answer, Result, Run, Start, Thread
from sayso_bot.rules import events, lifecycle, runs
from sayso_bot.rules.case import Case, FollowUp
from sayso_bot.rules.errors import NotNow, SetupError
from sayso_bot.rules.outcomes import Failed, Fate, NotSent, Outcome, Stopped, Taken
from sayso_bot.store import leases
from sayso_bot.store.database import Connection, Pool, Unavailable, is_outage
from sayso_bot.store.leases import LeaseLost

_RETRY_AFTER = 0.5  # seconds


@dataclass
class Control:
    """How the runner steers one run."""

    token: int | None = None  # set once the run has its lease
    # Done when the run is to stop after its step, or to be given up in the middle of it.
    drain: asyncio.Future[None] = field(default_factory=asyncio.Future)
    abandon: asyncio.Future[None] = field(default_factory=asyncio.Future)
    cancelled: bool = False  # the run knows of a cancel or a restart; a shutdown does not set it


async def advance(desk: Desk, pool: Pool, case_id: str, control: Control) -> Case | None:
    """Run a case once, and return it as recorded. Returns None if another process has it."""
    async with pool.connection() as conn:
        taken = await leases.take(conn, case_id)
    if taken is None:
        return None
    token, before = taken
    control.token, control.cancelled = token, before.stop is not None
    config = desk.policy(before)
    run, postpone = _run_of(before, config, token, control), 0.0
    try:
        result = await _unless_abandoned(desk, before, run, control)
    except NotNow as later:
        result, postpone = Result.lost(run, Stopped()), later.seconds
    if result is None:
        # The node may go on, but it can write nothing. The next run finds out what it had done.
        async with pool.connection() as conn:
            await leases.release(conn, token)
        return before
    try:
        outcome = await outcome_of(result, before, config)
        return await _record(desk, pool, before, token, outcome, postpone)
    except LeaseLost:
        raise
    except Exception as error:
        fault = own_fault("recording a run", error)
        failed = Outcome(fault, _without_text(result), incomplete=True)
        return await _record(desk, pool, before, token, failed, postpone)


def _run_of(case: Case, config: GraphConfig, token: int, control: Control) -> Run:
    """Say what the engine is to do. A run that crashed may have done any part of that already."""
    crashed = case.open_runs > 0
    answers = [
        Answer(
            questions[0].pause,
            partial(asking.resume_value, config, questions),
            edits_state=asking.writes_state(config, questions[0]),
            maybe_sent=crashed or questions[0].pause.key in case.sent,
        )
        for questions in case.ready
    ]
    start = None
    if not (case.adopted or case.this_epoch):
        start = Start(case.input, maybe_sent=crashed or case.begun, next_turn=case.joined)
    applied = [question for question in case.this_epoch if question.applied]
    thread = Thread(
        case.thread_id,
        case.id,
        case.context,
        case.configurable,
        answered=frozenset(q.pause.key for q in applied),
        withdrawn=frozenset(q.pause.key for q in case.this_epoch if q.status == "withdrawn"),
        scope=case.scope,
        is_first_case=case.turn == 1,
        is_shared=case.adopted or case.joined,
    )
    only_look = case.stop is not None or case.open_runs >= runs.MAX_CRASHES
    return Run(
        thread,
        token,
        control.drain,
        start,
        answers,
        only_look,
        is_cancelled=lambda: control.cancelled,
        retry=case.retry,
        outdated=asking.outdated(case, config),
        unrecorded=[q.pause for q in applied] if case.incomplete else [],
    )


async def _unless_abandoned(desk: Desk, case: Case, run: Run, control: Control) -> Result | None:
    """Wait for the engine, or cancel its call and return None once the runner gives the run up."""
    running = asyncio.ensure_future(_run(desk, case, run))
    either: list[asyncio.Future[Any]] = [running, control.abandon]
    try:
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        return running.result() if running.done() else None
    finally:
        running.cancel()


async def _run(desk: Desk, case: Case, run: Run) -> Result:
    """Have the case's engine do the run. An error that a person must see becomes a result."""
    try:
        engine = await desk.engine(case)
    except SetupError as error:
        failed = Failed(f"The graph cannot be loaded. {error}")
        return Result(failed, incomplete=case.may_lack_results)
    try:
        result = await engine.run(run)
    except (LeaseLost, NotNow):
        raise
    except Exception as error:
        return Result.lost(run, own_fault("a run", error))
    if case.open_runs >= runs.MAX_CRASHES and isinstance(result.stand, Stopped):
        error_text = f"The run crashed {case.open_runs} times: its process died, or lost its lease."
        return dataclasses.replace(result, stand=Failed(error_text))
    return result


def _without_text(result: Result) -> dict[str, Fate]:
    """Keep which answers were taken, for a result whose text could not be masked or stored."""
    return {k: fate if isinstance(fate, Taken) else NotSent() for k, fate in result.fates.items()}


async def _record(
    desk: Desk, pool: Pool, before: Case, token: int, outcome: Outcome, postpone: float
) -> Case:
    """Record a run and free its lease, in one transaction. An outage is waited out."""
    while True:
        try:
            async with (
                pool.connection() as conn,
                desk.change(before.id, conn, whole=outcome.repeats) as case,
            ):
                await leases.release(conn, token, for_seconds=postpone)
                await start_follow_ups(desk, conn, case, outcome)
                runs.note_attempt(case, before, outcome)
                runs.record(case, desk.policy(case), outcome, desk.clock.now())
            return case
        except Unavailable as error:
            if not is_outage(error):
                raise
        await asyncio.sleep(_RETRY_AFTER)


async def start_follow_ups(desk: Desk, conn: Connection, parent: Case, outcome: Outcome) -> None:
    """Open a case for each follow-up that the parent does not have yet."""
    for key, request in outcome.follow_ups.items():
        digest = fingerprint([parent.thread_id, key])
        child_id, graph = f"{parent.id[:180]}.{digest[:8]}", request["graph"]
        if any(entry.id == child_id for entry in parent.follow_ups):
            continue
        child = Case(
            id=child_id,
            graph=graph,
            section=graph if graph in desk.startable else parent.section,
            thread_id=f"{child_id}:1",
            created_at=desk.clock.now(),
            request_digest=digest,
            input=request["input"],
            secrets=sorted(outcome.secrets),  # which its input may repeat under another name
            requester=parent.requester,
            parent=parent.id,
            subject=parent.subject,
        )
        if graph not in desk.startable:  # with its parent's policy, it goes to the same people
            child.named = parent.named
            child.parent_context = parent.context or parent.parent_context
        lifecycle.start(child, desk.policy(child), "follow-up")
        await desk.save(conn, child)
        parent.follow_ups.append(FollowUp(id=child_id, graph=graph, epoch=parent.epoch))
        parent.note(events.Delivery(at=desk.clock.now(), follow_up=child_id, status="pending"))
