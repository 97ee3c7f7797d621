"""Connections to Postgres."""

import contextlib
import select
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any, LiteralString

import psycopg
from psycopg import sql as quoting
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import AsyncConnectionPool

from sayso_bot.rules.errors import SetupError

Connection = psycopg.AsyncConnection[tuple[Any, ...]]
Pool = AsyncConnectionPool[Connection]
Params = Sequence[Any] | Mapping[str, Any] | None
Unavailable = psycopg.OperationalError  # a pool's timeout is one too

JOBS_SCHEMA = "sayso_jobs"
LOCK_SPACE = 1935767923  # "says": the first half of our two-part advisory lock keys
MIGRATION_LOCK, AUDIT_LOCK = 1, 2

# A session that freezes or is cut off must give up its locks.
SESSION = f"""
    select set_config('search_path', current_setting('search_path') || ', {JOBS_SCHEMA}', false),
           set_config('idle_in_transaction_session_timeout', '5s', false),
           set_config('tcp_keepalives_idle', '5', false),
           set_config('tcp_keepalives_interval', '2', false),
           set_config('tcp_keepalives_count', '3', false),
           set_config('jit', 'off', false)
"""
_CLIENT: dict[str, Any] = {
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}


async def connect(url: str, name: str = "sayso") -> Connection:
    return await psycopg.AsyncConnection.connect(
        url, autocommit=True, application_name=name, **_CLIENT
    )


@contextlib.asynccontextmanager
async def first_connection(url: str) -> AsyncIterator[Connection]:
    """For a command's start, where a failure is a wrong setting. The password is never quoted."""
    try:
        password = str(conninfo_to_dict(url).get("password") or "")
    except psycopg.ProgrammingError:
        fix = "Write postgresql://user:password@host:5432/database, with % as %25 and @ as %40."
        raise SetupError(f"DATABASE_URL is not a Postgres address. {fix}") from None
    try:
        conn = await connect(url)
    except psycopg.Error as error:
        cause = str(error).splitlines()[0]
        if len(password) > 3:
            cause = cause.replace(password, "…")
        fix = "Check it, or unset it to use a private Postgres."
        raise SetupError(f"DATABASE_URL: {cause}. {fix}") from None
    async with conn:
        yield conn


def make_pool(url: str, name: str, size: int, timeout: float, setup: str = "") -> Pool:
    async def configure(conn: Connection) -> None:
        await conn.set_autocommit(True)
        await conn.execute(f"{SESSION}; {setup}".encode())

    async def check(conn: Connection) -> None:
        # An idle connection has something to read only if the server hung up. Looking is free,
        # where a test query would add a round trip to every click.
        waiting = select.poll()
        waiting.register(conn.fileno(), select.POLLIN)
        if waiting.poll(0):
            await conn.close()
            await pool.drain()  # the others went with it
            raise Unavailable("the server closed the connection")

    pool: Pool = AsyncConnectionPool(
        url,
        kwargs={"application_name": name, **_CLIENT},
        min_size=1,
        max_size=size,
        timeout=timeout,
        max_idle=60,
        reconnect_timeout=2,  # give up early, so that the next request tries at once
        configure=configure,
        check=check,
        open=False,
    )
    return pool


def in_transaction(conn: Connection) -> bool:
    return conn.pgconn.transaction_status != psycopg.pq.TransactionStatus.IDLE


def literal(conn: Connection, text: str) -> bytes:
    """For statements that are sent together, which cannot have parameters."""
    return quoting.Literal(text).as_bytes(conn)


async def rows(
    conn: Connection, sql: LiteralString, params: Params = None
) -> list[tuple[Any, ...]]:
    return await (await conn.execute(sql, params)).fetchall()


async def value(conn: Connection, sql: LiteralString, params: Params = None) -> Any:
    found = await (await conn.execute(sql, params)).fetchone()
    return found[0] if found else None
