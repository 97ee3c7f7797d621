"""`sayso.connect`, in the test's own process."""

import asyncio
import threading
from dataclasses import dataclass

import httpx
import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.config import get_stream_writer
from langgraph.runtime import get_runtime
from langgraph.types import Command, interrupt

import sayso
from sayso._app.link import Away, Link
from sayso_bot.sandbox import Person
from tests.engines import sample
from tests.engines.app.driver import at, in_app, let_holds_lapse
from tests.faults import shapes
from tests.faults.shapes import chain, says
from tests.support import CHO, DANA, EVE, eventually, kinds, sql

FIVE = {"amounts": [5]}


@dataclass
class Shop:
    name: str


def stop_sayso(bot):
    bot.run(bot._bot.aclose())


def test_a_resume_gets_its_config_and_context_and_streams_to_the_application(application):
    async def pay(state, config):
        interrupt({"amount": state["amount"]})
        get_stream_writer()("paying")
        return {"got": [config["configurable"]["region"], get_runtime().context.name]}

    async def shop_of(thread_id):
        return Shop(f"shop of {thread_id}")

    async def turn():
        async with app.approvals.turn(at("user:7/a"), requester=DANA) as turn:
            assert not turn.waiting
            await app.graph.ainvoke({"amount": 5}, at("user:7/a"))
        return turn

    heard = []
    app = application(
        chain(pay=pay),
        config={"configurable": {"region": "EU"}},
        context=shop_of,
        stream_mode="custom",
        on_chunk=lambda *chunk: heard.append(chunk),
        on_result=heard.append,
        share_state=False,
    )
    ended = asyncio.run(turn())
    assert (ended.waiting, ended.case["requester"]) == (True, DANA)
    app.settle()
    app.press(ended.case["id"], "Approve")
    values = {"amount": 5, "got": ["EU", "shop of user:7/a"]}
    assert heard == [("user:7/a", "paying"), sayso.Resumed("user:7/a", values, waiting=False)]
    assert app.bot.case(ended.case["id"])["values"] == {}


@pytest.mark.faults
def test_once_runs_once_in_each_case_and_is_reported(application):
    paid = []

    def pay(state):
        decision = sayso.ask("Pay?", {"amount": state["amount"]}, editable=["amount"])
        sayso.once("payout", lambda key: paid.append(key) or decision.values["amount"])
        sayso.ask("Tell the customer?", {})

    app = application(chain(pay=pay), {})
    for amount in 4, 3:
        case_id = app.turn("t", {"amount": 5})
        app.press(case_id, "Edit", {"amount": amount})
        app.press(case_id, "Approve")
        assert app.bot.case(case_id)["executed"] == [{"name": "payout", "result": amount}]
    assert len(paid) == len(set(paid)) == 2


def test_what_cannot_work_here_is_refused_with_its_reason(application):
    def hand_on(state):
        interrupt("Go on?")
        sayso.follow_up("g", {})

    app = application(chain(hand_on=hand_on))
    app.press(app.turn("t", {}), "Approve")
    assert "works only in a graph that runs in Sayso" in app.bot.card("t").text

    gated = shapes.gate.copy({"checkpointer": InMemorySaver()})
    with app.bot.connect("g", gated, listen=False).turn(at("gate")) as turn:
        gated.invoke({"amount": 5}, at("gate"))
    assert (turn.case["status"], "static breakpoint" in turn.case["error"]) == ("failed", True)

    huge = chain(ask=lambda state: interrupt("x" * 2**20)).compile(InMemorySaver())
    with app.bot.connect("g", huge, listen=False).turn(at("huge")) as turn:
        huge.invoke({}, at("huge"))
    assert "1 MiB" in turn.case["error"]


@pytest.mark.faults
def test_a_plain_interrupt_is_held_until_answers_are_set(application):
    app = application(settings={})
    app.turn("t", FIVE)
    assert "Approve" not in app.bot.card("t").buttons
    app.bot.restart_bot(in_app(**sample.SETTINGS))
    app.settle()
    app.press("t", "Approve")
    assert app.log("t") == ["paid 5"]


