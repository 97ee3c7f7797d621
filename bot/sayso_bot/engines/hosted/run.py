"""One run of a thread: start it, give it answers, or carry it on after a crash.

docs/architecture.md explains the steps by which an answer is applied once.
"""

import asyncio
import contextlib
import logging
from collections.abc import Iterator, Sequence
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import CheckpointTuple
from langgraph.errors import GraphDrained, is_invalid_resume
from langgraph.runtime import RunControl
from langgraph.types import Command
from pydantic import ValidationError

from sayso._host import HOST_KEY
from sayso_bot import logs
from sayso_bot.engines.base import Answer, AnswerUnfit, Paused, Run, Start, Waits, not_accepted
from sayso_bot.engines.errors import describe
from sayso_bot.engines.hosted import breakpoints, internals, schemas
from sayso_bot.engines.hosted.branches import AnsweredBranches
from sayso_bot.engines.hosted.internals import Graph
from sayso_bot.engines.hosted.loading import LoadedGraph
from sayso_bot.engines.hosted.loop import threads_joined
from sayso_bot.engines.hosted.position import Position, look
from sayso_bot.engines.hosted.saver import GuardedSaver
from sayso_bot.engines.hosted.surroundings import with_readings
from sayso_bot.rules.outcomes import Ended, Failed, Fate, NotSent, Stopped, Taken, Void
from sayso_bot.store.leases import LeaseLost

log = logging.getLogger(__name__)

RawStand = Waits | Ended | Failed | Stopped  # a stand whose pauses are not yet questions

_CASE_MARK = "sayso_case"  # in the metadata of each run, and so of each checkpoint that it saves
_DELETED = "The thread's checkpoints have been deleted. Restart the case to begin again."
_MOVED = "The thread was changed or answered outside Sayso, so the answer was not used."
_CODE_CHANGED = "The graph did not take the answer: its code has changed."
_FORKED = (
    "The thread forked: another program ran it while Sayso did, so one of the two runs is "
    "missing from its state. Check what each of them did, then cancel the case."
)
_OUTDATED = "The graph failed on this answer. Its set-up has changed since, so it is asked again."


