"""Connections to Postgres.

Sayso also works through a pooler in transaction mode, where each transaction may get another
session. Behind one, it keeps nothing in a session: no lock, no setting and no prepared statement.
"""

import contextlib
import select
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, LiteralString

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import AsyncConnectionPool

from sayso_bot.rules.errors import SetupError
from sayso_bot.store.deadlines import Deadlines

Connection = psycopg.AsyncConnection[tuple[Any, ...]]
Params = Sequence[Any] | Mapping[str, Any] | None
Unavailable = psycopg.OperationalError  # a pool's timeout is one too

LOCK_SPACE = 1935767923  # "says": the first half of our two-part advisory lock keys
MIGRATION_LOCK, AUDIT_LOCK = 1, 2

# A process that freezes or is cut off in a transaction must give up its row locks.
_BEGIN = "begin; set local idle_in_transaction_session_timeout = '5s'"
_PAST_A_LIMIT = "54"  # a class of SQLSTATEs
_CLIENT: dict[str, Any] = {
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}


@dataclass(frozen=True)
class Address:
    """Where the database is, and whether a pooler stands in front of it."""

    url: str = field(repr=False)
    behind_pooler: bool

    def options(self, purpose: str) -> dict[str, Any]:
        """Return the arguments for a connection. A pooler would lose prepared statements."""
        prepare_after = None if self.behind_pooler else 2
        name = f"sayso-{purpose}"
        return {**_CLIENT, "application_name": name, "prepare_threshold": prepare_after}


async def connect(url: str) -> Connection:
    options = Address(url, behind_pooler=True).options("setup")
    return await psycopg.AsyncConnection.connect(url, autocommit=True, **options)


async def address_of(conn: Connection, url: str) -> Address:
    """Find out about a pooler, which gives its clients a process id of its own making."""
    return Address(url, await value(conn, "select pg_backend_pid()") != conn.info.backend_pid)


@contextlib.asynccontextmanager
async def first_connection(url: str) -> AsyncIterator[Connection]:
    """Connect at a command's start, where a failure means a wrong setting.

    The error never quotes the password.
    """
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


class Pool(AsyncConnectionPool[Connection]):
    """Lends connections in autocommit mode, each for a limited time."""

    def __init__(self, address: Address, purpose: str, size: int, patience: float) -> None:
        """`patience` is how many seconds a borrower waits for a free connection."""
        super().__init__(
            address.url,
            kwargs=address.options(purpose),
            min_size=1,
            max_size=size,
            timeout=patience,
            max_idle=60,
            reconnect_timeout=2,  # give up early, so that the next request tries at once
            configure=self._set_up,
            check=self._check_connection,
            open=False,
        )
        self._deadlines = Deadlines()

    @contextlib.asynccontextmanager
    async def connection(self, timeout: float | None = None) -> AsyncIterator[Connection]:
        conn = await self.getconn(timeout)
        try:
            with self._deadlines.limit(conn), read_only_is_an_outage():
                async with conn:  # ends a transaction that is still open
                    yield conn
        except ReadOnly:
            await conn.close()  # after a failover, a new connection finds the new primary
            raise
        finally:
            await self.putconn(conn)

    async def close(self, timeout: float = 5.0) -> None:
        await super().close(timeout)
        self._deadlines.close()

    async def _set_up(self, conn: Connection) -> None:
        # Not in `kwargs`, from which Procrastinate makes its listener's connection.
        await conn.set_autocommit(True)

    async def _check_connection(self, conn: Connection) -> None:
        if has_hung_up(conn):
            await conn.close()
            await self.drain()  # the others went with it
            raise Unavailable("the server closed the connection")


class ReadOnly(Unavailable):
    """Postgres takes no writes, as in a failover or when its disk is full."""


@contextlib.contextmanager
def read_only_is_an_outage() -> Iterator[None]:
    try:
        yield
    except psycopg.errors.ReadOnlySqlTransaction:
        raise ReadOnly("the database is read-only") from None


def is_outage(error: Unavailable) -> bool:
    """Say whether waiting can help. It cannot when a value is past one of Postgres's limits."""
    return not (error.sqlstate or "").startswith(_PAST_A_LIMIT)


def has_hung_up(conn: psycopg.BaseConnection[Any]) -> bool:
    """Say whether the server has closed an idle connection.

    Only then does one have something to read. Looking is free, where a test query would add a
    round trip to every click.
    """
    waiting = select.poll()
    waiting.register(conn.fileno(), select.POLLIN)
    return bool(waiting.poll(0))


@contextlib.asynccontextmanager
async def transaction(conn: Connection, settings: LiteralString = "") -> AsyncIterator[None]:
    """Run the block in a transaction: the one that is open on `conn`, or else a new one.

    `settings` are SET LOCAL statements for a new one.
    """
    if conn.info.transaction_status != psycopg.pq.TransactionStatus.IDLE:
        yield
        return
    await conn.execute(f"{_BEGIN}; {settings}", prepare=False)
    try:
        yield
    except psycopg.errors.IdleInTransactionSessionTimeout:
        raise Unavailable("the transaction stood idle for too long") from None
    except Exception:
        if not conn.closed:
            await conn.rollback()
        raise
    await conn.commit()


async def is_writable(conn: Connection) -> bool:
    return bool(await value(conn, "select current_setting('transaction_read_only') = 'off'"))


async def rows(
    conn: Connection, sql: LiteralString, params: Params = None
) -> list[tuple[Any, ...]]:
    return await (await conn.execute(sql, params)).fetchall()


async def value(conn: Connection, sql: LiteralString, params: Params = None) -> Any:
    found = await (await conn.execute(sql, params)).fetchone()
    return found[0] if found else None
