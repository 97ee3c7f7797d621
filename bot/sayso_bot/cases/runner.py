"""Which cases this process runs, and when.

The process that changes a case runs it at once if it has a free slot. Otherwise the case's free
lease waits in the database, where every replica that knows its graph polls four times a second.
"""

import asyncio
import contextlib
import contextvars
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any, get_args

from sayso_bot import background, logs
from sayso_bot.cases.advancing import Control, advance
from sayso_bot.cases.desk import Desk
from sayso_bot.rules.case import Case, Need
from sayso_bot.store import leases, sections
from sayso_bot.store.database import Connection, Pool, Unavailable
from sayso_bot.store.leases import LeaseLost, Wanted

log = logging.getLogger(__name__)

# All in seconds.
_POLL_EVERY = 0.25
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
        self._last_try: asyncio.Task[None] | None = None  # watches the one that is under way
        self._draining = False
        self._poll_now = asyncio.Event()
        self._renewed_at = self._sweep_from = 0.0

    @property
    def healthy(self) -> bool:
        return time.monotonic() - self._renewed_at < _LEASE

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Run cases for the length of the block, and then cut off the runs that are left."""
        watching = asyncio.create_task(self._watch())
        try:
            yield
        finally:
            tasks: list[asyncio.Task[Any]] = [
                watching,
                *(run.task for run in self._running.values()),
            ]
            tasks += [self._last_try] if self._last_try else []
            self._draining, cut_off = True, list(self._running)
            await background.stop(tasks)
            if cut_off:  # a shutdown is not their fault
                await self._acquit(self._own_pool, cut_off)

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
        """Count the runs of this kind that may start now."""
        if self._draining or section not in self._sections or section in self._left_to_others:
            return 0
        own_limit = self._sections[section].max_runs or self.max_runs
        in_section = self._in_use_by_section[section, need]
        return min(self.max_runs - self.in_use[need], own_limit - in_section)

    def _start(self, wanted: Wanted) -> None:
        """Start a run, if there is room. If not, a later poll finds the case again."""
        if wanted.case_id in self._running or self._room(wanted.section, wanted.need) < 1:
            return
        if wanted.last_try is not None and self._last_try:
            return
        control, context = Control(), contextvars.Context()  # not the context of the request
        task = asyncio.create_task(self._advance(wanted.case_id, control), context=context)
        run = self._running[wanted.case_id] = _Running(wanted, control, task)
        self.in_use[wanted.need] += 1
        self._in_use_by_section[wanted.section, wanted.need] += 1
        task.add_done_callback(lambda _: self._finished(run))
        if wanted.last_try is not None:
            self._last_try = asyncio.create_task(self._watch_last_try(run, wanted.last_try))

    async def _advance(self, case_id: str, control: Control) -> Case | None:
        """Run the case. If that fails, its lease runs out, and it is run again."""
        logs.current_case.set(case_id)
        try:
            return await advance(self._desk, self._pool, case_id, control)
        except LeaseLost:
            log.warning("this run has lost its lease, so what it came to is not recorded here")
        except Unavailable as error:
            log.warning("no database: %s", logs.first_line(error))
        except Exception as error:
            logs.unexpected(log, "a run", error)
        return None

    async def _watch_last_try(self, run: _Running, seconds: float) -> None:
        """Keep other last tries back, so that a case which kills the process fails alone.

        A run that outlasts the one that crashed is taken to be innocent, and the next may begin.
        """
        try:
            await asyncio.wait([run.task], timeout=seconds)
            if not run.task.done():
                await self._acquit(self._pool, [run.wanted.case_id])
        finally:
            self._last_try = None
            self._poll_now.set()

    async def _acquit(self, pool: Pool, case_ids: list[str]) -> None:
        with contextlib.suppress(Unavailable):
            async with pool.connection() as conn:
                await leases.acquit(conn, case_ids)

    def _finished(self, run: _Running) -> None:
        """Free a run's slot, and poll at once if something may be waiting to run."""
        section, need = run.wanted.section, run.wanted.need
        was_full = self._room(section, need) < 1
        del self._running[run.wanted.case_id]
        self.in_use[need] -= 1
        self._in_use_by_section[section, need] -= 1
        case = None if run.task.cancelled() else run.task.result()
        if was_full or (case and (case.need or case.follow_ups)):
            self._poll_now.set()

    def _stop(self, run: _Running) -> None:
        """Tell a run of a cancel or a restart, and give it up if it has not stopped in time.

        A run that has no lease yet is left alone, since it reads the case when it takes one.
        """
        if run.control.token and not run.control.cancelled:
            run.control.cancelled = True
            _signal(run.control.drain)
            asyncio.get_running_loop().call_later(_FORCE_STOP_AFTER, _signal, run.control.abandon)

    async def _watch(self) -> None:
        """Keep our leases, free those of dead processes, and find cases that nobody runs."""
        while True:
            self._poll_now.clear()
            try:
                async with self._own_pool.connection() as conn:
                    if time.monotonic() - self._renewed_at >= _RENEW_EVERY:
                        await self._renew_and_sweep(conn)
                    await self._poll(conn)
            except Exception as error:
                self._renewed_at = 0
                self._put_off_sweeping()
                if isinstance(error, Unavailable):
                    log.warning("no database: %s", logs.first_line(error))
                else:
                    logs.unexpected(log, "looking for cases to run", error)
                await asyncio.sleep(1)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_POLL_EVERY):
                    await self._poll_now.wait()

    async def _renew_and_sweep(self, conn: Connection) -> None:
        """Renew our leases, give up the runs that have lost theirs, and free those that ran out."""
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

    async def _poll(self, conn: Connection) -> None:
        """Stop our runs that were cancelled through another replica, and fill the free slots."""
        for case_id in await leases.list_stopping(conn) if self._running else ():
            if case_id in self._running:
                self._stop(self._running[case_id])
        kinds = [(section, need) for section in self._sections for need in get_args(Need)]
        # A run that has not got its lease yet is listed too, so ask for more than there is room.
        starting = sum(run.control.token is None for run in self._running.values())
        room = {kind: free + starting for kind in kinds if (free := self._room(*kind)) > 0}
        for wanted in await leases.list_free(conn, room, last_tries=not self._last_try):
            self._start(wanted)


def _signal(future: asyncio.Future[None]) -> None:
    if not future.done():
        future.set_result(None)
