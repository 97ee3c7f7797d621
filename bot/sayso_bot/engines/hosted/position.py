"""Where a thread stands: what it asks, and what it still has to run."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from langgraph.checkpoint.base import CheckpointTuple
from langgraph.types import Interrupt, PregelTask, StateSnapshot

from sayso._plain import fingerprint
from sayso_bot.config import GraphConfig, NodeConfig
from sayso_bot.dialects.base import Raised
from sayso_bot.engines.hosted import gates, internals
from sayso_bot.engines.hosted.internals import Graph, Holder
from sayso_bot.engines.hosted.saver import RunSaver, node_is_gone
from sayso_bot.rules.question import Pause, Task

_DEFAULT_NODE = NodeConfig()


@dataclass(frozen=True)
class Waiting:
    pause: Pause
    node: str  # "parent/child" in a subgraph
    raised: Raised


@dataclass
class Position:
    state: StateSnapshot
    head: CheckpointTuple | None  # None when there is no such thread
    waiting: list[Waiting] = field(default_factory=list)
    idle: list[str] = field(default_factory=list)  # nodes that can run without anyone's answer
    broken: str | None = None  # why the thread cannot go on safely
    stumbled: str | None = None  # a node that raised after its answer, which a caller caught

    def find(self, pause: Pause) -> Waiting | None:
        return next((w for w in self.waiting if w.pause.key == pause.key), None)


async def look(
    graph: Graph,
    saver: RunSaver,
    config: GraphConfig,
    applied: Collection[str] = (),
    withdrawn: Collection[str] = (),
) -> Position:
    """`applied` and `withdrawn` hold the keys of the pauses that the case has dealt with."""
    state = await graph.aget_state({"configurable": {"thread_id": saver.thread_id}})
    position = Position(state, saver.last_read)
    if position.head is None:
        return position
    if node := internals.missing_node(graph.nodes, graph.channels, position.head):
        position.broken = node_is_gone(node)
        return position
    finder = _Finder(position, graph, saver, config, applied, withdrawn)
    for task in state.tasks:
        await finder.visit(task)
    if state.tasks and not state.next:  # every task has finished, and the step was not saved
        position.idle = [task.name for task in state.tasks]
    if not state.interrupts and (gate := await gates.gate_at(graph, state, position.head, config)):
        pause, node, raised = gate
        if pause.key not in applied:
            position.waiting, position.idle = [Waiting(pause, node, raised)], []
    return position


@dataclass
class _Finder:
    position: Position
    graph: Graph
    saver: RunSaver
    config: GraphConfig
    applied: Collection[str]
    withdrawn: Collection[str]
    _holders: list[Holder] | None = None

    async def visit(self, task: PregelTask) -> None:
        head = self.position.head
        assert head
        writes = internals.writes_of(head, task.id)
        if internals.has_output(writes):
            return
        root = Task("", head.checkpoint["id"], task.id)
        listed = {each.id for each in self.position.state.tasks}
        found = [
            await self._find(root, task.name, internals.answers_in(writes), interrupt)
            for interrupt in internals.asked_by_handler(head, task.id, listed) or task.interrupts
        ]
        self.position.waiting += [w for w in found if w and not self.position.find(w.pause)]
        if not found or not all(found):
            self.position.idle.append(task.name)

    async def _find(self, root: Task, name: str, answers: int, asked: Interrupt) -> Waiting | None:
        """None for an interrupt that LangGraph still lists although it has been answered."""
        if asked.id in self.applied:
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
                self.position.stumbled = node
                return None
        if number is None and asked.id not in self.withdrawn:
            self.position.broken = (
                f"Node {node} asks from a subgraph that keeps no checkpoints, so no answer could "
                "ever reach it. Compile that subgraph without checkpointer=False."
            )
        if number != answers:
            return None
        saver, code = self.saver, _code_of(self.graph, node)
        if (calls := await internals.calls_sharing(saver, saver.thread_id, tasks[0], code)) > 1:
            self.position.broken = (
                f"Node {node} runs {calls} tool calls at once, and whichever of them asks first "
                "would get the answer. Send each call to the node by itself, as create_agent "
                "does, or bind the tools with parallel_tool_calls=False. Then restart the case."
            )
        settings = self.config.nodes.get(node, _DEFAULT_NODE)
        # The node's settings count too: they decide what a button means.
        seen: list[Any] = [
            asked.value,
            asked.response_schema,
            settings.model_dump(exclude_defaults=True),
        ]
        pause = Pause(
            key=asked.id,
            checkpoint=root.checkpoint,
            fingerprint=fingerprint(seen),
            tasks=tasks,
            answers=answers,
        )
        schema = asked.response_schema if isinstance(asked.response_schema, dict) else None
        beside = _code_of(self.graph, "/".join([*node.split("/")[:-1], "tools"]))
        tools = getattr(beside, "tools_by_name", {})
        return Waiting(pause, node, Raised(asked.value, schema, node, settings, tools))

    def _is_failed_attempt(self, other: Holder, asking: Holder) -> bool:
        """A caller's retry starts a subgraph afresh, but a resume goes back to the first attempt.

        So a no to the repeated question would not stop the yes that the first one holds.
        """
        one, two = other.task.namespace, asking.task.namespace
        same_call = one != two and internals.caller_of(one) == internals.caller_of(two)
        return same_call and not other.finished and other.interrupt_ids <= set(self.applied)


def _code_of(graph: Any, path: str) -> Any:
    """What the node "parent/child" runs. None in a subgraph that cannot be seen from outside."""
    name, _, rest = path.partition("/")
    node = graph.nodes.get(name)
    if node and rest:
        return _code_of(node.subgraphs[0], rest) if node.subgraphs else None
    return node and node.bound
