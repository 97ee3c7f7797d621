"""An answer reaches the question that was shown, and no other."""

import asyncio

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import entrypoint, task
from langgraph.graph import END, START, StateGraph
from langgraph.types import RetryPolicy, interrupt

import sayso
from tests.graphs.driving import ANY
from tests.graphs.samples import State, asking, chain, confirm, do, failing, fan, shapes
from tests.support import ANA, BEN, decide

GRAPHS = ANY


def same_question_twice(state):
    answers = interrupt("Pay?"), interrupt("Pay?")
    do(answers)


def looping(node, **options):
    builder = chain(turn=lambda state: {"log": [str(node())]})
    builder.add_conditional_edges("turn", lambda state: "turn" if len(state["log"]) < 2 else END)
    return builder.compile(**options)


@pytest.mark.parametrize(
    "graph",
    [
        chain(both=same_question_twice),
        chain(child=chain(both=same_question_twice).compile()),
        looping(lambda: interrupt("Pay?")),
        looping(lambda: "paid", interrupt_before=["turn"]),
    ],
    ids=["node", "subgraph", "loop", "static loop"],
)
def test_an_old_click_never_answers_the_next_question(bot, run, graph):
    case = run(graph)
    old = case.card().copy()
    bot.click(old, "Reject", user=BEN)  # the modal stays open
    bot.click(old, "Approve", user=ANA)

    assert "Already decided" in bot.click(old, "Approve", user=ANA).text
    assert "Already decided" in bot.submit(user=BEN).text
    assert decide(bot, case.id, "approve", version=1).status_code == 409
    assert [q["status"] for q in case["questions"]] == ["decided", "open"]
    assert case["status"] == "waiting"
    case.press("Approve")
    assert case["status"] == "done"


@pytest.mark.parametrize("shape", shapes.SIDE_BY_SIDE)
def test_parallel_questions_are_answered_in_any_order(bot, run, shape):
    case = run(shape())
    assert sorted(case.asks) == ["a", "b"]
    other = case.card("a").copy()
    case.press("Reject", on="b")
    assert (case["status"], case.asks, case.done) == ("waiting", ["a"], ["b refused"])

    bot.click(other, "Approve", user=ANA)
    assert (case["status"], case.done) == ("done", ["b refused", "a paid 5"])
    assert len(bot.cards(case.id)) == 2


@pytest.mark.parametrize("shape", shapes.SIDE_BY_SIDE)
def test_parallel_questions_are_answered_at_the_same_instant(bot, run, shape):
    case = run(shape())
    first, second = case.card("a"), case.card("b")
    bot.click(second, "Edit", user=BEN)

    async def both():
        approve = bot.slack.click(ANA, first, "Approve")
        await asyncio.gather(approve, bot.slack.submit(BEN, {"amount": "7"}))

    bot.run(both())
    bot.settle()
    assert (case["status"], sorted(case.done)) == ("done", ["a paid 5", "b paid 7"])


def test_a_replayed_click_lands_on_neither_of_the_other_cards(bot, run):
    case = run(fan(a=lambda state: {"log": [do(confirm("a") + confirm("c"))]}, b=asking("b")))
    first = case.card("a").copy()
    bot.click(first, "Approve", user=ANA)
    assert case.asks == ["b", "c"]
    assert "Already decided" in bot.click(first, "Approve", user=BEN).text
    assert (case.asks, case.done) == (["b", "c"], [])


def in_a_task(node):
    step = task(node)
    return entrypoint()(lambda request: step(request).result())


PLACES = {
    "node": lambda node: chain(both=node),
    "subgraph": lambda node: chain(child=chain(both=node).compile()),
    "task": in_a_task,
}


def stumbling_between_two_questions():
    stumble = failing()

    def both(state):
        first = confirm("a")
        stumble()
        return {"log": [do(f"{first}, {confirm('b')}")]}

    return both


@pytest.mark.parametrize("durability", ["any", "exit"])
@pytest.mark.parametrize("place", PLACES)
def test_a_retry_does_not_give_the_old_answer_to_the_next_question(run, place, durability):
    case = run(PLACES[place](stumbling_between_two_questions()), section=durability)
    case.press("Approve")
    assert case["status"] == "failed"
    case.press("Retry")
    assert (case["status"], case.asks, case.done) == ("waiting", ["b"], [])
    case.press("Reject")
    assert (case["status"], case.done) == ("done", ["a paid 5, b refused"])


@pytest.mark.parametrize("place", ["node", "subgraph"])
def test_nor_does_the_graphs_own_retry_policy(run, place):
    node = stumbling_between_two_questions()
    action = node if place == "node" else chain(both=node).compile()
    policy = RetryPolicy(initial_interval=0, jitter=False)
    case = run(StateGraph(State).add_node("n", action, retry_policy=policy).add_edge(START, "n"))
    case.press("Approve")
    if place == "subgraph":  # LangGraph asks for "a" again, where no answer could reach it
        assert (case.asks, "n/both raised" in case["error"]) == ([], True)
        case.press("Retry")
    assert (case["status"], case.asks, case.done) == ("waiting", ["b"], [])
    case.press("Reject")
    assert (case["status"], case.done) == ("done", ["a paid 5, b refused"])


def test_a_subgraph_with_a_checkpointer_of_its_own_is_answered(run):
    child = shapes.one_node().compile(checkpointer=InMemorySaver())
    case = run(chain(caller=lambda state: child.invoke(state)))
    case.press("Approve")
    case.press("Reject")
    assert (case["status"], case.done) == ("done", ["a paid 5", "b refused"])


def test_a_sibling_whose_payload_has_changed_is_asked_anew(bot, run):
    prices = iter([100, 200, 200])
    case = run(fan(a=asking("a"), b=lambda state: {"log": [do(confirm("b", next(prices)))]}))
    old = case.card("b").copy()
    case.press("Approve", on="a")

    assert "withdrawn" in bot.click(old, "Approve", user=ANA).text
    assert "Amount: 200" in case.card("b").text
    case.press("Approve", on="b")
    assert case.done == ["a paid 5", "b paid 200"]


def test_ask_does_not_use_an_answer_that_was_given_for_other_values(bot, run):
    price = [100]

    def pay(state):
        if decision := sayso.ask("Pay?", {"amount": price[0]}):
            do(decision.values["amount"])

    case = run(chain(pay=pay))
    first, price[0] = case.card(), 200
    case.press("Approve")
    assert (case.done, [q["status"] for q in case["questions"]]) == ([], ["withdrawn", "open"])
    assert "given for other values" in first.text
    assert "Amount: 200" in case.card().text
    case.press("Approve")
    assert (case["status"], case.done) == ("done", [200])


def test_context_is_given_again_on_every_resume(run):
    def pay(state, runtime):
        do((interrupt("Pay?"), runtime.context))

    case = run(chain(pay=pay), context={"shop": "Seoul"})
    case.press("Approve")
    assert case.done == [(True, {"shop": "Seoul"})]
