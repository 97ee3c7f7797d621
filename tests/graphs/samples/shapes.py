"""Graphs of many shapes. Each asks about "a" and about "b", and acts once on each answer."""

import asyncio
import gc
import operator
import weakref
from dataclasses import dataclass, field
from typing import Annotated, TypedDict

from langchain_core.tools import tool
from langgraph.func import entrypoint, task
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, Send
from pydantic import BaseModel

from tests.graphs.samples import State, asking, chain, confirm, do, fan


class Log(TypedDict):
    log: Annotated[list[str], operator.add]


class Model(BaseModel):
    amount: int
    log: Annotated[list[str], operator.add] = []


@dataclass
class Record:
    amount: int
    log: Annotated[list[str], operator.add] = field(default_factory=list)


def ask_both(state):
    answers = confirm("a"), confirm("b")
    return {"log": [do(answer) for answer in answers]}


def two_nodes():
    return chain(a=asking("a"), b=asking("b"))


def one_node():
    return chain(both=ask_both)


def async_nodes():
    async def both(state):
        await asyncio.sleep(0)
        return ask_both(state)

    return chain(both=both)


def loop():
    builder = chain(turn=lambda state: asking("ab"[len(state["log"])])(state))
    return builder.add_conditional_edges("turn", lambda s: "turn" if len(s["log"]) < 2 else END)


def goto():
    builder = StateGraph(State).add_node("b", asking("b")).add_edge(START, "a")
    return builder.add_node("a", lambda state: Command(update=asking("a")(state), goto="b"))


def parallel():
    return fan(a=asking("a"), b=asking("b"))


def sends():
    builder = StateGraph(State).add_node("each", lambda item: asking(item["name"])(item))
    return builder.add_conditional_edges(START, lambda _: [Send("each", {"name": n}) for n in "ab"])


def subgraph():
    return chain(child=two_nodes().compile())


def subgraph_with_memory():
    return chain(child=two_nodes().compile(checkpointer=True))


def subgraph_of_one_node():
    return chain(child=one_node().compile())


def nested_parallel():
    return chain(child=chain(grandchild=parallel().compile()).compile())


def parallel_subgraphs():
    return fan(**{name: chain(Log, ask=asking(name)).compile() for name in "ab"})


def sent_subgraphs():
    child = chain(ask=lambda state: asking("ab"[state["amount"]])(state)).compile()
    builder = StateGraph(State).add_node("each", lambda item: {"log": child.invoke(item)["log"]})
    return builder.add_conditional_edges(
        START, lambda _: [Send("each", {"amount": n}) for n in (0, 1)]
    )


def called_subgraph():
    child = one_node().compile()
    return chain(caller=lambda state: child.invoke(state))


def subgraph_called_twice():
    first, second = (chain(ask=asking(name)).compile() for name in "ab")
    return chain(caller=lambda state: second.invoke(first.invoke(state)))


def node_then_its_subgraph():
    child = chain(ask=lambda state: {"log": [confirm("b")]}).compile()

    def caller(state):
        answers = [confirm("a"), *child.invoke({})["log"]]
        return {"log": [do(answer) for answer in answers]}

    return chain(caller=caller)


def subgraph_then_its_node():
    child = chain(ask=asking("a")).compile()
    return chain(caller=lambda state: {"log": [*child.invoke({})["log"], do(confirm("b"))]})


def beside_a_subgraph_without_checkpoints():
    child = chain(work=lambda state: {}).compile(checkpointer=False)
    return chain(a=asking("a"), child=lambda state: child.invoke({}) and {}, b=asking("b"))


def handoff():
    def leave(state):
        return Command(graph=Command.PARENT, goto="b", update=asking("a")(state))

    return chain(child=chain(leave=leave).compile()).add_node("b", asking("b"))


def looping_subgraph_with_memory():
    child = chain(turn=lambda state: asking("ab"[state["amount"] - 5])(state))
    builder = chain(
        child=child.compile(checkpointer=True), count=lambda state: {"amount": state["amount"] + 1}
    )
    return builder.add_conditional_edges("count", lambda s: "child" if s["amount"] < 7 else END)


