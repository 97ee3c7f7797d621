"""The lock that a run holds on its case, for as long as its connection lives."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from sayso_bot.rules.errors import NotNow
from sayso_bot.store.database import Connection, Pool, value

FROZEN_AFTER = 15  # seconds without a pulse


def run_name(replica: str) -> str:
    return f"sayso run {replica}"


def pulse_name(replica: str) -> str:
    return f"sayso pulse {replica}"


@contextlib.asynccontextmanager
async def own_case(pool: Pool, case_id: str) -> AsyncIterator[Connection]:
    """Every write of a run must use this connection: no lock, no writes."""
    key = [f"sayso:{case_id}"]
    conn = await pool.getconn()
    locked = None  # unknown, until Postgres has answered
    try:
        # The holder is often just about to let go.
        for pause in (0, 0.005, 0.02, 0.1):
            await asyncio.sleep(pause)
            locked = None
            locked = await value(conn, "select pg_try_advisory_lock(hashtextextended(%s, 0))", key)
            if locked:
                break
        else:
            raise NotNow(1)
        yield conn
        await conn.execute("select pg_advisory_unlock_all()")
        locked = False
    finally:
        if locked is not False:
            await conn.close()  # whatever state it is in, this frees the lock
        await pool.putconn(conn)


async def free_frozen(conn: Connection) -> None:
    """End the runs of a replica whose pulse has stopped. If it wakes, it can write nothing."""
    sql = """select pg_terminate_backend(run.pid) from pg_stat_activity run
        where run.datname = current_database() and run.usename = current_user
          and run.application_name like 'sayso run %%'
          and (select max(pulse.state_change) from pg_stat_activity pulse
               where pulse.application_name = replace(run.application_name, ' run ', ' pulse '))
              < now() - make_interval(secs => %s)"""
    await conn.execute(sql, [FROZEN_AFTER])
