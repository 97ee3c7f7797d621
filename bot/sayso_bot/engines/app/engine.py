"""The app engine. It runs nothing: it hands each case over, for the application to claim.

The application's own requests are served by `cases/application/`.
"""

import asyncio
import time
from dataclasses import dataclass
from typing import Any

from sayso_bot.config import GraphConfig
from sayso_bot.engines.app import known
from sayso_bot.engines.base import Look, Result, Run, Start
from sayso_bot.rules.errors import Invalid
from sayso_bot.rules.outcomes import Failed, Fate, HandedOver, Stopped, Unsure
from sayso_bot.store import thread_holds
from sayso_bot.store.database import Pool

NO_OUTCOME = "The application claimed the answer, and never said what came of it."

# Both in seconds.
_REVOKE_AFTER = 10  # what a resume gets to finish after a cancel
_LOOK_EVERY = 0.2


@dataclass(frozen=True)
class AppEngines:
    """Makes the engine of each graph that runs in an application."""

    pool: Pool

    async def get(self, name: str, config: GraphConfig) -> "AppEngine":
        return AppEngine(name, self.pool)


@dataclass(frozen=True)
class AppEngine:
    section: str
    pool: Pool

    def check(self, start: Start | None, context: Any) -> None:
        raise Invalid(
            f"Graph {self.section} runs in your application, so Sayso cannot start, restart or "
            "adopt its threads. Run it there, inside `approvals.turn(...)` of sayso.connect.",
            "runs_in_app",
        )

    async def look(self, thread_id: str) -> Look:
        """Say what the application last reported."""
        async with self.pool.connection() as conn:
            reported = await known.load(conn, self.section, thread_id)
            state = await thread_holds.reported_state(conn, self.section, thread_id)
        pauses = [interrupt.paused() for interrupt in reported.interrupts]
        nodes = list(dict.fromkeys(paused.node for paused in pauses))
        return Look(exists=True, pauses=pauses, next=nodes, state=state)

    async def run(self, run: Run) -> Result:
        if run.start and not run.only_look:
            error = f"Graph {self.section} runs in your application, so it cannot be a follow-up."
            return Result(Failed(error, retryable=False))
        if not run.only_look:
            return Result(HandedOver())
        await self._end_claim(run.thread.id, run.thread.case_id)
        async with self.pool.connection() as conn:
            handover = (await known.load(conn, self.section, run.thread.id)).handover
        fates: dict[str, Fate] = {handover.interrupt.key: Unsure(NO_OUTCOME)} if handover else {}
        return Result(Stopped(), fates)

    async def _end_claim(self, thread_id: str, case_id: str) -> None:
        """Wait for the resume to report or to lapse, so that the record has what it did."""
        revoke_at = time.monotonic() + _REVOKE_AFTER
        while True:
            async with (
                self.pool.connection() as conn,
                thread_holds.change(conn, self.section, thread_id) as hold,
            ):
                if hold.case_id != case_id:
                    return
                if not hold.live:
                    hold.release()
                    return
                hold.revoked = hold.revoked or time.monotonic() >= revoke_at
            await asyncio.sleep(_LOOK_EVERY)
