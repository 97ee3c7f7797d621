"""Numbered migrations, safe when several replicas start at once."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from importlib.resources import files

import psycopg

from sayso_bot.rules.errors import SetupError
from sayso_bot.store.database import LOCK_SPACE, MIGRATION_LOCK, Connection, rows, value

Installer = Callable[[Connection], Awaitable[None]]


def _scripts() -> dict[str, str]:
    found = (f for f in (files(__package__) / "migrations").iterdir() if f.name.endswith(".sql"))
    return dict(sorted((f.name.removesuffix(".sql"), f.read_text("utf-8")) for f in found))


async def pending(conn: Connection) -> list[str]:
    """The migrations that this database still lacks."""
    known = list(_scripts())
    if not await value(conn, "select to_regclass('sayso.migrations')"):
        return known
    done = {name for (name,) in await rows(conn, "select name from sayso.migrations")}
    if newer := sorted(name for name in done - set(known) if name[0].isdigit()):
        raise SetupError(
            f"DATABASE_URL: a newer Sayso has migrated this database ({newer[-1]}). Upgrade Sayso."
        )
    return [name for name in known if name not in done]


async def migrate(conn: Connection, libraries: Sequence[Installer]) -> None:
    """Ours, then each library's own tables."""
    lock = LOCK_SPACE, MIGRATION_LOCK
    # Polled: a waiting lock deadlocks with LangGraph's CREATE INDEX CONCURRENTLY.
    while not await value(conn, "select pg_try_advisory_lock(%s, %s)", lock):
        await asyncio.sleep(0.1)
    try:
        for name in await pending(conn):
            await apply(conn, name, _scripts()[name])
        for install in libraries:
            await install(conn)
    except psycopg.errors.InsufficientPrivilege as error:
        raise SetupError(
            f"DATABASE_URL: {error.diag.message_primary}. "
            "Grant this user CREATE on the database and on its public schema."
        ) from None
    finally:
        await conn.execute("select pg_advisory_unlock(%s, %s)", lock)


async def apply(conn: Connection, name: str, script: str) -> None:
    """Run a script unless one of this name has run."""
    async with conn.transaction():
        if not await value(conn, "select to_regclass('sayso.migrations')"):
            await conn.execute(
                "create schema if not exists sayso;"
                "create table sayso.migrations "
                "(name text primary key, at timestamptz default now())"
            )
        record = "insert into sayso.migrations values (%s) on conflict do nothing returning true"
        if await value(conn, record, [name]):
            await conn.execute(script.encode())
