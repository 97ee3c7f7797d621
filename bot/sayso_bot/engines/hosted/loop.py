"""The event loop that graphs run on, apart from the one that acks Slack."""

import asyncio
import concurrent.futures
import contextlib
import threading
from collections.abc import AsyncIterator, Callable, Coroutine
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar

import uvloop

T = TypeVar("T")
P = ParamSpec("P")

_MOST_THREADS = 10_000  # made on demand: one for each sync node that runs, or that hangs
_threads_of_run: ContextVar[set[concurrent.futures.Future[Any]]] = ContextVar("threads_of_run")


class _Executor(concurrent.futures.ThreadPoolExecutor):
    """Runs sync nodes, and notes which run each belongs to, for `threads_joined`."""

    def submit(
        self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> concurrent.futures.Future[T]:
        future = super().submit(fn, *args, **kwargs)
        if (running := _threads_of_run.get(None)) is not None:
            running.add(future)
            future.add_done_callback(running.discard)
        return future


@contextlib.asynccontextmanager
async def threads_joined() -> AsyncIterator[None]:
    """Wait for sync nodes, which carry on when a sibling's error has cancelled their task."""
    running: set[concurrent.futures.Future[Any]] = set()
    token = _threads_of_run.set(running)
    try:
        yield
    finally:
        _threads_of_run.reset(token)
        await asyncio.gather(*map(asyncio.wrap_future, running.copy()), return_exceptions=True)


class GraphLoop:
    """An event loop in a thread of its own, so that a node which blocks it delays no click."""

    def __init__(self) -> None:
        self._loop = uvloop.new_event_loop()
        self._executor = _Executor(_MOST_THREADS, "sayso-node")
        self._loop.set_default_executor(self._executor)
        self._stopping = False
        self._thread = threading.Thread(target=self._supervise, name="sayso-graphs", daemon=True)
        self._thread.start()

    def run(self, work: Coroutine[Any, Any, T]) -> "asyncio.Future[T]":
        return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._loop))

    def stop(self) -> None:
        self._stopping = True
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(2)  # a node may be blocking it
        self._executor.shutdown(wait=False, cancel_futures=True)

    def _supervise(self) -> None:
        while not self._stopping:
            # sys.exit() in a node unwinds the loop. Its run sees the exception like any other.
            with contextlib.suppress(SystemExit, KeyboardInterrupt):
                self._loop.run_forever()
        if leftovers := asyncio.all_tasks(self._loop):
            for task in leftovers:
                task.cancel()
            self._loop.run_until_complete(asyncio.wait(leftovers, timeout=1))
        self._loop.close()
