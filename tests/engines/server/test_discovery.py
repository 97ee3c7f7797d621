"""Finding paused threads, and following what others do to them."""

import uuid

import pytest

from sayso_bot.engines.server import client
from sayso_bot.sandbox import Person
from tests.engines.server.relay import HANG_UP
from tests.engines.server.servers import dev_server
from tests.support import ANA, BEN, eventually, kinds

pytestmark = pytest.mark.faults
ON_PYTHON = pytest.mark.parametrize("server", ["python"], indirect=True)


def test_only_the_assistants_paused_threads_are_found_and_each_is_read_once(
    watch, server, relay, monkeypatch
):
    monkeypatch.setattr(client, "PAGE", 3)
    w, threads = watch("one"), sorted(str(uuid.uuid4()) for _ in range(8))
    server.start_many(w.assistant, threads)
    server.answer(threads.pop(), w.assistant, True)
    server.start(server.assistant("one"))
    w.bot.discover()
    assert w.case_ids() == threads and all(len(w.bot.cards(t)) == 1 for t in threads)

    w.bot.restart_bot()
    relay.requests.clear()
    w.bot.discover()
    assert {path for _, path, _ in relay.requests} == {
        f"/assistants/{w.assistant}",
        "/threads/search",
    }


async def test_more_than_a_thousand_threads_are_listed(tmp_path):
    """With the real size of a page, and on a server of its own, which so many threads slow down."""
    with dev_server("python", tmp_path) as server:
        stopped = [{"updates": [{"values": {"amount": 500}, "as_node": "ask"}]}]
        marks = {"graph_id": "one"}
        threads = {server.new_thread(metadata=marks, supersteps=stopped) for _ in range(1005)}
        sayso = client.Server(server.url, None)
        listed = await sayso.stopped_threads(marks)
        await sayso.close()
    assert listed.keys() == threads


def test_a_card_is_withdrawn_when_its_thread_moves_on(watch, server):
    w, threads = watch("seq"), [str(uuid.uuid4()) for _ in range(4)]
    answered, finished, replaced, deleted = threads
    server.start_many(w.assistant, threads)
    w.bot.discover()
    for thread in answered, finished, finished:
        server.answer(thread, w.assistant, True)
    server.run(replaced, w.assistant, input={"amount": 7321})
    server.call("DELETE", f"/threads/{deleted}")
    w.bot.discover()
    assert [w.stands(thread) for thread in threads] == [
        ["waiting", "withdrawn", "open"],
        ["done", "withdrawn"],
        ["waiting", "withdrawn", "open"],
        ["cancelled", "withdrawn"],
    ]
    assert all(w.bot.cards(thread)[0].buttons == [] for thread in threads)
    assert "Finance?" in w.bot.card(answered).text and "7,321" in w.bot.card(replaced).text
    assert "outside Sayso" in w.bot.cards(finished)[0].text


def test_a_click_before_sayso_has_noticed_sends_nothing(watch, server, relay):
    w = watch("three")
    answered, deleted = w.paused(), w.paused()
    server.answer(answered, w.assistant, "theirs")
    server.call("DELETE", f"/threads/{deleted}")
    for thread in answered, deleted:
        w.press(thread, "Approve")
    assert w.stands(answered) == ["waiting", "withdrawn", "open"] and relay.resumes == []
    assert "no longer has this thread" in w.bot.case(deleted)["error"]


def test_a_failed_case_does_not_hide_the_threads_next_question(watch, server, tmp_path):
    w, closed = watch("one", redact=["card"]), tmp_path / "closed"
    closed.touch()
    thread = w.paused({"amount": 500, "card": "4000123412341234", "fail_while": str(closed)})
    w.press(thread, "Approve")
    w.bot.discover()
    error = w.bot.case(thread)["error"]
    assert "The bank refused" in error and "4000123412341234" not in error

    server.run(thread, w.assistant, input={"amount": 9})
    w.bot.discover()
    assert (w.stands(thread), w.bot.case(thread)["error"]) == (["waiting", "decided", "open"], None)
    assert [card.buttons for card in w.bot.cards(thread) if card.buttons] == [["Approve", "Reject"]]


