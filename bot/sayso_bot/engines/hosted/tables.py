"""LangGraph's own checkpointer and store, with every call sent through a run's fence."""

from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import psycopg
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.store.base import BaseStore, Op, Result
from langgraph.store.postgres import PostgresStore
from langgraph.store.postgres.aio import AsyncPostgresStore

from sayso_bot.store import graph_schema
from sayso_bot.store.database import Connection
from sayso_bot.store.fence import Fence, Work

T = TypeVar("T")


async def install(conn: Connection, schema: str) -> None:
    """Create or upgrade LangGraph's tables in this schema."""
    wanted = {
        "checkpoint_migrations": len(PostgresSaver.MIGRATIONS) - 1,
        "store_migrations": len(PostgresStore.MIGRATIONS) - 1,
    }
    if await graph_schema.has_versions(conn, schema, wanted):
        return
    with_any_rows: Any = conn  # both set the kind of row that they need on each cursor
    async with graph_schema.searched_first(conn, schema):
        await AsyncPostgresSaver(with_any_rows).setup()
        await AsyncPostgresStore(with_any_rows).setup()


class FencedSaver(BaseCheckpointSaver[str]):
    """Stores checkpoints through a run's fence, for sync and async callers on any thread."""

    def __init__(self, fence: Fence, serde: SerializerProtocol) -> None:
        super().__init__(serde=serde)
        self.fence = fence

    get_next_version: Any = PostgresSaver.get_next_version

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return self.fence.call(self._with(lambda saver: saver.get_tuple(config)))

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await self.fence.acall(self._with(lambda saver: saver.get_tuple(config)))

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        self.before_checkpoint(config)
        return self.fence.call(
            self._with(lambda saver: saver.put(config, checkpoint, metadata, new_versions))
        )

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        self.before_checkpoint(config)
        return await self.fence.acall(
            self._with(lambda saver: saver.put(config, checkpoint, metadata, new_versions))
        )

    def put_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        kept = self.before_writes(task_id, writes)
        self.fence.call(
            self._with(lambda saver: saver.put_writes(config, kept, task_id, task_path))
        )

    async def aput_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        kept = self.before_writes(task_id, writes)
        await self.fence.acall(
            self._with(lambda saver: saver.put_writes(config, kept, task_id, task_path))
        )

    def get_delta_channel_history(self, **which: Any) -> Mapping[str, Any]:
        return self.fence.call(self._with(lambda saver: saver.get_delta_channel_history(**which)))

    async def aget_delta_channel_history(self, **which: Any) -> Mapping[str, Any]:
        work = self._with(lambda saver: saver.get_delta_channel_history(**which))
        return await self.fence.acall(work)

    def list(self, config: RunnableConfig | None, **which: Any) -> Iterator[CheckpointTuple]:
        return iter(self.fence.call(self._with(lambda saver: [*saver.list(config, **which)])))

    async def alist(
        self, config: RunnableConfig | None, **which: Any
    ) -> AsyncIterator[CheckpointTuple]:
        work = self._with(lambda saver: [*saver.list(config, **which)])
        for saved in await self.fence.acall(work):
            yield saved

    def before_checkpoint(self, config: RunnableConfig) -> None:
        """Let a subclass refuse a checkpoint, by raising."""

    def before_writes(
        self, task_id: str, writes: Sequence[tuple[str, Any]]
    ) -> Sequence[tuple[str, Any]]:
        """Let a subclass refuse a task's writes, or choose which of them are stored."""
        return writes

    def _with(self, use: Callable[[PostgresSaver], T]) -> Work[T]:
        def work(conn: psycopg.Connection[Any], pipeline: psycopg.Pipeline) -> T:
            # Without the pipeline, the saver would commit apart from the check of the lease.
            return use(PostgresSaver(conn, pipeline, self.serde))

        return work


class FencedStore(BaseStore):
    """Reaches the store through a run's fence, for sync and async callers on any thread."""

    supports_ttl = True

    def __init__(self, fence: Fence) -> None:
        self._fence = fence

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return self._fence.call(store_work(ops))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await self._fence.acall(store_work(ops))


def store_work(ops: Iterable[Op]) -> Work[list[Result]]:
    listed = list(ops)  # the work may be repeated after an outage
    return lambda conn, pipeline: PostgresStore(conn, pipe=pipeline).batch(listed)
