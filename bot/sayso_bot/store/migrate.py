"""Numbered migrations, safe when several replicas start at once."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator
from importlib.resources import files

import psycopg

from sayso_bot.rules.errors import SetupError
from sayso_bot.store.database import LOCK_SPACE, MIGRATION_LOCK, Connection, connect, rows, value

log = logging.getLogger(__name__)

_LEASES = "0003_leases"  # a replica from before it runs cases without a lease
_REPEAT_NOTICE_AFTER = 30  # seconds
_REPLICAS_WITHOUT_LEASES = """select count(*) from pg_stat_activity
    where datname = current_database() and application_name ~ '^sayso (jobs$|pulse |run )'"""


def _scripts() -> dict[str, str]:
    found = (f for f in (files(__package__) / "migrations").iterdir() if f.name.endswith(".sql"))
    return dict(sorted((f.name.removesuffix(".sql"), f.read_text("utf-8")) for f in found))


async def pending(conn: Connection) -> list[str]:
    """List the migrations that this database still lacks."""
    known = list(_scripts())
    if not await value(conn, "select to_regclass('sayso.migrations')"):
        return known
    done = {name for (name,) in await rows(conn, "select name from sayso.migrations")}
    if newer := sorted(name for name in done - set(known) if name[0].isdigit()):
        raise SetupError(
            f"DATABASE_URL: a newer Sayso has migrated this database ({newer[-1]}). Upgrade Sayso."
        )
    return [name for name in known if name not in done]


@contextlib.asynccontextmanager
async def alone(conn: Connection, url: str) -> AsyncIterator[None]:
    """Wait until `conn` may change the tables, and keep other replicas from doing so meanwhile.

    The lock is held by a transaction on a second connection, because LangGraph's set-up cannot
    run inside one and a pooler would lose a session's lock.
    """
    # Polled, and without parameters: a transaction that waits, or that keeps a statement open,
    # would deadlock with LangGraph's CREATE INDEX CONCURRENTLY.
    lock = f"select pg_try_advisory_xact_lock({LOCK_SPACE}, {MIGRATION_LOCK})".encode()
    async with await connect(url) as holder:
        while True:
            await holder.execute("begin; set local idle_in_transaction_session_timeout = 0")
            if await (await holder.execute(lock)).fetchone() == (True,):
                break
            await holder.rollback()
            await asyncio.sleep(0.1)
        if _LEASES in await pending(conn):
            await _wait_for_older_replicas(conn)
        try:
            yield
        except psycopg.errors.InsufficientPrivilege as error:
            raise SetupError(
                f"DATABASE_URL: {error.diag.message_primary}. "
                "Grant this user CREATE on the database and on its public schema."
            ) from None


async def _wait_for_older_replicas(conn: Connection) -> None:
    waited = 0
    while await value(conn, _REPLICAS_WITHOUT_LEASES):
        if waited % _REPEAT_NOTICE_AFTER == 0:
            log.warning(
                "A replica of an older Sayso is using this database, and the two cannot run "
                "side by side. Stop it: this one is waiting, and will then migrate and start."
            )
        await asyncio.sleep(1)
        waited += 1


async def migrate(conn: Connection) -> None:
    """Apply Sayso's own migrations."""
    for name in await pending(conn):
        async with conn.transaction():
            await is_new(conn, name)
            await conn.execute(_scripts()[name].encode())


async def is_new(conn: Connection, name: str) -> bool:
    """Note, in the open transaction, that a step is being taken. False if it was taken before."""
    if not await value(conn, "select to_regclass('sayso.migrations')"):
        await conn.execute(
            "create schema if not exists sayso;"
            "create table sayso.migrations (name text primary key, at timestamptz default now())"
        )
    record = "insert into sayso.migrations values (%s) on conflict do nothing returning true"
    return bool(await value(conn, record, [name]))
