"""For the commands that go to the database, so that they work while no server runs."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

import psycopg

from sayso_bot import settings
from sayso_bot.cli.postgres import existing_database
from sayso_bot.cli.terminal import Exit, Failure
from sayso_bot.rules import ids
from sayso_bot.rules.errors import SetupError, no_such_case
from sayso_bot.store import audit, listings, migrate
from sayso_bot.store.database import Connection, first_connection

T = TypeVar("T")
_NO_RECORD = (
    "There is no record here. Set DATABASE_URL as the server has it, or run this beside its "
    "sayso.toml. For the cases of `sayso serve --sandbox`, add --sandbox."
)
_NOT_MIGRATED = "An older Sayso wrote this database. Start `sayso serve` once, which migrates it."


def with_database(
    config: Path,
    sandbox: bool,
    work: Callable[[Connection], Awaitable[T]],
    *,
    current: bool = False,
) -> T:
    """Run `work` on the project's database. With `current`, it must have this release's tables."""

    async def connected(url: str) -> T:
        async with first_connection(url) as conn:
            if current and await migrate.pending(conn):
                raise SetupError(_NOT_MIGRATED if await audit.exists(conn) else _NO_RECORD)
            return await work(conn)

    settings.load_env_file(config.parent)
    with existing_database(config.resolve().parent, sandbox=sandbox) as url:
        if url is None:
            raise SetupError(_NO_RECORD)
        try:
            return asyncio.run(connected(url))
        except psycopg.errors.UndefinedTable:
            raise SetupError(_NO_RECORD) from None
        except psycopg.Error as error:
            cause = str(error).partition("\n")[0]
            raise Failure(Exit.UNAVAILABLE, f"The database stopped this: {cause}.") from None


async def case_meant(conn: Connection, typed: str) -> str:
    """Return the id of the case that someone typed, in any letter case."""
    found = await listings.locate(conn, ids.canonical(typed))
    if found is None:
        raise Failure(Exit.NOT_FOUND, no_such_case(typed).message)
    return found.id
