"""All that leans on LangGraph's private names. `test_internals.py` guards each of them."""

import re
import sys
from collections.abc import Callable, Container, Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from langchain_core.messages import AIMessage
from langchain_core.tools import BaseTool
from langgraph._internal._constants import (
    CONFIG_KEY_STRICT_RESUME,
    ERROR,
    ERROR_SOURCE_NODE,
    INTERRUPT,
    NULL_TASK_ID,
    PUSH,
    RESUME,
    TASKS,
)
from langgraph._internal._serde import build_serde_allowlist
from langgraph._internal._typing import MISSING
from langgraph.channels.base import BaseChannel
from langgraph.checkpoint.base import CheckpointTuple
from langgraph.checkpoint.serde.jsonplus import _create_msgpack_ext_hook
from langgraph.prebuilt import ToolNode
from langgraph.pregel import Pregel
from langgraph.pregel._loop import PregelLoop
from langgraph.pregel._task_status import CONTROL_WRITES
from langgraph.types import Interrupt, PregelTask, Send, _interrupt_id
from langgraph_sdk.runtime import _ExecutionRuntime, _ReadRuntime

from sayso_bot.engines.hosted.tables import FencedSaver
from sayso_bot.rules.question import Pause, Task

Graph = Pregel[Any, Any, Any, Any]
Writes = Iterable[tuple[str, Any]]  # channel, value

STRICT_RESUME = {CONFIG_KEY_STRICT_RESUME: True}


class _NothingToSave:
    def result(self) -> None:
        return None

    def __await__(self) -> Generator[None, None, None]:
        yield from ()


# With durability "sync", LangGraph waits for this attribute after each step, but never sets it
# in a subgraph compiled with checkpointer=False.
PregelLoop._put_checkpoint_fut = _NothingToSave()  # type: ignore[assignment]


@dataclass(frozen=True)
class Holder:
    """A task that has raised an interrupt, or has called something that did."""

    task: Task
    path: str
    interrupt_ids: frozenset[str]
    answers: int
    finished: bool


def answers_in(writes: Writes) -> int:
    return max((len(value) for channel, value in writes if channel == RESUME), default=0)


def has_output(writes: Writes) -> bool:
    return any(channel not in CONTROL_WRITES for channel, _ in writes)


def without_output_of_failure(writes: Sequence[tuple[str, Any]]) -> Sequence[tuple[str, Any]]:
    """Drop the output of a task that failed after its node returned, as when its edge raises.

    LangGraph would take that task for finished, so a retry would skip where the edge leads.
    """
    if all(channel != ERROR for channel, _ in writes):
        return writes
    return [(channel, value) for channel, value in writes if channel in CONTROL_WRITES]


def writes_of(saved: CheckpointTuple, task_id: str) -> list[tuple[str, Any]]:
    return [(channel, v) for task, channel, v in saved.pending_writes or () if task == task_id]


def asked_by_handler(
    saved: CheckpointTuple, task_id: str, listed: Iterable[str]
) -> list[Interrupt]:
    """Return what a failed task's error handler asks.

    The state lists neither the handler nor this.
    """
    if ERROR_SOURCE_NODE not in dict(writes_of(saved, task_id)):
        return []
    known = set(listed)
    unlisted = (w for w in saved.pending_writes or () if w[0] not in known)
    return [asked for _, channel, value in unlisted if channel == INTERRUPT for asked in value]


def without_bare_answers(saved: CheckpointTuple) -> CheckpointTuple:
    """Drop the answers that name no interrupt.

    An adopted thread may hold a `Command(resume=x)`, which would answer a later question too.
    """
    kept = [w for w in saved.pending_writes or () if w[:2] != (NULL_TASK_ID, RESUME)]
    return saved._replace(pending_writes=kept)


def question_number(task: Task, node: str, interrupt_id: str, answers: int) -> int | None:
    """Say which of this task's own questions has this id. Below `answers`, it has been answered."""
    namespace = "|".join(filter(None, [task.namespace, f"{node}:{task.id}"]))
    own = (n for n in range(answers, -1, -1) if _interrupt_id(namespace, n) == interrupt_id)
    return next(own, None)


def caller_of(namespace: str) -> list[str]:
    """Return the tasks in a namespace, without the numbers that tell a task's calls apart."""
    return [part for part in namespace.split("|") if not part.isdigit()]


def sends_in(saved: CheckpointTuple) -> Sequence[Send]:
    sends: Sequence[Send] = saved.checkpoint["channel_values"].get(TASKS, ())
    return sends


def missing_node(
    nodes: Container[str], channels: Container[str], saved: CheckpointTuple
) -> str | None:
    """Return a node that the checkpoint is about to run and this code lacks.

    LangGraph would skip it.
    """
    for channel, value in saved.checkpoint["channel_values"].items():
        triggers = channel.startswith("branch:to:") or (channel.startswith("join:") and value)
        if triggers and channel not in channels:
            return channel.rpartition(":")[2]
    return next((send.node for send in sends_in(saved) if send.node not in nodes), None)


