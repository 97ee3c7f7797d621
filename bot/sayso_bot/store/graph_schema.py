"""Which schema holds LangGraph's tables.

LangGraph names its tables without a schema, so the search path decides where they are. That path
can change: for a role named sayso, Sayso's own schema comes first as soon as it exists. So the
place is found once, and recorded.
"""

import contextlib
from collections.abc import AsyncIterator, Mapping

from psycopg import sql as quoting

from sayso_bot.store.database import Connection, value

# In this order: the tables that Sayso once made in its own schema; tables that exist on the search
# path; the first schema there in which the role may create them.
_FIND = """select coalesce(
    (select nspname from pg_class c join pg_namespace n on n.oid = c.relnamespace
     where c.oid = coalesce(to_regclass('sayso.checkpoints'), to_regclass('checkpoints'))),
    (select name from unnest(current_schemas(false)) with ordinality path (name, place)
     where has_schema_privilege(name, 'create') order by name = 'sayso', place limit 1),
    'sayso')::text"""


async def find(conn: Connection) -> str:
    """Return the recorded schema or, before the first start, the one that will be recorded."""
    if await value(conn, "select to_regclass('sayso.graph_schema')") and (
        recorded := await value(conn, "select name from sayso.graph_schema")
    ):
        return str(recorded)
    return str(await value(conn, _FIND))


async def record(conn: Connection, schema: str) -> None:
    await conn.execute(
        "insert into sayso.graph_schema values (%s) on conflict do nothing", [schema]
    )


async def use(conn: Connection) -> None:
    """Lead LangGraph to its tables for the rest of the open transaction.

    The store finds a namespace by its index only in a plan that is made for that namespace.
    """
    sql = """select set_config('search_path', quote_ident(name), true),
        set_config('plan_cache_mode', 'force_custom_plan', true) from sayso.graph_schema"""
    await conn.execute(sql)


async def has_versions(conn: Connection, schema: str, wanted: Mapping[str, int]) -> bool:
    """Say whether each of LangGraph's tables of migrations has reached the version wanted."""
    for table, version in wanted.items():
        name = quoting.Identifier(schema, table)
        if not await value(conn, "select to_regclass(%s)", [name.as_string(conn)]):
            return False
        reached = quoting.SQL("select from {} where v >= %s").format(name)
        if not (await conn.execute(reached, [version])).rowcount:
            return False
    return True


@contextlib.asynccontextmanager
async def searched_first(conn: Connection, schema: str) -> AsyncIterator[None]:
    """Have new tables go to this schema, outside a transaction as LangGraph's set-up needs.

    The session is left alone where the schema comes first anyway, which a pooler requires.
    """
    if await value(conn, "select current_schema()") == schema:
        yield
        return
    name = quoting.Identifier(schema)
    if not await value(conn, "select to_regnamespace(%s)", [name.as_string(conn)]):
        await conn.execute(quoting.SQL("create schema {}").format(name))
    await conn.execute(quoting.SQL("set search_path = {}").format(name))
    try:
        yield
    finally:
        await conn.execute("reset search_path")