@pytest.mark.faults
def test_new_input_withdraws_the_question_and_an_answer_from_elsewhere_voids_ours(application):
    app = application(listen=False)
    app.turn("t", FIVE)
    with app.approvals.turn(at("t")) as turn:
        assert turn.waiting
        app.graph.invoke({"amounts": [7, 9]}, at("t"))
    app.settle()
    app.press("t", "Approve")
    [asked] = app.graph.get_state(at("t")).interrupts
    app.graph.invoke(Command(resume={asked.id: "no"}), at("t"))  # outside any turn
    app.bot.connect("g", app.graph)
    app.settle()
    questions = app.bot.case("t")["questions"]
    assert [(q["requested"]["amount"], q["status"]) for q in questions] == [
        (5, "withdrawn"),
        (7, "withdrawn"),
        (9, "open"),
    ]


@pytest.fixture
def slow(application):
    """An application whose resume of thread "t" has begun, and goes on once `go` is set."""
    began, go, runs = threading.Event(), threading.Event(), []

    def pay(state):
        interrupt("Pay?")
        runs.append(1)
        began.set()
        go.wait(30)
        return {"got": ["paid"]}

    app = application(chain(pay=pay, end=says("end")))
    app.bot.click(app.bot.card(app.turn("t", {})), "Approve", user="U0ANA", settle=False)
    assert began.wait(30)
    app.go, app.runs = go, runs
    yield app
    go.set()


def test_a_turn_on_another_replica_waits_for_the_resume(slow):
    replica = slow.bot.connect("g", slow.graph, listen=False)
    with pytest.raises(TimeoutError), replica.turn(at("t"), timeout=0.3):
        pass
    slow.go.set()
    with replica.turn(at("t")) as turn:
        assert (slow.values("t")["got"], turn.waiting) == (["paid", "end"], False)


def test_a_resume_that_has_lost_its_claim_writes_nothing(monkeypatch, request, sayso_database):
    monkeypatch.setattr("sayso_bot.api.application._HOLD_SECONDS", 3)  # renew twice a second
    slow, caplog = request.getfixturevalue("slow"), request.getfixturevalue("caplog")
    before = len(list(slow.graph.checkpointer.list(at("t"))))
    sql(sayso_database, "update sayso.holds set holder = 'another listener'")
    eventually(lambda: "left to another attempt" in caplog.text)
    slow.go.set()
    with slow.bot.connect("g", slow.graph, listen=False).turn(at("other")):
        pass
    assert len(list(slow.graph.checkpointer.list(at("t")))) == before
    assert slow.values("t").get("got", []) == []
    let_holds_lapse(sayso_database)
    slow.settle()
    assert (slow.values("t")["got"], len(slow.runs)) == (["paid", "end"], 2)
    assert kinds(slow.bot, "t").count("resumed") == 1


@pytest.mark.faults
def test_turns_go_on_while_sayso_is_down_and_are_reported_even_if_their_process_dies(application):
    app = application(listen=False)
    dying = app.bot.connect("g", app.graph, listen=False)
    stop_sayso(app.bot)
    for approvals, thread in (app.approvals, "lives"), (dying, "dies"):
        with approvals.turn(at(thread), requester=DANA) as turn:
            app.graph.invoke(FIVE, at(thread))
        assert (turn.waiting, turn.case) == (True, None)
    dying.close()
    app.bot.restart_bot()
    eventually(lambda: app.status("lives") == "waiting")
    assert app.status("dies") is None
    app.bot.connect("g", app.graph)
    eventually(lambda: app.status("dies") == "waiting")
    assert {app.bot.case(id)["requester"] for id in ("lives", "dies")} == {DANA}


@pytest.mark.faults
def test_a_turn_names_its_approvers_and_is_told_or_shown_if_it_may_not(application):
    app = application(settings=sample.SETTINGS | {"may_name": [CHO]})
    app.turn("t", FIVE, approvers=[CHO], subject="customer:42")
    assert app.bot.case("t")["questions"][0]["waiting_for"] == [CHO]
    with pytest.raises(sayso.Refused, match="may_name"):
        app.turn("refused", FIVE, approvers=[EVE])
    stop_sayso(app.bot)
    with app.approvals.turn(at("late"), approvers=[EVE]):
        app.graph.invoke(FIVE, at("late"))
    app.bot.restart_bot()
    eventually(lambda: app.status("late") == "failed")
    assert "may_name" in app.bot.case("late")["error"]


