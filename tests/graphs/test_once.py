"""`sayso.once`, `aonce` and `follow_up`."""

import asyncio
import contextlib
import threading
from decimal import Decimal

import pytest
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command, Send, interrupt

import sayso
from sayso_bot.engines.hosted.versions import names_tool_calls
from tests.graphs.driving import ANY, Case
from tests.graphs.samples import chain, confirm, do, done, failing, fan
from tests.graphs.samples.dialects import Shipping
from tests.support import ANA, kinds

deliver = chain(deliver=lambda state: {"log": [do(f"delivered {state['amount']}")]})
GRAPHS = {**ANY, "deliver": deliver, "reported": (deliver, {"executed": "amount"})}
UNKNOWN = ["Run it again", "It happened", "Reject"]


@pytest.fixture(params=["once", "aonce"])
def node(request):
    """`node(body)` is a sync or an async node. `body` yields each effect, and gets its result."""

    def sync(body):
        def run(state):
            steps, result = body(state), None
            while (step := send(steps, result)) is not None:
                result = sayso.once(*step[:2], repeatable=any(step[2:]))

        return run

    def asynchronous(body):
        async def run(state):
            steps, result = body(state), None
            while (step := send(steps, result)) is not None:

                async def effect(key, fn=step[1]):
                    await asyncio.sleep(0)
                    return fn(key)

                result = await sayso.aonce(step[0], effect, repeatable=any(step[2:]))

        return run

    def send(steps, result):
        try:
            return steps.send(result)
        except StopIteration:
            return None

    return sync if request.param == "once" else asynchronous


def flaky(name, failures=0):
    """An effect that happens, and then may raise."""
    stumble = failing(failures)
    return lambda key: [do(name), stumble()][0]


def test_a_re_run_gets_the_recorded_result_in_its_type(run, node):
    result, seen = {"total": Decimal("9.50"), "by": Shipping(carrier="post")}, []

    def body(state):
        seen.append((yield "book", lambda key: do("booked") and result))
        yield "mail", flaky("mailed")
        interrupt("Go on?")

    case = run(chain(pay=node(body)))
    case.press("Approve")
    assert (case["status"], case.done, seen) == ("done", ["booked", "mailed"], [result] * 2)
    assert case["executed"] == [
        {"name": "book", "result": {"total": 9.5, "by": {"carrier": "post", "boxes": 1}}},
        {"name": "mail", "result": "mailed"},
    ]


def test_a_repeatable_effect_runs_again_with_the_same_key(run, node):
    stumble = failing()

    def body(state):
        yield "pay", lambda key: [do(key), stumble()][0], True

    case = run(chain(pay=node(body)))
    assert (case["status"], case["attempted"]) == ("failed", ["pay"])
    case.press("Retry")
    first, second = case.done
    assert (first, case["status"], case["questions"], case["attempted"]) == (second, "done", [], [])
    assert run(chain(pay=node(body))).done != [first]


@pytest.mark.parametrize(
    ("button", "status", "effects", "executed"),
    [
        ("Run it again", "done", ["paid", "paid", "got paid"], [{"result": "paid"}]),
        ("It happened", "done", ["paid", "got None"], [{"result": None, "confirmed_by": [ANA]}]),
        ("Reject", "cancelled", ["paid"], []),
    ],
)
def test_an_unknown_outcome_is_put_to_a_person(run, node, button, status, effects, executed):
    pay = flaky("paid", failures=1)

    def body(state):
        do(f"got {(yield 'pay', pay)}")

    case = run(chain(pay=node(body)))
    case.press("Retry")
    assert (case.card().buttons, case.done) == (UNKNOWN, ["paid"])
    assert "the bank is down" in case.card().text
    case.press(button)
    assert (case["status"], case.done) == (status, effects)
    assert case["executed"] == [{"name": "pay", **effect} for effect in executed]


