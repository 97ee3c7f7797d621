"""What `sayso.once` has recorded in an Agent Server's store."""

import contextlib
from typing import Any

from sayso._host import SCOPE_KEY, effect_facts, effect_prefix, namespace
from sayso_bot.engines.base import Thread
from sayso_bot.engines.server.client import Refused, Server
from sayso_bot.rules.case import Effect


async def present_scope(server: Server, thread_id: str) -> str:
    """Return the scope in which `once` names are recorded on this thread now."""
    item = (await _stored(server, thread_id)).get(SCOPE_KEY)
    return str(item["scope"]) if item else ""


async def recorded(server: Server, thread: Thread) -> list[Effect]:
    """Return the effects of the thread's present case, oldest first."""
    stored, prefix = await _stored(server, thread.id), effect_prefix(thread.scope)
    records = [record for key, record in stored.items() if key.startswith(prefix)]
    records.sort(key=lambda record: record["attempts"][0]["at"])
    return [Effect(**effect_facts(record)) for record in records]


async def free_names(server: Server, thread: Thread) -> None:
    """Let the thread's next case use the names of this one again. Doing it twice does no harm."""
    await server.store(namespace(thread.id), SCOPE_KEY, {"scope": f"after {thread.case_id}"})


async def _stored(server: Server, thread_id: str) -> dict[str, Any]:
    # A server may keep its store from Sayso's key, and most graphs do not use `once`.
    with contextlib.suppress(Refused):
        return await server.stored(namespace(thread_id))
    return {}
