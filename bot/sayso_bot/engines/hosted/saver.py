"""The checkpointer of one run, which sees to it that an answer is taken, and taken once."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import CheckpointTuple
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.store.base import PutOp

from sayso._host import Host, namespace
from sayso_bot.engines.hosted import internals
from sayso_bot.engines.hosted.tables import FencedSaver, FencedStore, store_work
from sayso_bot.rules.question import Pause
from sayso_bot.store.fence import Fence

_NESTED_BREAKPOINT = (
    "A node calls a subgraph that has a static breakpoint, which cannot be told from a crash. "
    "Call interrupt() in the subgraph's node instead."
)
_WENT_PAST = (
    "The node went on without taking the answer: it no longer asks this question, "
    "or its error handler swallowed the answer. Nothing after that node was run."
)
_UNCHECKED = (
    "Sayso could not check this graph against its checkpoint, so nothing was saved. "
    "Install a version of LangGraph that Sayso supports."
)


class UnsafeToGoOn(Exception):
    """The run was about to go past a question without its answer."""


def node_is_gone(node: str) -> str:
    return (
        f"The thread stands at node {node}, which the graph's present code does not have. "
        "Bring the node back, or restart the case."
    )


class GuardedSaver(FencedSaver):
    """Refuses to store anything past a pause until the node has taken that pause's answer."""

    def __init__(self, fence: Fence, serde: SerializerProtocol, thread_id: str) -> None:
        super().__init__(fence, serde)
        self.host = Host(serde, FencedStore(fence))
        self.thread_id = thread_id
        self.case_id = ""  # marks the follow-ups that it stores
        self.last_read: CheckpointTuple | None = None
        self.seen: list[Any] | None = None  # if a list: each value read or written, for redaction
        self.refusal: str | None = None  # once it is set, nothing more is stored
        self.taken: set[str] = set()  # the keys of the pauses that took their answer in this run
        self.on_result: Callable[[str], None] = lambda task_id: None  # hears of each task's end
        self._awaited: dict[str, Pause] = {}
        self._resume: dict[str, Any] = {}
        self._graphs: list[internals.RunningGraph] = []  # those that might take an answer
        self._unchecked = False
        self._follow_ups: dict[str, Future[Any]] = {}
        # LangGraph knows an error that a handler took by its `id()`. If the error is freed, a later
        # interrupt can get the same id and be dropped, so errors are kept until the run ends.
        self._errors: list[BaseException] = []

    def expect_run(self) -> None:
        """Say that a graph is about to run, which may not write until it has been checked."""
        self._unchecked = True

    def expect_answers(self, pauses: Sequence[Pause], resume: dict[str, Any]) -> None:
        """Say which pauses the run is about to answer. `resume` is the map that LangGraph gets."""
        self._awaited, self._resume = {pause.key: pause for pause in pauses}, resume

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        graph = internals.calling_graph()
        return self._checked(graph, super().get_tuple(config))

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        graph = internals.calling_graph()
        return self._checked(graph, await super().aget_tuple(config))

    def before_writes(
        self, task_id: str, writes: Sequence[tuple[str, Any]]
    ) -> Sequence[tuple[str, Any]]:
        """Note each answer that these writes show as taken, and refuse a result that skips one."""
        self.on_result(task_id)
        self._errors += [value for _, value in writes if isinstance(value, BaseException)]
        writes = internals.without_output_of_failure(writes)
        if self.seen is not None:
            self.seen += [{channel: value} for channel, value in writes]
        for pause in list(self._awaited.values()):
            if task_id == pause.tasks[0].id and internals.answers_in(writes) > pause.answers:
                self._note_taken(pause)
            elif any(task_id == task.id for task in pause.tasks) and internals.has_output(writes):
                self._going_past(pause)
        self._before_any_write()
        return writes

    def before_checkpoint(self, config: RunnableConfig) -> None:
        """Refuse a checkpoint past a pause whose node has not read its answer."""
        # Root only: in a sync subgraph, a checkpoint may overtake the writes that show the answer.
        if not config["configurable"]["checkpoint_ns"]:
            for pause in list(self._awaited.values()):
                self._going_past(pause)
        self._before_any_write()

    def _note_taken(self, pause: Pause) -> None:
        self.taken.add(pause.key)
        self._awaited.pop(pause.key, None)
        # If LangGraph prepares the task again, as a caller's retry makes it do, it would give the
        # same answer to the task's next question.
        self._resume.pop(pause.key, None)

    def _going_past(self, pause: Pause) -> None:
        """Allow it only if the running task shows, in memory, that it has read the answer."""
        if any(graph.answers_read(pause.tasks[0].id) > pause.answers for graph in self._graphs):
            self._note_taken(pause)
        else:
            self.refusal = self.refusal or _WENT_PAST

    def _checked(
        self, graph: internals.RunningGraph | None, saved: CheckpointTuple | None
    ) -> CheckpointTuple | None:
        """Hand on what was read, but stop a graph that could walk through a pause."""
        self.last_read = saved = saved and internals.without_bare_answers(saved)
        if saved and self.seen is not None:
            self.seen.append(dict(saved.checkpoint["channel_values"]))
            self.seen += [{channel: value} for _, channel, value in saved.pending_writes or ()]
        if graph is None:
            return saved
        self._unchecked = False
        if self._awaited:
            self._graphs.append(graph)
        if graph.nested_breakpoint:
            self.refusal = _NESTED_BREAKPOINT
        elif saved and (node := internals.missing_node(graph.nodes, graph.channels, saved)):
            self.refusal = node_is_gone(node)
        else:
            return saved
        raise UnsafeToGoOn(self.refusal)

    def _before_any_write(self) -> None:
        """Raise if the run may store nothing more, and else queue its new follow-ups."""
        if self._unchecked:
            self.refusal = self.refusal or _UNCHECKED
        if self.refusal:
            raise UnsafeToGoOn(self.refusal)
        # The fence keeps calls in order, so a follow-up is stored before the write that says
        # that its node has finished.
        for key in self.host.follow_ups.keys() - self._follow_ups.keys():
            item = {**self.host.follow_ups[key], "case": self.case_id}
            put = PutOp(namespace(self.thread_id), key, item, index=False)
            self._follow_ups[key] = self.fence.queue(store_work([put]))

    def check_follow_ups(self) -> None:
        """Raise the error of any follow-up that could not be stored."""
        for stored in self._follow_ups.values():
            if stored.done():
                stored.result()
