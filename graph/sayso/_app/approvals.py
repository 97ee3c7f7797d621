"""`sayso.connect`, and the objects that an application gets from it."""

import asyncio
import contextlib
import logging
import os
import threading
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from types import TracebackType
from typing import Any, Self, TypeVar

from langgraph.checkpoint.base import BaseCheckpointSaver

from sayso._app.application import Application, Graph
from sayso._app.hooks import Hooks, Resumed
from sayso._app.link import Link
from sayso._app.listener import Listener
from sayso._app.position import BREAKPOINT, has_breakpoints
from sayso._app.session import Session
from sayso._app.turns import TurnWork
from sayso._plain import plain

log = logging.getLogger("sayso")

T = TypeVar("T")
_SPARE_THREADS = 32  # for reads and callbacks, beside one thread for each sync resume


def connect(
    name: str,
    graph: Graph,
    *,
    url: str | None = None,
    api_key: str | None = None,
    config: Mapping[str, Any] | Callable[[str], Any] | None = None,
    context: Any = None,
    on_result: Callable[[Resumed], Any] | None = None,
    on_chunk: Callable[[str, Any], Any] | None = None,
    stream_mode: str | Sequence[str] = "updates",
    share_state: bool = True,
    concurrency: int = 10,
) -> "Approvals":
    """Have people decide in Slack on what `graph` asks, while it keeps running in this process.

    `name` is a section of sayso.toml with `runs_in = "app"`. `url` and `api_key` default to
    SAYSO_URL and SAYSO_API_KEY. Nothing is sent until the first turn, or until you listen.

    A resume inherits nothing from the run that paused, so give it its `config` and `context`:
    each as a value, or as a function of the thread's id. `on_chunk(thread_id, chunk)` gets what a
    resume streams in `stream_mode`, and `on_result(resumed)` where it ends up. Any of these
    functions may be async. With `share_state=False`, Sayso is not sent the graph's state.
    `concurrency` is the most threads that a listener resumes at once.
    """
    if not isinstance(getattr(graph, "checkpointer", None), BaseCheckpointSaver):
        raise ValueError("sayso.connect needs a graph that was compiled with checkpointer=.")
    url = (url or os.environ.get("SAYSO_URL", "")).strip()
    api_key = (api_key or os.environ.get("SAYSO_API_KEY", "")).strip()
    if not url.lower().startswith(("http://", "https://")):
        raise ValueError("Set SAYSO_URL, or pass url=, such as https://sayso.example.com.")
    if not api_key:
        raise ValueError("Set SAYSO_API_KEY, or pass api_key=: a key that may resume this graph.")
    if concurrency < 1:
        raise ValueError("concurrency must be at least 1.")
    if has_breakpoints(graph):
        log.warning("A case of graph %s will fail if it comes to this: %s", name, BREAKPOINT)
    hooks = Hooks(config, context, on_result, on_chunk, stream_mode)

    def open_session() -> Session:
        return Session(Link(url, api_key, name), name, share_state=share_state)

    return Approvals(graph, hooks, concurrency, open_session)


