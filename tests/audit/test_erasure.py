"""`sayso erase` and `keep`. A marker is planted wherever a value can go, and then looked for."""

from datetime import timedelta
from pathlib import Path

import psycopg
import pytest
from langgraph.checkpoint.postgres import PostgresSaver

import sayso as library
from sayso._host import SUMMARY_KEY
from sayso_bot.config import parse_config
from sayso_bot.rules.errors import SetupError
from tests.audit.test_export import exported
from tests.audit.test_verify import EVENTS, UNGUARDED, verify
from tests.audit.traces import slack_with, tables_with
from tests.engines.app import test_routes
from tests.engines.app.driver import in_app
from tests.graphs.driving import Case
from tests.graphs.samples import chain
from tests.policy.support import asks_its_input
from tests.releases import sample, test_releases
from tests.support import ANA, BEN, CHANNEL, DANA, answer, config, events, sql
from tests.webhooks import test_webhooks

load, receiver = test_releases.load, test_webhooks.receiver
MARK, OTHER = "zqxmarker", "zqxbystander"


def ask_and_pay(state):
    name = state["name"]
    decision = library.ask(f"Pay {name}?", {"name": name, "memo": name}, editable=["memo"])
    if state.get("fails"):
        raise RuntimeError(f"no account for {name}")
    if decision:
        library.once(f"pay {name}", lambda key: {"paid": name})
    if state.get("then"):
        library.follow_up("g", {"name": name})
    return {"name": name}


PAYS = chain(dict, pay=ask_and_pay)


