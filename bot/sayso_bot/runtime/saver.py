"""The checkpointer and store of one run, on the connection that holds the case's lock."""

from collections.abc import Sequence
from typing import Any, cast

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
from sayso_bot.rules.question import Pause
from sayso_bot.runtime import internals
from sayso_bot.runtime.batching import BatchingSaver
from sayso_bot.store.database import Connection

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
        "Bring the node back and Retry, or restart the case."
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
        self.derailed: str | None = None
        self.answer_taken = False
        self._awaited: Pause | None = None
        self._resume: dict[str, Any] = {}
        self._queued: set[str] = set()

    def expect(self, pause: Pause, resume: dict[str, Any]) -> None:
        """Nothing past the pause is saved until the node has taken its answer."""
        self._awaited, self._resume = pause, resume

    def close(self) -> None:
        """The connection goes on to other cases, so stray tasks of this run must lose it."""
        self.conn = cast(Any, None)
        self._store.close()

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        graph = internals.graph_that_is_loading()
        saved = await super().aget_tuple(config)
        self.last_read = saved and internals.without_bare_answers(saved)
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
        if (pause := self._awaited) and not self.answer_taken:
            if task_id == pause.tasks[0].id and internals.answers_in(writes) > pause.answers:
                self.answer_taken = True
                # If LangGraph prepares the task again, as a caller's retry makes it do, it would
                # give the same answer to the task's next question.
                self._resume.clear()
            elif internals.has_output(writes) and any(task_id == t.id for t in pause.tasks):
                self._went_past()
        await self._before_write()
        await super().aput_writes(config, writes, task_id, task_path)

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        # Root only: in a sync subgraph, a checkpoint may overtake the writes that show the answer.
        if self._awaited and not self.answer_taken and not config["configurable"]["checkpoint_ns"]:
            self._went_past()
        await self._before_write()
        return await super().aput(config, checkpoint, metadata, new_versions)

    def _went_past(self) -> None:
        if not self.derailed:
            self.derailed = (
                "The node went on without taking the answer: it no longer asks this question, "
                "or its error handler swallowed the answer. Nothing after that node was run."
            )

    def _checked(
        self, graph: internals.Loading | None, saved: CheckpointTuple | None
    ) -> CheckpointTuple | None:
        """Stops a graph before its first step, if it could walk through a pause."""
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
