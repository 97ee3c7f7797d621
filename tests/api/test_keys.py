"""A key for each service: its graphs, its verbs, its rotation, and its name in the record."""

from pathlib import Path

import pytest

from sayso_bot import settings
from sayso_bot.config import parse_config
from sayso_bot.rules.errors import SetupError
from tests.support import ANA, BEN, CHANNEL, REFUND, decide, events

ORDER = {"order": "88213", "amount": 500_000}
ABOUT_A_CASE = [
    ("GET", "", None),
    ("GET", "/events", None),
    ("POST", "/retry", None),
    ("POST", "/cancel", None),
    ("POST", "/restart", None),
    ("POST", "/decision", {"action": "approve", "expected_version": 1}),
]


def company(**keys):
    graphs = {
        "refund": {"graph": REFUND, "channel": CHANNEL, "approvers": [ANA]},
        "payroll": {"graph": REFUND, "channel": "C0PAYROLL", "approvers": [BEN]},
    }
    return {"graphs": graphs, "keys": keys}


def key(env, *may):
    return {"env": env, "graphs": ["refund"], "may": may}


def start(bot, id, key, graph="refund"):
    answer = bot.api("POST", "/api/cases", {"graph": graph, "id": id, "input": ORDER}, key=key)
    bot.settle()
    return answer


def test_a_refused_start_tells_nothing_of_another_graphs_case(start_bot, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "shop")
    settings = company(shop=key("SHOP_KEY", "start", "read"))
    settings["graphs"]["payroll"]["keep"] = {"values": "1d"}
    bot = start_bot(settings)
    bot.start("payroll", ORDER, id="P-1", thread_id="chat")

    def refusals():
        on_thread = {"graph": "refund", "input": ORDER, "thread_id": "chat"}
        answers = bot.api("POST", "/api/cases", on_thread, key="shop"), start(bot, "P-1", "shop")
        assert [answer.status_code for answer in answers] == [409, 409]
        return [answer.text for answer in answers]

    while_waiting = refusals()
    assert "P-1" not in while_waiting[0] and "payroll" not in while_waiting[0]
    decide(bot, "P-1", "approve", user=BEN)
    bot.advance_clock("2d")
    assert bot.case("P-1")["erased"] == "values"
    assert refusals() == while_waiting


def test_a_key_is_limited_to_its_graphs_and_verbs_and_named_in_the_record(start_bot, monkeypatch):
    for name in "SHOP", "FORM", "OPS":
        monkeypatch.setenv(f"{name}_KEY", name.lower())
    bot = start_bot(
        company(
            shop=key("SHOP_KEY", "start", "read"),
            form=key("FORM_KEY", "start"),
            ops=key("OPS_KEY", "read", " Manage"),
        )
    )
    assert start(bot, "R-1", "shop").status_code == 201
    assert start(bot, "R-2", "ops").status_code == 403
    other = start(bot, "P-1", "shop", "payroll").json()
    assert other["message"] == "There is no graph 'payroll'. The graphs are: refund."

    def replies(**who):
        found = [bot.api(m, f"/api/cases/p-1{path}", body, **who) for m, path, body in ABOUT_A_CASE]
        return [(answer.status_code, answer.json()) for answer in found]

    # Neither a service nor another graph's approver can tell that the case has come to exist.
    outsiders = [{"key": "shop"}, {"key": "form"}, {"key": "ops"}, {"user": ANA}]
    before = [replies(**who) for who in outsiders]
    bot.start("payroll", ORDER, id="P-1")
    assert [replies(**who) for who in outsiders] == before
    assert {status for answers in before for status, _ in answers} == {404}
    assert bot.case("P-1")["status"] == "waiting"
    assert [e["actor"] for e in events(bot, "P-1") if e["kind"] == "refused"] == [ANA] * 4
    assert [c["id"] for c in bot.api("GET", "/api/cases", key="shop").json()["cases"]] == ["R-1"]

    # A key that may only start learns nothing by repeating a start.
    assert bot.api("GET", "/api/cases/R-1", key="form").status_code == 404
    assert bot.api("GET", "/api/cases", key="form").status_code == 403
    repeated = start(bot, "R-1", "form").json()
    assert (repeated["status"], repeated["values"], repeated["questions"]) == ("waiting", {}, [])

    vote = {"action": "approve", "expected_version": 1}
    assert bot.api("POST", "/api/cases/R-1/decision", vote, key="ops").status_code == 403
    refused = bot.api("POST", "/api/cases/R-1/cancel", key="shop")
    assert (refused.status_code, "[keys.shop]" in refused.json()["message"]) == (403, True)
    assert bot.api("POST", "/api/cases/R-1/cancel", key="ops").json()["status"] == "cancelled"
    routes = {event["kind"]: event["details"].get("route") for event in events(bot, "R-1")}
    assert (routes["started"], routes["cancelled"]) == ("api:shop", "api:ops")
    assert decide(bot, "P-1", "reject", user=BEN, reason="No").status_code == 200


def test_both_keys_work_during_a_rotation(start_bot, monkeypatch):
    def accepted():
        return [k for k in ("old", "new", "") if bot.api("GET", "/api/cases", key=k).is_success]

    monkeypatch.setenv("SHOP_KEY", "old")
    monkeypatch.setenv("SHOP_KEY_NEXT", " new\n")
    bot = start_bot(company(shop=key(["SHOP_KEY", "SHOP_KEY_NEXT"], "read")))
    assert accepted() == ["old", "new"]
    monkeypatch.setenv("SHOP_KEY", "")
    bot.restart_bot()
    assert accepted() == ["new"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (key("K", "decide"), "can never decide"),
        (key("K"), "keys.shop.may is missing"),
        (key([], "read"), "keys.shop.env is missing"),
        (key("sk-live-123", "read"), "name of an environment variable"),
        ({"env": "K", "may": "read"}, 'keys.shop.graphs is missing. Add graphs = ["<name>"]'),
        ({**key("K", "read"), "graphs": "refunds"}, "no graph 'refunds'"),
        ({**key("K", "read"), "graph": "refund"}, "Did you mean graphs?"),
    ],
)
def test_a_mistake_in_a_key_is_named(table, message):
    with pytest.raises(SetupError) as raised:
        parse_config(company(shop=table), Path())
    assert message in str(raised.value)
    assert "sk-live" not in str(raised.value)


def test_a_key_has_one_holder_and_a_missing_one_is_reported(monkeypatch):
    tables = parse_config(company(a=key("A_KEY", "read"), b=key("B_KEY", "read")), Path()).keys
    monkeypatch.setenv("A_KEY", "secret")
    warnings = settings.unset_keys(tables, settings.api_keys(tables))
    assert warnings == ["keys.b lets nobody in, because B_KEY is not set."]
    for name, value in ("B_KEY", "secret"), ("SAYSO_API_KEY", "secret"):
        with monkeypatch.context() as patch, pytest.raises(SetupError, match="is also"):
            patch.setenv(name, value)
            settings.api_keys(tables)