def test_answers_stay_in_order_around_two_effects_that_fail(run, node):
    pay, mail = flaky("paid", failures=2), flaky("mailed", failures=1)

    def body(state):
        first = confirm("a")
        yield "pay", pay
        yield "mail", mail
        do((first, confirm("b")))

    case = run(chain(pay=node(body)))
    for button in "Approve", "Retry", "Run it again", "Retry", "Run it again", "Retry":
        case.press(button)
    assert (case.asks, case.done) == (["Run mail again?"], ["paid"] * 3 + ["mailed"])
    case.press("It happened")
    case.press("Reject", on="b")
    assert (case["status"], case.done[4:]) == ("done", [("a paid 5", "b refused")])


def test_a_loop_puts_its_turn_in_the_name(run, node):
    def body(state):
        yield f"turn {len(state['log'])}", flaky("each turn")
        yield "setup", flaky("first turn")

    builder = chain(work=node(body), ask=lambda state: {"log": [confirm("a")]})
    case = run(builder.add_conditional_edges("ask", lambda s: END if s["log"][1:] else "work"))
    case.press("Approve")
    case.press("Approve")
    assert (case["status"], case.done) == ("done", ["each turn", "first turn", "each turn"])
    assert [effect["name"] for effect in case["executed"]] == ["turn 0", "setup", "turn 1"]
    said = ["Not run again: Setup" in card.text for card in case.bot.cards(case.id)]
    assert (said, kinds(case.bot, case.id).count("skipped")) == ([True, False], 1)


def test_parallel_branches_may_not_share_a_name(run):
    refused = threading.Event()

    def branch(state):
        try:
            sayso.once("pay", lambda key: do("paid") and refused.wait(30))
        finally:
            refused.set()

    case = run(fan(a=branch, b=branch))
    assert (case["status"], case.done) == ("failed", ["paid"])
    assert "Give each its own name" in case["error"]


def test_another_node_may_not_use_a_finished_name(run, node):
    def pays(amount):
        def body(state):
            yield "payout", flaky(f"paid {amount}")

        return node(body)

    case = run(chain(small=pays(100), large=pays(900)))
    assert (case["status"], case.done) == ("failed", ["paid 100"])
    assert "'payout'" in case["error"] and "node small" in case["error"]


def test_another_tool_call_or_branch_may_not_use_a_finished_name():
    @tool
    def payout(amount: int):
        """Pay."""
        return sayso.once("payout", flaky(f"paid {amount}"))

    def calls(id, amount):
        call = {"name": "payout", "args": {"amount": amount}, "id": id}
        return {"messages": [AIMessage("", tool_calls=[call])]}

    tools = StateGraph(MessagesState).add_node("tools", ToolNode([payout])).set_entry_point("tools")
    graph = tools.compile(InMemorySaver(), store=InMemoryStore())
    graph.invoke(calls("c1", 100), {"configurable": {"thread_id": "tools"}})
    refused = pytest.raises(RuntimeError, match="for another tool call")
    with refused if names_tool_calls() else contextlib.nullcontext():
        graph.invoke(calls("c2", 900), {"configurable": {"thread_id": "tools"}})
    assert done({"thread_id": "tools"}) == ["paid 100"]

    sends = StateGraph(dict).add_node("pay", lambda n: sayso.once("payout", flaky(n)) and None)
    sends.set_conditional_entry_point(lambda state: [Send("pay", 100), Send("pay", 900)])
    with pytest.raises(RuntimeError, match="Give each effect its own name"):
        sends.compile(InMemorySaver(), store=InMemoryStore()).invoke(
            {}, {"configurable": {"thread_id": "sends"}, "max_concurrency": 1}
        )
    assert done({"thread_id": "sends"}) == [100]


