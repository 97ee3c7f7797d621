"""Lifts the hold on a question once config says how to answer it."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator

from sayso_bot import background, logs
from sayso_bot.cases.desk import Desk
from sayso_bot.cases.outcomes import outcome_of
from sayso_bot.engines.base import Result, Waits
from sayso_bot.rules import runs
from sayso_bot.rules.outcomes import Asks
from sayso_bot.store import cases, listings
from sayso_bot.store.database import Unavailable

log = logging.getLogger(__name__)

# An older replica may still hold questions during a deploy, and a server may be down at the start.
_REVIEW_EVERY = 30  # seconds
_LONGEST_DELAY_OF_START = 10


@contextlib.asynccontextmanager
async def reviewing(desk: Desk) -> AsyncIterator[None]:
    """Review each held question once with this replica's config, beginning at once."""
    first_pass = asyncio.Event()
    task = asyncio.create_task(_keep_reviewing(desk, first_pass))
    try:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(first_pass.wait(), _LONGEST_DELAY_OF_START)
        yield
    finally:
        await background.stop([task])


async def _keep_reviewing(desk: Desk, first_pass: asyncio.Event) -> None:
    reviewed: set[tuple[str, int]] = set()
    while True:
        with contextlib.suppress(Unavailable):
            async with desk.pool.connection() as conn:
                held = await listings.held(conn, desk.startable)
            reviewed &= set(held)
            for case_id, last in held:
                if (case_id, last) not in reviewed and await _review(desk, case_id):
                    reviewed.add((case_id, last))
        first_pass.set()
        await asyncio.sleep(_REVIEW_EVERY)


async def _review(desk: Desk, case_id: str) -> bool:
    """Ask a case's held questions as if they were new. Returns False if it must be tried again."""
    try:
        async with desk.pool.connection() as conn:
            before = await cases.load(conn, case_id)
        assert before
        look = await (await desk.engine(before)).look(before.thread_id)
        result = Result(Waits(look.pauses), state=look.state)
        stand = (await outcome_of(result, before, desk.policy(before))).stand
        fresh = {asked.pause.key: asked for asked in stand.asked} if isinstance(stand, Asks) else {}
        async with desk.change(case_id) as case:
            for question in case.held_questions if case.epoch == before.epoch else ():
                if asked := fresh.get(question.pause.key):
                    runs.review_hold(case, desk.policy(case), question, asked, desk.clock.now())
    except Exception as error:
        logs.unexpected(log, f"reviewing the hold of {case_id}", error, level=logging.WARNING)
        return False
    return True
