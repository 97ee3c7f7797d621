"""Where a thread of the application stands, and what it asks."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from langgraph.types import StateSnapshot

from sayso._app.application import Application, Graph
from sayso._app.checkpoints import Checkpoint, History, Unanswered, messages_in
from sayso._plain import plain

BREAKPOINT = (
    "The graph has stopped at a static breakpoint. In an application Sayso cannot tell that from "
    "a run that crashed, so it will not pass it. Call interrupt() in the node instead."
)
NO_THREAD = (
    "The application's checkpointer does not have this thread. It may have been deleted, or a "
    "replica may be using another database."
)
_CODE_CHANGED = (
    "The thread waits in a node that the graph's present code does not have. "
    "Bring the node back and retry, or cancel the case."
)


@dataclass(frozen=True)
class Question:
    asked: Unanswered
    node: str  # "parent/child" in a subgraph


@dataclass
class Position:
    state: StateSnapshot
    exists: bool = True
    history: History | None = None  # None if there is no such thread, or it was not needed
    questions: list[Question] = field(default_factory=list)
    at_rest: bool = True  # it has ended, or nothing can run until a question is answered
    doubtful: bool = False  # a node may have raised after its answer, so `questions` may lack one
    broken: str | None = None  # why Sayso cannot take it further

    @property
    def ended(self) -> bool:
        return not self.state.tasks and not self.broken

    @property
    def progress(self) -> Any:
        """Return a value that compares equal for as long as nothing has run on the thread."""
        marks = [each.mark for each in self.history.unanswered()] if self.history else []
        return self.state.config["configurable"].get("checkpoint_id"), marks


async def look(
    application: Application,
    thread_id: str,
    *,
    just_ran: bool = False,
    raised: Collection[str] | None = None,
    whole: bool = False,
) -> Position:
    """Read the thread, which the caller holds.

    `just_ran` says that a run has just returned without an error, and `raised` gives the ids of
    the interrupts with which it did. Both settle what the checkpoints alone leave open. The
    history of a thread that has ended is read only if `whole` asks for it.
    """
    state, saved = await application.state(thread_id), await application.checkpoint(thread_id)
    position = Position(state, exists=saved is not None)
    if saved is None:
        return position
    head, tasks = Checkpoint.of(saved), position.state.tasks
    if not (tasks or head.asking or whole):
        return position
    position.history = History(await application.history(thread_id, Checkpoint.of), head)
    unanswered = position.history.unanswered()
    for each in unanswered:
        id = each.interrupt.id
        # Before version 1.2, a branch that returns nothing leaves no sign of having finished.
        finished = raised is not None and id not in raised and any(each.mark["held"].values())
        if id not in head.asking or finished:
            continue
        if each.doubtful and not just_ran:
            position.doubtful = True
        elif node := await _node_of(application, thread_id, position.state, each):
            position.questions.append(Question(each, node))
        else:
            position.broken = _CODE_CHANGED
    to_run = [t for t in tasks if not (t.id in head.tasks and head.tasks[t.id].finished)]
    asked = {question.asked.interrupt.id for question in position.questions}
    position.at_rest = not tasks or (
        bool(asked)
        and asked == head.asking == {each.interrupt.id for each in unanswered}
        and all(task.interrupts for task in to_run)
    )
    stopped = bool(tasks) and not asked and not any(task.error for task in tasks)
    if stopped and just_ran and has_breakpoints(application.graph):
        position.broken = BREAKPOINT
    return position


def has_breakpoints(graph: Graph) -> bool:
    graphs = [graph, *(subgraph for _, subgraph in graph.get_subgraphs(recurse=True))]
    kinds = "interrupt_before_nodes", "interrupt_after_nodes"
    return any(getattr(each, kind, None) for each in graphs for kind in kinds)


async def conversations(
    application: Application, thread_id: str, position: Position, namespace: str
) -> list[list[dict[str, Any]]]:
    """Return the messages of the root graph, and of each subgraph down to `namespace`.

    They are plain data.
    """
    values = position.state.values
    found = [values.get("messages")] if isinstance(values, dict) else []
    parts = namespace.split("|") if namespace else []
    for depth in range(1, len(parts) + 1):
        inner = "|".join(parts[:depth])
        if saved := await application.checkpoint(thread_id, checkpoint_ns=inner):
            found.append(messages_in(saved))
    lists = (plain(messages) for messages in found if isinstance(messages, list))
    return [[message for message in each if isinstance(message, dict)] for each in lists]


async def _node_of(
    application: Application, thread_id: str, root: StateSnapshot, asked: Unanswered
) -> str | None:
    """Return the path of the node that asks, or None if the graph's code no longer has that node.

    A resume would then skip the node, and go on as if it had been approved.
    """
    namespace, state = asked.mark["namespace"], root
    callers = [part.partition(":")[0] for part in namespace.split("|") if not part.isdigit()]
    path = callers if namespace else []
    if namespace and root.tasks:
        subgraphs = application.graph.get_subgraphs(namespace="|".join(path), recurse=True)
        if next(subgraphs, None) is None:  # a tool or a function hides it, and so its nodes
            return "/".join(path)
        state = await application.state(thread_id, checkpoint_ns=namespace)
    if not state.tasks:
        return None
    asking = [task for task in state.tasks if task.id in asked.mark["held"]]
    return "/".join([*path, (asking or state.tasks)[0].name])
