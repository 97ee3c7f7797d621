"""The routes, as an application in another language uses them."""

from datetime import date

import pytest

from tests.engines import sample
from tests.engines.app.driver import in_app, let_holds_lapse
from tests.faults.driving import metrics
from tests.support import ANA, DANA, REFUND, answer, kinds

THREAD = "/api/graphs/g/threads/t1"
PAY = {"id": "i1", "value": {"amount": 5}}
MORE = {"id": "i2", "value": {"amount": 9}}


@pytest.fixture
def bot(start_bot):
    return start_bot(in_app(**sample.SETTINGS))


def report(bot, *interrupts, **options):
    reply = bot.api("PUT", THREAD, {"interrupts": interrupts, **options})
    assert reply.status_code == 200, reply.text
    bot.settle()
    return reply.json()["case"]


def claim(bot, **body):
    reply = bot.api("POST", "/api/graphs/g/answers/claim", body)
    assert reply.status_code in (200, 204), reply.text
    return reply.json() if reply.content else None


def finish(bot, claimed, result="taken", **more):
    body = {"result": result, "interrupts": [], **more}
    reply = bot.api("POST", f"/api/answers/{claimed['id']}/outcome", body)
    bot.settle()
    return reply


def approved(bot):
    report(bot, PAY)
    answer(bot, bot.card("t1"), "Approve")
    return bot.card("t1")


def statuses(bot, case_id="t1"):
    return [question["status"] for question in bot.case(case_id)["questions"]]


def test_a_report_opens_repeats_withdraws_and_ends(bot):
    assert report(bot) is None
    assert report(bot, PAY, requester=DANA) == report(bot, PAY, requester=DANA)
    assert (bot.case("t1")["requester"], len(bot.cards("t1"))) == (DANA, 1)
    report(bot, MORE)
    assert statuses(bot) == ["withdrawn", "open"]
    report(bot, MORE | {"mark": 2})
    assert statuses(bot) == ["withdrawn", "withdrawn", "open"]
    assert report(bot, PAY, requester=ANA)["id"] == "t1.2"  # another person's request
    assert report(bot)["status"] == "done"


@pytest.mark.faults
def test_an_unclaimed_answer_shows_on_its_card_in_the_metrics_and_in_reminders(bot):
    card = approved(bot)
    assert "has not picked this up yet" in card.text
    assert metrics(bot)["unclaimed_answers"] == 1
    bot.advance_clock("4h")
    assert "4 hours for the application to pick up" in bot.slack.replies(card)[-1].text
    assert card.buttons == ["Cancel"]

    claimed = claim(bot)
    bot.settle()
    assert (claimed["resume"], claimed["attempt"], claimed["hold_seconds"]) == ("yes", 1, 30)
    assert "has not reported back yet" in card.text
    assert (claim(bot), metrics(bot)["unclaimed_answers"]) == (None, 0)

    executed = [{"name": "payout", "result": 5}]
    first, again = (finish(bot, claimed, executed=executed).json() for _ in range(2))
    assert first == again and (first["status"], first["executed"]) == ("done", executed)
    assert "application" not in card.text and card.buttons == []
    assert bot.slack.violations == []


@pytest.mark.faults
def test_a_lapsed_claim_passes_on_and_too_many_lapses_fail_the_case(bot, sayso_database):
    approved(bot)
    claims = []
    while claimed := claim(bot):
        claims.append(claimed)
        let_holds_lapse(sayso_database)
    assert [each["attempt"] for each in claims] == [1, 2, 3, 4, 5]
    assert "stopped before it reported" in bot.case("t1")["error"]
    bot.settle()
    answer(bot, bot.card("t1"), "Retry")
    last = claim(bot)
    assert bot.api("POST", f"/api/answers/{claims[0]['id']}/renew").status_code == 409
    assert finish(bot, claims[-1]).status_code == 409
    assert finish(bot, last).json()["status"] == "done"
    assert kinds(bot, "t1").count("resumed") == 1


@pytest.mark.faults
def test_an_unsure_answer_is_a_failure_and_is_never_sent_again(bot):
    card = approved(bot)
    finish(bot, claim(bot), "unsure", reason="The process died.", interrupts=[PAY])
    assert "unsure" in card.text and "The process died." in card.text
    answer(bot, card, "Retry")
    look = claim(bot)
    assert (look["interrupt"], look["resume"]) == (None, None)
    finish(bot, look, "void", interrupts=[PAY])
    assert statuses(bot) == ["withdrawn", "open"]


@pytest.mark.faults
def test_a_turn_and_a_claim_exclude_each_other(bot, sayso_database):
    def hold(**body):
        return bot.api("POST", f"{THREAD}/hold", body)

    approved(bot)
    held = hold().json()
    assert (claim(bot), hold().status_code, hold(id=held["id"]).status_code) == (None, 409, 200)
    bot.api("DELETE", f"{THREAD}/hold?id=another")
    assert claim(bot) is None
    bot.api("DELETE", f"{THREAD}/hold")
    assert claim(bot)
    assert hold().json()["error"] == "thread_held"
    assert bot.api("PUT", THREAD, {"interrupts": [MORE]}).status_code == 409

    # The resume dies, and a turn moves the thread on before any listener has looked.
    let_holds_lapse(sayso_database)
    assert hold().is_success
    assert "unsure" in report(bot, MORE)["error"]


def test_a_pause_gets_the_options_of_its_own_turn(bot, sayso_database):
    bot.api("POST", f"{THREAD}/hold", {"requester": DANA})
    let_holds_lapse(sayso_database)
    held = bot.api("POST", f"{THREAD}/hold", {"requester": ANA}).json()
    assert held["unreported"] == {"requester": DANA}
    assert "send its id" in bot.api("POST", f"{THREAD}/hold", {}).json()["message"]
    assert report(bot, PAY)["requester"] == ANA


