"""The six ways to lose money on an Agent Server, and the one window that stays open."""

import pytest

from tests.engines.server.driver import config
from tests.engines.server.relay import HANG_UP
from tests.support import ANA, eventually, kinds

pytestmark = pytest.mark.faults


def test_1_a_resume_whose_reply_is_lost_is_not_sent_again(watch, server, relay):
    """Sent again, an answer to a node's first interrupt can answer its second."""
    w = watch("three")
    thread = w.paused()
    relay.after_resume.append(lambda: HANG_UP)
    w.press(thread, "Approve")
    assert w.stands(thread) == ["waiting", "decided", "open"]
    assert (len(relay.resumes), server.asks(thread)[0]["value"]["question"]) == (1, "Second?")

    relay.before_resume.append(lambda: HANG_UP)  # this one never arrives, so it is sent again
    w.press(thread, "Reject")
    w.press(thread, "Approve")
    assert server.state(thread)["values"]["answers"] == [True, False, True]
    assert (w.stands(thread)[0], kinds(w.bot, thread).count("resumed")) == ("done", 3)
    assert server.paid(thread) == []


def test_2_a_resume_does_not_queue_behind_another_run(watch, server, relay, tmp_path):
    """In the queue, it would go to whatever the thread asks after that run."""
    w, slow = watch("one"), tmp_path / "slow"
    slow.touch()
    thread = w.paused({"amount": 500, "wait_while": str(slow)})
    theirs = {"assistant_id": w.assistant, "command": {"resume": "theirs"}}
    relay.before_resume.append(lambda: server.call("POST", f"/threads/{thread}/runs", theirs))
    relay.after_resume.append(slow.unlink)
    w.press(thread, "Approve")
    assert (len(relay.resumes), len(server.runs(thread))) == (1, 2)
    assert [paid["answers"] for paid in server.paid(thread)] == [["theirs"]]
    assert w.stands(thread) == ["done", "withdrawn"] and "resumed" not in kinds(w.bot, thread)


def test_3_a_resume_does_not_fork_the_thread(watch, server, relay):
    """Pinned to a checkpoint, a resume would run the payment again."""
    w = watch("one")
    thread = w.paused()
    relay.before_resume.append(lambda: server.answer(thread, w.assistant, "theirs"))
    w.press(thread, "Approve")
    assert len(server.runs(thread)) == 3
    assert [paid["answers"] for paid in server.paid(thread)] == [["theirs"]]


def test_4_an_interrupt_with_a_malformed_id_is_not_answered(watch, server, relay):
    """The graph would get {id: False} as its answer, which is truthy."""
    w = watch("one")
    thread = server.start(w.assistant)
    real = server.asks(thread)[0]["id"].encode()
    relay.rewrite = lambda body: body.replace(real, b"ask:1")
    w.bot.discover()
    assert w.stands(thread) == ["failed"] and "no id" in w.bot.case(thread)["error"]
    w.press(thread, "Retry")
    assert (w.stands(thread), relay.resumes) == (["failed"], [])

    relay.rewrite = bytes
    w.press(thread, "Retry")
    w.press(thread, "Reject")
    assert (server.state(thread)["values"]["answers"], server.paid(thread)) == ([False], [])


def test_5_and_6_a_resume_has_the_assistant_config_and_context_of_its_run(server, start_bot, relay):
    """The server accepts any assistant, and hands on neither context nor config."""
    assistant = server.assistant("seq")  # not the graph's default one, which the section names
    with_context = server.start(assistant, context={"tenant": "acme"})
    with_config = server.start(assistant, config={"configurable": {"ledger": "eu"}})
    bot = start_bot(config(relay.url, "seq", answers={"approve": True, "reject": False}))
    bot.discover()
    for _ in "legal", "finance":
        for thread in with_context, with_config:
            bot.click(bot.card(thread), "Approve", user=ANA, settle=False)
        bot.settle()
    assert [paid["context"]["tenant"] for paid in server.paid(with_context)] == ["acme"]
    assert [paid["ledger"] for paid in server.paid(with_config)] == ["eu"]
    assert [run["assistant_id"] for run in server.runs(with_context)] == [assistant] * 3
    [resume, _] = [run for run in server.runs(with_context) if "sayso_case" in run["metadata"]]
    assert (resume["metadata"]["sayso_case"], resume["metadata"]["sayso_graph"]) == (
        with_context,
        "g",
    )
    assert {"sayso:graph:g", f"sayso:case:{with_context}"} < set(resume["kwargs"]["config"]["tags"])


def test_5_a_thread_that_another_assistant_has_run_since_is_not_resumed(watch, server, relay):
    w = watch("one")
    thread = w.paused()
    server.run(thread, server.assistant("three"), input={"amount": 9})
    w.press(thread, "Approve")
    assert (w.stands(thread), relay.resumes) == (["failed", "withdrawn"], [])
    assert "another assistant" in w.bot.case(thread)["error"]


