import base64
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from standardwebhooks import Webhook

from sayso_bot import settings
from sayso_bot.config import parse_config
from sayso_bot.rules.errors import SetupError
from tests.cli import running
from tests.cli.test_docs import blocks
from tests.graphs.samples import chain
from tests.support import ANA, answer, config, eventually, reference, refund, sql
from tests.webhooks.receiver import SECRET, Receiver

sayso = running.sayso
WHOLE_STORY = ["question.asked", "question.decided", "case.done"]


@pytest.fixture
def receiver(monkeypatch, sayso_database):
    monkeypatch.setenv("HOOK_SECRET", SECRET)
    monkeypatch.setenv("DATABASE_URL", sayso_database)
    with Receiver() as server:
        yield server


@pytest.fixture
def second():
    with Receiver() as server:
        yield server


def with_hooks(*tables, **keys):
    return {**config(**keys), "webhooks": list(tables)}


def gauges(bot):
    lines = bot.api("GET", "/metrics").text.splitlines()
    found = dict(line.split() for line in lines if line.startswith("sayso_"))
    return [float(found[f"sayso_{name}_webhooks"]) for name in ("undelivered", "given_up")]


def test_events_arrive_signed_redacted_and_filtered(
    start_bot, receiver, second, monkeypatch, sayso_database, capsys
):
    newer = "whsec_" + base64.b64encode(b"n" * 32).decode()
    monkeypatch.setenv("NEXT", newer)
    tables = with_hooks(
        receiver.table(secret_env=["HOOK_SECRET", "NEXT", "UNSET"]),
        second.table(events=[" Case.Failed", "case.done"], graphs="broken"),
        redact=["order"],
    )
    broken = reference(chain(node=lambda state: 1 / 0))
    tables["graphs"]["broken"] = {**tables["graphs"]["g"], "graph": broken}
    bot = start_bot(tables)
    bot.advance_clock("1h")  # the signature's time must still be the real one
    refund(bot)
    answer(bot, bot.card("R-1"), "Approve")
    refund(bot, "R-2")
    bot.api("POST", "/api/cases/R-2/cancel", {})
    bot.start("broken", {}, id="B-1")

    assert receiver.taken("R-1") == WHOLE_STORY
    assert receiver.taken("R-2") == ["question.asked", "question.withdrawn", "case.cancelled"]
    assert [(h.body["type"], h.case["id"]) for h in second.heard] == [("case.failed", "B-1")]
    asked, decided, done = receiver.heard[:3]
    assert (asked.case["status"], asked.body["data"]["question"]) == ("waiting", 1)
    assert decided.case["questions"][0]["decision"]["by"] == [ANA]
    assert done.case == bot.case("R-1")
    for heard in receiver.heard:
        assert b"88213" not in heard.raw
        for secret in SECRET, newer:
            Webhook(secret).verify(heard.raw, heard.headers)
    assert len({heard.headers["webhook-id"] for heard in receiver.heard}) == 7
    assert sql(sayso_database, "select count(*) from sayso.webhook_cases") == [(0,)]

    documented = {}
    exec(*blocks("webhooks.md", "python"), documented)
    shop = TestClient(documented["app"])
    assert shop.post("/sayso", content=done.raw, headers=done.headers).status_code == 204
    assert "case.done R-1" in capsys.readouterr().out
    assert shop.post("/sayso", content=asked.raw, headers=done.headers).status_code == 401


@pytest.mark.faults
def test_a_failure_holds_back_only_its_case_and_outlives_a_restart(start_bot, receiver, second):
    receiver.status = lambda body: 307 if body["data"]["case"]["id"] == "R-1" else 200
    receiver.location = second.url
    bot = start_bot(with_hooks(receiver.table()))
    for case_id in "R-1", "R-2":
        refund(bot, case_id)
        answer(bot, bot.card(case_id), "Approve")
    assert (receiver.taken("R-1"), receiver.taken("R-2")) == ([], WHOLE_STORY)
    assert (gauges(bot), second.heard) == ([3, 0], [])

    bot.restart_bot()
    receiver.status = lambda body: 200
    bot.advance_clock("15m")
    assert receiver.taken("R-1") == WHOLE_STORY
    firsts = [h for h in receiver.heard if h.case["id"] == "R-1"][:-2]
    assert len(firsts) > 2
    assert len({(heard.headers["webhook-id"], heard.raw) for heard in firsts}) == 1