def test_a_renewal_keeps_the_options_of_its_turn(bot):
    held = bot.api("POST", f"{THREAD}/hold", {"requester": ANA}).json()
    assert bot.api("POST", f"{THREAD}/hold", {"id": held["id"]}).is_success
    assert report(bot, PAY)["requester"] == ANA


def test_only_a_listener_that_offers_to_is_asked_to_look_at_a_reminder(bot):
    report(bot, PAY)
    bot.advance_clock("4h")
    assert claim(bot) is None
    look = claim(bot, rechecks=True)
    assert (look["thread_id"], look["interrupt"]) == ("t1", None)
    assert finish(bot, look, "void").json()["status"] == "done"
    assert claim(bot, rechecks=True) is None


def test_an_answer_that_cannot_be_made_fails_its_case_and_holds_up_no_other(bot, monkeypatch):
    def unless_first(config, questions, paused):
        if paused.value == PAY["value"]:
            raise RuntimeError("a fault")
        return "yes"

    approved(bot)
    bot.api("PUT", "/api/graphs/g/threads/t2", {"interrupts": [MORE]})
    bot.settle()
    answer(bot, bot.card("t2"), "Approve")
    monkeypatch.setattr("sayso_bot.cases.asking.resume_value", unless_first)
    assert claim(bot)["thread_id"] == "t2"
    assert "a fault of its own" in bot.case("t1")["error"]


def test_a_date_in_an_answer_is_handed_over_as_text(start_bot):
    bot = start_bot(in_app(answers={"approve": {"from": date(2026, 1, 1)}, "reject": False}))
    approved(bot)
    assert claim(bot)["resume"] == {"from": "2026-01-01"}


@pytest.mark.faults
def test_a_cancel_waits_for_the_resume_and_the_record_has_what_it_did(bot):
    approved(bot)
    claimed = claim(bot)
    assert bot.api("POST", "/api/cases/t1/cancel").status_code == 202
    finish(bot, claimed, interrupts=[MORE], executed=[{"name": "payout", "result": 5}])
    case = bot.case("t1")
    assert (case["status"], len(case["executed"])) == ("cancelled", 1)


def test_bad_requests_name_their_field_and_keys_are_limited(start_bot, monkeypatch):
    monkeypatch.setenv("READER", "reader")
    monkeypatch.setenv("OTHER", "other")
    config = in_app(**sample.SETTINGS)
    config["graphs"]["hosted"] = {"graph": REFUND, "channel": "C0OTHER", "approvers": [ANA]}
    config["keys"] = {
        "reader": {"env": "READER", "graphs": ["g"], "may": ["read"]},
        "other": {"env": "OTHER", "graphs": ["hosted"], "may": ["resume"]},
    }
    bot, deep = start_bot(config), []
    for _ in range(70):
        deep = [deep]
    for body, status, words in [
        ({}, 422, "interrupts: Field required"),
        ({"interrupts": [{"value": 1}]}, 422, "interrupts.0.id"),
        ({"interrupts": [PAY, PAY]}, 422, "interrupts: Value error, two have the same id"),
        ({"interrupts": [PAY | {"response_schema": 1}]}, 422, "interrupts.0.response_schema"),
        ({"interrupts": [PAY], "requestor": DANA}, 422, "requestor"),
        ({"interrupts": [PAY], "requester": "no one"}, 422, "requester"),
        ({"interrupts": [PAY | {"value": deep}]}, 422, "limit of 64"),
        ({"interrupts": [PAY | {"value": "x" * 2**20}]}, 413, "1 MiB"),
    ]:
        reply = bot.api("PUT", THREAD, body)
        assert (reply.status_code, words in reply.json()["message"]) == (status, True), reply.text
    for method, path, body, words in [
        ("PUT", "/api/graphs/g/threads/a%00b", {"interrupts": []}, "thread_id"),
        ("POST", f"{THREAD}/hold", {"requester": "no one"}, "requester"),
        ("POST", "/api/graphs/g/answers/claim", {"wait": 61}, "wait"),
        ("POST", "/api/answers/x/outcome", {"result": "ok", "interrupts": []}, "result"),
        ("POST", "/api/graphs/hosted/answers/claim", {}, 'runs_in = "app"'),
        ("POST", "/api/cases", {"graph": "g", "input": {}}, "runs in your application"),
    ]:
        reply = bot.api(method, path, body)
        assert (reply.status_code, words in reply.json()["message"]) == (422, True), reply.text
    assert bot.api("GET", "/api/cases").json()["cases"] == []

    odd = {"id": "i1", "value": {"text": "a\0b <!channel>"}, "mark": ["\0"]}
    report(bot, odd, state={"\0": "\0"})
    answer(bot, bot.card("t1"), "Approve")
    for who in {"key": "reader"}, {"user": ANA}:
        assert bot.api("POST", "/api/graphs/g/answers/claim", **who).status_code == 403
    assert bot.api("POST", "/api/graphs/g/answers/claim", key="other").status_code == 422
    assert bot.api("POST", f"/api/answers/{claim(bot)['id']}/renew", key="other").status_code == 409
    assert bot.slack.violations == []


@pytest.mark.parametrize("thread", ["a%0Ab", "ab%0A", "ab%0D%0A"])
def test_a_line_break_in_a_thread_id_is_refused_by_name(bot, thread):
    path = f"/api/graphs/g/threads/{thread}"
    for method, end, body in [
        ("PUT", "", {"interrupts": [PAY]}),
        ("POST", "/hold", {}),
        ("DELETE", "/hold", None),
    ]:
        reply = bot.api(method, path + end, body)
        assert (reply.status_code, "line break" in reply.text) == (422, True)
