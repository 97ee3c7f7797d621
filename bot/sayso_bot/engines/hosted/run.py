"""One run of a case's graph: start it, give it one answer, or carry on after a crash."""

import asyncio
import logging
import traceback
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langgraph.errors import GraphDrained, is_invalid_resume
from langgraph.runtime import RunControl
from langgraph.types import Command
from pydantic import ValidationError

from sayso._host import HOST_KEY
from sayso._plain import plain
from sayso_bot import dialects
from sayso_bot.engines.hosted import gates, internals, schemas
from sayso_bot.engines.hosted.importing import describe
from sayso_bot.engines.hosted.internals import Graph
from sayso_bot.engines.hosted.loading import LoadedGraph
from sayso_bot.engines.hosted.loop import threads_joined
from sayso_bot.engines.hosted.position import Position, Waiting, look
from sayso_bot.engines.hosted.report import report
from sayso_bot.engines.hosted.saver import RunSaver
from sayso_bot.rules.case import Case
from sayso_bot.rules.question import Pause, Question
from sayso_bot.rules.runs import Outcome
from sayso_bot.store.database import Connection, Unavailable

log = logging.getLogger(__name__)

_DELETED = "The thread's checkpoints have been deleted. Restart the case to begin again."
_MOVED = "The thread was changed or answered outside Sayso, so the answer was not used."


async def run(
    loaded: LoadedGraph, conn: Connection, case: Case, control: RunControl, *, only_look: bool
) -> Outcome:
    """`case` is as it stood before this run began. `conn` holds its lock."""
    saver = RunSaver(conn, loaded.serde, case.thread_id)
    saver.seen = [] if loaded.config.redact else None  # a subgraph's state is in no snapshot
    this = _Run(loaded, saver, case, control)
    try:
        try:
            async with threads_joined():
                await this.go(only_look)
        except BaseException as error:  # sys.exit() in a node, too
            if conn.closed:
                raise Unavailable("the run has lost its lock") from None
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            await this.interrupted_by(error)
        return await report(this.outcome, this.position, saver, case, loaded.config)
    finally:
        async with saver.lock:
            saver.close()


