"""A shape that cannot be answered safely fails with the reason. It never hangs or passes."""

import asyncio

import pytest
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.errors import NodeInterrupt
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import interrupt
from pydantic import BaseModel, field_validator

from tests.graphs.driving import ANY
from tests.graphs.samples import State, asking, chain, confirm, dialects, do
from tests.graphs.samples.agents import HELLO

GRAPHS = ANY


def paying(state):
    do("PAID")


def assert_fails(case, reason, effects=()):
    assert (case["status"], case.asks, case.done) == ("failed", [], list(effects))
    assert reason in case["error"]
    assert reason in case.card().text


def test_a_question_from_a_subgraph_without_checkpoints(run):
    case = run(chain(child=chain(ask=asking("a")).compile(checkpointer=False), pay=paying))
    assert_fails(case, "checkpointer=False")
    case.press("Retry")
    assert_fails(case, "checkpointer=False")


def calling(child, *, asks_first=False):
    hidden = {"child": child}  # from loading, which looks into a node's closure

    def caller(state):
        if asks_first:
            confirm("a")
        return hidden["child"].invoke(state)

    return chain(caller=caller, pay=paying)


@pytest.mark.parametrize("asks_first", [False, True])
@pytest.mark.parametrize(
    "gate", [{"interrupt_before": ["settle"]}, {"interrupt_after": ["assess"]}]
)
def test_a_static_breakpoint_in_a_subgraph_that_loading_cannot_see(run, gate, asks_first):
    case = run(calling(dialects.gated(**gate), asks_first=asks_first))
    if asks_first:
        case.press("Approve")
    assert_fails(case, "subgraph that has a static breakpoint")
    case.press("Retry")
    if asks_first:
        case.press("Approve")
    assert_fails(case, "subgraph that has a static breakpoint")


@pytest.mark.parametrize("asks_first", [False, True])
def test_such_a_breakpoint_in_a_subgraph_without_checkpoints(run, asks_first):
    child = dialects.gated(interrupt_before=["settle"], checkpointer=False)
    case = run(calling(child, asks_first=asks_first))
    if asks_first:
        case.press("Approve")
    assert_fails(case, "stopped without asking", ["assessed"])
    assert (case.card().buttons, case.post("retry").status_code) == (["Cancel"], 409)


class Code(BaseModel):
    code: str

    @field_validator("code")
    @classmethod
    def known(cls, code):
        assert code.startswith("A"), "codes begin with A"
        return code


def test_an_answer_that_only_the_graph_can_refuse_is_asked_for_again(run):
    case = run(dialects.hearing("Which?", response_schema=Code))
    first = case.card()
    case.press("Reply", {"code": "B1"})
    assert "codes begin with A" in first.text
    assert (case["status"], case.done) == ("waiting", [])
    case.press("Reply", {"code": "A1"})
    assert (case["status"], case.done) == ("done", ["Code(code='A1')"])


def test_an_error_handler_that_swallows_the_answer(run):
    builder = StateGraph(State).add_node("pay", paying)
    builder.add_node(
        "ask",
        lambda state: interrupt("Which?", response_schema=Code) and {},
        error_handler=lambda state: {"log": ["handled"]},
    )
    case = run(builder.add_edge(START, "ask").add_edge("ask", "pay"))
    case.press("Reply", {"code": "B1"})
    assert_fails(case, "without taking the answer")
    case.press("Retry")
    case.press("Reply", {"code": "A1"})
    assert_fails(case, "without taking the answer")


@pytest.mark.parametrize(
    ("payload", "schema"),
    [
        ("How?", {"type": "nonsense"}),
        ("How?", {"properties": {"a": {"$ref": "#/$defs/Missing"}}}),
        ({"action_requests": [{"name": "pay", "args": {}}], "review_configs": []}, None),
    ],
    ids=["type", "reference", "batch"],
)
def test_a_question_that_cannot_be_read(run, payload, schema):
    assert_fails(run(dialects.hearing(payload, response_schema=schema)), "cannot be read")


def hand_built_agent(*names, wrap=lambda node: node):
    """The call that asks first is not the same on each run, as with any I/O before the question."""
    delays = iter([0, 0.05, 0.05, 0])

    @tool
    async def pay(name: str):
        """Ask, then pay."""
        await asyncio.sleep(next(delays))
        return do(confirm(name))

    calls = [{"name": "pay", "args": {"name": name}, "id": name} for name in names]
    turn = {"messages": [AIMessage("", tool_calls=calls)]}
    return chain(MessagesState, model=lambda state: turn, tools=wrap(ToolNode([pay])))


@pytest.mark.parametrize("nested", [False, True])
def test_tool_calls_that_share_one_tool_node(run, nested):
    graph = hand_built_agent("a", "b")
    case = run(chain(MessagesState, agent=graph.compile()) if nested else graph, HELLO)
    assert_fails(case, "runs 2 tool calls at once")


def in_a_function(node):
    async def tools(state):
        return await node.ainvoke(state)

    return tools


def made_on_each_run(node):
    class Tools:
        async def __call__(self, state):
            return await ToolNode(list(node.tools_by_name.values())).ainvoke(state)

    return Tools()


class Agent:
    def __init__(self, node):
        self.node = node

    async def act(self, state):
        return await self._run_tools(state)

    async def _run_tools(self, state):
        return await self.node.ainvoke(state)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda node: node.with_config(tags=["sample"]),
        lambda node: node.with_retry(retry_if_exception_type=(OSError,)).with_config(tags=["a"]),
        lambda node: node.with_fallbacks([node], exceptions_to_handle=(OSError,)),
        lambda node: (lambda state: state) | node,
        lambda node: node.ainvoke,
        in_a_function,
        made_on_each_run,
        lambda node: Agent(node).act,
    ],
)
@pytest.mark.filterwarnings("ignore:The 'config' parameter should be typed")
def test_however_that_tool_node_is_wrapped(run, wrap):
    assert_fails(run(hand_built_agent("a", "b", wrap=wrap), HELLO), "runs 2 tool calls at once")


def test_a_node_may_ask_before_it_runs_several_calls(run):
    @tool
    def archive(name: str) -> str:
        """Archive something."""
        return do(name)

    node = ToolNode([archive])
    calls = [{"name": "archive", "args": {"name": name}, "id": name} for name in "ab"]

    def tools(state):
        return node.invoke(state) if interrupt("Run these calls?") else {}

    turn = {"messages": [AIMessage("", tool_calls=calls)]}
    case = run(chain(MessagesState, model=lambda state: turn, tools=tools), HELLO)
    case.press("Approve")
    assert (case["status"], sorted(case.done)) == ("done", ["a", "b"])


@pytest.mark.filterwarnings("ignore:NodeInterrupt is deprecated")
def test_a_node_interrupt_fails_with_the_true_reason(run):
    def check(state):
        raise NodeInterrupt("Too much")

    assert_fails(run(chain(check=check)), "raises NodeInterrupt")


def test_a_lone_call_in_a_tool_node_is_safe(run):
    case = run(hand_built_agent("a"), HELLO)
    case.press("Approve")
    assert (case["status"], case.done) == ("done", ["a paid 5"])
