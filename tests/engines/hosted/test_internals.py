"""What `internals.py` assumes of LangGraph. After an upgrade, these say what has moved."""

import asyncio
import operator
from typing import Annotated, TypedDict

import pytest
from langchain_core.messages import AIMessage
from langgraph.channels import BinaryOperatorAggregate
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.errors import UnknownInterruptError
from langgraph.func import task
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, Send, interrupt

from sayso_bot.engines.hosted import internals
from sayso_bot.engines.hosted.tables import FencedStore
from sayso_bot.rules.question import Pause, Task
from tests.engines.hosted.conftest import ON, THREAD
from tests.graphs.samples import State, agents, chain, failing, fan
from tests.graphs.samples.dialects import Shipping


def twice(state):
    return {"log": [interrupt("a"), interrupt("b")]}


async def paused(builder, saver, answers=0):
    """The graph, and the interrupt that it stands at after so many answers."""
    graph = builder.compile(saver)
    [asked] = (await graph.ainvoke({}, ON, durability="sync"))["__interrupt__"]
    for _ in range(answers):
        [asked] = (await graph.ainvoke(Command(resume={asked.id: "yes"}), ON))["__interrupt__"]
    return graph, asked


async def test_strict_resume_refuses_an_id_that_is_not_pending(saver):
    graph, _ = await paused(chain(ask=twice), saver)
    strict = {"configurable": {"thread_id": THREAD, **internals.STRICT_RESUME}}
    with pytest.raises(UnknownInterruptError):
        await graph.ainvoke(Command(resume={"0" * 32: "yes"}), strict)


async def test_an_interrupts_id_and_its_tasks_writes_count_the_answers(saver):
    graph, asked = await paused(chain(ask=twice), saver, answers=1)
    [holder] = await internals.holders(saver, THREAD)
    assert (holder.interrupt_ids, holder.answers, holder.finished) == ({asked.id}, 1, False)
    assert internals.question_number(holder.task, "ask", asked.id, 1) == 1
    assert internals.question_number(holder.task, "other", asked.id, 1) is None

    async def writes():
        saved = await saver.aget_tuple(internals.at(THREAD, holder.task))
        return internals.writes_of(saved, holder.task.id)

    assert (internals.answers_in(await writes()), internals.has_output(await writes())) == (
        1,
        False,
    )
    await graph.ainvoke(Command(resume={asked.id: "yes"}), ON)
    assert internals.has_output(await writes())


def sent():
    builder = StateGraph(State).add_node("other", lambda state: {}).add_node("ask", twice)
    return builder.add_conditional_edges(START, lambda _: [Send("other", {}), Send("ask", {})])


@pytest.mark.parametrize(
    ("builder", "nodes"),
    [
        (chain(child=chain(ask=twice).compile()), [("ask", True), ("child", True)]),
        (sent(), [("ask", True)]),
        (chain(ask=lambda state: task(twice)(state).result()), [("ask", False), ("ask", True)]),
    ],
    ids=["subgraph", "send", "task"],
)
async def test_holders_come_innermost_first_and_their_paths_name_the_node(saver, builder, nodes):
    _, asked = await paused(builder, saver)
    holders = await internals.holders(saver, THREAD)
    assert [holder.interrupt_ids for holder in holders] == [{asked.id}] * len(nodes)
    assert [await internals.node_of(saver, THREAD, holder) for holder in holders] == nodes


async def test_a_namespace_numbers_the_calls_of_one_task(saver):
    first, second = chain(work=lambda state: {}).compile(), chain(ask=twice).compile()
    await paused(chain(caller=lambda state: second.invoke(first.invoke(state) or {})), saver)
    inner, outer = await internals.holders(saver, THREAD)
    assert inner.task.namespace == f"caller:{outer.task.id}|1"
    assert internals.caller_of(inner.task.namespace) == [f"caller:{outer.task.id}"]


@pytest.mark.parametrize("then", ["asks again", "raises", "ends", "ends, its writes lost"])
async def test_the_tables_show_whether_an_answer_was_taken(saver, then):
    after = {"asks again": lambda: interrupt("b"), "raises": failing()}.get(then, dict)
    graph, asked = await paused(chain(ask=lambda state: interrupt("a") and after()), saver)
    [holder] = await internals.holders(saver, THREAD)
    pause = Pause(key=asked.id, checkpoint=holder.task.checkpoint, tasks=[holder.task])
    await graph.ainvoke(None, ON)
    assert not await internals.was_answered(saver, THREAD, pause)

    await asyncio.gather(graph.ainvoke(Command(resume={asked.id: 1}), ON), return_exceptions=True)
    if "lost" in then:
        await saver.fence.rows("delete from checkpoint_writes returning 1", None)
    assert await internals.was_answered(saver, THREAD, pause)


async def test_a_bare_answer_is_stored_where_it_is_removed_from(saver):
    graph, _ = await paused(chain(ask=twice), saver)
    await graph.ainvoke(Command(resume="bare"), ON)
    saved = await saver.aget_tuple(ON)
    kept = internals.without_bare_answers(saved).pending_writes
    assert [write[2] for write in saved.pending_writes if write not in kept] == ["bare"]