@pytest.mark.faults
def test_after_three_days_it_is_listed_and_can_be_sent_again(start_bot, receiver, second, sayso):
    receiver.status = lambda body: 500
    bot = start_bot(with_hooks(receiver.table(url=receiver.url + "?token=hush")))
    for case_id in "R-1", "R-2", "R-3":
        refund(bot, case_id, amount=1, settle=False)
    bot.settle()
    bot.advance_clock("71h")
    assert gauges(bot) == [3, 0]
    bot.advance_clock("1h")
    assert gauges(bot) == [3, 3]
    [row] = sayso("webhooks", "list", "--case", "r-1", "--json").json["webhooks"]
    assert (row["status"], row["error"], row["url"]) == ("given up", "HTTP 500", receiver.url)
    assert row["id"] in sayso("webhooks", "list").out

    receiver.status = lambda body: 200
    assert sayso("webhooks", "resend").code == 2
    assert sayso("webhooks", "resend", "msg_1").code == 4
    assert "1 webhook " in sayso("webhooks", "resend", row["id"]).out
    bot.settle()
    assert receiver.heard[-1].headers["webhook-id"] == row["id"]
    assert "1 webhook." in sayso("webhooks", "discard", "--case", "R-2").out

    Path("sayso.toml").write_text(
        f'[graphs.g]\ngraph = "x:y"\nchannel = "C0APPROVALS"\napprovers = ["{ANA}"]\n'
        f'[[webhooks]]\nurl = "{second.url}"\nsecret_env = "HOOK_SECRET"'
    )
    bot.restart_bot(with_hooks(second.table()))
    assert sayso("webhooks", "resend", "--all", "--to", receiver.url).code == 2
    assert sayso("webhooks", "resend", "--all", "--to", second.url).code == 0
    bot.settle()
    assert ([heard.case["id"] for heard in second.heard], gauges(bot)) == (["R-3"], [0, 0])


@pytest.mark.faults
def test_a_receiver_that_hangs_delays_nothing_else(start_bot, receiver, second):
    receiver.open.clear()
    bot = start_bot(with_hooks(receiver.table(), second.table()))
    for number in range(17):  # one more than it is sent at once
        refund(bot, f"S-{number}", amount=1, settle=False)
    refund(bot, settle=False)
    bot.click(eventually(lambda: bot.cards("R-1"))[0], "Approve", user=ANA, settle=False)
    eventually(lambda: second.taken("R-1") == WHOLE_STORY)
    assert receiver.taken("R-1") == []
    receiver.open.set()
    bot.settle()
    assert receiver.taken("R-1") == WHOLE_STORY


def test_a_change_that_is_rolled_back_sends_nothing(start_bot, receiver, sayso_database):
    bot = start_bot(with_hooks(receiver.table()))
    refund(bot)
    sql(sayso_database, "alter table sayso.audit_events add check (kind <> 'decided')")
    answer(bot, bot.card("R-1"), "Approve")
    assert (receiver.taken("R-1"), gauges(bot)) == (["question.asked"], [0, 0])


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"url": "shop.example.com"}, r"webhooks\[1\].url: give an address"),
        ({"url": "https://shop.example.com:x/"}, "give an address"),
        ({"url": "https://me:hush@shop.example.com"}, "leave the user and password out"),
        ({"events": ["case.approved"]}, "not one of question.asked"),
        ({"graphs": ["nope"]}, "there is no graph 'nope'"),
        ({"secret_env": "whsec_hush"}, "name of an environment variable"),
        ({"secret_env": "UNSET"}, "UNSET is not set"),
        ({"secret_env": "WEAK"}, "WEAK must be whsec_"),
        ({"event": "case.done"}, "Did you mean events"),
    ],
)
def test_a_mistake_in_the_config_is_named(keys, cause, monkeypatch):
    monkeypatch.setenv("WEAK", "whsec_hush")
    table = {"url": "https://shop.example.com", "secret_env": "HOOK_SECRET", **keys}
    with pytest.raises(SetupError, match=cause) as raised:
        settings.webhook_secrets(parse_config(with_hooks(table), Path()).webhooks)
    assert "hush" not in str(raised.value)
