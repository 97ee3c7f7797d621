"""Keeping one branch's error from cutting off another branch that has just been answered.

When a task raises, LangGraph cancels the other tasks of its step and drops their results. A branch
that was paying on an approval would lose the proof of that, and pay again after Retry.
"""

import asyncio
from collections.abc import Collection
from typing import Any
from uuid import UUID

from langchain_core.callbacks import AsyncCallbackHandler
from langgraph.errors import GraphBubbleUp


class AnsweredBranches(AsyncCallbackHandler):
    """Holds a root task's error back until the answered root tasks have finished.

    That works because LangChain waits for `on_chain_error` before it lets an error go on.
    """

    def __init__(self, answered: Collection[str]) -> None:
        """`answered` holds the ids of the root tasks that are given an answer."""
        self._answered = set(answered)
        self._task_of: dict[UUID, str] = {}
        self._under_way: set[str] = set()
        self._none_under_way = asyncio.Event()
        self._none_under_way.set()

    async def on_chain_start(
        self, serialized: Any, inputs: Any, *, run_id: UUID, **details: Any
    ) -> None:
        namespace = (details.get("metadata") or {}).get("langgraph_checkpoint_ns", "")
        is_step = any(tag.startswith("graph:step:") for tag in details.get("tags") or ())
        if is_step and "|" not in namespace:  # a task of the root graph, "<node>:<task id>"
            task = self._task_of[run_id] = namespace.rpartition(":")[2]
            if task in self._answered:
                self._under_way.add(task)
                self._none_under_way.clear()

    async def on_chain_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        is_failure = isinstance(error, Exception) and not isinstance(error, GraphBubbleUp)
        if is_failure and run_id in self._task_of:
            self.finished(self._task_of[run_id])
            await self._none_under_way.wait()

    def finished(self, task: str) -> None:
        """Note that a task has failed, or that its result has reached the checkpointer."""
        if task in self._under_way:
            self._under_way.remove(task)
            if not self._under_way:
                self._none_under_way.set()

    def close(self) -> None:
        """Hold nothing back any more, because the run is over."""
        self._none_under_way.set()
