"""A thread of an application, locked for one transaction, and the changes to its case."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass

from sayso_bot.cases import threads
from sayso_bot.cases.desk import Desk
from sayso_bot.cases.outcomes import outcome_of
from sayso_bot.engines.app import known
from sayso_bot.engines.app.known import Known
from sayso_bot.engines.base import Result
from sayso_bot.rules import runs
from sayso_bot.rules.case import Case
from sayso_bot.rules.thread_holds import Hold
from sayso_bot.store import cases, thread_holds
from sayso_bot.store.database import Connection


@dataclass
class LockedThread:
    desk: Desk
    conn: Connection
    hold: Hold
    latest: Case | None  # the thread's last case, as this transaction has left it so far
    known: Known

    @property
    def unfinished(self) -> Case | None:
        return self.latest if self.latest and not self.latest.ended else None

    async def history(self) -> threads.History:
        section = self.hold.section
        config = self.desk.sections[section]
        return await threads.history(self.conn, section, config, self.hold.thread_id)

    @contextlib.asynccontextmanager
    async def change(self) -> AsyncIterator[Case]:
        """Change the latest case, and store what is known about it afterwards."""
        assert self.latest
        async with self.desk.change(self.latest.id, self.conn) as case:
            yield case
        self.latest = case
        if not case.ended:
            await known.keep(self.conn, case.id, self.known)

    async def record(self, case: Case, result: Result) -> None:
        """Bring a case that is being changed up to date with what the application says."""
        config = self.desk.policy(case)
        case.begun, case.open_runs = True, 0
        case.sent = list(result.fates) or case.sent
        runs.record(case, config, await outcome_of(result, case, config), self.desk.clock.now())


@contextlib.asynccontextmanager
async def locked(desk: Desk, section: str, thread_id: str) -> AsyncIterator[LockedThread]:
    async with (
        desk.pool.connection() as conn,
        thread_holds.change(conn, section, thread_id) as hold,
    ):
        last = (await threads.history(conn, section, desk.sections[section], thread_id)).last
        latest = await cases.lock(conn, last.id) if last else None
        thread = LockedThread(desk, conn, hold, latest, await known.load(conn, section, thread_id))
        yield thread
    if thread.latest and thread.latest.need:
        desk.offer(thread.latest)
