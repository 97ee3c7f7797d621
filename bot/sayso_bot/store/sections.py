"""The last known config of each graph."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from sayso_bot.rules.errors import SetupError
from sayso_bot.store.database import Connection, rows, value

_REAL_CASES = (
    "of a real workspace, which sample people must not decide. Unset it, or name another database."
)
_SANDBOX_CASES = (
    "from the sandbox, which must not reach real approvers. Finish or cancel them under "
    "`sayso serve --sandbox`, or name another database."
)


async def known(conn: Connection) -> dict[str, Any]:
    return dict(await rows(conn, "select name, config from sayso.sections"))


async def remember(conn: Connection, configs: Mapping[str, Any], *, sandbox: bool) -> None:
    sql = """insert into sayso.sections (name, config, sandbox, served_at)
        values (%s, %s, %s, now()) on conflict (name) do update
        set config = excluded.config, sandbox = excluded.sandbox, served_at = now()"""
    for name, config in sorted(configs.items()):  # one order, for replicas that start together
        await conn.execute(sql, [name, json.dumps(config), sandbox])


async def serve(conn: Connection, own: Collection[str]) -> frozenset[str]:
    """Note that this replica serves these sections. Returns those that only others serve."""
    sql = """with noted as (
            update sayso.sections set served_at = now() where name in (
                select name from sayso.sections
                where name = any(%(own)s) and served_at < now() - interval '1.5 s'
                for update skip locked))
        select name from sayso.sections
        where name <> all(%(own)s) and served_at > now() - interval '5 s'"""
    return frozenset(name for (name,) in await rows(conn, sql, {"own": [*own]}))


async def check_owner(conn: Connection, *, sandbox: bool) -> None:
    """Refuse to let unfinished cases pass between the sandbox and a real workspace."""
    sql = """select exists (select from sayso.cases c join sayso.sections s on s.name = c.section
        where c.due_at is not null and s.sandbox <> %s)"""
    if await value(conn, sql, [sandbox]):
        whose = _REAL_CASES if sandbox else _SANDBOX_CASES
        raise SetupError(f"DATABASE_URL: this database has unfinished cases {whose}")
