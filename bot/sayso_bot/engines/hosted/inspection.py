"""Looking at a thread without running it, or waiting for the loop that graphs run on."""

from dataclasses import dataclass
from typing import Any

from sayso._plain import plain
from sayso_bot.engines.hosted.loading import LoadedGraph
from sayso_bot.engines.hosted.position import look
from sayso_bot.engines.hosted.saver import RunSaver
from sayso_bot.engines.hosted.serde import BlockedType
from sayso_bot.store.database import Connection


@dataclass(frozen=True)
class Live:
    exists: bool
    next: list[str]
    asks: bool
    state: Any  # not redacted
    broken: str | None


async def inspect_thread(loaded: LoadedGraph, conn: Connection, thread_id: str) -> Live:
    saver = RunSaver(conn, loaded.serde, thread_id)
    try:
        position = await look(loaded.shape.copy({"checkpointer": saver}), saver, loaded.config)
    except BlockedType as error:
        return Live(True, [], False, None, str(error))
    finally:
        saver.close()
    coming = [w.node for w in position.waiting] + position.idle
    return Live(
        exists=position.head is not None,
        next=list(dict.fromkeys(coming)),
        asks=bool(position.waiting),
        state=plain(position.state.values),
        broken=position.broken,
    )
