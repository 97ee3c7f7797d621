"""Which cases this process runs, and when.

The process that changes a case runs it at once if it has a free slot. Otherwise the case's free
lease waits in the database, where every replica that knows its graph looks four times a second.
"""

import asyncio
import contextlib
import contextvars
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import get_args

from sayso_bot import background, logs
from sayso_bot.cases.advancing import Control, advance
from sayso_bot.cases.desk import Desk
from sayso_bot.rules.case import Case, Need
from sayso_bot.store import leases, sections
from sayso_bot.store.database import Connection, Pool, Unavailable
from sayso_bot.store.leases import LeaseLost, Wanted

log = logging.getLogger(__name__)

# All in seconds.
_LOOK_EVERY = 0.25
_RENEW_EVERY = 1
_STALLED_AFTER = 3  # between two renewals
_FORCE_STOP_AFTER = 10  # what a node gets to finish its step after a cancel
_LEASE = leases.LENGTH.total_seconds()


@dataclass
class _Running:
    wanted: Wanted
    control: Control
    task: asyncio.Task[Case | None]


class Runner:
    """Starts runs within the limits, keeps their leases alive, and stops them when asked."""

    def __init__(self, desk: Desk, pool: Pool, own_pool: Pool, max_runs: int) -> None:
        """Runs share `pool`. Renewals have `own_pool`, so that a burst cannot hold them up."""
        self._desk, self._pool, self._own_pool = desk, pool, own_pool
        self.max_runs = max_runs  # for each need, so that answers never wait behind new work
        self._sections = dict(desk.sections)  # later ones are a newer replica's to run
        # A section that this replica's config lacks is run here only while no other serves it.
        self._left_to_others = frozenset(desk.sections.keys() - desk.startable)
        self._running: dict[str, _Running] = {}
        self.in_use: Counter[Need] = Counter()
        self._in_use_by_section: Counter[tuple[str, Need]] = Counter()
        self._on_last_try: str | None = None
        self._draining = False
        self._look_now = asyncio.Event()
        self._renewed_at = self._sweep_from = 0.0

    @property
    def healthy(self) -> bool:
        return time.monotonic() - self._renewed_at < _LEASE

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        watching = asyncio.create_task(self._watch())
        try:
            yield
        finally:
            tasks = [watching, *(run.task for run in self._running.values())]
            self._draining, cut_off = True, list(self._running)
            await background.stop(tasks)
            if cut_off:  # a shutdown is not their fault
                with contextlib.suppress(Unavailable):
                    async with self._own_pool.connection() as conn:
                        await leases.acquit(conn, cut_off)

    async def drain(self, seconds: float) -> None:
        """Start no more runs, and give those under way this long to finish their steps."""
        self._draining = True
        for run in self._running.values():
            _signal(run.control.drain)
        if self._running:
            await asyncio.wait([run.task for run in self._running.values()], timeout=seconds)

    def offer(self, case: Case) -> None:
        """Act on a case that has just been saved, without waiting to find it in the database."""
        if case.need == "stop" and case.id in self._running:
            self._stop(self._running[case.id])
        elif case.need and not case.open_runs:
            self._start(Wanted(case.id, case.section, case.need))

    def _room(self, section: str, need: Need) -> int:
        if self._draining or section not in self._sections or section in self._left_to_others:
            return 0
        own_limit = self._sections[section].max_runs or self.max_runs
        in_section = self._in_use_by_section[section, need]
        return min(self.max_runs - self.in_use[need], own_limit - in_section)

    def _start(self, wanted: Wanted) -> None:
        if wanted.case_id in self._running or self._room(wanted.section, wanted.need) < 1:
            return
        if wanted.last_try is not None:
            if self._on_last_try:
                return
            self._on_last_try = wanted.case_id
        control, context = Control(), contextvars.Context()  # not the context of the request
        task = asyncio.create_task(self._advance(wanted, control), context=context)
        run = self._running[wanted.case_id] = _Running(wanted, control, task)
        self.in_use[wanted.need] += 1
        self._in_use_by_section[wanted.section, wanted.need] += 1
        task.add_done_callback(lambda _: self._finished(run))

    async def _advance(self, wanted: Wanted, control: Control) -> Case | None:
        """Run the case. If that fails, its lease runs out, and it is run again."""
        logs.current_case.set(wanted.case_id)
        try:
            if wanted.last_try is None:
                return await advance(self._desk, self._pool, wanted.case_id, control)
            async with self._last_try(wanted.case_id, wanted.last_try):
                return await advance(self._desk, self._pool, wanted.case_id, control)
        except LeaseLost:
            log.warning("this run has lost its lease, so what it came to is not recorded here")
        except Unavailable as error:
            log.warning("no database: %s", logs.first_line(error))
        except Exception as error:
            logs.unexpected(log, "a run", error)
        return None

    @contextlib.asynccontextmanager
    async def _last_try(self, case_id: str, seconds: float) -> AsyncIterator[None]:
        """Keep other last tries back, so that a case which kills the process fails alone.

        A run that outlasts the one that crashed is taken to be innocent, and the next may begin.
        """

        def make_way() -> None:
            if self._on_last_try == case_id:
                self._on_last_try = None
                self._look_now.set()

        async def acquit_in_time() -> None:
            await asyncio.sleep(seconds)
            with contextlib.suppress(Unavailable):
                async with self._pool.connection() as conn:
                    await leases.acquit(conn, [case_id])
            make_way()

        timer = asyncio.create_task(acquit_in_time())
        try:
            yield
        finally:
            timer.cancel()
            make_way()

    def _finished(self, run: _Running) -> None:
        section, need = run.wanted.section, run.wanted.need
        was_full = self._room(section, need) < 1
        del self._running[run.wanted.case_id]
        self.in_use[need] -= 1
        self._in_use_by_section[section, need] -= 1
        case = None if run.task.cancelled() else run.task.result()
        if was_full or (case and (case.need or case.follow_ups)):
            self._look_now.set()

    def _stop(self, run: _Running) -> None:
        run.control.cancelled = True
        if run.wanted.need != "stop" and not run.control.drain.done():
            _signal(run.control.drain)
            asyncio.get_running_loop().call_later(_FORCE_STOP_AFTER, _signal, run.control.abandon)

    async def _watch(self) -> None:
        """Keep our leases, free those of dead processes, and find cases that nobody runs."""
        while True:
            self._look_now.clear()
            try:
                async with self._own_pool.connection() as conn:
                    if time.monotonic() - self._renewed_at >= _RENEW_EVERY:
                        await self._renew_and_sweep(conn)
                    await self._look(conn)
            except Exception as error:
                self._renewed_at = 0
                self._put_off_sweeping()
                if isinstance(error, Unavailable):
                    log.warning("no database: %s", logs.first_line(error))
                else:
                    logs.unexpected(log, "looking for cases to run", error)
                await asyncio.sleep(1)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_LOOK_EVERY):
                    await self._look_now.wait()

    async def _renew_and_sweep(self, conn: Connection) -> None:
        ours = {run.control.token: run for run in self._running.values() if run.control.token}
        held = await leases.renew(conn, ours)
        if self._renewed_at and time.monotonic() - self._renewed_at > _STALLED_AFTER:
            self._put_off_sweeping()
        self._renewed_at = time.monotonic()
        for token in ours.keys() - held:
            _signal(ours[token].control.abandon)
        served_elsewhere = await sections.serve(conn, self._desk.startable)
        if self._renewed_at >= self._sweep_from:
            for case_id in await leases.sweep(conn):
                log.warning("its lease ran out, so it is run again", extra={"case": case_id})
            self._left_to_others = served_elsewhere

    def _put_off_sweeping(self) -> None:
        """Give the other replicas time to renew, since what held us up may have held them too."""
        self._sweep_from = time.monotonic() + _LEASE + 1

    async def _look(self, conn: Connection) -> None:
        for case_id in await leases.stopping(conn) if self._running else ():
            if case_id in self._running:
                self._stop(self._running[case_id])
        kinds = [(section, need) for section in self._sections for need in get_args(Need)]
        # A run that has not got its lease yet is listed too, so ask for more than there is room.
        starting = sum(run.control.token is None for run in self._running.values())
        room = {kind: free + starting for kind in kinds if (free := self._room(*kind)) > 0}
        for wanted in await leases.free(conn, room, last_tries=not self._on_last_try):
            self._start(wanted)


def _signal(future: asyncio.Future[None]) -> None:
    if not future.done():
        future.set_result(None)
