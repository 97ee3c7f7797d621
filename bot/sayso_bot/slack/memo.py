"""A short memory for Slack's answers."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from sayso_bot.clock import Clock
from sayso_bot.rules.errors import NotNow
from sayso_bot.slack.gateway import SlackFault

T = TypeVar("T")

_MOST_KEPT = 10_000


class Memo(Generic[T]):
    """Keeps what `fetch` gives for each key. Callers who ask at the same time share one call."""

    def __init__(
        self, fetch: Callable[[str], Coroutine[Any, Any, T]], clock: Clock, keep: timedelta
    ) -> None:
        self._fetch, self._clock, self._keep = fetch, clock, keep
        self._finished: dict[str, tuple[asyncio.Task[T], datetime]] = {}
        self._in_flight: dict[str, asyncio.Task[T]] = {}

    async def get(self, key: str, *, patience: float | None = None, fresh: bool = False) -> T:
        """Return the answer, or what `fetch` raised, or TimeoutError after `patience` seconds.

        With `fresh` it asks again, and uses what it has kept only if Slack is slow or says to wait.
        """
        kept = self._kept(key)
        if kept and not fresh:
            return kept.result()
        if key not in self._in_flight:
            self._in_flight[key] = asyncio.create_task(self._fetch(key))
            self._in_flight[key].add_done_callback(lambda task: self._finish(key, task))
        with contextlib.suppress(*([NotNow, TimeoutError] if kept else [])):
            # Shielded, so that a slow answer still arrives for the next caller.
            return await asyncio.wait_for(asyncio.shield(self._in_flight[key]), patience)
        assert kept
        return kept.result()

    def _kept(self, key: str) -> asyncio.Task[T] | None:
        if key not in self._finished:
            return None
        task, at = self._finished[key]
        return task if at <= self._clock.now() < at + self._keep else None

    def _finish(self, key: str, task: asyncio.Task[T]) -> None:
        del self._in_flight[key]
        if task.cancelled():
            return
        error = task.exception()
        if error and not (isinstance(error, SlackFault) and error.is_an_answer):
            return
        if len(self._finished) >= _MOST_KEPT:
            self._finished.clear()
        self._finished[key] = task, self._clock.now()
