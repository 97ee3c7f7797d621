"""How a run reads and writes LangGraph's tables.

Each call borrows a connection, and checks the run's lease in the same transaction. So no
connection is held while a node works, and a run that has lost its lease writes nothing.

The calls are blocking ones, made on a few threads of their own. That serves sync nodes and async
nodes on any event loop alike, and it costs less than psycopg's async connections do.
"""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

import psycopg
from psycopg_pool import ConnectionPool

from sayso_bot.store.database import (
    Address,
    Params,
    ReadOnly,
    Unavailable,
    has_hung_up,
    is_outage,
    read_only_is_an_outage,
)
from sayso_bot.store.deadlines import Deadlines
from sayso_bot.store.leases import LeaseLost

T = TypeVar("T")
SyncConnection = psycopg.Connection[Any]
Work = Callable[[SyncConnection, psycopg.Pipeline], T]

CONNECTIONS = 6
_RETRY_AFTER = 0.5  # seconds
_LEASE_LOST = "SY001"  # the SQLSTATE that sayso.fence raises


class GraphTables:
    """The connections and threads that all runs of a process share."""

    def __init__(self, address: Address, schema: str) -> None:
        """`schema` is the one that holds LangGraph's tables."""
        self._schema = schema
        self._pool: ConnectionPool[SyncConnection] = ConnectionPool(
            address.url,
            kwargs={**address.options("graphs"), "autocommit": True},
            min_size=1,
            max_size=CONNECTIONS,
            timeout=2,
            max_idle=60,
            reconnect_timeout=2,
            check=self._check_connection,
            open=True,
        )
        self._deadlines = Deadlines()
        self.threads = ThreadPoolExecutor(CONNECTIONS, "sayso-tables")

    def close(self) -> None:
        self._pool.close()
        self._deadlines.close()
        self.threads.shutdown(wait=False)

    def transact(self, token: int | None, work: Work[T]) -> T:
        """Check the lease and do `work` in one transaction. Without a token, none is checked."""
        with self._pool.connection() as conn, self._deadlines.limit(conn):
            try:
                with read_only_is_an_outage():
                    return self._in_one_pipeline(conn, token, work)
            except ReadOnly:
                conn.close()  # after a failover, a new connection finds the new primary
                raise

    def _in_one_pipeline(self, conn: SyncConnection, token: int | None, work: Work[T]) -> T:
        """Run some work in one round trip.

        Postgres runs a pipeline as one transaction, so `work` must stay within it.
        """
        try:
            with conn.pipeline() as pipeline:
                if token is None:
                    place = "select set_config('search_path', quote_ident(%s), true)"
                    conn.execute(place, [self._schema])
                else:
                    conn.execute("select sayso.fence(%s, %s)", [token, self._schema])
                return work(conn, pipeline)
        except psycopg.Error as error:
            cause: BaseException = error
            while isinstance(cause, psycopg.errors.PipelineAborted) and cause.__context__:
                cause = cause.__context__  # the first error, which aborted the rest
            if getattr(cause, "sqlstate", None) == _LEASE_LOST:
                raise LeaseLost from None
            raise cause from None

    def _check_connection(self, conn: SyncConnection) -> None:
        if has_hung_up(conn):
            conn.close()
            self._pool.drain()  # the others went with it
            raise Unavailable("the server closed the connection")


class Fence:
    """One run's way to the tables. Its calls take effect one at a time, in the order made."""

    def __init__(self, tables: GraphTables, token: int | None) -> None:
        """Without a token it serves a look at a thread, whose calls are not repeated."""
        self._tables, self._token = tables, token
        self._calls: deque[tuple[Work[Any], Future[Any]]] = deque()
        self._lock = threading.Lock()
        self._closed = False

    def close(self) -> None:
        """Refuse all further calls, which only a node that has outlived its run can make."""
        self._closed = True

    def call(self, work: Work[T]) -> T:
        return self.queue(work).result()

    async def acall(self, work: Work[T]) -> T:
        return await asyncio.wrap_future(self.queue(work))

    async def rows(self, sql: Any, params: Params) -> list[Any]:
        return await self.acall(lambda conn, _: conn.execute(sql, params).fetchall())

    def queue(self, work: Work[T]) -> Future[T]:
        """Put a call in line, without waiting for it."""
        future: Future[T] = Future()
        if self._closed:
            raise LeaseLost
        with self._lock:
            self._calls.append((work, future))
            if len(self._calls) == 1:
                self._tables.threads.submit(self._make_calls)
        return future

    def _make_calls(self) -> None:
        more = True
        while more:
            work, future = self._calls[0]
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._through_outages(work))
                except BaseException as error:
                    future.set_exception(error)
            with self._lock:
                self._calls.popleft()
                more = bool(self._calls)

    def _through_outages(self, work: Work[T]) -> T:
        """Repeat a call until Postgres is back, so that a node's result is never thrown away.

        That is safe because each of LangGraph's writes is an upsert.
        """
        while not self._closed:
            try:
                return self._tables.transact(self._token, work)
            except Unavailable as error:
                if self._token is None or not is_outage(error):
                    raise
            time.sleep(_RETRY_AFTER)
        raise LeaseLost
