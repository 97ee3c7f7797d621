"""Calls from the client's loop into the application: its graph, and the functions that it gave."""

import asyncio
import copy
import functools
import inspect
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple
from langgraph.pregel import Pregel
from langgraph.types import StateSnapshot

T = TypeVar("T")
Graph = Pregel[Any, Any, Any, Any]


def at(thread_id: str, **where: str) -> Any:
    """Return the config that names a thread, or a namespace or a checkpoint of it."""
    return {"configurable": {"thread_id": thread_id, **where}}


@dataclass
class Application:
    """Uses the graph as the application does: on its event loop if it has one, else in threads."""

    graph: Graph
    loop: asyncio.AbstractEventLoop | None = None
    _sync_only: bool = False  # the checkpointer has no async methods, as with SqliteSaver

    @property
    def saver(self) -> BaseCheckpointSaver[Any]:
        assert isinstance(self.graph.checkpointer, BaseCheckpointSaver)
        return self.graph.checkpointer

    async def use(self, target: Any, method: str, *args: Any, **options: Any) -> Any:
        """Call a method of the graph, its checkpointer or its store, or its async twin."""
        if self.loop and not self._sync_only:
            try:
                return await self._on_loop(lambda: getattr(target, f"a{method}")(*args, **options))
            except NotImplementedError:
                self._sync_only = True
        return await asyncio.to_thread(getattr(target, method), *args, **options)

    async def state(self, thread_id: str, **where: str) -> StateSnapshot:
        state: StateSnapshot = await self.use(self.graph, "get_state", at(thread_id, **where))
        return state

    async def checkpoint(self, thread_id: str, **where: str) -> CheckpointTuple | None:
        config = at(thread_id, **where)
        saved: CheckpointTuple | None = await self.use(self.saver, "get_tuple", config)
        return saved

    async def history(self, thread_id: str, read: Callable[[CheckpointTuple], T]) -> list[T]:
        """Return what `read` makes of each checkpoint of the thread, in every namespace."""
        found: list[T] = await self.use(_History(self.saver), "read", at(thread_id), read)
        return found

    async def call(self, function: Callable[..., Any], *args: Any) -> Any:
        """Call one of the application's functions. One that is not async may block."""
        result = await asyncio.to_thread(function, *args)
        return await self._on_loop(lambda: result) if inspect.isawaitable(result) else result

    async def stream(
        self,
        value: Any,
        each: Callable[[Any], Awaitable[None]],
        before_write: Callable[[], None],
        **options: Any,
    ) -> None:
        """Run the graph, and await `each` for what it streams. `before_write` may stop it."""
        graph = self.graph.copy({"checkpointer": _checked(self.saver, before_write)})
        home = asyncio.get_running_loop()

        async def pass_on(chunk: Any) -> None:
            await each(chunk)

        def run() -> None:
            for chunk in graph.stream(value, **options):
                asyncio.run_coroutine_threadsafe(pass_on(chunk), home).result()

        async def arun() -> None:
            async for chunk in graph.astream(value, **options):
                await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(pass_on(chunk), home))

        await (self._on_loop(arun) if self.loop and not self._sync_only else asyncio.to_thread(run))

    async def _on_loop(self, begin: Callable[[], Awaitable[T]]) -> T:
        async def work() -> T:
            return await begin()

        if self.loop is None:
            return await work()
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work(), self.loop))


@dataclass(frozen=True)
class _History:
    """A checkpointer's `list` and `alist`, as a pair of methods that return when all is read."""

    saver: BaseCheckpointSaver[Any]

    def read(self, config: Any, read: Callable[[CheckpointTuple], T]) -> Iterable[T]:
        return [read(saved) for saved in self.saver.list(config)]

    async def aread(self, config: Any, read: Callable[[CheckpointTuple], T]) -> Iterable[T]:
        return [read(saved) async for saved in self.saver.alist(config)]


def _checked(
    saver: BaseCheckpointSaver[Any], check: Callable[[], None]
) -> BaseCheckpointSaver[Any]:
    """Return a copy of the checkpointer that calls `check` before each write.

    A copy keeps the class, and so whatever else this checkpointer or this LangGraph can do.

    It also keeps the errors of nodes alive. LangGraph knows an error that a handler took by its
    `id()`, so if the error is freed, a later interrupt can get the same id and be dropped.
    """
    errors: list[BaseException] = []

    def guard(write: Callable[..., Any], *, of_a_task: bool) -> Callable[..., Any]:
        @functools.wraps(write)  # LangGraph reads the signature
        def checked(*args: Any, **options: Any) -> Any:
            check()
            writes = args[1] if of_a_task and len(args) > 1 else ()
            errors.extend(value for _, value in writes if isinstance(value, BaseException))
            return write(*args, **options)

        @functools.wraps(write)
        async def achecked(*args: Any, **options: Any) -> Any:
            return await checked(*args, **options)

        return achecked if inspect.iscoroutinefunction(write) else checked

    clone = copy.copy(saver)
    for name in "put", "aput", "put_writes", "aput_writes":
        setattr(clone, name, guard(getattr(saver, name), of_a_task=name.endswith("writes")))
    return clone