class RunningGraph:
    """A graph, or a subgraph, in the middle of its run."""

    def __init__(self, loop: PregelLoop) -> None:
        self.nodes: Container[str] = loop.nodes
        self.channels: Container[str] = loop.specs
        self.nested_breakpoint = loop.is_nested and bool(
            loop.interrupt_before or loop.interrupt_after
        )
        self._loop = loop

    def answers_read(self, task_id: str) -> int:
        """Count the answers that a task has read.

        A node that leaves by Command.PARENT stores nothing, so only memory shows this.
        """
        task = getattr(self._loop, "tasks", {}).get(task_id)
        return answers_in(task.writes) if task else 0


def calling_graph() -> RunningGraph | None:
    """Return the graph whose run is calling the checkpointer now.

    Only the call stack shows this for a subgraph that a tool or a function invokes.
    """
    frame = sys._getframe(1)
    for _ in range(3):
        if isinstance(loop := frame.f_locals.get("self"), PregelLoop):
            return RunningGraph(loop)
        frame = frame.f_back or frame
    return None


async def holders(saver: FencedSaver, thread_id: str) -> list[Holder]:
    """Return those on the latest checkpoint of each namespace, innermost first."""
    sql = """select w.checkpoint_ns, w.checkpoint_id, w.task_id, w.task_path, w.type, w.blob,
            r.type, r.blob, exists (select from checkpoint_writes o
                where (o.thread_id, o.checkpoint_ns, o.checkpoint_id, o.task_id)
                    = (w.thread_id, w.checkpoint_ns, w.checkpoint_id, w.task_id)
                  and o.channel <> all(%(control)s))
        from (select checkpoint_ns, max(checkpoint_id) checkpoint_id from checkpoints
              where thread_id = %(thread)s group by checkpoint_ns) head
        join checkpoint_writes w using (checkpoint_ns, checkpoint_id)
        left join checkpoint_writes r on r.channel = %(resume)s
            and (r.thread_id, r.checkpoint_ns, r.checkpoint_id, r.task_id)
              = (w.thread_id, w.checkpoint_ns, w.checkpoint_id, w.task_id)
        where w.thread_id = %(thread)s and w.channel = %(interrupt)s
        order by length(w.checkpoint_ns) desc, length(w.task_path) desc"""
    names = {"control": list(CONTROL_WRITES), "resume": RESUME, "interrupt": INTERRUPT}
    load = saver.serde.loads_typed
    return [
        Holder(
            Task(*row[:3]),
            path=row[3],
            interrupt_ids=frozenset(interrupt.id for interrupt in load(row[4:6])),
            answers=len(load(row[6:8])) if row[6] else 0,
            finished=row[8],
        )
        for row in await saver.fence.rows(sql, {"thread": thread_id, **names})
    ]


async def node_of(saver: FencedSaver, thread_id: str, holder: Holder) -> tuple[str, bool]:
    """Return the holder's node, and whether the holder is that node.

    It may be the node's @task or error handler instead.
    """
    path, handler, _ = holder.path.partition(", node_error_handler")
    direct = not (handler or path.startswith("~__pregel_push, ~"))
    if pulled := re.search(r"~__pregel_pull, (.+?)(, \d{10}.*)?$", path):
        return pulled[1], direct
    sent = re.search(r"~__pregel_push, (\d{10})", path)
    saved = await saver.aget_tuple(at(thread_id, holder.task))
    assert sent and saved
    return sends_in(saved)[int(sent[1])].node, direct


async def calls_sharing(saver: FencedSaver, thread_id: str, task: Task, node: ToolNode) -> int:
    """Count the tool calls that a ToolNode runs side by side in this task."""
    saved = await saver.aget_tuple(at(thread_id, task))
    if saved is None:
        return 0
    sends = sends_in(saved)
    if sends and all(len(_calls_sent(send)) == 1 for send in sends):  # each is a task of its own
        return 0
    if any(map(_calls_sent, sends)):
        return max(len(_calls_sent(send)) for send in sends)
    inputs = [send.arg for send in sends] or [saved.checkpoint["channel_values"]]
    return max(_last_calls(each, node._messages_key) for each in inputs)


def _last_calls(state: Any, key: str) -> int:
    messages = state.get(key, state.get("__root__")) if isinstance(state, dict) else state
    last_first = reversed(messages) if isinstance(messages, list) else ()
    return next((len(m.tool_calls) for m in last_first if isinstance(m, AIMessage)), 0)


def _calls_sent(send: Send) -> list[str]:
    """Name the tool calls that a `Send` carries, in each form that a ToolNode takes."""
    given = send.arg.get("tool_call", send.arg) if isinstance(send.arg, dict) else send.arg
    calls = given if isinstance(given, list) else [given]
    return [c["name"] for c in calls if isinstance(c, dict) and {"name", "args", "id"} <= c.keys()]


