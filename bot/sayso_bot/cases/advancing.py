"""The one job that runs graphs. It serves start, resume, retry and recovery."""

import asyncio
import contextlib
import contextvars
from typing import Any

from sayso._plain import fingerprint
from sayso_bot.cases.desk import Desk
from sayso_bot.engines.hosted.control import RunControl
from sayso_bot.engines.hosted.loop import GraphLoop
from sayso_bot.engines.hosted.run import run
from sayso_bot.logs import current_case
from sayso_bot.rules import events, lifecycle, runs
from sayso_bot.rules.case import Case, FollowUp
from sayso_bot.rules.errors import NotNow, SetupError
from sayso_bot.rules.runs import Outcome
from sayso_bot.store import cases, locks
from sayso_bot.store.database import Connection, Pool, Unavailable

_LOOK_FOR_STOP_EVERY = 0.1


class Runner:
    def __init__(self, desk: Desk, loop: GraphLoop, pool: Pool) -> None:
        """`pool` belongs to the graphs' loop."""
        self._desk, self._loop, self._pool = desk, loop, pool
        self._in_flight: dict[asyncio.Future[None], tuple[str, RunControl]] = {}
        self._slots = asyncio.Semaphore(pool.max_size)  # used on the graphs' loop only
        self._watcher: asyncio.Task[None] | None = None
        self._draining = False

    @property
    def has_room(self) -> bool:
        """As many may wait here as run. In a burst that is cheaper than a job for each."""
        return len(self._in_flight) < 2 * self._pool.max_size and not self._draining

    async def advance(self, case_id: str) -> None:
        """The job."""
        while not self.has_room:
            if self._draining:
                raise NotNow(0)
            await asyncio.wait(self._in_flight, return_when=asyncio.FIRST_COMPLETED)
        # Never cancelled, even if the job is: a run stops between steps, and records what it did.
        await asyncio.shield(self.start(case_id))

    def start(self, case_id: str) -> asyncio.Future[None]:
        """There is always a job for it too, which tries again if this comes to nothing."""
        control, context = RunControl(), contextvars.Context()  # not the request's
        context.run(current_case.set, case_id)
        future = context.run(self._loop.run, self._advance(case_id, control))
        self._in_flight[future] = case_id, control
        future.add_done_callback(self._forget)
        if self._watcher is None or self._watcher.done():
            self._watcher = asyncio.create_task(self._watch_for_stops())
        return future

    async def drain(self, seconds: float) -> None:
        self._draining = True
        for _, control in self._in_flight.values():
            control.request_drain()
        if self._in_flight:
            await asyncio.wait(self._in_flight, timeout=seconds)
        if self._watcher:
            self._watcher.cancel()

    async def _watch_for_stops(self) -> None:
        """From this loop, since a node may be blocking the other."""
        while self._in_flight:
            before = set(self._in_flight)
            await asyncio.sleep(_LOOK_FOR_STOP_EVERY)
            slow = [run for future, run in self._in_flight.items() if future in before]
            if not slow:
                continue
            with contextlib.suppress(Unavailable):
                async with self._desk.pool.connection() as conn:
                    stopping = await cases.stopping(conn, [case_id for case_id, _ in slow])
                for case_id, control in slow:
                    if case_id in stopping:
                        control.request_drain("stop")

    def _forget(self, future: asyncio.Future[None]) -> None:
        del self._in_flight[future]
        if not future.cancelled():
            future.exception()  # if nobody awaits it, its job will meet the same trouble

    async def _advance(self, case_id: str, control: RunControl) -> None:
        async with self._slots, locks.run_connection(self._pool) as conn:
            while unfinished := await self._one_run(conn, case_id, control):
                if control.drain_requested:
                    break
        if unfinished:
            raise NotNow(0)

    async def _one_run(self, conn: Connection, case_id: str, control: RunControl) -> bool:
        """True if the case has more to run."""
        desk = self._desk
        before = await cases.begin_run(conn, case_id)
        if before is None:
            return False
        answering = before.ready
        sent = answering[0].pause.key if answering else before.sent
        if before.open_runs:  # a run that crashed got no chance to say what it had done
            before.begun, before.sent = True, sent
        outcome = await self._outcome(conn, before, control)

        def record(case: Case) -> bool:
            case.begun, case.sent = True, sent
            answered = [question.number for question in answering]
            runs.record(case, desk.policy(case), answered, outcome, desk.clock.now())
            case.unsaved.needs_run = case.status == "running"
            return case.unsaved.needs_run

        if not (outcome.follow_ups or before.parent):  # those change two cases together
            with contextlib.suppress(cases.Changed):
                unfinished = record(before)
                await desk.end_run(conn, before)
                return unfinished
        async with desk.change(case_id, conn, in_run=True) as case:
            await self._start_follow_ups(conn, case, outcome.follow_ups)
            return record(case)

    async def _outcome(self, conn: Connection, case: Case, control: RunControl) -> Outcome:
        try:
            loaded = await self._desk.graphs.get(case.section, self._desk.policy(case))
        except SetupError as error:
            return Outcome(error=f"The graph cannot be loaded. {error}")
        crashed = case.open_runs >= runs.MAX_CRASHES
        outcome = await run(loaded, conn, case, control, only_look=crashed or bool(case.stop))
        if crashed and outcome.asks is None:
            outcome.error = (
                f"The run crashed {case.open_runs} times: its process died, or lost the database."
            )
        return outcome

    async def _start_follow_ups(
        self, conn: Connection, parent: Case, wanted: dict[str, dict[str, Any]]
    ) -> None:
        desk = self._desk
        for key, request in wanted.items():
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
                request=digest,
                input=request["input"],
                requester=parent.requester,
                parent=parent.id,
            )
            lifecycle.start(child, desk.policy(child), "follow-up")
            await desk.save(conn, child, new=True)
            parent.follow_ups.append(FollowUp(id=child_id, graph=graph, epoch=parent.epoch))
            parent.note(events.Delivery(at=desk.clock.now(), follow_up=child_id, status="pending"))
