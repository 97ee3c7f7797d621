"""The batching saver stores and reads what LangGraph's own does, whatever LangGraph's version."""

import asyncio
import inspect

import psycopg
import pytest
from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.types import Command

from sayso_bot.engines.hosted.batching import BatchingSaver
from tests.engines.hosted.conftest import ON
from tests.graphs.samples import agents, shapes

AWKWARD = "'; %s %(x)s \\ $1 \" 한글"


class Both(BatchingSaver):
    """Gives each write to LangGraph's saver too, under the thread "theirs"."""

    def __init__(self, theirs):
        super().__init__(theirs.conn, theirs.serde)
        self.theirs, self.lock = theirs, theirs.lock

    async def aput(self, config, *rest):
        await self.theirs.aput(moved(config), *rest)
        return await super().aput(config, *rest)

    async def aput_writes(self, config, *rest, **options):
        await self.theirs.aput_writes(moved(config), *rest, **options)
        await super().aput_writes(config, *rest, **options)


def moved(config):
    return {**config, "configurable": {**config["configurable"], "thread_id": "theirs"}}


async def head(saver):
    saved = await saver.aget_tuple(ON)
    assert saved.checkpoint.pop("pending_sends", []) == []  # LangGraph's copy adds this old key
    return saved


async def test_the_rows_and_the_reads_are_those_of_langgraphs_saver(saver):
    graph = shapes.nested_parallel().compile(ours := Both(saver))
    result = await graph.ainvoke({"amount": AWKWARD, "log": [AWKWARD]}, ON, durability="sync")
    answer = {result["__interrupt__"][0].id: [{"type": "response", "args": AWKWARD}]}
    await graph.ainvoke(Command(resume=answer), ON, durability="sync")

    for table in "checkpoints", "checkpoint_blobs", "checkpoint_writes":
        sql = f"select (to_jsonb(r) - 'thread_id')::text from {table} r where thread_id = %s"
        rows = [await (await saver.conn.execute(sql, [t])).fetchall() for t in ("t", "theirs")]
        assert sorted(rows[0]) == sorted(rows[1]) != []
    for _ in "from the table", "from the kept row":
        assert await head(ours) == await head(saver)


async def test_a_kept_row_is_not_changed_by_its_reader_and_never_outlives_a_write(saver):
    ours = BatchingSaver(saver.conn, saver.serde)
    graph = agents.agent("batched", [agents.PAY]).copy({"checkpointer": ours})
    assert await ours.aget_tuple(ON) is None
    await graph.ainvoke(agents.HELLO, ON)
    first = await ours.aget_tuple(ON)
    first.checkpoint["channel_versions"].clear()
    assert await head(ours) == await head(saver)

    saved = await ours.aget_tuple(ON)
    await ours.aput_writes(saved.config, [("log", "late")], "task")
    assert ("task", "log", "late") in (await ours.aget_tuple(ON)).pending_writes


async def test_a_write_that_postgres_refuses_does_not_take_its_batch_with_it(saver):
    ours = BatchingSaver(saver.conn, saver.serde)
    place = {"configurable": {"thread_id": "t", "checkpoint_ns": ""}}
    saved = await ours.aput(place, empty_checkpoint(), {}, {})
    bad = {**empty_checkpoint(), "channel_values": {"text": "\0"}}
    results = await asyncio.gather(
        ours.aput_writes(saved, [("log", "kept")], "task"),
        ours.aput(saved, bad, {}, {}),
        return_exceptions=True,
    )
    assert (results[0], isinstance(results[1], psycopg.DataError)) == (None, True)
    assert (await saver.aget_tuple(ON)).pending_writes == [("task", "log", "kept")]


@pytest.mark.parametrize("method", ["put", "put_writes", "get_tuple"])
def test_the_methods_that_are_replaced_take_what_they_did(method):
    def parameters(kind, name):
        return list(inspect.signature(getattr(kind, name)).parameters)

    ours = parameters(BatchingSaver, f"a{method}")
    assert ours == parameters(AsyncPostgresSaver, f"a{method}") == parameters(PostgresSaver, method)
