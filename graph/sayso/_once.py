"""Side effects that survive a node's re-run."""

import asyncio
import base64
import hashlib
import inspect
import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, TypeVar

from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.runtime import get_runtime
from langgraph.store.base import Item
from langgraph.types import interrupt

from sayso._host import EFFECT_PREFIX, TAG, UNKNOWN_OUTCOME, current_host, namespace
from sayso._plain import plain

T = TypeVar("T")

_USE_AONCE = "sayso.once is for sync nodes and functions. Use `await sayso.aonce(...)`."
_running: dict[tuple[int, str], object] = {}


def once(name: str, fn: Callable[[str], T], *, repeatable: bool = False) -> T | None:
    """Call `fn(idempotency_key)` once per thread and `name`; a re-run gets the recorded result.

    After a crash or an exception nobody knows whether the effect happened. A `repeatable` one
    runs again with the same key. For any other a person is asked, and if they answer that it
    happened, the result is None.
    """
    if inspect.iscoroutinefunction(fn) or _in_event_loop():
        raise TypeError(_USE_AONCE)
    with _effect(name) as effect:
        store, where = effect.store, effect.where
        if effect.resume(store.get(*where), repeatable):
            store.put(*where, effect.record, index=False)
        if not effect.finished:
            try:
                outcome = fn(effect.key)
                if inspect.iscoroutine(outcome):  # never awaited, so it must not count as done
                    outcome.close()
                    raise TypeError(_USE_AONCE)
                effect.finish(outcome)
            except Exception as error:
                effect.fail(error)
                raise
            finally:
                store.put(*where, effect.record, index=False)
        result: T | None = effect.result()
        return result


async def aonce(
    name: str, fn: Callable[[str], Awaitable[T]], *, repeatable: bool = False
) -> T | None:
    """`once`, for async nodes."""
    with _effect(name) as effect:
        store, where = effect.store, effect.where
        if effect.resume(await store.aget(*where), repeatable):
            await store.aput(*where, effect.record, index=False)
        if not effect.finished:
            try:
                pending = fn(effect.key)
                effect.finish(await pending if inspect.isawaitable(pending) else pending)
            except Exception as error:
                effect.fail(error)
                raise
            finally:
                await store.aput(*where, effect.record, index=False)
        result: T | None = effect.result()
        return result


def _in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


@contextmanager
def _effect(name: str) -> Iterator["_Effect"]:
    effect = _Effect(name)
    claim = id(effect.store), effect.key
    if _running.setdefault(claim, effect) is not effect:
        raise RuntimeError(f"Two branches run sayso.once({name!r}). Give each its own name.")
    try:
        yield effect
    finally:
        del _running[claim]


class _Effect:
    """One effect's record. It does no I/O, so that `once` and `aonce` share it."""

    def __init__(self, name: str) -> None:
        runtime, host = get_runtime(), current_host()
        store, info = host.store if host else runtime.store, runtime.execution_info
        if store is None or info is None or info.thread_id is None:
            raise RuntimeError(
                "sayso.once needs a store and a thread_id. Sayso supplies both; elsewhere, "
                "compile the graph with store= and checkpointer=."
            )
        if host:
            host.has_effects = True
        self._serde = host.serde if host else JsonPlusSerializer()
        self._task = info.task_id
        self.store = store
        self.where = namespace(str(info.thread_id)), EFFECT_PREFIX + plain(name)
        self.key = hashlib.sha256(json.dumps([str(info.thread_id), name]).encode()).hexdigest()
        self.record: dict[str, Any] = {"name": plain(name), "attempts": []}

    @property
    def finished(self) -> bool:
        return "result" in self.record

    def resume(self, stored: Item | None, repeatable: bool) -> bool:
        """Settle earlier attempts, and begin another if one is due. True if the record changed."""
        if stored:
            self.record = {**stored.value, "attempts": [dict(a) for a in stored.value["attempts"]]}
        attempts = self.record["attempts"]
        # A task's answers are matched by position, so what it asked once it must always ask.
        for attempt in attempts:
            if attempt.get("asked_in") == self._task:
                self._ask(attempt)
        if self.finished:
            return False
        if attempts and not repeatable:
            answer = self._ask(attempts[-1])
            attempts[-1].update(asked_in=self._task, answer=answer)
            if answer["outcome"] != "run_again":
                self.finish(None)
                self.record["confirmed_by"] = answer["who"]
                return True
        attempts.append({"number": len(attempts) + 1, "at": datetime.now(UTC).isoformat()})
        return True

    def _ask(self, attempt: dict[str, Any]) -> dict[str, Any]:
        answer: dict[str, Any] = interrupt(
            {
                TAG: UNKNOWN_OUTCOME,
                "effect": self.record["name"],
                "attempt": attempt["number"],
                "started": attempt["at"],
                "error": attempt.get("error"),
                "idempotency_key": self.key,
            }
        )
        return answer

    def fail(self, error: Exception) -> None:
        self.record["attempts"][-1]["error"] = plain(f"{type(error).__name__}: {error}")

    def finish(self, result: Any) -> None:
        try:
            kind, data = self._serde.dumps_typed(result)
        except TypeError:  # the effect has happened, so it is recorded whatever it returned
            kind, data = "json", json.dumps(plain(result)).encode()
        shown = json.dumps(plain(result))  # as text, because the store would reorder its keys
        self.record.update(result=shown, typed=[kind, base64.b64encode(data).decode()])

    def result(self) -> Any:
        """Always read back from the record, so that a first run and a re-run see the same."""
        kind, data = self.record["typed"]
        return self._serde.loads_typed((kind, base64.b64decode(data)))