@ON_PYTHON
@pytest.mark.parametrize("outage", [HANG_UP, 503])
def test_a_server_that_is_down_is_waited_for(watch, server, relay, outage):
    w = watch("one")
    thread, later = w.paused(), server.start(w.assistant)
    relay.trouble = lambda path, headers: outage
    w.bot.restart_bot()
    w.bot.discover()
    assert w.stands(thread) == ["waiting", "open"]
    assert 'sayso_discovery_ok{graph="g"} 0.0' in w.bot.api("GET", "/metrics").text

    relay.requests.clear()
    w.bot.click(w.bot.card(thread), "Approve", user=ANA, settle=False)
    eventually(lambda: len(relay.requests) > 4)  # more tries than a case may crash
    assert w.stands(thread) == ["running", "decided"]
    relay.trouble = lambda path, headers: None
    w.bot.discover()
    assert (w.stands(thread)[0], w.stands(later)[0]) == ("done", "waiting")
    assert len(server.paid(thread)) == 1 and "failed" not in kinds(w.bot, thread)
    assert 'sayso_discovery_ok{graph="g"} 1.0' in w.bot.api("GET", "/metrics").text


@ON_PYTHON
def test_a_refused_key_or_a_wrong_address_loses_no_answer(
    watch, server, relay, monkeypatch, caplog
):
    monkeypatch.setenv("AGENTS_KEY", " sample-secret\n")
    w = watch("one", server={"key_env": "AGENTS_KEY"})
    thread = w.paused()
    assert {headers["X-API-Key"] for _, _, headers in relay.requests} == {"sample-secret"}
    relay.trouble = lambda path, headers: 404
    w.bot.discover()
    assert w.stands(thread) == ["waiting", "open"]

    relay.trouble = lambda path, headers: 403
    w.press(thread, "Approve")
    assert w.stands(thread) == ["failed", "decided"] and "key_env" in w.bot.case(thread)["error"]
    # A server's own rules may let a key use threads, and neither assistants nor the store.
    relay.trouble = lambda path, headers: None if path.startswith("/threads") else 403
    w.bot.restart_bot()
    w.press(thread, "Retry")
    assert (w.stands(thread)[0], len(server.paid(thread))) == ("done", 1)
    assert "sample-secret" not in caplog.text


@ON_PYTHON
def test_the_requester_comes_from_the_threads_metadata(watch, server):
    w = watch("one", server={"requester_from": "user"})
    w.bot.slack.people[ANA] = Person(ANA, "Ana", email="ana@example.com")
    named = " Ana@Example.com", "stranger@example.com", 7
    known, *_ = threads = [server.start(w.assistant, thread_metadata={"user": n}) for n in named]
    w.bot.discover()
    assert [w.bot.case(thread)["requester"] for thread in threads] == [ANA, None, None]
    w.press(known, "Approve", user=ANA)
    assert w.stands(known) == ["waiting", "open"]
    w.press(known, "Approve", user=BEN)
    assert w.stands(known) == ["done", "decided"]


@ON_PYTHON
def test_a_thread_can_be_adopted_at_once_but_not_started(watch, server):
    w = watch("one")
    thread = server.start(w.assistant)
    assert w.bot.start("g", thread_id=thread, requester=BEN)["status"] == "waiting"
    w.bot.discover()
    assert (w.case_ids(), w.bot.case(thread)["requester"]) == ([thread], BEN)
    for path, body, status, cause in (
        ("", {"graph": "g", "input": {}}, 422, "start its threads there"),
        ("", {"graph": "g", "thread_id": "../info"}, 404, "no such thread"),
        ("", {"graph": "g", "thread_id": str(uuid.uuid4())}, 404, "no such thread"),
        (f"/{thread}/restart", {"input": {}}, 422, "start its threads there"),
    ):
        refusal = w.bot.api("POST", f"/api/cases{path}", body)
        assert refusal.status_code == status and cause in refusal.json()["message"]
