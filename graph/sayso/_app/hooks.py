"""What the application gives to each resume, and what it wants back from it."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sayso._app.application import Application

log = logging.getLogger("sayso")


@dataclass(frozen=True)
class Resumed:
    """A thread after a resume."""

    thread_id: str
    values: Any
    """The graph's state."""
    waiting: bool
    """True if it has paused again, for another decision."""
    error: str | None = None
    """Why the run has failed, if it has. People can then retry it from its card."""


@dataclass(frozen=True)
class Hooks:
    """The arguments of `sayso.connect` that have these names."""

    config: Any
    context: Any
    on_result: Callable[[Resumed], Any] | None
    on_chunk: Callable[[str, Any], Any] | None
    stream_mode: str | Sequence[str]

    @property
    def modes(self) -> Sequence[str]:
        if self.on_chunk is None:
            return []
        return [self.stream_mode] if isinstance(self.stream_mode, str) else self.stream_mode

    async def config_for(self, application: Application, thread_id: str) -> dict[str, Any]:
        """Return a copy that names the thread and no checkpoint.

        A resume of a checkpoint would fork the thread.
        """
        given = await _value(application, self.config, thread_id) or {}
        kept = {
            key: value
            for key, value in given.get("configurable", {}).items()
            if key not in ("checkpoint_id", "checkpoint_ns")
        }
        configurable = {**kept, "thread_id": thread_id}
        return {**given, "configurable": configurable, "metadata": {**given.get("metadata", {})}}

    async def context_for(self, application: Application, thread_id: str) -> Any:
        return await _value(application, self.context, thread_id)

    async def pass_chunk(
        self, application: Application, thread_id: str, mode: str, chunk: Any
    ) -> None:
        if self.on_chunk and mode in self.modes:
            part = chunk if isinstance(self.stream_mode, str) else (mode, chunk)
            await _notify(application, self.on_chunk, thread_id, part)

    async def pass_result(self, application: Application, resumed: Resumed) -> None:
        if self.on_result:
            await _notify(application, self.on_result, resumed)


async def _value(application: Application, given: Any, thread_id: str) -> Any:
    return await application.call(given, thread_id) if callable(given) else given


async def _notify(application: Application, function: Callable[..., Any], *args: Any) -> None:
    """Call one of the application's functions.

    A customer who has hung up must not fail an approved run, so an error is only logged.
    """
    try:
        await application.call(function, *args)
    except Exception:
        log.exception("A function that was given to sayso.connect raised.")
