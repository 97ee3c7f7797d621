"""The holds on applications' threads, and what the applications have reported.

A transaction that needs both a thread's hold and its case locks the hold first.
"""

import contextlib
import json
from collections.abc import AsyncIterator, Collection
from dataclasses import asdict
from typing import Any

from sayso_bot.rules.thread_holds import LENGTH, Hold
from sayso_bot.store.database import Connection, rows, transaction, value

_COLUMNS = """section, thread_id, clock_timestamp(), holder, until, turn, case_id, revoked,
    turns_wait_until, unreported, last_claim, recheck"""

_SAVE = """update sayso.holds set holder = %(holder)s, until = %(until)s, turn = %(turn)s,
        case_id = %(case_id)s, revoked = %(revoked)s, turns_wait_until = %(turns_wait_until)s,
        unreported = %(unreported)s, last_claim = %(last_claim)s, recheck = %(recheck)s
    where (section, thread_id) = (%(section)s, %(thread_id)s)"""

# A running case without a lease has been handed over: Sayso has nothing to run for it.
_HANDED_OVER = """sayso.cases c join sayso.threads t on t.case_id = c.id
    left join sayso.holds h on (h.section, h.thread_id) = (t.home, t.thread_id)
    where c.status = 'running' and not exists (select from sayso.leases where case_id = c.id)"""


@contextlib.asynccontextmanager
async def change(conn: Connection, section: str, thread_id: str) -> AsyncIterator[Hold]:
    """Lock a thread's hold for the block, and then save it, in one transaction."""
    lock = f"""insert into sayso.holds (section, thread_id) values (%s, %s)
        on conflict (section, thread_id) do update set revoked = holds.revoked
        returning {_COLUMNS}"""
    async with transaction(conn):
        hold = Hold(*(await rows(conn, lock, [section, thread_id]))[0])
        yield hold
        if hold.holder or hold.last_claim or hold.recheck or hold.unreported is not None:
            options = {"turn": hold.turn, "unreported": hold.unreported}
            as_json = {key: json.dumps(each) for key, each in options.items() if each is not None}
            await conn.execute(_SAVE, asdict(hold) | as_json)
        else:  # most conversations never ask anything, and they leave no row
            forget = "delete from sayso.holds where (section, thread_id) = (%s, %s)"
            await conn.execute(forget, [section, thread_id])


async def lock_of_case(conn: Connection, case_id: str) -> list[tuple[str, str]]:
    """Lock the holds of a case's threads, and return the section and the thread of each."""
    sql = """select h.section, h.thread_id from sayso.holds h
        join sayso.threads t on (t.home, t.thread_id) = (h.section, h.thread_id)
        where t.case_id = %s order by h.thread_id for update of h"""
    return await rows(conn, sql, [case_id])


async def load(conn: Connection, section: str, thread_id: str) -> Hold | None:
    sql = f"select {_COLUMNS} from sayso.holds where (section, thread_id) = (%s, %s)"
    found = await rows(conn, sql, [section, thread_id])
    return Hold(*found[0]) if found else None


async def of_claim(conn: Connection, sections: Collection[str], claim_id: str) -> Hold | None:
    """Find the thread that this claim has, or on which it was the last to report."""
    sql = f"""select {_COLUMNS} from sayso.holds where section = any(%(sections)s)
        and ((holder = %(id)s and turn is null) or last_claim = %(id)s)"""
    found = await rows(conn, sql, {"sections": [*sections], "id": claim_id})
    return Hold(*found[0]) if found else None


async def renew_claim(conn: Connection, sections: Collection[str], claim_id: str) -> bool:
    """Extend a claim, and say whether that worked.

    A claim that has lapsed can be renewed too, until another takes its thread.
    """
    sql = """update sayso.holds set until = clock_timestamp() + %s, turns_wait_until = null
        where holder = %s and section = any(%s) and turn is null and not revoked returning true"""
    return bool(await value(conn, sql, [LENGTH, claim_id, [*sections]]))


async def claimable(conn: Connection, section: str, most: int, *, rechecks: bool) -> list[str]:
    """List free threads that need a listener: those with an answer, then those to look at."""
    sql = f"""(select t.thread_id from {_HANDED_OVER}
            and c.section = %(section)s and (h.until is null or h.until <= now())
            order by c.ordinal limit %(most)s)
        union all
        (select h.thread_id from sayso.holds h
            where h.section = %(section)s
              and (h.turn is not null or h.unreported is not null or (h.recheck and %(rechecks)s))
              and (h.until is null or h.until <= now())
              and not exists (select from sayso.threads t join sayso.cases c on c.id = t.case_id
                  where (t.home, t.thread_id) = (h.section, h.thread_id) and c.status = 'failed')
            limit %(most)s)"""
    found = await rows(conn, sql, {"section": section, "most": most, "rechecks": rechecks})
    return [thread for (thread,) in found]


async def count_unclaimed(conn: Connection) -> int:
    """Count the cases that wait for an application, and that no listener is working on."""
    sql = f"select count(*) from {_HANDED_OVER} and (h.case_id is null or h.until <= now())"
    return int(await value(conn, sql))


async def reported(conn: Connection, section: str, thread_id: str) -> str | None:
    """Return, as JSON, what is kept for a thread's unfinished case."""
    sql = """select r.body::text from sayso.reported r join sayso.threads t using (case_id)
        where (t.home, t.thread_id) = (%s, %s)"""
    body: str | None = await value(conn, sql, [section, thread_id])
    return body


async def reported_state(conn: Connection, section: str, thread_id: str) -> Any:
    """Return the state of a thread's unfinished case, which is redacted."""
    sql = """select c.state from sayso.reported r join sayso.threads t using (case_id)
        join sayso.cases c on c.id = r.case_id where (t.home, t.thread_id) = (%s, %s)"""
    return await value(conn, sql, [section, thread_id])


async def keep_reported(conn: Connection, case_id: str, body: str) -> None:
    """Store JSON for a case. The database deletes it when the case ends."""
    sql = """insert into sayso.reported values (%s, %s)
        on conflict (case_id) do update set body = excluded.body"""
    await conn.execute(sql, [case_id, body])
