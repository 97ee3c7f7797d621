"""The server engine, for graphs whose threads are on a LangGraph Agent Server."""

import asyncio
import contextlib
import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from sayso._plain import plain
from sayso_bot import settings
from sayso_bot.config import GraphConfig
from sayso_bot.engines.base import Look, Result, Run, Start
from sayso_bot.engines.server import effects, position, runs
from sayso_bot.engines.server.client import (
    Busy,
    Missing,
    Refused,
    Server,
    ServerError,
    Unreachable,
)
from sayso_bot.engines.server.run import ServerRun
from sayso_bot.rules.errors import Invalid, NotNow, SetupError
from sayso_bot.rules.outcomes import Ended, Failed, Fate, Unsure, Void
from sayso_bot.rules.servers import DELETED, ServerConfig

log = logging.getLogger(__name__)

# In seconds. It also gives a request that has timed out the time to arrive or be dropped.
RETRY_AFTER = 5.0
_LOOK_PATIENCE = 5  # seconds; a person is waiting for the answer
_NO_THREAD = "The Agent Server has no such thread. Its threads' ids are UUIDs, in lower case."


@dataclass(frozen=True)
class Sight:
    """A look at a thread, with what else is needed to open a case for it."""

    look: Look
    is_running: bool = False  # then the look says nothing about what it asks
    wants_answer: bool = False
    context: Any = None  # of the run that paused it
    metadata: Mapping[str, Any] = field(default_factory=dict)  # the thread's


class ServerEngines:
    """Makes the engine of each section that names a server, and keeps its connections."""

    def __init__(self) -> None:
        self._engines: dict[tuple[str, str], ServerEngine] = {}

    async def get(self, name: str, config: GraphConfig) -> "ServerEngine":
        assert config.server
        key = name, config.server.model_dump_json()
        if key not in self._engines:
            self._engines[key] = ServerEngine(name, config.server)
        return self._engines[key]

    async def close(self) -> None:
        for engine in self._engines.values():
            await engine.close()


class ServerEngine:
    def __init__(self, name: str, config: ServerConfig) -> None:
        self._name, self._config = name, config
        self._server = Server(config.url, _key(name, config))
        self._known_marks: Mapping[str, str] | None = None

    async def close(self) -> None:
        await self._server.close()

    def check(self, start: Start | None, context: Any) -> None:
        if start is not None:
            raise Invalid(
                f"Graph {self._name} runs on an Agent Server, so start its threads there. "
                "Sayso finds those that pause.",
                "runs_elsewhere",
            )

    async def stopped_threads(self) -> dict[str, str]:
        """List the threads that may wait, each with its last change. Raises `ServerError`."""
        return await self._server.stopped_threads(await self._marks(fresh=True))

    async def sight(self, thread_id: str) -> Sight:
        """Read a thread. Raises `ServerError`."""
        marks = await self._marks()
        try:
            snapshot = await self._server.snapshot(thread_id)
        except Missing:
            await self._marks(fresh=True)  # raises if it is the whole server that is missing
            return Sight(Look(exists=False, obstacle=_NO_THREAD))
        except Busy:
            return Sight(Look(exists=True), is_running=True)
        now = position.read(snapshot, marks)
        if runs.under_way(snapshot.runs):
            return Sight(Look(exists=True, next=now.next, state=now.values), is_running=True)
        scope = await effects.present_scope(self._server, thread_id) if now.pauses else ""
        paused = runs.that_paused(snapshot)
        return Sight(
            Look(True, now.pauses, now.next, now.values, now.obstacle, scope=scope),
            wants_answer=now.wants_answer,
            context=plain(paused and runs.context_of(paused)) or None,
            metadata=snapshot.thread.get("metadata") or {},
        )

    async def look(self, thread_id: str) -> Look:
        try:
            async with asyncio.timeout(_LOOK_PATIENCE):
                return (await self.sight(thread_id)).look
        except TimeoutError:
            raise SetupError(f"Graph {self._name}: The Agent Server is too slow.") from None
        except ServerError as error:
            raise SetupError(f"Graph {self._name}: {error}") from None

    async def run(self, run: Run) -> Result:
        with _waiting_out_outages():
            try:
                return await self._run(run)
            except Refused as error:  # a later run finds the receipt of whatever was sent
                return Result.lost(run, Failed(str(error)))

    async def _run(self, run: Run) -> Result:
        this = ServerRun(self._server, self._name, await self._marks(), run)
        try:
            stand = await this.go()
        except Missing:
            if (await self.sight(run.thread.id)).look.exists:
                raise
            return _deleted(run, this.has_sent)
        done = await effects.recorded(self._server, run.thread)
        if done and isinstance(stand, Ended):
            await effects.free_names(self._server, run.thread)
        seen, messages = plain(this.seen), await self._messages_of_subgraphs(run)
        return Result(
            stand, this.fates, this.state, seen=seen, effects=done, tool_messages=messages
        )

    async def _messages_of_subgraphs(self, run: Run) -> list[Any]:
        """Read the messages of each subgraph that was answered, to learn what its tools did."""
        messages: list[Any] = []
        for namespace in run.subgraphs:
            try:
                messages += plain(await self._server.messages_of_subgraph(run.thread.id, namespace))
            except Refused as error:  # the answer has taken effect, so the case must not fail
                log.warning("A subgraph's tool results could not be read. %s", error)
        return messages

    async def _marks(self, *, fresh: bool = False) -> Mapping[str, str]:
        if fresh or self._known_marks is None:
            self._known_marks = await self._server.marks_of(self._config.assistant)
        return self._known_marks


def _key(name: str, config: ServerConfig) -> str | None:
    if config.key_env is None:
        return None
    key, where = settings.setting(config.key_env), f"graphs.{name}.server.key_env"
    if key is None:
        raise SetupError(f"{where}: that variable is not set. Put the server's API key in it.")
    if not (key.isascii() and key.isprintable()):
        raise SetupError(f"{where}: the key holds a character that a header cannot. Copy it again.")
    return key


@contextlib.contextmanager
def _waiting_out_outages() -> Iterator[None]:
    try:
        yield
    except Unreachable as error:
        log.warning("%s The case waits for it.", error)
        raise NotNow(RETRY_AFTER) from None


def _deleted(run: Run, has_sent: bool) -> Result:
    """Give up the answers of a thread that is gone, along with its receipts."""
    fates: dict[str, Fate] = {
        answer.pause.key: Unsure(DELETED) if has_sent or answer.maybe_sent else Void(DELETED)
        for answer in run.answers
    }
    return Result(Failed(DELETED, retryable=False), fates)