def test_a_task_that_waited_through_an_upgrade_of_prebuilt_gets_its_recorded_result():
    def pay(state):
        paid = sayso.once("payout", flaky("paid"))
        return {"paid": paid, "answer": interrupt("Close?")}

    graph = StateGraph(dict).add_node(pay).set_entry_point("pay")
    graph = graph.compile(InMemorySaver(), store=InMemoryStore())
    thread = {"configurable": {"thread_id": "upgraded"}}
    graph.invoke({}, thread)
    named = {**thread, "metadata": {"lc_tool_call_id": "c1"}}
    assert graph.invoke(Command(resume="yes"), named) == {"paid": "paid", "answer": "yes"}
    assert done({"thread_id": "upgraded"}) == ["paid"]


@pytest.mark.parametrize(("error", "warned"), [(SystemExit, True), (ConnectionError, False)])
def test_the_question_says_if_the_attempt_may_still_be_running(run, error, warned):
    def cut_off(key):
        raise error

    case = run(chain(pay=lambda state: sayso.once("pay", cut_off)))
    case.press("Retry")
    assert case.card().buttons == UNKNOWN
    assert ("may still be running" in case.card().text) == warned


def test_a_result_that_cannot_be_stored_is_recorded_as_it_reads(run):
    class Receipt:
        def __str__(self):
            return "receipt 7"

    case = run(chain(pay=lambda state: do(sayso.once("pay", lambda key: Receipt())) and {}))
    assert (case.done, case["executed"][0]["result"]) == (["receipt 7"], "receipt 7")


async def async_effect(key):
    do("paid")


async def sync_call_in_an_async_node(state):
    sayso.once("pay", flaky("paid"))


@pytest.mark.parametrize(
    "misuse",
    [
        lambda state: sayso.once("pay", async_effect),
        lambda state: sayso.once("pay", lambda key: async_effect(key)),
        sync_call_in_an_async_node,
    ],
    ids=["function", "lambda", "node"],
)
def test_once_where_aonce_is_needed_says_so(run, misuse):
    case = run(chain(pay=misuse))
    assert (case["status"], case.done, case["executed"]) == ("failed", [], [])
    assert "await sayso.aonce" in case["error"]


def test_once_works_outside_sayso_with_a_store():
    builder = chain(pay=lambda state: {"log": [sayso.once("pay", flaky("paid")), interrupt("?")]})
    config = {"configurable": {"thread_id": "own"}}
    with pytest.raises(RuntimeError, match="needs a store and a thread_id"):
        builder.compile(InMemorySaver()).invoke({}, config)
    graph = builder.compile(InMemorySaver(), store=InMemoryStore())
    graph.invoke({}, config)
    assert graph.invoke(Command(resume="yes"), config)["log"] == ["paid", "yes"]
    assert done({"thread_id": "own"}) == ["paid"]


def test_without_once_executed_is_the_configured_key_or_nothing(bot):
    assert Case(bot, "reported")["executed"] == [{"name": "amount", "result": 5}]
    assert Case(bot, "deliver")["executed"] == []


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("target", ["deliver", "tests.graphs.test_once:deliver"])
def test_each_follow_up_is_one_case_however_often_its_node_runs(bot, run, target, nested):
    def order(state):
        sayso.follow_up(target, {"amount": 1})
        interrupt("Another?")
        sayso.follow_up(target, {"amount": 2})
        interrupt("Done?")

    case = run(chain(order=chain(inner=order).compile() if nested else order))
    case.press("Approve")
    case.press("Approve")
    children = [bot.case(entry["id"]) for entry in case["follow_ups"]]
    assert [done(child) for child in children] == [["delivered 1"], ["delivered 2"]]
    assert (case["delivery"], children[0]["parent"]) == ("delivered", case.id)


def test_a_follow_up_that_cannot_be_loaded_fails_visibly(bot, run):
    case = run(chain(order=lambda state: sayso.follow_up("nowhere", {})))
    assert (case["status"], case["delivery"]) == ("done", "failed")
    assert "cannot be loaded" in bot.card(case["follow_ups"][0]["id"]).text
