"""Many cases on one thread: next turns, adopting again, and turns that Sayso did not run."""

import contextvars
import operator
from typing import Annotated, TypedDict

import pytest
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.graph import START, StateGraph
from langgraph.store.postgres import PostgresStore
from langgraph.types import Command, interrupt

import sayso
from tests.graphs.driving import Case
from tests.support import sql


class Chat(TypedDict, total=False):
    amount: int
    paid: Annotated[list, operator.add]
    then: str


@pytest.fixture
def ledger():
    return []


@pytest.fixture
def meanwhile():
    """Functions that the node calls after its answer, as if they happened while it worked."""
    return []


@pytest.fixture
def graph(ledger, meanwhile):
    def pay(state, config):
        amount = state["amount"]
        sayso.once("quote", lambda key: ledger.append(f"quote {amount}"))
        if not interrupt({"amount": amount}):
            return {}
        while meanwhile:
            meanwhile.pop()()
        account = config["configurable"].get("ledger", "default")
        sayso.once("payout", lambda key: ledger.append(f"{account} pays {amount}"))
        if state.get("then"):
            sayso.follow_up("g", {"amount": 1})
        return {"paid": [amount], "then": ""}

    return StateGraph(Chat).add_node(pay).add_edge(START, "pay")


@pytest.fixture
def bot(serve, graph):
    return serve(graph)


@pytest.fixture
def own(bot, graph, sayso_database):
    """The graph as the user's own process runs it, on thread "chat"."""
    with (
        PostgresSaver.from_conn_string(sayso_database) as saver,
        PostgresStore.from_conn_string(sayso_database) as store,
    ):
        yield graph.compile(saver, store=store).with_config(thread_id="chat")


def post(bot, **body):
    response = bot.api("POST", "/api/cases", {"graph": "g", "thread_id": "chat", **body})
    bot.settle()
    return response.status_code, response.json().get("id") or response.json()["error"]


def test_each_turn_is_a_case_with_its_own_effects_and_follow_ups(bot, ledger):
    first = Case(bot, "g", {"amount": 5, "then": "more"}, thread_id="chat")
    assert post(bot, input={"amount": 5, "then": "more"}) == (200, "chat")
    assert post(bot, input={"amount": 6}) == (409, "thread_taken")
    first.press("Approve")
    second = Case(bot, "g", {"amount": 9}, thread_id="chat")
    second.press("Approve")

    assert (first.id, second.id, second["values"]["paid"]) == ("chat", "chat.2", [5, 9])
    assert [line for line in ledger if "pays" in line] == ["default pays 5", "default pays 9"]
    assert [len(case["executed"]) for case in (first, second)] == [2, 2]
    assert [len(case["follow_ups"]) for case in (first, second)] == [1, 0]
    assert post(bot, input={"amount": 9}) == (201, "chat.3")


def test_a_turn_on_a_deleted_thread_does_not_inherit_its_effects(bot, own, ledger):
    """LangGraph's `delete_thread` removes the checkpoints, and leaves what is in the store."""
    own.invoke({"amount": 5})
    own.invoke(Command(resume=True))
    own.checkpointer.delete_thread("chat")
    Case(bot, "g", {"amount": 9}, thread_id="chat").press("Approve")
    assert ledger == ["quote 5", "default pays 5", "quote 9", "default pays 9"]


def test_a_turn_with_an_id_is_started_once_however_late_it_is_repeated(bot):
    Case(bot, "g", {"amount": 5}, thread_id="chat", id="turn-1").press("Approve")
    assert post(bot, input={"amount": 5}, id="turn-1") == (200, "turn-1")
    assert post(bot, input={"amount": 6}, id="turn-1") == (409, "exists")


def test_a_thread_is_adopted_again_at_its_next_pause(bot, own, ledger):
    for amount, case_id in (5, "chat"), (9, "chat.2"), (7, "chat.3"):
        own.invoke({"amount": amount})
        assert post(bot) == (201, case_id)
        bot.click(bot.card(case_id), "Approve", user="U0ANA")
        assert post(bot) == (200, case_id)
    assert ledger == [f"{what} {n}" for n in (5, 9, 7) for what in ("quote", "default pays")]


def test_an_old_id_does_not_hide_a_new_pause(bot, own):
    own.invoke({"amount": 5})
    Case(bot, "g", thread_id="chat", id="A").press("Approve")
    own.invoke({"amount": 9})
    assert post(bot, id="A") == (409, "exists")
    assert post(bot, id="B") == (201, "B")


def test_adopting_again_does_not_undo_a_cancel(bot, own):
    own.invoke({"amount": 5})
    Case(bot, "g", thread_id="chat").post("cancel")
    assert post(bot) == (200, "chat")


