"""Graphs of each shape on the dev servers."""

import pytest

from sayso_bot.cases import runner
from tests.engines.server.driver import config
from tests.support import ANA, eventually, kinds

pytestmark = pytest.mark.faults
ON_PYTHON = pytest.mark.parametrize("server", ["python"], indirect=True)


def test_a_plain_interrupt_is_held_until_answers_is_set(watch, server, relay):
    w = watch("nested", answers=None)
    thread = w.paused()
    [question] = w.bot.case(thread)["questions"]
    assert (question["node"], "Approve" in w.bot.card(thread).buttons) == ("review/ask", False)
    assert "answers" in question["needs_setup"]

    nodes = {"review/ask": {"answers": {"approve": {"by": "$who"}, "reject": False}}}
    w.bot.restart_bot(config(relay.url, w.assistant, nodes=nodes))
    w.bot.settle()
    w.press(thread, "Approve")
    assert [paid["answers"] for paid in server.paid(thread)] == [[{"by": ANA}]]


def test_parallel_branches_are_answered_one_by_one(watch, server):
    w = watch("parallel")
    thread = w.paused()
    w.press(thread, "Approve")
    w.bot.discover()
    assert (w.stands(thread), server.paid(thread)) == (["waiting", "decided", "open"], [])
    w.press(thread, "Approve")
    assert (w.stands(thread), len(server.paid(thread))) == (["done", "decided", "decided"], 1)


def test_a_tool_call_is_edited_in_the_spelling_of_its_language(watch, server):
    w = watch("agent", answers=None)
    thread = w.paused({"messages": [{"role": "user", "content": "Refund me"}]})
    w.press(thread, "Edit", {"amount": 120})
    assert [paid["amount"] for paid in server.paid(thread)] == [120]
    case = w.bot.case(thread)
    results = [m["content"] for m in case["values"]["messages"] if m.get("tool_call_id")]
    assert case["status"] == "done" and len(results) == 1 and "Refunded 120" in results[0]
    assert case["executed"] == [{"name": "refund", "result": "Refunded 120"}]


@pytest.mark.parametrize("graph", ["agent", "helper"])
def test_what_a_tool_returned_is_on_its_card_only_if_it_ran(watch, graph):
    w = watch(graph, answers=None)
    talk = {"messages": [{"role": "user", "content": "Refund me"}]} if graph == "agent" else None
    approved, rejected = w.paused(talk), w.paused(talk)
    w.press(approved, "Approve")
    w.press(rejected, "Reject")
    assert "Done: Refund (Refunded 500)" in w.bot.card(approved).text
    assert (w.stands(rejected)[0], w.bot.case(rejected)["executed"]) == ("done", [])


def test_a_static_breakpoint_is_passed_on_approve_and_never_on_reject(watch, server):
    w = watch("stops", answers=None)
    approved, rejected = w.paused(), w.paused()
    assert "Edit" not in w.bot.card(approved).buttons
    w.press(approved, "Approve")
    w.press(rejected, "Reject")
    w.bot.discover()  # the rejected thread is still paused, and must not be asked about again
    assert (len(server.paid(approved)), server.paid(rejected)) == (1, [])
    assert [w.stands(thread)[0] for thread in (approved, rejected)] == ["done", "cancelled"]
    assert w.case_ids() == sorted([approved, rejected])


def test_a_question_is_refused_if_its_answer_would_pass_a_breakpoint(watch, server, relay):
    w = watch("mixed")
    thread = w.paused()
    assert w.stands(thread) == ["failed"] and relay.resumes == []
    assert "bank/pay waits at a static breakpoint" in w.bot.case(thread)["error"]
    assert server.paid(thread) == []
    server.answer(thread, w.assistant, False)
    assert len(server.paid(thread)) == 1  # which is why


@ON_PYTHON
def test_a_thread_is_refused_if_the_server_lacks_the_run_that_paused_it(watch, server, relay):
    w = watch("one")
    thread = server.call("POST", f"/threads/{w.paused()}/copy")["thread_id"]  # without its runs
    refusal = w.bot.api("POST", "/api/cases", {"graph": "g", "thread_id": thread})
    assert "does not have the run" in refusal.json()["message"] and relay.resumes == []


def test_the_breakpoints_tags_and_limits_of_a_run_hold_for_its_resume(watch, server):
    w, settings = watch("one"), {"tags": ["eu"], "recursion_limit": 77}
    thread = w.paused(interrupt_before=["pay"], config=settings, metadata={"order": "88213"})
    w.press(thread, "Approve")
    assert (w.stands(thread), server.paid(thread)) == (["waiting", "decided", "open"], [])
    resume = server.runs(thread)[1]
    sent = resume["kwargs"]["config"]
    assert (sent["tags"][0], sent["recursion_limit"]) == ("eu", 77)
    assert resume["metadata"]["order"] == "88213"


@ON_PYTHON
def test_a_cancel_waits_for_the_run_so_that_the_record_is_true(watch, server, tmp_path):
    w, slow = watch("one"), tmp_path / "slow"
    slow.touch()
    thread = w.paused({"amount": 500, "wait_while": str(slow)})
    w.bot.click(w.bot.card(thread), "Approve", user=ANA, settle=False)
    eventually(lambda: server.state(thread)["next"] == ["pay"])
    assert w.bot.api("POST", f"/api/cases/{thread}/cancel", {}).is_success
    slow.unlink()
    w.bot.settle()
    assert (kinds(w.bot, thread)[-2:], len(server.paid(thread))) == (["resumed", "done"], 1)


def test_a_cancel_ends_a_run_that_takes_too_long(watch, server, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "_FORCE_STOP_AFTER", 0)
    w, slow = watch("one"), tmp_path / "slow"
    slow.touch()
    thread = w.paused({"amount": 500, "wait_while": str(slow)})
    w.bot.click(w.bot.card(thread), "Approve", user=ANA, settle=False)
    eventually(lambda: server.state(thread)["next"] == ["pay"])
    assert w.bot.api("POST", f"/api/cases/{thread}/cancel", {}).is_success
    w.bot.settle()
    w.bot.discover()
    slow.unlink()
    assert (w.stands(thread)[0], server.runs(thread)[1]["status"]) == ("cancelled", "interrupted")
    assert w.case_ids() == [thread]


@ON_PYTHON
def test_ask_and_once_work_in_each_turn_of_a_thread(watch, server):
    w = watch("once")
    thread = w.paused()
    for case_id in thread, f"{thread}.2":
        if case_id != thread:
            server.run(thread, w.assistant, input={"amount": 9})
            w.bot.discover()
        w.press(case_id, "Approve")
        w.press(case_id, "Approve")
        assert [effect["result"] for effect in w.bot.case(case_id)["executed"]] == ["paid"]
    assert (server.folder / "ledger.txt").read_text().count(thread) == 2
