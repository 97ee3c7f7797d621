"""A node that raises, and retry, cancel, restart and ?wait=."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from langgraph.types import interrupt

import sayso
from tests.graphs.driving import ANY
from tests.graphs.samples import asking, chain, confirm, do, done, failing, fan, shapes
from tests.support import ANA, BEN, EVE, kinds

GRAPHS = ANY


def raising_after_the_answer(times=1):
    stumble = failing(times)

    def pay(state):
        answer = confirm("a")
        stumble()
        return {"log": [do(answer)]}

    return chain(pay=pay)


def raising_in_the_next_node():
    stumble = failing()
    return chain(
        ask=lambda state: {"log": [confirm("a")]},
        pay=lambda state: stumble() or {"log": [do(state["log"][0])]},
    )


def raising_before_the_question():
    steps = iter([lambda: None, failing(), lambda: None])
    return chain(pay=lambda state: next(steps)() or asking("a")(state))


def returning_what_cannot_be_stored(bad):
    amounts = iter([bad, 5])

    def pay(state):
        answer, amount = confirm("a"), next(amounts)
        return {"amount": amount, "log": [do(answer)] if amount == 5 else []}

    return chain(pay=pay)


FAILURES = {
    "same node": raising_after_the_answer,
    "next node": raising_in_the_next_node,
    "subgraph": lambda: chain(child=raising_after_the_answer().compile()),
    "before the question": raising_before_the_question,
    "unstorable result": lambda: returning_what_cannot_be_stored(object()),
}


@pytest.mark.parametrize("durability", ["any", "async", "exit"])
@pytest.mark.parametrize("failure", FAILURES)
def test_approved_but_failed_and_retry_keeps_the_decision(bot, run, failure, durability):
    case = run(FAILURES[failure](), section=durability)
    card = case.card()
    case.press("Edit", {"amount": "7"})
    assert (case["status"], case.done, card.buttons) == ("failed", [], ["Retry", "Cancel"])
    assert "Approved with changes, but it failed" in card.text

    bot.click(card, "Retry", user=BEN)
    assert (case["status"], case["error"], case.done) == ("done", None, ["a paid 7"])
    assert (len(case["questions"]), card.buttons) == (1, [])
    assert kinds(bot, case.id).count("resumed") == 1


def test_the_error_names_its_place_and_only_approvers_may_handle_it(bot, run):
    case = run(raising_after_the_answer(times=2))
    case.press("Approve")
    assert case["error"].startswith("ConnectionError: the bank is down (__init__.py, line ")
    for label in "Retry", "Cancel":
        assert "not an approver" in case.press(label, user=EVE).text
    case.press("Retry")
    failed = case.card().copy()
    assert (case["status"], failed.buttons) == ("failed", ["Retry", "Cancel"])

    case.press("Cancel")
    assert "cancelled" in bot.click(failed, "Retry", user=ANA).text
    assert (case["status"], case.done, case.card().buttons) == ("cancelled", [], [])


def test_a_failure_before_any_question_has_a_card_of_its_own(run):
    stumble = failing()
    case = run(chain(fetch=lambda state: stumble(), a=asking("a")))
    card = case.card()
    assert ("the bank is down" in card.text, card.buttons) == (True, ["Retry", "Cancel"])
    assert case.post("retry", {"expected_epoch": 2}).status_code == 409
    assert case.post("retry", {"expected_epoch": 1}).status_code == 200
    assert (case.asks, card.buttons) == (["a"], [])
    assert case.post("retry").status_code == 409


def test_a_node_that_exits_fails_only_its_case(run):
    assert run(chain(leave=lambda state: sys.exit(3)))["error"].startswith("SystemExit: 3")
    assert run(shapes.two_nodes()).asks == ["a"]


def test_a_sibling_decided_during_a_failure_takes_effect_on_retry(bot, run):
    pay = raising_after_the_answer().nodes["pay"].runnable
    case = run(fan(pay=pay, b=asking("b")))
    case.press("Approve", on="a")
    case.press("Reject", on="b")
    assert (case["status"], case.done) == ("failed", [])
    case.press("Retry")
    assert (case["status"], sorted(case.done)) == ("done", ["a paid 5", "b refused"])


def test_retry_works_while_a_sibling_still_waits(bot, run):
    pay = raising_after_the_answer().nodes["pay"].runnable
    case = run(fan(pay=pay, b=asking("b")))
    case.press("Approve", on="a")
    case.post("retry")
    assert (case["status"], case.asks, case.done) == ("waiting", ["b"], ["a paid 5"])
    assert len(case["questions"]) == 2


def test_cancel_withdraws_the_questions(bot, run):
    case = run(shapes.parallel())
    old = case.card().copy()
    assert case.post("cancel", user=ANA).status_code == 409  # an approver says no with Reject
    assert case.post("cancel").json()["status"] == "cancelled"
    assert [card.buttons for card in bot.cards(case.id)] == [[], []]
    assert "cancelled" in bot.click(old, "Approve", user=ANA).text
    assert (case.post("cancel").status_code, case.done) == (409, [])


def test_restart_opens_an_epoch_that_old_state_and_old_clicks_never_reach(bot, run):
    case = run(
        chain(
            book=lambda state: {"log": [sayso.once("booking", lambda key: do("booked"))]},
            pay=lambda state: {"log": [do(confirm("a", state["amount"]))]},
        )
    )
    old = case.card().copy()
    assert case.post("restart", {"input": {"amount": "lots"}}).status_code == 422
    assert case.post("restart", {"expected_epoch": 2}).status_code == 409
    assert case.post("restart", {"input": {"amount": 9}, "expected_epoch": 1}).status_code == 200

    assert (case["epoch"], case["thread_id"]) == (2, f"{case.id}:2")
    assert "restarted" in bot.click(old, "Approve", user=ANA).text
    assert "Before this was started over:\nDone: Booking" in case.card().text
    case.press("Approve")
    assert case["values"]["log"] == case.done == ["booked", "a paid 9"]
    assert case.post("restart").status_code == 409


def test_restart_without_input_repeats_the_last_even_after_a_cancel(run):
    case = run(shapes.two_nodes(), {"amount": 8})
    case.post("cancel")
    case.post("restart")
    assert (case["status"], case["epoch"], case["values"]["amount"]) == ("waiting", 2, 8)


@pytest.mark.parametrize(("action", "status"), [("cancel", "cancelled"), ("restart", "waiting")])
def test_a_stop_waits_for_the_running_node_and_records_what_it_did(bot, run, action, status):
    entered, release = threading.Event(), threading.Event()

    def slow(key):
        entered.set()
        return release.wait(30)

    def pay(state):
        interrupt("Pay?")
        sayso.once("payment", slow)

    case = run(chain(pay=pay, ship=lambda state: {"log": [do("shipped")]}))
    first = bot.case(case.id)
    bot.click(case.card(), "Approve", user=ANA, settle=False)
    assert entered.wait(30)
    response = bot.api("POST", f"/api/cases/{case.id}/{action}", {})
    assert (response.status_code, response.json()["stopping"]) == (202, action)
    release.set()
    bot.settle()
    assert (case["status"], [effect["name"] for effect in case["executed"]]) == (
        status,
        ["payment"],
    )
    assert done(first) == []


def test_wait_returns_at_the_end_or_a_failure_and_else_when_time_is_up(bot, run):
    case = run(raising_after_the_answer())

    def wait(seconds):
        return bot.api("GET", f"/api/cases/{case.id}?wait={seconds}").json()["status"]

    assert wait(0.05) == "waiting"
    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(wait, 3600)
        case.press("Approve")
        assert waiting.result() == "failed"
    bot.click(case.card(), "Retry", user=ANA, settle=False)
    assert wait(3600) == "done"
    assert bot.api("GET", f"/api/cases/{case.id}?wait=-1").status_code == 422
