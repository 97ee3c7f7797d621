"""What a run did reaches the record, even if a fault in Sayso's own code lost its result."""

import asyncio
import threading

import pytest
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.types import Command, interrupt

import sayso
from sayso_bot.cases import advancing
from sayso_bot.cases.desk import Desk
from sayso_bot.engines.hosted import engine as hosted_engine
from sayso_bot.engines.hosted.engine import HostedEngine
from sayso_bot.rules.errors import NotNow, SetupError
from tests.graphs.driving import ANY, Case
from tests.graphs.samples import asking, chain, fan
from tests.graphs.samples.agents import HELLO, PAY, agent, supervisor
from tests.support import eventually, kinds

GRAPHS = {**ANY, "inside": supervisor(agent("batched", [PAY]))}
STOPPED = {"cancel": "cancelled", "restart": "waiting"}


@pytest.fixture
def fail_once(monkeypatch):
    """Make a function raise at its next call. By default, the next run's result is lost."""

    def arm(owner=advancing, name="outcome_of", error=None):
        real, errors = getattr(owner, name), [error or ZeroDivisionError()]

        def failing(*args):
            if errors:
                raise errors.pop()
            return real(*args)

        monkeypatch.setattr(owner, name, failing)

    return arm


def pay(state):
    sayso.once("payout", lambda key: "paid")


def pays_between_questions(node=pay):
    return chain(ask=asking("a"), pay=node, check=asking("b"))


def executed(case):
    return [effect["name"] for effect in case["executed"]]


def test_a_retry_finds_effects_and_follow_ups(run, fail_once):
    def pay_and_follow_up(state):
        pay(state)
        if state["amount"] == 5:
            sayso.follow_up("any", {"amount": 1})

    fail_once()
    case = run(chain(pay=pay_and_follow_up))
    assert (case["status"], executed(case)) == ("failed", [])
    case.post("retry")
    assert (case["status"], executed(case)) == ("done", ["payout"])
    assert [follow_up["delivery"] for follow_up in case["follow_ups"]] == ["delivered"]


@pytest.mark.parametrize("stop", STOPPED)
@pytest.mark.parametrize(
    "fault", [(advancing, "outcome_of"), (hosted_engine, "_follow_ups")], ids=["record", "engine"]
)
def test_a_stop_first_looks_at_the_thread(run, fail_once, fault, stop):
    case = run(pays_between_questions())
    fail_once(*fault)
    case.press("Approve")
    assert (case["status"], executed(case)) == ("failed", [])
    assert case.post(stop).status_code == 200
    assert case["status"] == STOPPED[stop]
    assert "Payout (paid)" in case.card().text


@pytest.mark.parametrize("stop", STOPPED)
def test_so_does_a_stop_that_was_waiting_for_the_lost_run(bot, run, fail_once, monkeypatch, stop):
    def pay_and_be_stopped(state):
        pay(state)
        replies.append(bot.api("POST", f"/api/cases/{case.id}/{stop}", {}).status_code)

    monkeypatch.setattr("sayso_bot.api.routes._DRAIN_WAIT", 0)
    case, replies = run(pays_between_questions(pay_and_be_stopped)), []
    fail_once()
    case.press("Approve")
    assert (replies, case["status"]) == ([202], STOPPED[stop])
    assert "failed" not in kinds(bot, case.id)
    assert "Payout (paid)" in case.card().text


@pytest.mark.parametrize("stop", STOPPED)
def test_a_stop_comes_too_late_if_the_lost_run_reached_the_end(run, fail_once, stop):
    case = run(chain(ask=asking("a"), pay=pay))
    fail_once()
    case.press("Approve")
    assert case.post(stop).status_code == 409
    assert (case["status"], case["error"], executed(case)) == ("done", None, ["payout"])


@pytest.mark.parametrize("action", ["retry", "cancel"])
def test_the_result_of_a_tool_in_a_subgraph_is_found(bot, fail_once, action):
    case = Case(bot, "inside", HELLO)
    fail_once()
    case.press("Approve")
    case.post(action)
    assert (case["status"], executed(case)) == ("done", ["pay"])


def test_a_retry_that_cannot_load_the_graph_does_not_forget_the_lost_run(run, fail_once):
    case = run(pays_between_questions())
    fail_once()
    case.press("Approve")
    fail_once(Desk, "engine", SetupError("Its module is missing."))
    case.post("retry")
    assert "cannot be loaded" in case["error"]
    case.post("cancel")
    assert executed(case) == ["payout"]


def test_nor_does_a_retry_that_is_put_off(bot, run, fail_once, monkeypatch):
    async def put_off_until_cancelled(engine, run):
        if not run.only_look:
            tries.append(run)
            raise NotNow(0.05)
        return await real(engine, run)

    case, real, tries = run(pays_between_questions()), HostedEngine.run, []
    fail_once()
    case.press("Approve")
    monkeypatch.setattr(HostedEngine, "run", put_off_until_cancelled)
    bot.api("POST", f"/api/cases/{case.id}/retry", {})
    eventually(lambda: tries)
    case.post("cancel")
    assert (case["status"], executed(case)) == ("cancelled", ["payout"])


def test_a_later_decision_is_not_credited_with_another_programs_answer(
    serve, sayso_database, fail_once
):
    graph = fan(a=asking("a"), b=lambda state: {"log": [str(interrupt("Go?"))]})
    case = Case(serve(graph), "g", {"amount": 5}, thread_id="shared")
    first, second = case.asks
    fail_once()
    case.press("Approve", on=first)
    with PostgresSaver.from_conn_string(sayso_database) as saver:
        own, thread = graph.compile(saver), {"configurable": {"thread_id": "shared"}}
        [pause] = [each for each in own.get_state(thread).interrupts if each.value == "Go?"]
        own.invoke(Command(resume={pause.id: True}), thread)
    case.press("Reject", on=second)
    case.post("retry")
    assert [question["status"] for question in case["questions"]] == ["decided", "withdrawn"]


def test_a_case_that_is_stopping_cannot_be_retried(bot, run, fail_once, monkeypatch):
    async def slow_look(engine, run):
        await asyncio.to_thread(may_look.wait, 30)
        return await real(engine, run)

    case, real, may_look = run(pays_between_questions()), HostedEngine.run, threading.Event()
    fail_once()
    case.press("Approve")
    monkeypatch.setattr("sayso_bot.api.routes._DRAIN_WAIT", 0)
    monkeypatch.setattr(HostedEngine, "run", slow_look)
    bot.api("POST", f"/api/cases/{case.id}/cancel", {})
    refused = bot.api("POST", f"/api/cases/{case.id}/retry", {})
    eventually(lambda: "as soon as Sayso has checked" in case.card().text)
    assert "Retry" not in case.card().buttons
    may_look.set()
    bot.settle()
    assert (refused.status_code, refused.json().get("error")) == (409, "stopping")
    assert case["status"] == "cancelled"


def test_a_fault_that_lasts_does_not_keep_a_case_from_being_cancelled(run, monkeypatch):
    monkeypatch.setattr(advancing, "outcome_of", lambda *_: 1 / 0)
    case = run(chain(ask=asking("a")))
    assert case.post("cancel").status_code == 200
    assert case["status"] == "cancelled"