class Approvals:
    """One graph's connection to Sayso. `sayso.connect` makes it, and any thread may use it."""

    def __init__(
        self, graph: Graph, hooks: Hooks, concurrency: int, open_session: Callable[[], Session]
    ) -> None:
        self._graph, self._hooks, self._concurrency = graph, hooks, concurrency
        self._open_session = open_session
        self._started: _Background | None = None
        self._starting = threading.Lock()

    def turn(
        self,
        config: Mapping[str, Any],
        *,
        requester: str | None = None,
        approvers: Sequence[str] | None = None,
        subject: str | None = None,
        context: Any = None,
        timeout: float | None = None,
    ) -> "Turn":
        """Put `with` or `async with` around each run of your own on the thread that `config` names.

        It waits until no other turn or resume has the thread, and raises `TimeoutError` after
        `timeout` seconds of that. At its end, what the thread asks goes to Sayso, with the other
        arguments, which mean what they do in `POST /api/cases`. If Sayso is away, the turn goes on.
        """
        thread_id = config.get("configurable", {}).get("thread_id")
        if thread_id is None:
            raise ValueError('turn needs the run\'s config: {"configurable": {"thread_id": ...}}.')
        given = {
            "requester": requester,
            "approvers": approvers,
            "subject": subject,
            "context": context,
        }
        options = {key: plain(value) for key, value in given.items() if value is not None}
        return Turn(self._background(), self._graph, str(thread_id), options, timeout)

    async def listen(self) -> None:
        """Resume threads as people decide, until this task is cancelled.

        The graph runs on the caller's event loop. On cancellation, resumes that are under way get
        20 seconds to finish.
        """
        stop, running = self._start_listener(asyncio.get_running_loop())
        listening = asyncio.wrap_future(running)
        try:
            await asyncio.shield(listening)
        except asyncio.CancelledError:
            stop()
            await listening
            raise

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        """Resume threads for as long as the block lasts.

        This is `listen` for a sync application.
        """
        stop, running = self._start_listener(None)
        try:
            yield
        finally:
            stop()
            running.result()

    def close(self) -> None:
        """End the client's thread and its connections, once no turn or listener is under way."""
        with self._starting:
            if self._started:
                self._started.close()
            self._started = None

    def _start_listener(
        self, loop: asyncio.AbstractEventLoop | None
    ) -> tuple[Callable[[], object], Future[None]]:
        background, application = self._background(), Application(self._graph, loop)
        listener = Listener(background.session, application, self._hooks, self._concurrency)

        def stop() -> None:
            background.loop.call_soon_threadsafe(listener.stop)

        running = background.run(listener.run())
        running.add_done_callback(_log_failure)  # nobody may await it until the application ends
        return stop, running

    def _background(self) -> "_Background":
        """Return the background loop.

        It starts at first use, and again in a forked worker, which inherits no threads.
        """
        with self._starting:
            if self._started is None or self._started.process != os.getpid():
                threads = self._concurrency + _SPARE_THREADS
                self._started = _Background(self._open_session(), threads)
            return self._started


class Turn:
    """A run of the application's own. `Approvals.turn` makes it."""

    _work: TurnWork

    def __init__(
        self,
        background: "_Background",
        graph: Graph,
        thread_id: str,
        options: dict[str, Any],
        timeout: float | None,
    ) -> None:
        self._background, self._graph = background, graph
        self._thread_id, self._options, self._timeout = thread_id, options, timeout

    @property
    def waiting(self) -> bool:
        """Say whether the thread waits for people. New input would withdraw their question.

        Inside the block this says how the turn found the thread, and after it, how it left it.
        """
        return self._work.waiting

    @property
    def case(self) -> dict[str, Any] | None:
        """Return the thread's latest case as the API gives it.

        It is None if the thread has none, or if Sayso is away.
        """
        return self._work.case

    def __enter__(self) -> Self:
        self._begin(None).result()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self._end(raised=kind is not None).result()

    async def __aenter__(self) -> Self:
        beginning = self._begin(asyncio.get_running_loop())
        try:
            await asyncio.shield(asyncio.wrap_future(beginning))
        except asyncio.CancelledError:
            # The caller has gone, so a thread that is granted after all must be let go at once.
            beginning.add_done_callback(lambda done: done.exception() or self._end(raised=True))
            raise
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        await asyncio.shield(asyncio.wrap_future(self._end(raised=kind is not None)))

    def _begin(self, loop: asyncio.AbstractEventLoop | None) -> Future[None]:
        application, session = Application(self._graph, loop), self._background.session
        self._work = TurnWork(session, application, self._thread_id, self._options)
        return self._background.run(self._work.begin(self._timeout))

    def _end(self, *, raised: bool) -> Future[None]:
        return self._background.run(self._work.end(raised=raised))


class _Background:
    """The client's event loop, in a thread that does not keep the process alive."""

    def __init__(self, session: Session, threads: int) -> None:
        self.session, self.process = session, os.getpid()
        self.loop = asyncio.new_event_loop()
        self.loop.set_default_executor(ThreadPoolExecutor(threads, "sayso"))
        self._thread = threading.Thread(target=self.loop.run_forever, name="sayso", daemon=True)
        self._thread.start()

    def run(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self.loop)

    def close(self) -> None:
        self.run(self._wind_down()).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()

    async def _wind_down(self) -> None:
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self.session.link.close()


def _log_failure(listener: Future[None]) -> None:
    if not listener.cancelled() and (error := listener.exception()):
        log.error("Sayso's listener has stopped, so no thread is resumed here. %s", error)