class ThreadRun:
    """Runs a thread until it pauses, ends or fails.

    Call `go` once. Afterwards its public attributes say what it came to.
    """

    def __init__(
        self, loaded: LoadedGraph, saver: GuardedSaver, run: Run, control: RunControl
    ) -> None:
        self._loaded, self._saver, self._run, self._control = loaded, saver, run, control
        self._graph = self._attached(loaded.shape)
        self.sources = loaded.sources
        self._sent: list[Answer] = []
        self._invoked = False
        self._callbacks: list[AnsweredBranches] = []
        self._began_at: str | None = None  # the checkpoint from which this run invoked the graph
        self.is_foreign = False  # the thread was there before the case, so nothing in it is ours
        self.fates: dict[str, Fate] = {}
        self.position: Position | None = None
        self.rerouted: dict[str, list[str]] | None = None

    async def go(self) -> RawStand:
        """Do the run. Whatever the graph raises, `sys.exit()` included, becomes a result."""
        try:
            async with threads_joined():
                stand = await self._open_and_advance()
        except BaseException as error:
            this = asyncio.current_task()
            if isinstance(error, LeaseLost) or (this and this.cancelling()):
                raise
            stand = await self._after_error(error)
        return Failed(_FORKED, retryable=False) if await self._has_forked() else stand

    async def _open_and_advance(self) -> RawStand:
        """Make the graph for this run and advance it, unless the run is only to look."""
        if self._run.only_look:
            await self._note_taken([answer for answer in self._run.answers if answer.maybe_sent])
            position, start = await self._look(), self._run.start
            never_began = start and self._lacks_input(position, start)
            return Ended() if position.at_end and not never_began else Stopped()
        context = self._run.thread.context
        runtime = internals.server_runtime(self._saver.host.store, context, running=True)
        async with self._loaded.open(self._config(), runtime) as made:
            self._graph, self.sources = self._attached(made), self._loaded.sources_of(made)
            blocking = self._loaded.needs_invoke
            try:
                return await self._advance()
            except NotImplementedError as error:
                # LangChain's middleware that has only sync hooks says so by naming the async one.
                if blocking or "awrap_" not in str(error):
                    raise
                self._loaded.needs_invoke = True
                return await self._advance()

    async def _advance(self) -> RawStand:
        """Find out what earlier runs have done, and then give an answer or carry on.

        After an answer that was taken but never recorded, the graph first catches up. The other
        answers wait for the next run.
        """
        answers = self._run.answers
        for pause in self._run.outdated:
            if await internals.take_back_answer(self._saver, self._saver.thread_id, pause):
                self.fates[pause.key] = Void(_OUTDATED)
        # Only an answer that Sayso has set out to give can have been given by Sayso.
        await self._note_taken([a for a in answers if a.maybe_sent or a in self._sent])
        position = await self._look()
        if answers and not self._taken:
            return await self._answer(position, answers[0])
        return await self._carry_on(position)

    async def _answer(self, position: Position, answer: Answer) -> RawStand:
        """Give the oldest answer, together with any others that can safely go with it."""
        try:
            paused, value = self._resume_value(position, answer)
        except AnswerUnfit as unfit:
            return self._void([answer], position, str(unfit))
        if paused.pause.breakpoints:
            return await self._pass_breakpoint(position, answer, paused, value)
        self._sent, resume = [answer], {answer.pause.key: value}
        callers = {answer.pause.tasks[-1]}
        # A typed answer goes alone, because one that is refused would stop the others halfway.
        for other in self._run.answers[1:] if paused.schema is None else ():
            try:
                beside, value = self._resume_value(position, other)
            except AnswerUnfit:
                continue
            if beside.schema is None and beside.pause.tasks[-1] not in callers:
                callers.add(beside.pause.tasks[-1])
                self._sent.append(other)
                resume[other.pause.key] = value
        return await self._resume(paused, resume)

    def _resume_value(self, position: Position, answer: Answer) -> tuple[Paused, Any]:
        """Check that the thread still asks what was answered, and make the value to send.

        The id and the count of answers are compared here, and the fingerprint in `answer.resume`.
        """
        paused = position.find(answer.pause)
        if paused is None or paused.pause.answers != answer.pause.answers:
            raise AnswerUnfit(_DELETED if position.head is None else position.obstacle or _MOVED)
        return paused, answer.resume(with_readings(paused, self.sources))

    async def _resume(self, first: Paused, resume: dict[str, Any]) -> RawStand:
        """Send the answers, and give up any that the graph returns without having taken."""
        self.fates |= dict.fromkeys(resume, NotSent())
        self._saver.expect_answers([answer.pause for answer in self._sent], resume)
        # The saver can hold back only a run that waits for it, so this step is always "sync".
        one_step = self._loaded.config.durability != "sync"
        with self._sparing_answered_branches():
            await self._invoke(Command(resume=resume), internals.STRICT_RESUME, one_step=one_step)
        # The run has returned, so the writes in which the saver saw an answer are stored.
        self.fates |= dict.fromkeys(self._saver.taken, Taken())
        await self._note_taken(self._untaken)
        position = await self._look()
        if untaken := self._untaken:  # a clean return proves nothing
            if not (paused := position.find(untaken[0].pause)):
                return self._void(untaken, position, _CODE_CHANGED)
            stalled = _stalled(paused.node)
            self.fates[paused.pause.key] = Void(stalled.error)
            return stalled
        stepped = position.head and position.head.checkpoint["id"] != first.pause.checkpoint
        return await self._carry_on(position) if one_step and stepped else _stand(position)

    @contextlib.contextmanager
    def _sparing_answered_branches(self) -> Iterator[None]:
        """Let the branches that are answered finish, even if one beside them raises.

        `invoke()` needs no help with that, since it cannot cancel a thread.
        """
        assert self.position
        branches = AnsweredBranches([answer.pause.tasks[-1].id for answer in self._sent])
        if len(self.position.state.tasks) > 1 and not self._loaded.needs_invoke:
            self._callbacks, self._saver.on_result = [branches], branches.finished
        try:
            yield
        finally:
            self._callbacks = []
            branches.close()

    async def _pass_breakpoint(
        self, position: Position, answer: Answer, paused: Paused, edits: Any
    ) -> RawStand:
        """Write the edits, if any, and go on. A static breakpoint takes no resume value."""
        self.fates[answer.pause.key] = NotSent()
        if edits:
            editable = paused.value.editable
            try:
                await breakpoints.edit(self._graph, position.state, answer.pause, edits, editable)
            except ValidationError as error:
                return self._void([answer], position, not_accepted(error))
        self.fates[answer.pause.key] = Taken()
        return await self._carry_on(await self._look())

    async def _carry_on(self, position: Position) -> RawStand:
        """Run what needs no answer: the case's input, or the steps that are left."""
        start = self._run.start
        self.rerouted = breakpoints.rerouted(position.state) if self._taken else None
        if start and self._lacks_input(position, start):
            await self._invoke(schemas.typed_input(self._graph, start.input))
        elif start and not (start.maybe_sent or self._invoked):
            self.is_foreign = True
            thread = self._run.thread.id
            error = f"The checkpointer already holds a thread {thread} that is not this case's."
            return Failed(error, retryable=False)
        elif position.runnable and not position.obstacle:
            await self._invoke(None)
        else:
            return _stand(position)
        return _stand(await self._look())

    def _lacks_input(self, position: Position, start: Start) -> bool:
        """Say whether the thread has yet to get this case's input. It may hold earlier turns."""
        if position.head is None:
            return True
        return start.next_turn and not self._is_ours(position.head)

    def _is_ours(self, saved: CheckpointTuple) -> bool:
        """Say whether a run of this case stored this checkpoint."""
        return saved.metadata.get(_CASE_MARK) == self._run.thread.case_id

    async def _after_error(self, error: BaseException) -> RawStand:
        """Find out what the run did before it stopped."""
        stand: RawStand = Stopped()
        refusal = self._saver.refusal
        if not isinstance(error, GraphDrained):
            stand = Failed(refusal or describe(error))
            logs.unexpected(log, "the graph", error, level=logging.WARNING)
        try:
            # Ask the tables, since the write in which the saver saw an answer may have failed.
            taken = self._saver.taken
            await self._note_taken(
                [a for a in self._untaken if a.pause.key in taken or not refusal]
            )
            position = await self._look()
        except LeaseLost:
            raise
        except Exception as unreadable:
            return stand if isinstance(stand, Failed) else Failed(describe(unreadable))
        if self._was_overtaken(position):
            stand = Failed(_FORKED, retryable=False)
        if refusal:
            self.fates |= {answer.pause.key: Void(refusal) for answer in self._untaken}
        elif self._untaken and isinstance(error, ValidationError) and is_invalid_resume(error):
            return self._void(self._untaken, position, not_accepted(error))
        return stand

    def _void(self, answers: Sequence[Answer], position: Position, reason: str) -> RawStand:
        """Give these answers up. The case then asks what the thread asks now, or fails."""
        self.fates |= {answer.pause.key: Void(reason) for answer in answers}
        if position.pauses and not position.obstacle:
            return Waits(position.pauses)
        if reason == _MOVED:
            return Failed(f"{reason} It asks nothing now. Retry carries on from where it is.")
        return Failed(reason)

    @property
    def _taken(self) -> set[str]:
        return {key for key, fate in self.fates.items() if isinstance(fate, Taken)}

    @property
    def _untaken(self) -> list[Answer]:
        taken = self._taken
        return [answer for answer in self._sent if answer.pause.key not in taken]

    async def _note_taken(self, answers: Sequence[Answer]) -> None:
        """Read from the checkpoint tables alone which of these answers the thread has taken."""
        for answer in answers:
            pause = answer.pause
            if pause.breakpoints:
                taken = await breakpoints.was_passed(self._saver, pause, edited=answer.edits_state)
            else:
                taken = await internals.was_answered(self._saver, self._saver.thread_id, pause)
            self.fates[pause.key] = Taken() if taken else NotSent()

    async def _look(self) -> Position:
        """Read where the thread stands now, and keep that as `position`."""
        thread = self._run.thread
        void = {key for key, fate in self.fates.items() if isinstance(fate, Void)}
        answered = (thread.answered - void) | self._taken
        self.position = await look(
            self._graph, self._saver, self._loaded.config, self.sources, answered, thread.withdrawn
        )
        if self.position.head and not self._invoked:
            self._began_at = self.position.head.checkpoint["id"]
        return self.position

    async def _has_forked(self) -> bool:
        """Say whether another program ran the thread beside this run or beside an answer."""
        taken = self._taken
        starts = [a.pause.checkpoint for a in self._run.answers if a.pause.key in taken]
        if self._invoked and self._began_at:
            starts.append(self._began_at)
        if not (self._run.thread.is_shared and starts):
            return False
        earliest = min(starts)  # the ids of checkpoints sort by time
        return await internals.has_forked(self._saver, self._saver.thread_id, earliest)

    def _was_overtaken(self, position: Position) -> bool:
        """Say whether another program has moved the thread on since this run invoked the graph.

        A run that fails in its first step stores no checkpoint, so it leaves no fork to be found.
        """
        head = position.head
        if not (self._run.thread.is_shared and self._invoked and head):
            return False
        return head.checkpoint["id"] != self._began_at and not self._is_ours(head)

    async def _invoke(
        self, value: Any, extra: dict[str, Any] | None = None, *, one_step: bool = False
    ) -> None:
        """Call the graph with an input, a resume, or None to carry on.

        With `one_step` it stops after one step that waits for its writes, whatever its durability.
        """
        self.position, self._invoked = None, True
        options: dict[str, Any] = {
            "context": schemas.typed_context(self._graph, self._run.thread.context),
            "durability": "sync" if one_step else self._loaded.config.durability,
            "interrupt_after": "*" if one_step else None,
            "control": self._control,
        }
        self._saver.expect_run()
        if self._loaded.needs_invoke:
            config = self._config(extra)
            await asyncio.to_thread(lambda: self._graph.invoke(value, config, **options))
        else:
            await self._graph.ainvoke(value, self._config(extra), **options)
        self._saver.check_follow_ups()

    def _attached(self, graph: Graph) -> Graph:
        """Copy a graph, with this run's checkpointer, and its store unless the graph has one."""
        store = self._saver.host.store if graph.store is None else graph.store
        return graph.copy({"checkpointer": self._saver, "store": store})

    def _config(self, extra: dict[str, Any] | None = None) -> RunnableConfig:
        thread, name = self._run.thread, self._loaded.name
        own = {"thread_id": thread.id, HOST_KEY: self._saver.host}
        config: dict[str, Any] = {
            "configurable": {**thread.configurable, **own, **(extra or {})},
            "metadata": {_CASE_MARK: thread.case_id, "sayso_graph": name},
            "tags": ["sayso", f"sayso:graph:{name}", f"sayso:case:{thread.case_id}"],
        }
        if self._callbacks:
            config["callbacks"] = self._callbacks
        return cast(RunnableConfig, config)


def _stand(position: Position) -> RawStand:
    """Say where a thread stands that has gone as far as it can by itself."""
    if position.head is None or position.obstacle:
        return Failed(position.obstacle or _DELETED)
    if position.raised_in_retry:
        return Failed(
            f"Node {position.raised_in_retry} raised after its answer, and its caller began the "
            "subgraph again. Retry carries on with that answer."
        )
    if position.runnable:
        return _stalled(position.runnable[0])
    return Waits(position.pauses) if position.pauses else Ended()


def _stalled(node: str) -> Failed:
    """Describe a graph that has returned with a node left to run, and no question."""
    return Failed(
        f"Node {node} stopped without asking anything new, most likely at a static "
        "breakpoint in a subgraph that it calls. Call interrupt() there instead.",
        retryable=False,  # a retry might walk through whatever stopped it
    )
