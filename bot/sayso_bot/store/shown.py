"""The Slack messages that show a case's values, so that an erasure can find them.

Cards have a table of their own. They are added here when their case is erased.
"""

from collections.abc import Iterable

from sayso_bot.store.database import Connection


async def note(conn: Connection, case_ids: Iterable[str], channel: str, ts: str) -> None:
    """Remember a message that has just been posted. If its case was erased meanwhile, it is due."""
    # The lock puts this either before an erasure, which then finds the row, or after it.
    sql = """insert into sayso.shown (case_id, channel, ts, due_at)
        select id, %s, %s, case when erased = 'values' then now() end
        from sayso.cases where id = %s for share
        on conflict (case_id, channel, ts) do update set due_at = excluded.due_at"""
    for case_id in set(case_ids):
        await conn.execute(sql, [channel, ts, case_id])