def test_a_thread_whose_id_is_no_case_id_gets_one(bot):
    case = Case(bot, "g", {"amount": 5}, thread_id="user:7")
    assert (case["thread_id"], case["status"]) == ("user:7", "waiting")


def test_configurable_is_passed_to_each_run(bot, own, ledger):
    own.invoke({"amount": 5})
    assert post(bot, configurable={"checkpoint_id": "x"}) == (422, "bad_input")
    Case(bot, "g", thread_id="chat", configurable={"ledger": "acme"}).press("Approve")
    assert ledger[-1] == "acme pays 5"


@pytest.mark.parametrize(
    ("move", "status", "questions"),
    [
        ({"amount": 9}, "waiting", ["withdrawn", "open"]),
        (Command(resume="yes"), "done", ["withdrawn"]),
    ],
)
def test_a_dead_card_is_withdrawn_at_its_next_reminder(bot, own, move, status, questions):
    own.invoke({"amount": 5})
    case = Case(bot, "g", thread_id="chat")
    card = case.card()
    own.invoke(move)
    bot.advance_clock("4h")
    assert (case["status"], [q["status"] for q in case["questions"]]) == (status, questions)
    assert card.buttons == []


def test_a_turn_during_a_resume_is_reported_as_a_fork(bot, own, meanwhile, sayso_database):
    own.invoke({"amount": 5})
    case = Case(bot, "g", thread_id="chat")
    meanwhile.append(lambda: in_another_process(own.invoke, {"amount": 9}))
    case.press("Approve")
    assert (case["status"], case.card().buttons) == ("failed", ["Cancel"])
    assert "forked" in case["error"]
    assert sql(sayso_database, "select count(*) from sayso.threads") == [(1,)]


def test_a_fork_is_reported_if_the_answered_node_then_fails(bot, own, meanwhile):
    own.invoke({"amount": 5})
    case = Case(bot, "g", thread_id="chat")
    meanwhile += [lambda: 1 / 0, lambda: in_another_process(own.invoke, {"amount": 9})]
    case.press("Approve")
    assert (case["status"], case.card().buttons) == ("failed", ["Cancel"])
    assert "forked" in case["error"]


def test_a_failure_on_a_shared_thread_is_no_fork(bot, own, meanwhile):
    own.invoke({"amount": 5})
    case = Case(bot, "g", thread_id="chat")
    meanwhile.append(lambda: 1 / 0)
    case.press("Approve")
    case.press("Retry")
    assert (case["status"], case["values"]["paid"]) == ("done", [5])


def test_a_case_claims_no_effect_of_a_thread_that_is_not_its_own(bot, graph, sayso_database):
    with (
        PostgresSaver.from_conn_string(sayso_database) as saver,
        PostgresStore.from_conn_string(sayso_database) as store,
    ):
        other = graph.compile(saver, store=store)
        other.invoke({"amount": 5}, {"configurable": {"thread_id": "taken:1"}})
    case = Case(bot, "g", id="taken")
    assert "not this case's" in case["error"]
    assert case["executed"] == []


def test_a_fork_is_reported_even_if_the_run_then_fails(serve, sayso_database):
    graph = forking(sayso_database, then=lambda: 1 / 0)
    case = Case(serve(graph), "g", {"amount": 5}, thread_id="chat")
    case.press("Approve")
    assert (case["status"], case.card().buttons) == ("failed", ["Cancel"])
    assert "forked" in case["error"]


def test_a_fork_is_reported_even_if_the_run_is_then_cut_off(serve, sayso_database):
    cut_off = ["update sayso.leases set token = null, until = now()"]
    graph = forking(sayso_database, then=lambda: cut_off and sql(sayso_database, cut_off.pop()))
    case = Case(serve(graph), "g", {"amount": 5}, thread_id="chat")
    case.press("Approve")
    assert (case["status"], cut_off) == ("failed", [])
    assert "forked" in case["error"]


def forking(database, then):
    """A graph whose thread another program writes to during the resume, a step before `then`."""

    def other_program():
        with PostgresSaver.from_conn_string(database) as saver:
            thread = {"configurable": {"thread_id": "chat"}}
            graph.compile(saver).update_state(thread, {"amount": 9}, as_node="last")

    def ask(state):
        interrupt("Pay?")
        in_another_process(other_program)

    def last(state):
        then()

    graph = StateGraph(Chat).add_sequence([ask, last]).add_edge(START, "ask")
    return graph


def in_another_process(function, *arguments):
    """With none of the calling node's context."""
    return contextvars.Context().run(function, *arguments)
