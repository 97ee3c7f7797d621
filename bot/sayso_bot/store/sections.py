"""The last known config of each graph."""

import json
from collections.abc import Mapping
from typing import Any

from sayso_bot.store.database import Connection, rows, value


async def known(conn: Connection) -> dict[str, Any]:
    return dict(await rows(conn, "select name, config from sayso.sections"))


async def remember(conn: Connection, configs: Mapping[str, Any], *, sandbox: bool) -> None:
    sql = """insert into sayso.sections values (%s, %s, %s)
        on conflict (name) do update set config = excluded.config, sandbox = excluded.sandbox"""
    for name, config in sorted(configs.items()):  # one order, for replicas that start together
        await conn.execute(sql, [name, json.dumps(config), sandbox])


async def has_real_cases(conn: Connection) -> bool:
    """Whether unfinished cases belong to a real workspace."""
    sql = """select exists (select from sayso.cases c join sayso.sections s on s.name = c.section
        where c.due_at is not null and not s.sandbox)"""
    return bool(await value(conn, sql))
