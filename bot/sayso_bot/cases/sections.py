"""Keeping replicas agreed on policy while a deploy replaces one config with another.

The replica that started last has the say. The others take over its policy, so that a card and a
vote do not depend on which replica handles them. What they run stays as they loaded it.
"""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Mapping
from typing import Any

from pydantic import ValidationError

from sayso_bot import background
from sayso_bot.cases import work
from sayso_bot.cases.desk import Desk
from sayso_bot.config import GraphConfig
from sayso_bot.store import job_tables, sections
from sayso_bot.store.database import Connection, Unavailable, transaction

log = logging.getLogger(__name__)

_FOLLOW_EVERY = 0.5  # seconds
_ALL_HAVE_FOLLOWED_AFTER = 2


async def publish(
    conn: Connection, queue: work.Queue, current: Mapping[str, GraphConfig], *, sandbox: bool
) -> dict[str, GraphConfig]:
    """Store this replica's config, and have waiting cases follow a policy that has changed.

    Returns every section that may have cases, with those that have left the config.
    """
    async with transaction(conn):
        await sections.check_owner(conn, sandbox=sandbox)
        before = _readable(await sections.known(conn))
        configs = {n: c.model_dump(mode="json", exclude_none=True) for n, c in current.items()}
        await sections.remember(conn, configs, sandbox=sandbox)
        again = [name for name in current if name in before]
        changed = [name for name in again if before[name].in_force != current[name].in_force]
        delay = _ALL_HAVE_FOLLOWED_AFTER if await job_tables.has_live_workers(conn) else 0
        jobs = [work.refresh(name, changed=True, delay=delay) for name in changed]
        if sandbox:  # a new sandbox is empty, so the cards that wait are posted again
            jobs += [work.refresh(name, changed=False) for name in again]
        await queue.add(conn, jobs)
    return {**before, **current}


async def stored(conn: Connection, name: str) -> GraphConfig:
    """Return a section as the last replica stored it, for work that is done without a desk."""
    return GraphConfig.model_validate((await sections.known(conn))[name])


@contextlib.asynccontextmanager
async def following(desk: Desk) -> AsyncIterator[None]:
    """Keep the desk's policies in step with those that a later replica stores."""
    async with background.running(_follow(desk)):
        yield


async def _follow(desk: Desk) -> None:
    seen: dict[str, Any] = {}
    while True:
        await asyncio.sleep(_FOLLOW_EVERY)
        with contextlib.suppress(Unavailable):
            async with desk.pool.connection() as conn:
                stored = await sections.known(conn)
            if stored != seen:
                seen = stored
                newer = {n: _with_policy(desk, n, c) for n, c in _readable(stored).items()}
                desk.sections = {**desk.sections, **newer}


def _with_policy(desk: Desk, name: str, stored: GraphConfig) -> GraphConfig:
    own = desk.sections.get(name, stored)
    if own.in_force == stored.in_force:
        return own
    log.info("a replica that started later has changed the policy of %s; this one follows", name)
    return own.with_policy(stored)


def _readable(stored: Mapping[str, Any]) -> dict[str, GraphConfig]:
    """Leave out the sections with settings that only a newer Sayso knows."""
    configs = {}
    for name, config in stored.items():
        with contextlib.suppress(ValidationError):
            configs[name] = GraphConfig.model_validate(config)
    return configs