class _Run:
    graph: Graph

    def __init__(self, loaded: LoadedGraph, saver: RunSaver, case: Case, control: RunControl):
        self.loaded, self.saver, self.case, self.control = loaded, saver, case, control
        self.answers: list[Question] = case.ready
        self.applied = {q.pause.key for q in case.this_epoch if q.applied}
        self.outcome = Outcome()
        self.position: Position | None = None
        self.sent = False

    async def go(self, only_look: bool) -> None:
        host, case = self.saver.host, self.case
        runtime = internals.server_runtime(host.store, case.context, running=True)
        async with self.loaded.open(self._config(), runtime) as made:
            store = host.store if made.store is None else made.store
            self.graph = made.copy({"checkpointer": self.saver, "store": store})
            # Only an answer that an earlier run set out to give can have been given by us.
            if self.answers and case.sent == self.answers[0].pause.key:
                await self._note_if_taken()
            position = await self._look()
            if only_look:
                self.outcome.asks = [] if _at_end(position) else None
            elif self.answers and not self.outcome.applied:
                await self._answer(position, self.answers[0].pause)
            else:
                await self._carry_on(position)

    async def interrupted_by(self, error: BaseException) -> None:
        """Find out what the run did before it stopped."""
        outcome = self.outcome
        if not isinstance(error, GraphDrained):
            outcome.error = self.saver.derailed or describe(error)
            # Without its message, which may hold a secret. The case has the redacted one.
            frames = "".join(traceback.format_tb(error.__traceback__)[-8:])
            log.warning("the graph raised %s", type(error).__name__, extra={"traceback": frames})
        if not hasattr(self, "graph"):
            return
        try:
            # Not `answer_taken` alone: the write that set it may be the one that failed.
            if self.sent and (self.saver.answer_taken or not self.saver.derailed):
                await self._note_if_taken()
            position = await self._look()
        except Exception as unreadable:
            outcome.error = outcome.error or describe(unreadable)
            return
        if self.sent and not outcome.applied:
            if self.saver.derailed:
                outcome.void = self.saver.derailed
            elif isinstance(error, ValidationError) and is_invalid_resume(error):
                outcome.error = None
                self._void(position, _not_accepted(error))

    async def _answer(self, position: Position, pause: Pause) -> None:
        waiting = position.find(pause)
        if waiting is None or waiting.pause.answers != pause.answers:
            self._void(position, _DELETED if position.head is None else position.broken or _MOVED)
        elif waiting.pause.fingerprint != pause.fingerprint:
            self._void(position, "The question changed after it was shown, so it is asked anew.")
        elif pause.gated:
            await self._pass_gate(position, waiting)
        else:
            await self._resume(position, waiting)

    async def _resume(self, position: Position, waiting: Waiting) -> None:
        try:
            resume = {waiting.pause.key: dialects.answer(waiting.raised, self.answers)}
        except ValidationError as error:
            self._void(position, _not_accepted(error))
            return
        self.saver.expect(waiting.pause, resume)
        self.sent = True
        # The saver can hold back only a run that waits for it, so this step is always "sync".
        alone = self.loaded.config.durability != "sync"
        await self._invoke(Command(resume=resume), internals.STRICT_RESUME, one_step=alone)
        if self.saver.answer_taken:  # the run has returned, so that write is stored
            self._note_applied(waiting.pause)
        else:
            await self._note_if_taken()
        position = await self._look()
        stepped = position.head and position.head.checkpoint["id"] != waiting.pause.checkpoint
        if self.outcome.applied and alone and stepped:
            await self._carry_on(position)
        elif self.outcome.applied:
            self._settle(position)
        elif position.find(waiting.pause):
            self._stalled(waiting.node)
            self.outcome.void = self.outcome.error
        else:  # a clean return proves nothing
            self._void(position, "The graph did not take the answer: its code has changed.")

    async def _pass_gate(self, position: Position, waiting: Waiting) -> None:
        pause = waiting.pause
        if edits := dialects.answer(waiting.raised, self.answers):
            try:
                await gates.edit(self.graph, position.state, pause, edits)
            except ValidationError as error:
                self._void(position, _not_accepted(error))
                return
        self._note_applied(pause)
        await self._carry_on(await self._look())

    async def _carry_on(self, position: Position) -> None:
        case = self.case
        self.outcome.rerouted = gates.rerouted(position.state) if self.outcome.applied else None
        if position.head is None and not (case.adopted or case.this_epoch):
            await self._invoke(schemas.typed_input(self.graph, case.input))
        elif position.head and not (case.begun or case.adopted):
            self.outcome.retryable, self.position = False, None
            self.outcome.error = (
                f"The checkpointer already holds a thread {case.thread_id} that is not this case's."
            )
            return
        elif position.idle and not position.broken:
            await self._invoke(None)
        else:
            self._settle(position)
            return
        self._settle(await self._look())

    def _settle(self, position: Position) -> None:
        """The graph has gone as far as it can by itself."""
        if position.head is None or position.broken:
            self.outcome.error = position.broken or _DELETED
        elif position.stumbled:
            self.outcome.error = (
                f"Node {position.stumbled} raised after its answer, and its caller began the "
                "subgraph again. Retry carries on with that answer."
            )
        elif position.idle:
            self._stalled(position.idle[0])
        else:
            self.outcome.asks = []  # the report fills it in, redacted

    def _stalled(self, node: str) -> None:
        self.outcome.retryable = False  # a retry might walk through whatever stopped it
        self.outcome.error = (
            f"Node {node} stopped without asking anything new, most likely at a static "
            "breakpoint in a subgraph that it calls. Call interrupt() there instead."
        )

    def _void(self, position: Position, reason: str) -> None:
        """Nothing runs on the old answer: ask what the thread asks now, or fail."""
        self.outcome.void = reason
        if position.waiting and not position.broken:
            self.outcome.asks = []
        elif reason == _MOVED:
            self.outcome.error = f"{reason} It asks nothing now. Retry carries on from where it is."
        else:
            self.outcome.error = reason

    async def _note_if_taken(self) -> None:
        """From the tables alone."""
        pause, saver = self.answers[0].pause, self.saver
        if pause.gated:
            taken = await gates.was_passed(saver, pause, edited=bool(self.answers[0].edits))
        else:
            taken = await internals.was_answered(saver, saver.thread_id, pause)
        if taken:
            self._note_applied(pause)

    def _note_applied(self, pause: Pause) -> None:
        self.outcome.applied = True
        self.applied.add(pause.key)

    async def _look(self) -> Position:
        withdrawn = {q.pause.key for q in self.case.this_epoch if q.status == "withdrawn"}
        self.position = await look(
            self.graph, self.saver, self.loaded.config, self.applied, withdrawn
        )
        return self.position

    async def _invoke(
        self, value: Any, extra: dict[str, Any] | None = None, *, one_step: bool = False
    ) -> None:
        self.position = None
        await self.graph.ainvoke(
            value,
            self._config(extra),
            context=schemas.typed_context(self.graph, self.case.context),
            durability="sync" if one_step else self.loaded.config.durability,
            interrupt_after="*" if one_step else None,
            control=self.control,
        )

    def _config(self, extra: dict[str, Any] | None = None) -> RunnableConfig:
        own = {"thread_id": self.case.thread_id, HOST_KEY: self.saver.host}
        return cast(RunnableConfig, {"configurable": {**own, **(extra or {})}})


def _at_end(position: Position) -> bool:
    return bool(position.head) and not position.state.tasks and not position.broken


def _not_accepted(error: ValidationError) -> str:
    return f"The graph did not accept the answer: {plain(error.errors()[0]['msg'])}."
