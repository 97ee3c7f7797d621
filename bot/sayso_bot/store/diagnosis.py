"""What `sayso doctor` asks of Postgres. Nothing here writes, locks or sets anything."""

import psycopg
from psycopg import sql as quoting

from sayso_bot.store.database import Connection, value

# `asks` is true at an interrupt. Any other unfinished head is at a static breakpoint, or is
# running, or has crashed: only its graph can tell.
_UNFINISHED = """
    select thread_id, asks from (
        select head.thread_id, head.updated, exists (
            select from {writes} w
            where (w.thread_id, w.checkpoint_ns, w.checkpoint_id, w.channel)
                = (head.thread_id, '', head.checkpoint_id, '__interrupt__')
              and not exists (
                select from {writes} output
                where (output.thread_id, output.checkpoint_ns, output.checkpoint_id, output.task_id)
                    = (w.thread_id, '', w.checkpoint_id, w.task_id) and output.idx >= 0)
        ) asks
        from (select distinct on (thread_id) thread_id, checkpoint_id,
                  nullif(checkpoint->'updated_channels', 'null') updated
              from {checkpoints} c where checkpoint_ns = '' and {unowned}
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


async def unowned_threads(conn: Connection, schema: str) -> list[tuple[str, bool]]:
    """List the unfinished threads that no case owns, and whether each stands at an interrupt."""
    writes = quoting.Identifier(schema, "checkpoint_writes")
    if not await value(conn, "select to_regclass(%s)", [writes.as_string(conn)]):
        return []
    # A case that has ended accounts only for the checkpoints from before its end.
    unowned = quoting.SQL("""not exists (
        select from sayso.threads t join sayso.cases owner on owner.id = t.case_id
        where t.thread_id = c.thread_id and (owner.due_at is not null or (
            select max(e.at) from sayso.audit_events e where e.case_id = owner.id
              and e.kind in ('done', 'cancelled')) > (c.checkpoint->>'ts')::timestamptz))""")
    if not await value(conn, "select to_regclass('sayso.threads')"):
        unowned = quoting.SQL("true")
    checkpoints = quoting.Identifier(schema, "checkpoints")
    sql = quoting.SQL(_UNFINISHED).format(unowned=unowned, writes=writes, checkpoints=checkpoints)
    cursor = await conn.execute(sql)
    return await cursor.fetchall()
