"""The lock that a run holds on its case, for as long as its connection lives."""

import contextlib
from collections.abc import AsyncIterator

from sayso_bot.rules.errors import NotNow
from sayso_bot.store.database import Connection, Pool

FROZEN_AFTER = 15  # seconds without a pulse


def run_name(replica: str) -> str:
    return f"sayso run {replica}"


def pulse_name(replica: str) -> str:
    return f"sayso pulse {replica}"


@contextlib.asynccontextmanager
async def run_connection(pool: Pool) -> AsyncIterator[Connection]:
    """For `cases.begin_run`, and every write of that run: no lock, no writes."""
    conn = await pool.getconn()
    try:
        yield conn
    except NotNow:  # it never had the lock
        raise
    except BaseException:
        await conn.close()  # whatever state it is in, this frees the lock
        raise
    finally:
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