def in_an_edge():
    builder = chain(start=lambda state: {}).add_node("b", asking("b"))
    return builder.add_conditional_edges("start", lambda state: do(confirm("a")) and "b")


def handled_error():
    def raising(state):
        raise ValueError(do(confirm("a")))

    builder = StateGraph(State).add_node("b", asking("b")).add_edge(START, "a")
    return builder.add_node("a", raising, error_handler=lambda state: Command(goto="b"))


def watching_a_handled_error():
    """Not a row of the table. Its last node notes whether the handled error is still alive."""
    errors = []

    def raising(state):
        confirm("a")
        error = type("Handled", (Exception,), {})()
        errors.append(weakref.ref(error))
        raise error

    def watching(state):
        gc.collect()
        do("freed" if errors[-1]() is None else "alive")

    builder = StateGraph(State).add_sequence([("b", lambda state: {}), ("c", watching)])
    builder.add_node("a", raising, error_handler=lambda state: Command(goto="b"))
    return builder.add_edge(START, "a")


def in_an_error_handler():
    builder = StateGraph(State).add_edge(START, "work")
    return builder.add_node("work", lambda state: 1 / 0, error_handler=ask_both)


def in_a_subgraphs_error_handler():
    def raising(state):
        raise ValueError(do(confirm("a")))

    builder = StateGraph(State).add_node("work", raising, error_handler=asking("b"))
    return chain(child=builder.add_edge(START, "work").compile())


def deferred():
    return fan(a=asking("a")).add_node("b", asking("b"), defer=True).add_edge(START, "b")


def subgraph_on_a_loop_of_its_own():
    child = two_nodes().compile()
    return chain(caller=lambda state: asyncio.run(child.ainvoke(state)))


def in_a_tool():
    @tool
    def settle(name: str):
        """Ask, then act."""
        return do(confirm(name))

    return chain(
        a=lambda state: {"log": [settle.invoke({"name": "a"})]},
        b=lambda state: {"log": [settle.invoke({"name": "b"})]},
    )


@task
def _step(name):
    return do(confirm(name))


@task
async def _async_step(name):
    answer = confirm(name)
    await asyncio.sleep(0.02)  # meanwhile its sibling asks
    return do(answer)


def functional():
    return entrypoint()(lambda request: ask_both(request))


def functional_tasks():
    @entrypoint()
    def workflow(request: dict):
        return [_step(name).result() for name in "ab"]

    return workflow


def functional_task_that_asks_twice():
    both = task(ask_both)

    @entrypoint()
    def workflow(request: dict):
        return both(request).result()

    return workflow


def functional_parallel_tasks():
    @entrypoint()
    async def workflow(request: dict):
        return await asyncio.gather(*map(_async_step, "ab"))

    return workflow


def functional_futures():
    @entrypoint()
    def workflow(request: dict):
        return [future.result() for future in [_step(name) for name in "ab"]]

    return workflow


def tasks_in_a_node():
    return chain(caller=lambda state: {"log": [_step(name).result() for name in "ab"]})


def _typed(schema):
    def node(name):
        return lambda state: {"log": [do(confirm(name, state.amount))]}

    return chain(schema, a=node("a"), b=node("b"))


def pydantic_state():
    return _typed(Model)


def dataclass_state():
    return _typed(Record)


IN_TURN = [
    *(two_nodes, one_node, async_nodes, loop, goto, in_a_tool, pydantic_state, dataclass_state),
    *(subgraph, subgraph_with_memory, subgraph_of_one_node, called_subgraph, subgraph_called_twice),
    *(node_then_its_subgraph, subgraph_then_its_node, beside_a_subgraph_without_checkpoints),
    *(functional, functional_tasks, functional_task_that_asks_twice, tasks_in_a_node),
    *(handoff, looping_subgraph_with_memory, in_an_edge, handled_error, in_an_error_handler),
    *(in_a_subgraphs_error_handler, deferred, subgraph_on_a_loop_of_its_own, functional_futures),
    functional_parallel_tasks,  # their caller stops at the first that asks
]
SIDE_BY_SIDE = [parallel, sends, nested_parallel, parallel_subgraphs, sent_subgraphs]
