"""Side effects that survive a node's re-run."""

import asyncio
import base64
import hashlib
import inspect
import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any, TypeVar

from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.config import get_config
from langgraph.runtime import get_runtime
from langgraph.store.base import BaseStore, Item
from langgraph.types import interrupt

from sayso._host import (
    CLAIM_CHECK_KEY,
    SCOPE_KEY,
    TAG,
    UNKNOWN_OUTCOME,
    current_host,
    effect_prefix,
    namespace,
)
from sayso._plain import plain

T = TypeVar("T")

_USE_AONCE = "sayso.once is for sync nodes and functions. Use `await sayso.aonce(...)`."
_running: dict[object, object] = {}
# The names used so far. Each run of a node has a context of its own, so a re-run starts afresh.
_used: ContextVar[tuple[str, ...]] = ContextVar("sayso_once_names", default=())


def once(name: str, fn: Callable[[str], T], *, repeatable: bool = False) -> T | None:
    """Call `fn(idempotency_key)` once per case and `name`; a re-run gets the recorded result.

    After a crash or an exception nobody knows whether the effect happened. A `repeatable` one
    runs again with the same key. For any other a person is asked, and if they answer that it
    happened, the result is None.

    A name belongs to the node or tool call that used it first. If that node comes to it again in
    a loop, it gets the recorded result, and the case says so. Any other use is an error.
    """
    if inspect.iscoroutinefunction(fn) or _in_event_loop():
        raise TypeError(_USE_AONCE)
    store, thread_id = _store_and_thread()
    scope = _scope(None if current_host() else store.get(namespace(thread_id), SCOPE_KEY))
    with _effect(name, scope) as effect:
        where = effect.where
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
                effect.check_claim()
                store.put(*where, effect.record, index=False)
        result: T | None = effect.result()
        return result


async def aonce(
    name: str, fn: Callable[[str], Awaitable[T]], *, repeatable: bool = False
) -> T | None:
    """Do what `once` does, in an async node."""
    store, thread_id = _store_and_thread()
    scope = _scope(None if current_host() else await store.aget(namespace(thread_id), SCOPE_KEY))
    with _effect(name, scope) as effect:
        where = effect.where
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
                effect.check_claim()
                await store.aput(*where, effect.record, index=False)
        result: T | None = effect.result()
        return result


def _in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _store_and_thread() -> tuple[BaseStore, str]:
    host = current_host()
    store = host.store if host else get_runtime().store
    thread_id = get_config()["configurable"].get("thread_id")
    if store is None or thread_id is None:
        raise RuntimeError(
            "sayso.once needs a store and a thread_id. A graph that runs in Sayso is given both; "
            "elsewhere, compile the graph with store= and checkpointer=."
        )
    return store, str(thread_id)


def _scope(stored: Item | None) -> str:
    """Return the scope in which effects are recorded.

    Sayso tells its own runs which case they belong to. Other runs find that in the store.
    """
    if host := current_host():
        return host.scope
    return str(stored.value["scope"]) if stored else ""


def _unclaimed() -> None:
    """Do nothing, as the check for a run that has no claim.

    Only a resume in an application has a claim to lose. Sayso's own store checks its lease.
    """


def _user() -> dict[str, Any]:
    """Describe who is calling `once`.

    That is the node, its task and its tool call, and where the task stands.
    """
    metadata = get_config()["metadata"]
    place = metadata["langgraph_checkpoint_ns"]  # "node:task id" for each graph on the way down
    tasks = [part.partition(":") for part in place.split("|") if not part.isdigit()]
    return {
        "node": "/".join(node for node, _, _ in tasks),
        "task": tasks[-1][2],
        "tool_call": metadata.get("lc_tool_call_id"),
        "step": [place.rpartition("|")[0], metadata["langgraph_step"]],
        "branch": plain(metadata["langgraph_path"]),
    }


@contextmanager
def _effect(name: str, scope: str) -> Iterator["_Effect"]:
    effect = _Effect(name, scope)
    # A run that has lost its claim may still be in this effect. It is not a branch of this run.
    slot = id(effect.store), effect.check_claim, effect.key
    if _running.setdefault(slot, effect) is not effect:
        raise RuntimeError(f"Two branches run sayso.once({name!r}). Give each its own name.")
    try:
        yield effect
    finally:
        del _running[slot]


class _Effect:
    """One effect's record. It does no I/O, so that `once` and `aonce` share it."""

    def __init__(self, name: str, scope: str) -> None:
        self.store, thread_id = _store_and_thread()
        host = current_host()
        self._serde = host.serde if host else JsonPlusSerializer()
        self.check_claim = get_config()["configurable"].get(CLAIM_CHECK_KEY, _unclaimed)
        self._user = _user()
        self._task = self._user["task"]
        self._earlier_calls = _used.get().count(name)
        _used.set((*_used.get(), name))
        self.where = namespace(thread_id), effect_prefix(scope) + plain(name)
        identity = [thread_id, scope, name] if scope else [thread_id, name]
        self.key = hashlib.sha256(json.dumps(identity).encode()).hexdigest()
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
            return self._use_again()
        self.check_claim()
        self.record["user"] = self._user
        if attempts and not repeatable:
            answer = self._ask(attempts[-1])
            attempts[-1].update(asked_in=self._task, answer=answer)
            if answer["outcome"] != "run_again":
                self.finish(None)
                self.record["confirmed_by"] = answer["who"]
                return True
        attempts.append({"number": len(attempts) + 1, "at": datetime.now(UTC).isoformat()})
        return True

    def _use_again(self) -> bool:
        """Allow or refuse a call that finds its name finished. True if the record changed."""
        first, user = self.record.get("user"), self._user
        if first is None:  # an older release recorded it
            return False
        other_branch = user["step"] == first["step"] and user["branch"] != first["branch"]
        # A langgraph-prebuilt before 1.2 names no call, and may be upgraded while a task waits.
        same_call = user["tool_call"] == first["tool_call"] or (
            first["tool_call"] is None and user["task"] == first["task"]
        )
        if other_branch or user["node"] != first["node"] or not same_call:
            what = "another tool call" if first["tool_call"] else f"node {first['node']}"
            raise RuntimeError(
                f"sayso.once({self.record['name']!r}) has already run in this case, for {what}, "
                "so this call would do nothing. Give each effect its own name."
            )
        call, skipped = [self._task, self._earlier_calls], self.record.get("skipped", [])
        if call == [first["task"], 0] or call in skipped:  # a re-run of a call that is on record
            return False
        self.record["skipped"] = [*skipped, call]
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
        """Read the result back from the record, so that a first run and a re-run see the same."""
        kind, data = self.record["typed"]
        return self._serde.loads_typed((kind, base64.b64decode(data)))
