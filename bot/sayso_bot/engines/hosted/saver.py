"""The checkpointer and store of one run, on the connection that holds the case's lock."""

import asyncio
from collections.abc import Coroutine, Sequence
from typing import Any, TypeVar, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.serde.base import SerializerProtocol

from sayso._host import Host, namespace
from sayso_bot.engines.hosted import internals
from sayso_bot.engines.hosted.batching import BatchingSaver
from sayso_bot.rules.question import Pause
from sayso_bot.store.database import Connection

T = TypeVar("T")

NESTED_BREAKPOINT = (
    "A node calls a subgraph that has a static breakpoint, which cannot be told from a crash. "
    "Call interrupt() in the subgraph's node instead."
)


class Derailed(Exception):
    """The run was about to go past a question without its answer."""


async def install(conn: Connection) -> None:
    """Create or upgrade LangGraph's own tables."""
    await AsyncPostgresSaver(cast(Any, conn)).setup()
    await internals.RunStore(cast(Any, conn)).setup()


def node_is_gone(node: str) -> str:
    return (
        f"The thread stands at node {node}, which the graph's present code does not have. "
        "Bring the node back, or restart the case."
    )


class RunSaver(BatchingSaver):
    """LangGraph's saver, watching that an answer is taken, and taken once."""

    def __init__(self, conn: Connection, serde: SerializerProtocol, thread_id: str) -> None:
        super().__init__(conn, serde)
        self._store = internals.RunStore(cast(Any, conn))
        self._store.lock = self.lock  # two locks on one connection would interleave their pipelines
        self.host = Host(serde, self._store)
        self.thread_id = thread_id
        self.last_read: CheckpointTuple | None = None
        self.seen: list[Any] | None = None  # if a list: each value read or written, for redaction
        self.derailed: str | None = None
        self.answer_taken = False
        self._awaited: Pause | None = None
        self._resume: dict[str, Any] = {}
        self._running: list[internals.Loading] = []  # those that might take the answer
        self._queued: set[str] = set()

    def expect(self, pause: Pause, resume: dict[str, Any]) -> None:
        """Nothing past the pause is saved until the node has taken its answer."""
        self._awaited, self._resume = pause, resume

    def close(self) -> None:
        """The connection goes on to other cases, so stray tasks of this run must lose it."""
        self.conn = cast(Any, None)
        self._store.close()
        self._running.clear()

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        graph = internals.graph_that_is_loading()
        saved = await self._at_home(super().aget_tuple(config))
        self.last_read = saved and internals.without_bare_answers(saved)
        if saved and self.seen is not None:
            self.seen.append(dict(saved.checkpoint["channel_values"]))
            self.seen += [{channel: value} for _, channel, value in saved.pending_writes or ()]
        return self._checked(graph, self.last_read)

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return self._checked(internals.graph_that_is_loading(), super().get_tuple(config))

    async def aput_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        if self.seen is not None:
            self.seen += [{channel: value} for channel, value in writes]
        if (pause := self._awaited) and not self.answer_taken:
            if task_id == pause.tasks[0].id and internals.answers_in(writes) > pause.answers:
                self._taken()
            elif internals.has_output(writes) and any(task_id == t.id for t in pause.tasks):
                self._went_past(pause)
        await self._at_home(self._before_write())
        await self._at_home(super().aput_writes(config, writes, task_id, task_path))

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        # Root only: in a sync subgraph, a checkpoint may overtake the writes that show the answer.
        if self._awaited and not self.answer_taken and not config["configurable"]["checkpoint_ns"]:
            self._went_past(self._awaited)
        await self._at_home(self._before_write())
        return await self._at_home(super().aput(config, checkpoint, metadata, new_versions))

    async def _at_home(self, work: Coroutine[Any, Any, T]) -> T:
        """On the connection's loop. A sync node may run a subgraph with `asyncio.run`."""
        if asyncio.get_running_loop() is self.loop:
            return await work
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self.loop))

    def _taken(self) -> None:
        self.answer_taken = True
        # If LangGraph prepares the task again, as a caller's retry makes it do, it would give the
        # same answer to the task's next question.
        self._resume.clear()

    def _went_past(self, pause: Pause) -> None:
        if any(graph.answers_read(pause.tasks[0].id) > pause.answers for graph in self._running):
            self._taken()
        elif not self.derailed:
            self.derailed = (
                "The node went on without taking the answer: it no longer asks this question, "
                "or its error handler swallowed the answer. Nothing after that node was run."
            )

    def _checked(
        self, graph: internals.Loading | None, saved: CheckpointTuple | None
    ) -> CheckpointTuple | None:
        """Stops a graph before its first step, if it could walk through a pause."""
        if graph and self._awaited and not self.answer_taken:
            self._running.append(graph)
        if graph and graph.nested_breakpoint:
            self.derailed = NESTED_BREAKPOINT
        elif (
            graph and saved and (node := internals.missing_node(graph.nodes, graph.channels, saved))
        ):
            self.derailed = node_is_gone(node)
        else:
            return saved
        raise Derailed(self.derailed)

    async def _before_write(self) -> None:
        if self.derailed:
            raise Derailed(self.derailed)
        # A follow-up is stored before the write that says its node has finished.
        for key in self.host.follow_ups.keys() - self._queued:
            where = namespace(self.thread_id)
            await self.host.store.aput(where, key, self.host.follow_ups[key], index=False)
            self._queued.add(key)
