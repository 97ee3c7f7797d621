"""What every use case works with, and how a case is changed."""

import contextlib
import logging
from collections.abc import AsyncIterator, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sayso_bot.cases import announcing, work
from sayso_bot.cases.directory import Caller as Caller
from sayso_bot.cases.directory import Directory
from sayso_bot.cases.identifying import Identified
from sayso_bot.clock import Clock
from sayso_bot.config import GraphConfig
from sayso_bot.engines.base import Engine
from sayso_bot.engines.registry import Engines
from sayso_bot.rules import events
from sayso_bot.rules.case import Actor, Case
from sayso_bot.rules.errors import Conflict, Refusal, no_such_case
from sayso_bot.rules.webhooks import Receiver
from sayso_bot.store import absences, cases, homes
from sayso_bot.store.database import Connection, Pool, transaction

log = logging.getLogger(__name__)

_DELIVERY = {"done": "delivered", "failed": "failed", "cancelled": "failed"}


@dataclass
class Desk:
    """The services that use cases share, and the one way in which a case is changed."""

    pool: Pool
    clock: Clock
    queue: work.Queue
    directory: Directory
    engines: Engines
    sections: Mapping[str, GraphConfig]  # with those that have left the config but have cases
    startable: Collection[str]
    sandbox: bool
    # Hears of each case that has something to run, so that the run need not wait to be found.
    offer: Callable[[Case], None] = lambda case: None
    receivers: Sequence[Receiver] = ()  # of webhooks
    identified: Identified = field(default_factory=Identified)

    @property
    def groups(self) -> frozenset[str]:
        return frozenset(group for config in self.sections.values() for group in config.groups)

    def policy(self, case: Case) -> GraphConfig:
        if case.section not in self.sections:  # only a newer replica has it so far
            raise Conflict(f"This server does not know graph {case.section} yet. Try again.")
        config = self.sections[case.section]
        if case.graph == case.section:
            return config
        own = next((c for c in self.sections.values() if c.graph == case.graph), None)
        return config.for_follow_up(case.graph, own)

    async def engine(self, case: Case) -> Engine:
        return await self.engines.get(case.section, self.policy(case))

    async def identify(self, caller: Caller) -> Actor:
        """Look up a caller who only reads, for whom groups known a moment ago will do."""
        return await self.directory.identify(caller, self.groups, fresh=False)

    @contextlib.asynccontextmanager
    async def change(
        self, case_id: str, conn: Connection | None = None, *, whole: bool = True
    ) -> AsyncIterator[Case]:
        """Lock a case for the block, then save it with its events and the jobs that they call for.

        All of that is one transaction. With `conn`, it joins one that is open there. Without
        `whole`, the case's settled questions may be abridged.
        """
        borrowed = contextlib.nullcontext(conn) if conn else self.pool.connection()
        async with borrowed as held, transaction(held):
            case = await cases.lock(held, case_id, whole=whole)
            if case is None:
                raise no_such_case(case_id)
            yield case
            await self.save(held, case)
        _log(case)
        if case.need and conn is None:
            self.offer(case)

    async def add(self, case: Case) -> None:
        """Store a new case."""
        async with self.pool.connection() as conn, transaction(conn):
            await self.save(conn, case)
        _log(case)
        if case.need:
            self.offer(case)

    @contextlib.asynccontextmanager
    async def act(
        self, case_id: str, caller: Caller, attempt: str, *, fresh: bool = True
    ) -> AsyncIterator[tuple[Case, GraphConfig, Actor]]:
        """Change a case on someone's behalf. A refusal is recorded too, and then raised."""
        actor = await self._actor_in(case_id, caller, fresh=fresh)
        refusal = None
        async with self.change(case_id, whole=False) as case:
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

    async def save(self, conn: Connection, case: Case) -> None:
        """Write a case, and queue the jobs that its events call for. Call it in a transaction."""
        if case.parent and case.unsaved.revision and case.unsaved.events:
            await self._tell_parent(conn, case.parent, case)
        if self.sandbox:
            marked = (event.model_copy(update={"sandbox": True}) for event in case.unsaved.events)
            case.unsaved.events = list(marked)
        webhooks = await announcing.announce(conn, self.receivers, case, self.policy(case))
        following = work.for_homes(case)
        if following and not await homes.any_open(conn, self.clock.now()):
            following = []
        naming = self.identified.jobs_for(case)
        await self.queue.add(conn, [*work.after_change(case), *webhooks, *following, *naming])
        # Last, because adding to the record takes a lock that other cases' changes may need.
        await cases.save(conn, case, self.policy(case))

    async def enqueue(self, *jobs: work.Job) -> None:
        async with self.pool.connection() as conn:
            await self.queue.add(conn, jobs)

    async def _actor_in(self, case_id: str, caller: Caller, *, fresh: bool) -> Actor:
        """Look up the groups that a case's policy names, and whom the caller may cover for."""
        has_cover = any(config.may_cover for config in self.sections.values())
        if not (caller.id and (self.groups or has_cover)):
            return await self.directory.identify(caller, (), fresh=fresh)
        async with self.pool.connection() as conn:
            config = self.sections.get(await cases.section_of(conn, case_id) or "")
            away = await absences.away(conn, self.clock.now()) if has_cover else {}
        actor = await self.directory.identify(caller, config.groups if config else (), fresh=fresh)
        return replace(actor, roster=replace(actor.roster, away=away))

    async def _tell_parent(self, conn: Connection, parent_id: str, child: Case) -> None:
        delivery = _DELIVERY.get(child.status, "pending")
        async with self.change(parent_id, conn) as parent:
            for place, entry in enumerate(parent.follow_ups):
                if entry.id == child.id and entry.delivery != delivery:
                    # A parent that was erased while its follow-up ran must not get values again.
                    summary = None if parent.erased == "values" else child.summary
                    news = {"delivery": delivery, "summary": summary}
                    parent.follow_ups[place] = entry.model_copy(update=news)
                    parent.note(
                        events.Delivery(at=self.clock.now(), follow_up=child.id, status=delivery)
                    )


def _log(case: Case) -> None:
    """Log the kinds of a case's new events. Their values stay in the database."""
    if noted := case.unsaved.events:
        kinds = ", ".join(event.kind for event in noted)
        log.info(kinds, extra={"case": case.id, "actor": noted[0].actor})
    asked = {event.question for event in noted if isinstance(event, events.Asked)}
    for question in (q for q in case.held_questions if q.number in asked):
        fix = question.prompt.needs_setup
        log.warning("a question is held until sayso.toml has:\n%s", fix, extra={"case": case.id})