def test_a_foreign_run_between_the_check_and_the_resume_makes_it_unsure(watch, server, relay):
    w = watch("three")
    thread = w.paused()
    relay.before_resume.append(lambda: server.answer(thread, w.assistant, "theirs"))
    w.press(thread, "Approve")
    error = w.bot.case(thread)["error"]
    assert "unsure" in error and server.runs(thread)[-1]["run_id"] in error
    assert "resumed" not in kinds(w.bot, thread)
    w.bot.discover()  # the thread asks something new, but a person must see the doubt first
    assert w.stands(thread) == ["failed", "withdrawn"]

    w.press(thread, "Retry")
    assert (w.stands(thread), len(relay.resumes)) == (["waiting", "withdrawn", "open"], 1)
    assert server.asks(thread)[0]["value"]["question"] in w.bot.card(thread).text


@pytest.mark.parametrize("server", ["typescript"], indirect=True)
def test_cancelling_an_unsure_case_does_not_hide_the_threads_next_question(watch, server, relay):
    w = watch("seq")
    thread = w.paused()
    relay.before_resume.append(lambda: server.answer(thread, w.assistant, "theirs"))
    w.press(thread, "Approve")
    w.bot.discover()
    assert w.bot.api("POST", f"/api/cases/{thread}/cancel", {}).is_success
    w.bot.settle()
    w.bot.discover()
    assert (w.stands(thread)[0], w.stands(f"{thread}.2")) == ("cancelled", ["waiting", "open"])


def test_an_update_between_the_check_and_the_resume_makes_it_unsure(watch, server, relay):
    w = watch("stops")
    thread = w.paused()
    more = {"values": {"amount": 9000}}
    relay.before_resume.append(lambda: server.call("POST", f"/threads/{thread}/state", more))
    w.press(thread, "Approve")
    assert w.stands(thread) == ["failed", "withdrawn"] and "unsure" in w.bot.case(thread)["error"]


def test_a_resume_that_is_cancelled_on_the_server_is_not_repeated(watch, server, relay, tmp_path):
    w, slow = watch("stops"), tmp_path / "slow"
    slow.touch()
    thread = w.paused({"amount": 500, "wait_while": str(slow)})
    w.bot.click(w.bot.card(thread), "Approve", user=ANA, settle=False)
    [run] = eventually(lambda: [run for run in server.runs(thread) if run["status"] == "running"])
    server.call("POST", f"/threads/{thread}/runs/{run['run_id']}/cancel")
    w.bot.settle()
    slow.unlink()
    assert w.stands(thread) == ["failed", "withdrawn"] and "unsure" in w.bot.case(thread)["error"]
    w.press(thread, "Retry")
    assert (w.stands(thread), len(relay.resumes)) == (["waiting", "withdrawn", "open"], 1)


@pytest.mark.parametrize(
    ("refusal", "status", "executed"), [(None, "done", ["refund"]), (401, "cancelled", [])]
)
def test_a_cancel_looks_for_what_a_resume_did_before_the_server_refused(
    watch, server, relay, refusal, status, executed
):
    w = watch("agent", answers=None)
    thread = w.paused({"messages": [{"role": "user", "content": "Refund me"}]})
    relay.trouble = lambda *_: 401 if relay.resumes else None
    w.press(thread, "Approve")
    assert w.stands(thread)[0] == "failed"
    eventually(lambda: server.runs(thread)[-1]["status"] == "success")

    relay.trouble = lambda *_: refusal
    w.press(thread, "Cancel")
    case = w.bot.case(thread)
    assert (case["status"], [effect["name"] for effect in case["executed"]]) == (status, executed)


@pytest.mark.parametrize(
    ("outage", "status", "executed"), [(None, "done", ["refund"]), (503, "cancelled", [])]
)
def test_a_cancel_looks_for_what_a_resume_did_before_an_outage(
    watch, server, relay, monkeypatch, caplog, outage, status, executed
):
    w = watch("agent", answers=None)
    monkeypatch.setattr("sayso_bot.engines.server.engine.RETRY_AFTER", 3)
    thread = w.paused({"messages": [{"role": "user", "content": "Refund me"}]})
    relay.trouble = lambda *_: 503 if relay.resumes else None
    w.bot.click(w.bot.card(thread), "Approve", user=ANA, settle=False)
    eventually(lambda: "The case waits for it" in caplog.text)
    eventually(lambda: server.runs(thread)[-1]["status"] == "success")

    relay.trouble = lambda *_: outage
    w.bot.api("POST", f"/api/cases/{thread}/cancel", {})
    eventually(lambda: w.stands(thread)[0] != "running")
    case = w.bot.case(thread)
    assert (case["status"], [effect["name"] for effect in case["executed"]]) == (status, executed)