def joined():
    builder = fan(left=lambda state: {}, right=lambda state: {}).add_node("ask", twice)
    return builder.add_edge(["left", "right"], "ask")


@pytest.mark.parametrize(
    "builder", [chain(ask=twice), sent(), joined()], ids=["edge", "send", "join"]
)
async def test_a_checkpoint_names_the_nodes_that_it_is_about_to_run(saver, builder):
    graph, _ = await paused(builder, saver)
    saved, renamed = await saver.aget_tuple(ON), chain(other=twice).compile()
    assert internals.missing_node(graph.nodes, graph.channels, saved) is None
    assert internals.missing_node(renamed.nodes, renamed.channels, saved) == "ask"


async def test_the_call_stack_shows_which_graph_is_calling(saver):
    seen = []

    class Watching(type(saver)):
        async def aget_tuple(self, config):
            seen.append(internals.calling_graph())

        def get_tuple(self, config):
            seen.append(internals.calling_graph())

    child = chain(inner=lambda state: {}).compile(interrupt_before=["inner"])
    builder = chain(outer=lambda state: child.invoke(state))
    graph = builder.compile(Watching(saver.fence, saver.serde), interrupt_after=["outer"])
    await graph.ainvoke({}, ON)
    await graph.aget_state(ON)
    root, nested, only_reading = seen
    assert ("outer" in root.nodes, root.nested_breakpoint) == (True, False)
    assert ("branch:to:inner" in nested.channels, nested.nested_breakpoint) == (True, True)
    assert only_reading is None


async def test_memory_shows_an_answer_that_a_node_read_before_it_left_for_its_parent(saver):
    seen = []

    class Watching(type(saver)):
        async def aget_tuple(self, config):
            seen.append(internals.calling_graph())
            return await super().aget_tuple(config)

    child = chain(leave=lambda state: interrupt("a") and Command(graph=Command.PARENT, goto=[]))
    graph, asked = await paused(chain(child=child.compile()), Watching(saver.fence, saver.serde))
    inner, _ = await internals.holders(saver, THREAD)
    await graph.ainvoke(Command(resume={asked.id: "yes"}), ON)
    assert [running.answers_read(inner.task.id) for running in seen] == [0, 0, 0, 1]


async def test_an_error_handler_asks_from_a_task_that_the_state_does_not_list(saver):
    builder = StateGraph(State).add_node("work", lambda state: 1 / 0, error_handler=twice)
    graph, asked = await paused(builder.add_edge(START, "work"), saver)
    [failed], [holder] = (await graph.aget_state(ON)).tasks, await internals.holders(saver, THREAD)
    assert internals.asked_by_handler(await saver.aget_tuple(ON), failed.id, [failed.id]) == [asked]
    assert await internals.node_of(saver, THREAD, holder) == ("work", False)


async def test_a_tool_node_runs_the_last_messages_calls_in_one_task(saver):
    calls = [{"name": "look_up", "args": {}, "id": id} for id in "ab"]
    tools = ToolNode([agents.look_up])
    graph = chain(MessagesState, tools=tools).compile(saver, interrupt_before=["tools"])
    await graph.ainvoke({"messages": [AIMessage("", tool_calls=calls)]}, ON)
    state = await graph.aget_state(ON)
    [only] = state.tasks
    place = Task("", state.config["configurable"]["checkpoint_id"], only.id)
    assert await internals.calls_sharing(saver, THREAD, place, graph.nodes["tools"].bound) == 2


async def test_sync_durability_works_beside_a_subgraph_without_checkpoints(saver):
    child = chain(work=lambda state: {"amount": 1}).compile(checkpointer=False)
    graph = chain(awaited=child, called=lambda state: child.invoke(state)).compile(saver)
    assert (await graph.ainvoke({}, ON, durability="sync"))["amount"] == 1


async def test_the_store_gives_a_namespace_in_the_order_written(saver):
    for key in "ba":
        await FencedStore(saver.fence).aput(("one", "two"), key, {"key": key})
    stored = await internals.stored_under(saver, ("one", "two"))
    assert list(stored.items()) == [("b", {"key": "b"}), ("a", {"key": "a"})]


def test_the_allow_list_is_asked_about_each_type_and_schemas_declare_theirs():
    class Declared(TypedDict):
        shipping: list[Shipping]

    name = Shipping.__module__, "Shipping"
    assert name in internals.declared_types(chain(Declared, work=lambda state: {}).compile())
    value = Shipping(carrier="post")
    stored = JsonPlusSerializer().dumps_typed(value)
    for allowed, read in ([name], value), ([], dict(value)):
        serde = JsonPlusSerializer(__unpack_ext_hook__=internals.unpacker(allowed))
        assert serde.loads_typed(stored) == read


def test_a_reducer_can_be_tried_without_changing_the_graph():
    channel = BinaryOperatorAggregate(Annotated[list, operator.add], operator.add)
    internals.try_write(channel, ["fine"])
    with pytest.raises(TypeError):
        internals.try_write(channel, "text")
    assert channel.get() == []


def test_a_factorys_runtime_has_context_only_for_a_run():
    running = internals.server_runtime("store", {"shop": 1}, running=True)
    assert (running.store, running.execution_runtime.context) == ("store", {"shop": 1})
    assert internals.server_runtime("store", None, running=False).execution_runtime is None
