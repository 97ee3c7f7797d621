"""Where a thread stands: what it asks, and what it still has to run."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from langgraph.checkpoint.base import CheckpointTuple
from langgraph.types import Interrupt, PregelTask, StateSnapshot

from sayso_bot.config import GraphConfig
from sayso_bot.engines.base import Paused
from sayso_bot.engines.hosted import breakpoints, internals
from sayso_bot.engines.hosted.internals import Graph, Holder
from sayso_bot.engines.hosted.saver import GuardedSaver, node_is_gone
from sayso_bot.engines.hosted.sources import Sources
from sayso_bot.engines.hosted.wrappers import tool_node_in
from sayso_bot.rules.question import Pause, Task


@dataclass
class Position:
    """A thread's latest checkpoint, and what follows from it."""

    state: StateSnapshot
    head: CheckpointTuple | None  # None when there is no such thread
    by_key: dict[str, Paused] = field(default_factory=dict)
    runnable: list[str] = field(default_factory=list)  # nodes that need nobody's answer
    obstacle: str | None = None  # why the thread cannot go on safely
    raised_in_retry: str | None = None  # a node that raised after its answer, and was retried

    @property
    def pauses(self) -> list[Paused]:
        return list(self.by_key.values())

    @property
    def at_end(self) -> bool:
        return bool(self.head) and not self.state.tasks and not self.obstacle

    def find(self, pause: Pause) -> Paused | None:
        return self.by_key.get(pause.key)


async def look(
    graph: Graph,
    saver: GuardedSaver,
    config: GraphConfig,
    sources: Sources,
    answered: Collection[str] = (),
    withdrawn: Collection[str] = (),
) -> Position:
    """Find what a thread asks. LangGraph's own list of interrupts also has answered ones.

    `answered` and `withdrawn` hold the keys of the pauses that the case has dealt with.
    """
    state = await graph.aget_state({"configurable": {"thread_id": saver.thread_id}})
    position = Position(state, saver.last_read)
    if position.head is None:
        return position
    if node := internals.missing_node(graph.nodes, graph.channels, position.head):
        position.obstacle = node_is_gone(node)
        return position
    finder = _Finder(position, graph, saver, sources, answered, withdrawn)
    for task in state.tasks:
        await finder.visit(task)
    if state.tasks and not state.next:  # every task has finished, and the step was not saved
        position.runnable = [task.name for task in state.tasks]
    if not state.interrupts:
        paused = await breakpoints.pause_at(graph, state, position.head, config)
        if paused and paused.pause.key not in answered:
            position.by_key, position.runnable = {paused.pause.key: paused}, []
    return position


@dataclass
class _Finder:
    """Fills in a position, one task of the root graph at a time."""

    position: Position
    graph: Graph
    saver: GuardedSaver
    sources: Sources
    answered: Collection[str]
    withdrawn: Collection[str]
    _holders: list[Holder] | None = None

    async def visit(self, task: PregelTask) -> None:
        head = self.position.head
        assert head
        writes = internals.writes_of(head, task.id)
        if internals.has_output(writes):
            return
        root = Task("", head.checkpoint["id"], task.id)
        listed = (each.id for each in self.position.state.tasks)
        found = [
            await self._find(root, task.name, internals.answers_in(writes), interrupt)
            for interrupt in internals.asked_by_handler(head, task.id, listed) or task.interrupts
        ]
        for paused in filter(None, found):
            self.position.by_key.setdefault(paused.pause.key, paused)
        if not found or not all(found):
            self.position.runnable.append(task.name)

    async def _find(self, root: Task, name: str, answers: int, asked: Interrupt) -> Paused | None:
        """Return the pause of an interrupt, or None if it has been answered already."""
        if asked.id in self.answered:
            return None
        if asked.id == Interrupt(None).id:  # it was raised by hand, and so has no id of its own
            self.position.obstacle = (
                f"Node {name} raises NodeInterrupt, which cannot be given an answer. "
                "Call interrupt() there instead, and then restart the case."
            )
            return None
        tasks, node = [root], name
        number = internals.question_number(root, name, asked.id, answers)
        if number is None:
            # An interrupt is copied onto each caller. The innermost task holds the answers.
            if self._holders is None:
                self._holders = await internals.holders(self.saver, self.saver.thread_id)
            holders = [holder for holder in self._holders if asked.id in holder.interrupt_ids]
            inner = holders[0]
            if inner.finished:
                return None
            tasks, answers = [holder.task for holder in holders], inner.answers
            name, direct = await internals.node_of(self.saver, self.saver.thread_id, inner)
            number = internals.question_number(inner.task, name, asked.id, answers)
            number = number if direct else answers  # the asker's name is not stored
            callers = filter(None, internals.caller_of(inner.task.namespace))
            node = "/".join([*(caller.partition(":")[0] for caller in callers), name])
            if any(self._is_failed_attempt(other, inner) for other in self._holders):
                self.position.raised_in_retry = node
                return None
        if number is None and asked.id not in self.withdrawn:
            self.position.obstacle = (
                f"Node {node} asks from a subgraph that keeps no checkpoints, so no answer could "
                "ever reach it. Compile that subgraph without checkpointer=False."
            )
        if number != answers:
            return None
        if (calls := await self._calls_that_may_ask(node, tasks[0], asked)) > 1:
            self.position.obstacle = (
                f"Node {node} runs {calls} tool calls at once, and whichever of them asks first "
                "would get the answer. Send each call to the node by itself, as create_agent "
                "does, or bind the tools with parallel_tool_calls=False. Then restart the case."
            )
        pause = Pause(key=asked.id, checkpoint=root.checkpoint, tasks=tasks, answers=answers)
        schema = asked.response_schema if isinstance(asked.response_schema, dict) else None
        beside = _code_of(self.graph, "/".join([*node.split("/")[:-1], "tools"]))
        tools = getattr(tool_node_in(beside), "tools_by_name", {})
        return Paused(pause, node, asked.value, schema, tools)

    async def _calls_that_may_ask(self, node: str, task: Task, asked: Interrupt) -> int:
        """Count the tool calls that run side by side in this task, if one of them is the asker."""
        tools = tool_node_in(_code_of(self.graph, node)) or self.sources.tool_node_of(node)
        if tools is None or self.sources.asks_outside_its_tools(node, asked.value):
            return 0
        return await internals.calls_sharing(self.saver, self.saver.thread_id, task, tools)

    def _is_failed_attempt(self, other: Holder, asking: Holder) -> bool:
        """Say whether a subgraph's run is an attempt that its caller has given up.

        A caller's retry starts a subgraph afresh, but a resume goes back to the first attempt.

        So a no to the repeated question would not stop the yes that the first one holds.
        """
        one, two = other.task.namespace, asking.task.namespace
        same_call = one != two and internals.caller_of(one) == internals.caller_of(two)
        return same_call and not other.finished and other.interrupt_ids <= set(self.answered)


def _code_of(graph: Any, path: str) -> Any:
    """Return what the node "parent/child" runs.

    None in a subgraph that cannot be seen from outside.
    """
    name, _, rest = path.partition("/")
    node = graph.nodes.get(name)
    if node and rest:
        return _code_of(node.subgraphs[0], rest) if node.subgraphs else None
    return node and node.bound
