"""LangGraph's Postgres saver, with fewer round trips. The rows and the SQL are LangGraph's own.

Its async saver spends a thread hop and a pipeline on each write, which was a quarter of a case's
cost. Here its sync saver composes the statements, and a step's writes go out together.
"""

import asyncio
import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

import psycopg
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    copy_checkpoint,
)
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.serde.base import SerializerProtocol

from sayso_bot.store.database import Connection


@dataclass(eq=False)
class _Write:
    sql: str
    sent: bool = False


class _Composer(PostgresSaver):
    """Acts as its own cursor, and keeps the statements that it would have run."""

    def __init__(self, conn: Connection, serde: SerializerProtocol) -> None:
        super(PostgresSaver, self).__init__(serde=serde)
        self._binder = psycopg.AsyncClientCursor(conn)
        self._statements: list[str] = []

    @contextlib.contextmanager
    def _cursor(self, *, pipeline: bool = False) -> Iterator[Any]:
        self._statements = []
        yield self

    def execute(self, sql: Any, params: Sequence[Any]) -> None:
        self._statements.append(self._binder.mogrify(sql, params))

    def executemany(self, sql: Any, rows: Iterable[Sequence[Any]]) -> None:
        for params in rows:
            self.execute(sql, params)

    def take(self) -> _Write:
        return _Write(";".join(self._statements))


class BatchingSaver(AsyncPostgresSaver):
    """For one run, which is the thread's only writer."""

    def __init__(self, conn: Connection, serde: SerializerProtocol) -> None:
        super().__init__(cast(Any, conn), serde=serde)
        self._composer = _Composer(conn, serde)
        self._unsent: list[_Write] = []
        self._row: Any = None
        self._heads: dict[tuple[str, str], Any] = {}  # rows read since the last write

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        """Sayso looks at a thread just before LangGraph loads it. One read serves both."""
        place = config["configurable"]
        key = place["thread_id"], place.get("checkpoint_ns", "")
        if place.get("checkpoint_id") or key[1]:
            return await super().aget_tuple(config)
        if key in self._heads:
            row = self._heads.pop(key)
            return row and await self._load_checkpoint_tuple(row)
        saved = await super().aget_tuple(config)
        self._heads[key] = saved and self._row
        return saved

    async def _load_checkpoint_tuple(self, value: Any) -> CheckpointTuple:
        self._row = value
        saved = self._composer._load_checkpoint_tuple(value)
        return saved._replace(checkpoint=copy_checkpoint(saved.checkpoint))  # readers change it

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        saved_as = self._composer.put(config, checkpoint, metadata, new_versions)
        await self._send(self._queue())
        return saved_as

    async def aput_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        self._composer.put_writes(config, writes, task_id, task_path)
        write = self._queue()
        await asyncio.sleep(0)  # the step's checkpoint is right behind
        await self._send(write)

    def _queue(self) -> _Write:
        self._unsent.append(self._composer.take())
        return self._unsent[-1]

    async def _send(self, write: _Write) -> None:
        """Returns once it is committed, with whatever else was waiting."""
        conn = cast(Any, self.conn)
        try:
            async with self.lock:
                if write.sent:
                    return
                batch = list(self._unsent)
                try:
                    await conn.execute(";".join(each.sql for each in batch), prepare=False)
                except psycopg.DataError:  # it may be another's fault
                    batch = [write]
                    await conn.execute(write.sql, prepare=False)
                for each in batch:
                    each.sent = True
                self._unsent = [each for each in self._unsent if not each.sent]
        finally:
            self._heads.clear()
            if not write.sent:
                self._unsent.remove(write)