@pytest.fixture(autouse=True)
def database(sayso_database, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", sayso_database)


def erase(sayso, bot, *options, code=0):
    ran = sayso("erase", "--yes", "--json", *options)
    assert ran.code == code, ran.err
    bot.settle()
    return {row["id"]: row for row in ran.json["cases"]}


def test_remarks_proposals_and_copies_by_dm_are_erased_too(serve, sayso, sayso_database):
    bot = serve(asks_its_input(), quorum=2, nodes={"node": {"ask": "text"}})
    bot.slack.leave(CHANNEL, BEN)
    bot.start("g", {"payload": f"Write to {MARK}?"}, id="P-1", requester=DANA)
    card = bot.card("P-1")
    stale = card.copy()
    answer(bot, card, "Ask", {"Question": f"Who is {MARK}?"})
    bot.advance_clock("4h")
    answer(bot, bot.slack.dms(DANA)[0], "Answer", {"Answer": f"{MARK} is a customer"}, user=DANA)
    answer(bot, card, "Reply", {"Reply": f"Dear {MARK}"})
    answer(bot, bot.slack.dms(BEN)[0], "Approve", user=BEN)
    assert len(slack_with(bot.slack, MARK)) > 10

    erase(sayso, bot, "--case", "P-1")
    bot.advance_clock("1m")
    duplicate = bot.slack.post(CHANNEL, stale.fallback, stale.blocks)
    answer(bot, duplicate, "Reject")  # which has every copy drawn again
    assert (tables_with(sayso_database, MARK), slack_with(bot.slack, MARK)) == (set(), [])


def test_nothing_of_a_subject_is_left_in_any_table_or_in_slack(
    start_bot, sayso, sayso_database, receiver
):
    receiver.status = lambda body: 500  # so that its webhooks stay in the database
    hook = {"url": receiver.url, "secret_env": "HOOK_SECRET", "events": ["case.cancelled"]}
    policy = {"redact": ["token"], "escalate_after": "1h", "escalate_to": [BEN]}
    bot = start_bot({**config(PAYS, **policy), "webhooks": [hook]})
    about = {"subject": f"customer:{MARK}", "requester": DANA}
    hidden = {"context": {"who": MARK}, "configurable": {"ledger": MARK}}
    given = {"name": MARK, "token": f"{MARK}-token", "then": True, "long": [MARK] * 1000}
    paid = Case(bot, "g", given, id="paid", **about, **hidden)
    failed = Case(bot, "g", {"name": MARK, "fails": True}, id="failed", **about)
    other = Case(bot, "g", {"name": OTHER}, id="other", subject="customer:7", requester=DANA)
    bot.advance_clock("5h")
    bot.advance_clock("5h")
    paid.press("Edit", {"memo": f"{MARK} edited", "Reason": f"because of {MARK}"})
    [follow_up] = [entry["id"] for entry in paid["follow_ups"]]
    bot.click(bot.card(follow_up), "Approve", user=BEN)
    failed.post("restart")
    failed.press("Approve")
    failed.post("cancel")
    other.press("Approve")
    for person in ANA, DANA:
        bot.home(person)
    expected = {"cases", "questions", "audit_values", "audit_parts", "webhook_cases", "store"}
    assert tables_with(sayso_database, MARK) >= {*expected, "checkpoints", "checkpoint_writes"}
    before, cards = slack_with(bot.slack, MARK), bot.cards("paid")
    assert {bot.slack.home(ANA), bot.slack.home(DANA), *cards} < set(before)
    assert set(bot.slack.dms(DANA)) & set(before)
    head, bystanders = verify(sayso)["head"], tables_with(sayso_database, OTHER)

    listed = sayso("erase", "--subject", f" customer:{MARK} ").out
    assert listed.count("would be erased") == 3
    assert paid["erased"] is None
    done = erase(sayso, bot, "--subject", f"customer:{MARK}")
    assert {id: (row["result"], row["left"]) for id, row in done.items()} == dict.fromkeys(
        ["paid", "failed", follow_up], ("erased", [])
    )
    assert tables_with(sayso_database, MARK) == set()
    assert slack_with(bot.slack, MARK) == []
    assert tables_with(sayso_database, OTHER) == bystanders
    assert OTHER in other.card().text and OTHER in bot.slack.dms(DANA)[-1].text
    assert bot.slack.violations == []

    assert f"Approved with changes by <@{ANA}>" in cards[0].text
    [decided] = [row for row in exported(sayso, "--case", "paid") if row["kind"] == "decided"]
    assert (decided["actor"], decided["action"], decided["used"]) == (ANA, "edit", True)
    assert (paid["erased"], events(bot, "paid")[-1]["kind"]) == ("values", "erased")
    assert "values were erased" in bot.command("paid", user=ANA).text
    assert "Values erased" in bot.home(DANA).text
    assert verify(sayso, "--head", head)["ok"]
    assert erase(sayso, bot, "--case", "FAILED")["failed"]["result"] == "already_erased"
    assert failed.post("restart", {"input": {"name": "x"}}).json()["error"] == "erased"


@pytest.mark.faults
def test_what_is_unfinished_or_anothers_is_left_and_named(serve, sayso, sayso_database):
    bot = serve(PAYS)
    Case(bot, "g", {"name": MARK}, thread_id="chat", subject="S").press("Approve")
    later = Case(bot, "g", {"name": OTHER}, thread_id="chat", subject="S")
    with PostgresSaver.from_conn_string(sayso_database) as saver:
        for thread in "adopted", "joined", "clash:1":
            PAYS.compile(saver).invoke({"name": "own"}, {"configurable": {"thread_id": thread}})
    Case(bot, "g", thread_id="adopted", subject="S").press("Approve")
    Case(bot, "g", {"name": "own"}, thread_id="joined", subject="S").press("Approve")
    Case(bot, "g", {"name": "own"}, id="clash", subject="S").post("cancel")
    checkpoints = "select thread_id, count(*) from checkpoints group by 1"
    before = dict(sql(sayso_database, checkpoints))

    ran = sayso("erase", "--subject", "s", "--yes")
    assert (ran.code, "'S', which differs only in letter case" in ran.err) == (4, True)
    done = erase(sayso, bot, "--subject", "S", code=5)
    left = {id: " ".join(row["left"]) for id, row in done.items()}
    assert "the later case chat.2 uses it" in left.pop("chat")
    assert "because it is waiting" in left.pop("chat.2")
    assert [id for id in left if "your own program" in left[id]] == ["adopted", "joined", "clash"]
    assert dict(sql(sayso_database, checkpoints)) == before
    assert "own" not in bot.command("adopted", user=ANA).text.split('"')

    later.press("Approve")
    assert later["executed"][0]["result"] == {"paid": OTHER}
    erase(sayso, bot, "--subject", "S")
    assert tables_with(sayso_database, MARK) | tables_with(sayso_database, OTHER) == set()
    assert Case(bot, "g", {"name": "anew"}, thread_id="chat").asks == ["Pay anew?"]


def test_an_applications_case_is_erased_and_its_thread_named(start_bot, sayso, sayso_database):
    bot = start_bot(in_app())
    asks = {"interrupts": [{"id": "i-1", "value": {"question": f"Pay {MARK}?"}}]}
    path = "/api/graphs/g/threads/chat"
    assert bot.api("PUT", path, {**asks, "subject": MARK, "context": {"who": MARK}}).is_success
    bot.settle()
    assert bot.api("PUT", path, {"interrupts": []}).json()["case"]["status"] == "done"
    bot.settle()
    [left] = erase(sayso, bot, "--subject", MARK)["chat"]["left"]
    assert "Delete it there" in left
    assert (tables_with(sayso_database, MARK), slack_with(bot.slack, MARK)) == (set(), [])


def test_a_message_that_slack_will_not_edit_is_deleted_or_reported(serve, sayso, sayso_database):
    bot = serve(PAYS)
    case = Case(bot, "g", {"name": MARK})
    case.press("Approve")
    bot.slack.fail("chat.update", error="edit_window_closed", times=None)
    bot.slack.fail("chat.delete", error="cant_delete_message")
    erase(sayso, bot, "--case", case.id)
    assert "cant_delete_message" in sayso("erase", "--case", case.id).out
    assert "sayso_uncleared_messages 1.0" in bot.api("GET", "/metrics").text
    sql(sayso_database, "update sayso.shown set due_at = now()")
    bot.advance_clock("10m")
    assert slack_with(bot.slack, MARK) == []
    assert "sayso_uncleared_messages 0.0" in bot.api("GET", "/metrics").text


@pytest.mark.faults
def test_retention_takes_the_state_and_later_the_values(serve, sayso, sayso_database):
    bot = serve(PAYS, redact=["token"], keep={"state": "30d", "values": "400d"})
    ended = Case(bot, "g", {"name": MARK, "token": "zqxtoken"})
    waiting = Case(bot, "g", {"name": OTHER})
    bot.advance_clock("20d")
    ended.press("Approve")
    bot.advance_clock("29d")
    assert ended["erased"] is None
    bot.advance_clock("2d")
    assert (ended["erased"], ended["values"]) == ("state", {})
    assert tables_with(sayso_database, "zqxtoken") == set()
    assert ended["questions"][0]["approved"]["name"] == MARK
    assert MARK in ended.card().text
    bot.advance_clock(timedelta(days=370))
    assert (tables_with(sayso_database, MARK), slack_with(bot.slack, MARK)) == (set(), [])
    waiting.press("Approve")
    assert (waiting["status"], waiting["erased"]) == ("done", None)
    assert verify(sayso)["ok"]


def test_the_state_takes_along_what_rules_saw_of_a_repeated_effect(serve, sayso_database):
    graph = chain(dict, pay=lambda state: library.once("pay", lambda key: 1 / 0))
    bot = serve(graph, redact=["token"], keep={"state": "1d"})
    case = Case(bot, "g", {"token": "zqxtoken"})
    case.post("retry")
    assert "questions" in tables_with(sayso_database, "zqxtoken")
    case.post("cancel")
    bot.advance_clock("1d")
    assert tables_with(sayso_database, "zqxtoken") == set()


def test_a_follow_up_that_is_erased_alone_names_its_summary(serve, sayso):
    def report(state):
        if state.get("then"):
            library.follow_up("g", {"name": MARK})
        return {SUMMARY_KEY: f"Told {state.get('name')}"}

    bot = serve(chain(dict, report=report))
    parent = Case(bot, "g", {"then": True})
    [child] = [entry["id"] for entry in parent["follow_ups"]]
    [left] = erase(sayso, bot, "--case", child)[child]["left"]
    assert f"part of case {parent.id}" in left


def test_a_follow_up_that_ends_later_writes_nothing_into_its_erased_parent(
    serve, sayso, sayso_database
):
    def report(state):
        if state.get("then"):
            library.follow_up("g", {"name": MARK})
            return {}
        library.ask("Tell them?", {})
        return {SUMMARY_KEY: f"Told {state['name']}"}

    bot = serve(chain(dict, report=report))
    parent = Case(bot, "g", {"then": True}, subject="S")
    [child] = [entry["id"] for entry in parent["follow_ups"]]
    erase(sayso, bot, "--subject", "S", code=5)
    bot.click(bot.card(child), "Approve", user=ANA)
    erase(sayso, bot, "--subject", "S")
    assert parent["follow_ups"][0]["delivery"] == "delivered"
    assert (tables_with(sayso_database, MARK), slack_with(bot.slack, MARK)) == (set(), [])


def test_once_records_that_stay_with_a_borrowed_thread_are_named(serve, sayso, sayso_database):
    def pay(state):
        library.ask("Pay?", {})
        library.once("pay", lambda key: MARK)
        library.ask("Close?", {})

    graph = chain(dict, pay=pay)
    bot = serve(graph)
    with PostgresSaver.from_conn_string(sayso_database) as saver:
        graph.compile(saver).invoke({}, {"configurable": {"thread_id": "own"}})
    case = Case(bot, "g", thread_id="own")
    case.press("Approve")
    case.post("cancel")
    [left] = erase(sayso, bot, "--case", case.id)[case.id]["left"]
    assert tables_with(sayso_database, MARK) == {"store"}
    assert "`once` records" in left


@pytest.mark.parametrize(
    ("keep", "cause"),
    [
        ({"state": "2y", "values": "1y"}, "state cannot be the longer"),
        ({"values": "101y"}, "100 years"),
        ({"value": "1d"}, "Did you mean values"),
        ("30d", "must be a table"),
    ],
)
def test_a_mistake_in_keep_is_named(keep, cause):
    with pytest.raises(SetupError, match=cause):
        parse_config(config(keep=keep), Path())


def test_values_cannot_go_without_an_erasure(sayso, record):
    removal = "delete from sayso.audit_values where case_id = 'R-1'"
    with pytest.raises(psycopg.errors.RaiseException, match="append-only"):
        sql(record, removal)
    assert sayso("erase", "--case", "R-2", "--yes").code == 0
    assert verify(sayso)["ok"]
    sql(record, UNGUARDED + removal)
    assert "removed without an erasure" in verify(sayso)["faults"][0]
    sql(record, UNGUARDED + f"update {EVENTS} set actor = 'U0BEN' where case_id = 'R-2'")
    assert any("(case R-2, decided) was changed" in fault for fault in verify(sayso)["faults"])


def test_values_cannot_come_back_after_an_erasure(sayso, record):
    assert sayso("erase", "--case", "R-2", "--yes").code == 0
    forged = """alter table sayso.audit_values alter salt drop not null;
        insert into sayso.audit_values values ('R-2', 2, null, array['{"title": "Forged"}'])"""
    sql(record, forged)
    assert "its values differ" in verify(sayso)["faults"][0]


def test_a_new_head_cannot_be_passed_off_as_one_that_an_erasure_has_ended(load, sayso, monkeypatch):
    url = load(test_releases.FORMATS[0])
    monkeypatch.setenv("DATABASE_URL", url)
    with test_releases.with_cards(url, test_releases.FORMATS[0])[0]:
        assert sayso("erase", "--case", "R-done", "--yes").code == 0
    # This stands for the head of the record as it was before someone rewrote it.
    head = verify(sayso)["head"]
    lost = head[:-8] + "0" * 8
    sql(url, "update sayso.audit_old_heads set head = %s", [lost])
    assert "--head" in " ".join(verify(sayso, "--head", lost)["faults"])


def test_the_first_format_is_verified_and_anchored_before_it_is_erased(load, sayso, monkeypatch):
    dump = test_releases.FORMATS[0]
    url = load(dump)
    monkeypatch.setenv("DATABASE_URL", url)
    assert "Start `sayso serve` once" in sayso("erase", "--case", "M-one-vote").err
    client, old_card = test_releases.with_cards(url, dump)
    with client as bot:
        bot.click(old_card("M-one-vote"), "Approve", user=BEN)
        assert verify(sayso, "--head", sample.FIRST_HEAD)["notes"] == []
        assert "audit_events" in tables_with(url, "sample@example.com")

        move = UNGUARDED + f"update {EVENTS} set at = at + interval '%s s' where id = 1"
        sql(url, move % 1)
        ran = sayso("erase", "--case", "M-one-vote", "--yes")
        assert (ran.code, bot.case("M-one-vote")["erased"]) == (1, None)
        sql(url, move % -1)

        anchor = sayso("erase", "--case", "M-one-vote", "--yes", "--json").json["head"]
        bot.settle()
        assert tables_with(url, "sample@example.com") == set()
        assert slack_with(bot.slack, "sample@example.com") == []
    assert verify(sayso, "--head", anchor)["ok"]
    [note] = verify(sayso, "--head", sample.FIRST_HEAD)["notes"]
    assert "no longer covers" in note and "M-one-vote" in note
    erased = "case_id = 'M-one-vote' and kind = 'voted' and digest is null"
    sql(url, UNGUARDED + f"update {EVENTS} set actor = 'U0EVE' where {erased}")
    assert "after they were anchored" in verify(sayso)["faults"][0]


@pytest.mark.parametrize("in_a_turn", [False, True])
def test_an_applications_thread_keeps_no_hold_but_a_live_one(
    start_bot, sayso, sayso_database, in_a_turn
):
    bot = start_bot(in_app(**test_routes.sample.SETTINGS))
    test_routes.approved(bot)
    test_routes.finish(bot, test_routes.claim(bot))
    if in_a_turn:
        bot.api("POST", f"{test_routes.THREAD}/hold", {"id": "turn"})
    erase(sayso, bot, "--case", "t1")
    left = sql(sayso_database, "select holder, last_claim from sayso.holds")
    assert left == ([("turn", None)] if in_a_turn else [])
