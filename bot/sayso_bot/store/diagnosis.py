"""What `sayso doctor` asks of Postgres. Nothing here writes, locks or sets anything."""

import asyncio

import psycopg
from psycopg import sql as quoting

from sayso_bot.store.database import Connection, connect, value

_PATIENCE = 5  # seconds

# `asks` is true at an interrupt. Any other unfinished head is at a static breakpoint, or is
# running, or has crashed: only its graph can tell.
_UNFINISHED = """
    select thread_id, asks from (
        select head.thread_id, head.updated, exists (
            select from checkpoint_writes w
            where (w.thread_id, w.checkpoint_ns, w.checkpoint_id, w.channel)
                = (head.thread_id, '', head.checkpoint_id, '__interrupt__')
              and not exists (
                select from checkpoint_writes output
                where (output.thread_id, output.checkpoint_ns, output.checkpoint_id, output.task_id)
                    = (w.thread_id, '', w.checkpoint_id, w.task_id) and output.idx >= 0)
        ) asks
        from (select distinct on (thread_id) thread_id, checkpoint_id,
                  nullif(checkpoint->'updated_channels', 'null') updated
              from checkpoints c where checkpoint_ns = '' and {unowned}
              order by thread_id, checkpoint_id desc) head
    ) heads
    where asks or exists (select from jsonb_array_elements_text(updated) channel
                          where channel ~ '^(branch:to:|join:|__pregel_tasks$)')
    order by asks desc, thread_id"""


def has_database(server_url: str, name: str) -> bool:
    with psycopg.connect(server_url) as conn:
        return bool(conn.execute("select from pg_database where datname = %s", [name]).rowcount)


async def may_create_tables(conn: Connection) -> bool:
    sql = """select has_database_privilege(current_database(), 'create')
        and has_schema_privilege(current_schema(), 'create')"""
    return bool(await value(conn, sql))


async def keeps_sessions(conn: Connection, url: str) -> bool:
    """Whether each connection has a server session of its own, as a session lock needs.

    It takes no lock: behind such a pooler, the lock could not be given back.
    """
    session = "select pg_backend_pid()"
    mine = await value(conn, session)
    if await value(conn, session) != mine:  # a pooler that takes its sessions in turn
        return False
    async with asyncio.timeout(_PATIENCE), await connect(url) as other, other.transaction():
        # One that reuses the last free session has now given ours away.
        return bool(await value(other, session) != mine == await value(conn, session))


async def unowned_threads(conn: Connection) -> list[tuple[str, bool]]:
    """The unfinished threads that no case owns, each with whether it stands at an interrupt."""
    if not await value(conn, "select to_regclass('checkpoint_writes')"):
        return []
    unowned = quoting.SQL(
        "not exists (select from sayso.threads t where t.thread_id = c.thread_id)"
    )
    if not await value(conn, "select to_regclass('sayso.threads')"):
        unowned = quoting.SQL("true")
    cursor = await conn.execute(quoting.SQL(_UNFINISHED).format(unowned=unowned))
    return await cursor.fetchall()
