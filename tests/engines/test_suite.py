"""What holds wherever a graph runs. Each engine has a driver, which is a fixture.

A driver serves `sample.builder` as section "g" with `sample.SETTINGS`, and offers:

    bot                     the test client
    turn(thread_id, input)  run a turn up to its pause, and return its case's id
    log(thread_id)          the thread's `log`, as the place that runs it has it
    settle()                wait until the decisions so far have taken effect
"""

import pytest

from tests.audit.traces import slack_with, tables_with
from tests.cli.running import sayso  # noqa: F401
from tests.engines.app.driver import app, application  # noqa: F401
from tests.engines.hosted.driver import hosted  # noqa: F401
from tests.engines.server.driver import on_python, on_typescript  # noqa: F401
from tests.support import ANA, BEN, answer, kinds

ENGINES = ["hosted", "app"]
ENGINES += [pytest.param(on, marks=pytest.mark.faults) for on in ("on_python", "on_typescript")]
THREAD = "7d1c5a52-0b0e-4c57-9d0a-3f6f1f0c2a11"  # an Agent Server takes only UUIDs


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.getfixturevalue(request.param)


def press(engine, case_id, label, user=ANA):
    answer(engine.bot, engine.bot.card(case_id), label, user=user)
    engine.settle()


@pytest.mark.parametrize(("label", "done"), [("Approve", "paid 5"), ("Reject", "kept 5")])
def test_a_decision_reaches_the_graph_and_the_record(engine, label, done):
    case_id = engine.turn(THREAD, {"amounts": [5]})
    card = engine.bot.card(case_id)
    assert "4000123412341234" not in card.text
    press(engine, case_id, label)
    assert (engine.log(THREAD), engine.bot.case(case_id)["status"]) == ([done], "done")
    assert kinds(engine.bot, case_id)[1:] == ["asked", "voted", "decided", "resumed", "done"]
    assert card.buttons == []


def test_a_second_click_does_not_answer_the_next_question(engine):
    case_id = engine.turn(THREAD, {"amounts": [5, 9]})
    first = engine.bot.card(case_id).copy()
    press(engine, case_id, "Approve")
    engine.bot.click(first, "Approve", user=BEN)
    engine.settle()
    assert [q["status"] for q in engine.bot.case(case_id)["questions"]] == ["decided", "open"]
    press(engine, case_id, "Reject")
    assert engine.log(THREAD) == ["paid 5", "kept 9"]


def test_each_turn_of_a_thread_is_a_case(engine):
    case_ids = []
    for amount in 5, 9:
        case_ids.append(engine.turn(THREAD, {"amounts": [amount]}))
        press(engine, case_ids[-1], "Approve")
    assert (case_ids, engine.log(THREAD)) == ([THREAD, f"{THREAD}.2"], ["paid 5", "paid 9"])


def test_a_failure_after_the_answer_is_shown_and_a_retry_finishes(engine, tmp_path):
    closed = tmp_path / "closed"
    closed.touch()
    case_id = engine.turn(THREAD, {"amounts": [5], "fails_while": str(closed)})
    press(engine, case_id, "Approve")
    assert engine.bot.case(case_id)["status"] == "failed"
    closed.unlink()
    press(engine, case_id, "Retry")
    assert (engine.log(THREAD), kinds(engine.bot, case_id).count("resumed")) == (["paid 5"], 1)


def test_a_waiting_case_is_reminded_of_inspected_and_cancelled(engine):
    bot, case_id = engine.bot, engine.turn(THREAD, {"amounts": [5]})
    bot.advance_clock("4h")
    assert "reminded" in kinds(bot, case_id)
    shown = bot.command(f"inspect {case_id}", user=ANA).text
    assert case_id in shown and "4000123412341234" not in shown
    bot.api("POST", f"/api/cases/{case_id}/cancel", {})
    engine.settle()
    assert (bot.case(case_id)["status"], bot.card(case_id).buttons) == ("cancelled", [])


def test_an_erasure_leaves_no_value_in_any_table(engine, sayso, sayso_database):  # noqa: F811
    case_id = engine.turn(THREAD, {"amounts": [5], "fails_while": "/zqxmarker"})
    answer(engine.bot, engine.bot.card(case_id), "Reject", {"Reason": "zqxmarker"})
    engine.settle()
    assert tables_with(sayso_database, "4000123412341234")  # which is redacted
    assert slack_with(engine.bot.slack, "zqxmarker")
    assert sayso("erase", "--case", case_id, "--yes", DATABASE_URL=sayso_database).code == 0
    engine.settle()
    for marker in "zqxmarker", "4000123412341234":
        assert tables_with(sayso_database, marker) == set()
    assert slack_with(engine.bot.slack, "zqxmarker") == []
