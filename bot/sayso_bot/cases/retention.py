"""Erasing the cases that have been kept for as long as their graph's `keep` says."""

import logging
import time
from collections.abc import Iterator
from datetime import timedelta

from sayso_bot import logs
from sayso_bot.cases import erasing
from sayso_bot.cases.desk import Desk
from sayso_bot.rules.case import Depth
from sayso_bot.store import database, erasure
from sayso_bot.store.database import Address, Unavailable

log = logging.getLogger(__name__)

_BATCH = 50
_LONGEST_PASS = 5  # seconds, of the ten between two passes
_FAILURES_REST_FOR = timedelta(hours=1)


class Retention:
    """Erases one case in each transaction, on one connection at a time, so that no click waits."""

    def __init__(self, desk: Desk, address: Address) -> None:
        self._desk, self._address = desk, address
        # What has failed is left alone for a while, so that it does not hold up the rest.
        self._failed: set[str] = set()
        self._record_is_broken = False
        self._failures_rest_until = desk.clock.now()

    async def retain(self, timestamp: int | None = None) -> None:
        """Make one pass. Procrastinate gives a periodic task its `timestamp`."""
        if self._desk.clock.now() >= self._failures_rest_until:
            self._failed, self._record_is_broken = set(), False
        deadline, found = time.monotonic() + _LONGEST_PASS, True
        while found and time.monotonic() < deadline:
            found = False
            for section, depth, period in self._periods():
                found |= await self._batch(section, depth, period, deadline)
        async with self._desk.pool.connection() as conn:
            await erasing.queue_wiping(conn, self._desk.queue)

    def _periods(self) -> Iterator[tuple[str, Depth, timedelta]]:
        """Yield how long each graph keeps its values and its state.

        Values come first, since erasing them takes the state along.
        """
        for name, section in self._desk.sections.items():
            if section.keep.values:
                yield name, "values", section.keep.values
            if section.keep.state:
                yield name, "state", section.keep.state

    async def _batch(self, section: str, depth: Depth, period: timedelta, deadline: float) -> bool:
        """Erase the cases that have waited longest. Returns whether there were any."""
        async with self._desk.pool.connection() as conn:
            expired = await erasure.expired(
                conn,
                section,
                depth,
                self._desk.clock.now() - period,
                most=_BATCH,
                but=self._failed,
                first_format=depth == "state" or not self._record_is_broken,
            )
        for case_id in expired:
            try:
                await self._erase(case_id, depth)
            except erasing.NotIntact as error:
                log.error("retention: %s", error)
                self._record_is_broken = True
                self._rest()
                break
            except Exception as error:
                if isinstance(error, Unavailable) and database.is_outage(error):
                    raise
                logs.unexpected(log, f"erasing case {case_id}", error)
                self._failed.add(case_id)
                self._rest()
            if time.monotonic() >= deadline:
                break
        return bool(expired)

    async def _erase(self, case_id: str, depth: Depth) -> None:
        clock, pool = self._desk.clock, self._desk.pool
        async with pool.connection() as conn:
            needs_anchor = depth == "values" and await erasing.needs_anchor(conn, case_id)
        if needs_anchor:  # a check of the whole record can take longer than the pool allows
            async with await database.connect(self._address.url) as conn:
                head = await erasing.anchor(conn, case_id, clock.now())
            log.warning("the record is anchored. Keep its new head for `audit verify`: %s", head)
        async with pool.connection() as conn:
            plan = await erasing.erase(conn, case_id, depth, erasing.BY_RETENTION, clock.now())
        if plan.erases:
            left = "".join(f" Left: {why}" for why in plan.left)
            log.info("erased its %s.%s", depth, left, extra={"case": case_id})

    def _rest(self) -> None:
        self._failures_rest_until = self._desk.clock.now() + _FAILURES_REST_FOR
