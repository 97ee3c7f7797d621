"""Drafts and model calls. They are in the store, which a rewound checkpoint does not rewind."""

from collections.abc import Callable
from typing import Any

from langgraph.runtime import get_runtime
from langgraph.store.base import BaseStore

from sayso._host import namespace
from sayso._plain import fingerprint

Record = dict[str, Any]


def keep(kind: str, key: str, basis: Any, make: Callable[[], Record]) -> Record:
    """Return what this epoch has under `key`. It is made only if there is nothing yet.

    `basis` is what people said that led to it. If a crash loses their answer and the question has
    to be asked anew, the same key can come up with another answer.
    """
    store, where = _shelf(kind)
    found = store.get(where, key)
    if found and found.value["basis"] == fingerprint(basis):
        return found.value
    record = {**make(), "basis": fingerprint(basis)}
    store.put(where, key, record, index=False)
    return record


def fetch(kind: str, key: str) -> Record:
    store, where = _shelf(kind)
    found = store.get(where, key)
    if found is None:
        raise RuntimeError(f"The store has lost {key} of this lesson's {kind}. Restart the case.")
    return found.value


def _shelf(kind: str) -> tuple[BaseStore, tuple[str, ...]]:
    runtime = get_runtime()
    info = runtime.execution_info
    if runtime.store is None or info is None or info.thread_id is None:
        raise RuntimeError(
            "The lesson workflow needs a store and a thread_id. Sayso supplies both."
        )
    # Each epoch has a thread of its own.
    return runtime.store, (*namespace(str(info.thread_id)), "lesson", kind)