def test_a_turn_holds_its_thread_while_slack_cannot_look_its_requester_up(app):
    app.bot.slack.people[DANA] = Person(DANA, "Dana", email="dana@example.com")
    app.bot.slack.fail("users.lookupByEmail", status=503, times=2)  # the hold, and the report
    with app.approvals.turn(at("t"), requester="dana@example.com"):
        assert app.bot.api("POST", "/api/graphs/g/threads/t/hold", {}).status_code == 409
        app.graph.invoke(FIVE, at("t"))
    eventually(lambda: app.status("t") == "waiting")
    assert app.bot.case("t")["requester"] == DANA


@pytest.mark.faults
def test_a_turn_holds_its_thread_while_slack_is_slow(app):
    app.bot.slack.people[DANA] = Person(DANA, "Dana", email="dana@example.com")
    app.bot.slack.fail("users.lookupByEmail", delay=4)  # longer than the client waits for a hold
    with app.approvals.turn(at("t"), requester="dana@example.com"):
        assert app.bot.api("POST", "/api/graphs/g/threads/t/hold", {}).status_code == 409


@pytest.mark.faults
def test_a_noted_thread_that_cannot_be_reported_holds_up_no_other(application, monkeypatch):
    app = application(listen=False)
    stop_sayso(app.bot)
    for thread, context in ("unreadable", None), ("huge", "x" * 2**20), ("good", None):
        with app.approvals.turn(at(thread), context=context):
            app.graph.invoke(FIVE, at(thread))
    app.approvals.close()
    saver = app.graph.checkpointer
    read = saver.get_tuple

    def get_tuple(config):
        if config["configurable"]["thread_id"] == "unreadable":
            raise ValueError("a class that no longer exists")
        return read(config)

    monkeypatch.setattr(saver, "get_tuple", get_tuple)
    app.bot.restart_bot()
    app.bot.connect("g", app.graph)
    eventually(lambda: app.status("good") == "waiting")
    assert "1 MiB" in app.bot.case("huge")["error"]


@pytest.mark.parametrize(
    ("reply", "raised"),
    [
        ({"status_code": 200, "content": b'{"id": '}, Away),
        ({"status_code": 403, "content": b'"Forbidden"'}, Away),
        ({"status_code": 409, "content": b'{"error": "thread_held"}'}, sayso.Refused),
    ],
)
async def test_what_a_gateway_makes_of_a_reply_does_not_end_the_listener(
    reply, raised, monkeypatch
):
    async def request(*args, **options):
        return httpx.Response(**reply, headers={"content-type": "application/json; charset=utf-8"})

    monkeypatch.setattr(httpx.AsyncClient, "request", request)
    with pytest.raises(raised):
        await Link("http://127.0.0.1:9", "key", "g").claim(0)


def test_a_pause_is_found_if_the_application_dies_before_its_report(app, sayso_database):
    app.bot.api("POST", "/api/graphs/g/threads/t/hold", {"requester": DANA})
    app.graph.invoke(FIVE, at("t"))
    let_holds_lapse(sayso_database)
    eventually(lambda: app.status("t") == "waiting")
    assert app.bot.case("t")["requester"] == DANA


def test_mistakes_in_the_set_up_are_named(app, caplog):
    with pytest.raises(ValueError, match="checkpointer="):
        sayso.connect("g", sample.builder.compile(), url=app.bot.url, api_key="key")
    with pytest.raises(ValueError, match="SAYSO_URL"):
        sayso.connect("g", app.graph)
    with pytest.raises(sayso.Refused, match="requester"):
        app.turn("t", FIVE, requester="no one")
    assert app.values("t") == {}
    wrong = sayso.connect("g", app.graph, url=app.bot.url, api_key="wrong")
    with pytest.raises(sayso.Refused, match="X-API-Key"):
        asyncio.run(wrong.listen())
    wrong.close()
    assert "listener has stopped" in caplog.text  # since nobody awaits a background task
