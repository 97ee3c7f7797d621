"""What every use case works with, and how a case is changed."""

import contextlib
import logging
from collections.abc import AsyncIterator, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from sayso_bot.cases import work
from sayso_bot.clock import Clock
from sayso_bot.config import GraphConfig
from sayso_bot.engines.hosted.loading import Graphs
from sayso_bot.rules import events
from sayso_bot.rules.case import Actor, Case
from sayso_bot.rules.eligibility import Members
from sayso_bot.rules.errors import Conflict, Refusal, no_such_case
from sayso_bot.store import cases
from sayso_bot.store.database import Connection, Pool, in_transaction

log = logging.getLogger(__name__)

_DELIVERY = {"done": "delivered", "failed": "failed", "cancelled": "failed"}


@dataclass(frozen=True)
class Caller:
    """Who a request says it is from, before their groups are looked up."""

    id: str | None  # None for the application's key
    route: str
    team: str | None = None  # their workspace; None where the operator vouches for them by a key


class Directory(Protocol):
    async def identify(self, caller: Caller, groups: Collection[str], *, fresh: bool) -> Actor: ...

    async def members(self, groups: Collection[str]) -> Members: ...


class LocalRuns(Protocol):
    @property
    def has_room(self) -> bool: ...

    def start(self, case_id: str) -> object: ...


@dataclass
class Desk:
    pool: Pool
    clock: Clock
    queue: work.Queue
    directory: Directory
    graphs: Graphs
    sections: Mapping[str, GraphConfig]  # with those that have left the config but have cases
    startable: Collection[str]
    sandbox: bool
    runs: LocalRuns = field(init=False)  # it needs the desk, so it comes second

    @cached_property
    def groups(self) -> frozenset[str]:
        return frozenset(group for config in self.sections.values() for group in config.groups)

    def policy(self, case: Case) -> GraphConfig:
        if case.section not in self.sections:  # only a newer replica has it so far
            raise Conflict(f"This server does not know graph {case.section} yet. Try again.")
        config = self.sections[case.section]
        return config if case.graph == case.section else config.for_follow_up(case.graph)

    async def identify(self, caller: Caller) -> Actor:
        """For reading."""
        return await self.directory.identify(caller, self.groups, fresh=False)

    @contextlib.asynccontextmanager
    async def change(
        self, case_id: str, conn: Connection | None = None, *, in_run: bool = False
    ) -> AsyncIterator[Case]:
        """One transaction: the locked case, then its events, and the jobs that follow from them."""
        async with contextlib.nullcontext(conn) if conn else self.pool.connection() as held:
            outermost = not in_transaction(held)
            try:
                case = await cases.lock(held, case_id, begin=outermost)
                if case is None:
                    raise no_such_case(case_id)
                yield case
                starts = conn is None and case.unsaved.needs_run and self.runs.has_room
                await self.save(held, case, commit=outermost, starts=starts, in_run=in_run)
            except Exception:
                if outermost and not held.closed:
                    await held.rollback()
                raise
        self._committed(case, starts)

    async def end_run(self, conn: Connection, case: Case) -> None:
        """`change` in one round trip, for a case as its run read it. May raise `cases.Changed`."""
        await self.save(conn, case, in_run=True)
        self._committed(case, starts=False)

    async def add(self, case: Case) -> None:
        starts = self.runs.has_room
        async with self.pool.connection() as conn:
            await self.save(conn, case, new=True, starts=starts)
        self._committed(case, starts)

    @contextlib.asynccontextmanager
    async def act(
        self, case_id: str, caller: Caller, attempt: str, *, fresh: bool = True
    ) -> AsyncIterator[tuple[Case, GraphConfig, Actor]]:
        """`change` on someone's behalf. A refusal is recorded too, and then raised."""
        groups: Collection[str] = ()
        if self.groups and caller.id:
            async with self.pool.connection() as conn:
                config = self.sections.get(await cases.section_of(conn, case_id) or "")
            groups = config.groups if config else ()
        actor = await self.directory.identify(caller, groups, fresh=fresh)
        refusal = None
        async with self.change(case_id) as case:
            try:
                yield case, self.policy(case), actor
            except Refusal as error:
                refusal = error
                case.note(
                    events.Refused(
                        at=self.clock.now(),
                        actor=caller.id,
                        route=caller.route,
                        action=attempt,
                        reason=error.code,
                    )
                )
        if refusal:
            raise refusal

    async def save(
        self,
        conn: Connection,
        case: Case,
        *,
        new: bool = False,
        commit: bool = False,
        starts: bool = False,
        in_run: bool = False,
    ) -> None:
        """Atomic in itself, so a new case needs no transaction around it. `in_run` ends the run."""
        if case.parent and not new and case.unsaved.events:
            await self._tell_parent(conn, case.parent, case)
        if self.sandbox:
            marked = (event.model_copy(update={"sandbox": True}) for event in case.unsaved.events)
            case.unsaved.events = list(marked)
        jobs = self.queue.statement(conn, work.after_change(case, runs_here=starts or in_run))
        await cases.save(
            conn, case, self.policy(case), jobs, new=new, commit=commit, ends_run=in_run
        )

    async def enqueue(self, *jobs: work.Job) -> None:
        async with self.pool.connection() as conn:
            await self.queue.add(conn, jobs)

    async def _tell_parent(self, conn: Connection, parent_id: str, child: Case) -> None:
        delivery = _DELIVERY.get(child.status, "pending")
        async with self.change(parent_id, conn) as parent:
            for place, entry in enumerate(parent.follow_ups):
                if entry.id == child.id and entry.delivery != delivery:
                    parent.follow_ups[place] = entry.model_copy(update={"delivery": delivery})
                    parent.note(
                        events.Delivery(at=self.clock.now(), follow_up=child.id, status=delivery)
                    )

    def _committed(self, case: Case, starts: bool) -> None:
        if starts:
            self.runs.start(case.id)
        if noted := case.unsaved.events:  # their kinds only: values stay in the database
            kinds = ", ".join(event.kind for event in noted)
            log.info(kinds, extra={"case": case.id, "actor": noted[0].actor})
