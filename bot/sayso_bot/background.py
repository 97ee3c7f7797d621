"""Loops that run in the background, and stopping them."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Coroutine, Iterable
from typing import Any

_CANCEL_AGAIN_AFTER = 5  # seconds; a worker takes up to 3 to stop in good order


@contextlib.asynccontextmanager
async def running(*loops: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    """Run these loops for the length of the block."""
    tasks = [asyncio.create_task(loop) for loop in loops]
    try:
        yield
    finally:
        await stop(tasks)


async def stop(tasks: Iterable[asyncio.Task[Any]]) -> None:
    """Cancel these tasks, and wait until they have ended.

    Once is not always enough. Python 3.11's `wait_for`, which the connection pool uses, loses a
    cancellation that comes just as its wait ends.
    """
    left = set(tasks)
    while left:
        for task in left:
            task.cancel()
        try:
            _, left = await asyncio.wait(left, timeout=_CANCEL_AGAIN_AFTER)
        except asyncio.CancelledError:  # whoever is stopping this task has lost patience too
            for task in left:
                task.cancel()
            raise