async def tools_sent_to(
    saver: FencedSaver, thread_id: str, tasks: Sequence[Task], root: PregelTask | None
) -> list[str]:
    """Return the tools that these tasks were each sent one call of, outermost first."""
    is_sent = root is not None and root.path[0] == PUSH
    if not tasks or (len(tasks) == 1 and not is_sent):
        return []
    sql = """select distinct task_id, task_path from checkpoint_writes
        where thread_id = %(thread)s and task_id = any(%(tasks)s) and channel = %(interrupt)s"""
    params = {"thread": thread_id, "tasks": [t.id for t in tasks], "interrupt": INTERRUPT}
    paths = dict(await saver.fence.rows(sql, params))
    names = []
    for task in reversed(tasks):
        sent = re.match(r"~__pregel_push, (\d{10})", paths.get(task.id, ""))
        saved = await saver.aget_tuple(at(thread_id, task)) if sent else None
        if sent and saved and len(calls := _calls_sent(sends_in(saved)[int(sent[1])])) == 1:
            names += calls
    return names


def state_in(saved: CheckpointTuple) -> dict[str, Any]:
    """Return a checkpoint's values, without the channels that LangGraph keeps for itself."""
    values = saved.checkpoint["channel_values"]
    own = "__", "branch:", "join:"
    root = values.get("__root__")
    state = {key: value for key, value in values.items() if not key.startswith(own)}
    return root if isinstance(root, dict) else state


async def take_back_answer(saver: FencedSaver, thread_id: str, pause: Pause) -> bool:
    """Make a task that failed on this pause's answer forget it, so that it asks again.

    LangGraph keeps an answer with its task, and would give it to every retry.
    """
    task, where = pause.tasks[0], at(thread_id, pause.tasks[0])
    saved = await saver.aget_tuple(where)
    writes = writes_of(saved, task.id) if saved else []
    if ERROR not in dict(writes) or has_output(writes) or answers_in(writes) > pause.answers + 1:
        return False
    if await children(saver, thread_id, task):
        return False
    earlier = list(dict(writes).get(RESUME, []))[: pause.answers]
    await saver.aput_writes(where, [(RESUME, earlier)], task.id)
    return True


async def was_answered(saver: FencedSaver, thread_id: str, pause: Pause) -> bool:
    """Say whether a pause has taken an answer.

    It goes by the checkpoint tables alone, whichever of a run's writes a crash let through.
    """
    for task in pause.tasks:
        saved = await saver.aget_tuple(at(thread_id, task))
        writes = writes_of(saved, task.id) if saved else []
        asked_again_or_raised = task == pause.tasks[0] and answers_in(writes) > pause.answers
        if asked_again_or_raised or has_output(writes):
            return True
        # The next checkpoint can be saved before the task's own writes.
        if any(child["source"] == "loop" for child in await children(saver, thread_id, task)):
            return True
    return False


async def children(saver: FencedSaver, thread_id: str, of: Task) -> list[dict[str, Any]]:
    """Return the metadata of the checkpoints that follow this one."""
    sql = """select metadata from checkpoints where thread_id = %(thread)s
        and checkpoint_ns = %(namespace)s and parent_checkpoint_id = %(checkpoint)s"""
    return [
        found for (found,) in await saver.fence.rows(sql, {"thread": thread_id, **of._asdict()})
    ]


async def has_forked(saver: FencedSaver, thread_id: str, since: str) -> bool:
    """Say whether a root checkpoint has got two children after the checkpoint `since`."""
    sql = """select 1 from checkpoints
        where thread_id = %s and checkpoint_ns = '' and checkpoint_id > %s
        group by parent_checkpoint_id having count(*) > 1"""
    return bool(await saver.fence.rows(sql, [thread_id, since]))


async def stored_under(saver: FencedSaver, namespace: Sequence[str]) -> dict[str, Any]:
    """Return a whole namespace of the store, oldest first. Its own search is paged and slower."""
    sql = "select key, value from store where prefix = %(prefix)s order by created_at, key"
    return dict(await saver.fence.rows(sql, {"prefix": ".".join(namespace)}))


def function_of_tool(tool: BaseTool) -> Any:
    """Return what a tool runs: the function that it was made from, or its class's method."""
    return getattr(tool, "func", None) or getattr(tool, "coroutine", None) or tool._run


def at(thread_id: str, task: Task) -> Any:
    place = {"checkpoint_ns": task.namespace, "checkpoint_id": task.checkpoint}
    return {"configurable": {"thread_id": thread_id, **place}}


def declared_types(graph: Graph) -> set[tuple[str, ...]]:
    builder = getattr(graph, "builder", None)
    return build_serde_allowlist(
        schemas=list(getattr(builder, "schemas", ())), channels=graph.channels
    )


def unpacker(allowed: Container[tuple[str, str]]) -> Callable[[int, bytes], Any]:
    """Return LangGraph's allow-listed reader. It only ever asks whether a type is `in` the list."""
    return _create_msgpack_ext_hook(cast(Any, allowed))


def try_write(channel: BaseChannel[Any, Any, Any], value: Any) -> None:
    """Try a value on an empty copy of a channel, and raise whatever its reducer raises."""
    channel.from_checkpoint(MISSING).update([value])


def server_runtime(store: Any, context: Any, *, running: bool) -> Any:
    """Return what a langgraph.json factory may take."""
    if running:
        return _ExecutionRuntime(access_context="threads.create_run", store=store, context=context)
    return _ReadRuntime(access_context="assistants.read", store=store)
