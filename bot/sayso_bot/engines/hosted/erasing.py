"""Removing a thread from LangGraph's tables, in the caller's transaction."""

from typing import Any

from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.store.base import Item, PutOp, SearchOp
from langgraph.store.postgres.aio import AsyncPostgresStore

from sayso._host import SCOPE_KEY, effect_prefix, namespace
from sayso_bot.store import graph_schema
from sayso_bot.store.database import Connection

_ALL = 2**31  # a search needs a limit


async def erase_thread(conn: Connection, thread_id: str) -> None:
    """Remove a thread's checkpoints, and all that Sayso keeps for it in the store."""
    await graph_schema.use(conn)
    with_any_rows: Any = conn  # the saver sets the kind of row that it needs on each cursor
    await AsyncPostgresSaver(with_any_rows).adelete_thread(thread_id)
    await _remove(conn, await _records(conn, thread_id))


async def erase_records(conn: Connection, thread_id: str, scope: str) -> None:
    """Remove what Sayso keeps in the store for a thread that goes on without it.

    `scope` is that of the thread's last case, which is done. The `once` records of a newer scope
    stay, or the turn that the other program has begun could repeat an effect.
    """
    await graph_schema.use(conn)
    records = await _records(conn, thread_id)
    present = next((item.value["scope"] for item in records if item.key == SCOPE_KEY), "")
    in_use = () if present == scope else effect_prefix(present)
    done = [item for item in records if item.key != SCOPE_KEY and not item.key.startswith(in_use)]
    await _remove(conn, done)


async def _records(conn: Connection, thread_id: str) -> list[Item]:
    found: Any = await _store(conn).abatch([SearchOp(namespace(thread_id), limit=_ALL)])
    return list(found[0])


async def _remove(conn: Connection, items: list[Item]) -> None:
    if items:
        await _store(conn).abatch([PutOp(item.namespace, item.key, None) for item in items])


def _store(conn: Any) -> AsyncPostgresStore:
    return AsyncPostgresStore(conn)
