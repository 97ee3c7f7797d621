"""What a thread's checkpoints say about its questions. Nothing here does I/O.

The calls that fetch checkpoints are public, but LangGraph does not promise what their pending
writes mean. This module is the only one that reads them, and the crash test, which runs on the
oldest and the newest LangGraph, is what holds it to each version.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Self, TypedDict

from langgraph.checkpoint.base import CheckpointTuple
from langgraph.checkpoint.serde.types import ERROR, INTERRUPT, RESUME
from langgraph.types import Interrupt

from sayso._plain import fingerprint

RECEIPT = "sayso_answer"  # in the metadata of each checkpoint that one of our resumes writes
_NO_TASK = "00000000-0000-0000-0000-000000000000"  # holds a bare Command(resume=x)
_ERROR_SOURCE = "__error_source_node__"


class Mark(TypedDict):
    """Where exactly a question was asked. Sayso stores it, and hands it back with the answer.

    An interrupt's id is not enough: a node's later questions take an answer to its first id too.
    """

    root: str  # the root graph's checkpoint
    namespace: str  # that of the graph or subgraph that asks
    checkpoint: str  # in that namespace
    payload: str  # a digest
    held: dict[str, int]  # for each task that carries the question, the answers that it held then


class Verdict(Enum):
    """What has become of a question."""

    OPEN = auto()  # it still waits, unchanged
    OURS = auto()  # it has taken the answer that we were given
    THEIRS = auto()  # it has taken another answer
    SOMEONES = auto()  # it has taken an answer, which was not stored
    GONE = auto()  # the thread has moved on, and there is no sign of an answer


@dataclass
class Task:
    """What one task has written so far."""

    asks: list[Interrupt] = field(default_factory=list)
    answers: list[Any] = field(default_factory=list)
    raised: bool = False
    finished: bool = False


@dataclass(frozen=True)
class Checkpoint:
    """A checkpoint without its state, so that a long history takes little memory."""

    namespace: str
    id: str
    parent: str | None
    root: str | None  # the root graph's checkpoint, of which a subgraph's run is a part
    by_a_step: bool  # made by running nodes, and not by new input or an update
    receipt: str | None
    tasks: dict[str, Task]

    @classmethod
    def of(cls, saved: CheckpointTuple) -> Self:
        tasks: dict[str, Task] = defaultdict(Task)
        for task_id, channel, value in saved.pending_writes or ():
            task = tasks[task_id]
            several = list(value) if isinstance(value, list | tuple) else [value]
            if channel == INTERRUPT:
                task.asks = several
            elif channel == RESUME:
                task.answers = several
            elif channel == ERROR:
                task.raised = True
            elif channel != _ERROR_SOURCE:
                task.finished = True
        namespace, id = saved.config["configurable"]["checkpoint_ns"], saved.checkpoint["id"]
        metadata: dict[str, Any] = dict(saved.metadata)
        return cls(
            namespace=namespace,
            id=id,
            parent=(saved.parent_config or {}).get("configurable", {}).get("checkpoint_id"),
            root=metadata.get("parents", {}).get("") if namespace else id,
            by_a_step=metadata.get("source") == "loop",
            receipt=metadata.get(RECEIPT),
            tasks=dict(tasks),
        )

    @property
    def asking(self) -> set[str]:
        """Return the ids of the interrupts that its unfinished tasks raised or passed on."""
        return {asked.id for t in self.tasks.values() if not t.finished for asked in t.asks}

    @property
    def has_bare_answer(self) -> bool:
        """Say whether the checkpoint holds an answer that names no interrupt.

        LangGraph would give such an answer to every later question of this step too.
        """
        return bool(self.tasks.get(_NO_TASK, Task()).answers)


@dataclass(frozen=True)
class Unanswered:
    interrupt: Interrupt
    mark: Mark
    # Its task has both an error and answers. Either it raised after its answer, or it was retried
    # and now asks again: the two leave the same writes.
    doubtful: bool


@dataclass(frozen=True)
class History:
    checkpoints: list[Checkpoint]
    head: Checkpoint  # the root graph's latest

    def unanswered(self) -> list[Unanswered]:
        """Return the questions of the present step that have not been answered, at any depth."""
        step = sorted(
            (saved for saved in self.checkpoints if saved.root == self.head.id),
            key=lambda saved: (len(saved.namespace), saved.id),
        )
        latest = {saved.namespace: saved for saved in step}
        # An interrupt is copied to each task that called the asking one. The deepest owns it.
        owners = {
            asked.id: (saved, asked)
            for saved in step
            for task in saved.tasks.values()
            for asked in task.asks
        }
        found = []
        for saved, asked in owners.values():
            holders = {id: t for id, t in saved.tasks.items() if asked.id in _ids(t)}
            if saved is latest[saved.namespace] and not any(t.finished for t in holders.values()):
                mark = Mark(
                    root=self.head.id,
                    namespace=saved.namespace,
                    checkpoint=saved.id,
                    payload=fingerprint(asked.value),
                    held={id: len(task.answers) for id, task in holders.items()},
                )
                doubtful = any(task.raised and task.answers for task in holders.values())
                found.append(Unanswered(asked, mark, doubtful))
        return found

    def judge(self, interrupt_id: str, mark: Mark, answer: Any) -> Verdict:
        """Say what has become of a question, from the checkpoint in which it was asked."""
        beside = [saved for saved in self.checkpoints if saved.namespace == mark["namespace"]]
        tasks = next((saved.tasks for saved in beside if saved.id == mark["checkpoint"]), {})
        if not mark["held"].keys() <= tasks.keys():
            return Verdict.GONE
        holders = [(tasks[id], held) for id, held in mark["held"].items()]
        for task, held in holders:
            if len(task.answers) > held:
                same = fingerprint(task.answers[held]) == fingerprint(answer)
                return Verdict.OURS if same else Verdict.THEIRS
        # The last answer of a task that has finished may not be stored. The next checkpoint tells.
        if ended_in := self._where_finished(interrupt_id, mark):
            ours = any(
                saved.by_a_step
                and (saved.namespace, saved.parent) in ended_in
                and saved.receipt == receipt(interrupt_id, mark)
                for saved in self.checkpoints
            )
            return Verdict.OURS if ours else Verdict.SOMEONES
        asks = {(a.id, fingerprint(a.value)) for task, _ in holders for a in task.asks}
        unchanged = all(len(task.answers) == held for task, held in holders)
        if unchanged and (interrupt_id, mark["payload"]) in asks and self.head.id == mark["root"]:
            return Verdict.OPEN
        return Verdict.GONE

    def _where_finished(self, interrupt_id: str, mark: Mark) -> set[tuple[str, str]]:
        """Find each checkpoint in which a task with this question has finished.

        Each is given by its namespace and its id.

        A subgraph's node that leaves by `Command.PARENT` writes nothing, so its callers count too.
        """
        stepped = {(saved.namespace, saved.parent) for saved in self.checkpoints if saved.by_a_step}
        found = set()
        for saved in self.checkpoints:
            where = saved.namespace, saved.id
            finished = {id: task for id, task in saved.tasks.items() if task.finished}
            if where == (mark["namespace"], mark["checkpoint"]):
                has_finished = where in stepped or any(id in mark["held"] for id in finished)
            elif saved.root == mark["root"] and saved.namespace != mark["namespace"]:
                has_finished = any(interrupt_id in _ids(task) for task in finished.values())
            else:
                continue
            if has_finished:
                found.add(where)
        return found

    def only_stepped_since(self, mark: Mark) -> bool:
        """Say whether no new input, update or fork has come since the question was asked."""
        roots = {saved.id: saved for saved in self.checkpoints if not saved.namespace}
        saved: Checkpoint | None = self.head
        while saved and saved.id != mark["root"] and saved.by_a_step:
            saved = roots.get(saved.parent or "")
        return saved is not None and saved.id == mark["root"]


def receipt(interrupt_id: str, mark: Mark) -> str:
    return fingerprint([interrupt_id, mark["checkpoint"], mark["held"]])[:16]


def messages_in(saved: CheckpointTuple) -> list[Any]:
    """Return a subgraph's messages, with those that tasks of its unfinished step have added."""
    written = [value for _, channel, value in saved.pending_writes or () if channel == "messages"]
    parts = [saved.checkpoint["channel_values"].get("messages", []), *written]
    return [message for part in parts for message in (part if isinstance(part, list) else [part])]


def _ids(task: Task) -> set[str]:
    return {asked.id for asked in task.asks}
