"""`sayso doctor`."""

import os
from typing import TypedDict

import pytest
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from sayso_bot.sandbox import Person
from tests.pooler import pgbouncer
from tests.support import ANA, BEN, CHANNEL, REFUND, reference, refund, sql


class State(TypedDict):
    n: int


def one_node(name, work=lambda state: interrupt("Go on?") and {}):
    return StateGraph(State).add_node(name, work).add_edge(START, name)


def write_config(folder, approvers=(ANA, BEN), more="", **graphs):
    sections = (
        f'[graphs.{name}]\ngraph = "{reference(graph)}"\nchannel = "{CHANNEL}"\n'
        f"approvers = {list(approvers)}\n{more}\n"
        for name, graph in (graphs or {"g": REFUND}).items()
    )
    (folder / "sayso.toml").write_text("".join(sections))


def found(ran, level="fault"):
    assert ran.code == (0 if ran.json["ok"] else 1)
    return [f"{f['check']}: {f['message']}" for f in ran.json["findings"] if f["level"] == level]


def assert_each_begins(lines, *beginnings):
    assert [line[: len(b)] for line, b in zip(lines, beginnings, strict=True)] == list(beginnings)


def test_slack_faults_each_with_its_fix(start_bot, sayso, tmp_path, sayso_database):
    write_config(tmp_path, [ANA, "S0TEAM"], "quorum = 2")
    bot = start_bot(groups={"S0TEAM": [BEN]})
    refund(bot)
    slack, calls = bot.slack, len(bot.slack.calls)
    settings = {
        "DATABASE_URL": sayso_database,
        "SAYSO_API_KEY": "key",
        "SLACK_API_URL": slack.api_url,
        "SLACK_BOT_TOKEN": slack.bot_token,
        "SLACK_APP_TOKEN": slack.app_token,
    }

    def doctor(level="fault", **changes):
        return found(sayso("doctor", "--json", **{**settings, **changes}), level)

    assert_each_begins(doctor(), "database: DATABASE_URL: this database has unfinished cases from")
    sql(sayso_database, "update sayso.sections set sandbox = false")
    record = sql(sayso_database, "select count(*) from sayso.audit_events")
    assert doctor() == doctor("warning") == []
    assert sayso("doctor", **settings).out.endswith("No fault.\n")
    assert not [c.method for c in slack.calls[calls:] if c.method.startswith(("chat", "views"))]
    assert sql(sayso_database, "select count(*) from sayso.audit_events") == record

    swapped = doctor(SLACK_BOT_TOKEN=slack.app_token, SLACK_APP_TOKEN=slack.bot_token)
    assert_each_begins(swapped, "tokens: SLACK_BOT_TOKEN and SLACK_APP_TOKEN look swapped")
    assert_each_begins(doctor(SLACK_APP_TOKEN="xapp-x"), "tokens: SLACK_APP_TOKEN: Slack says")
    slack.remove_bot(CHANNEL)
    slack.scopes.remove("commands")
    slack.groups["S0TEAM"] = [ANA]
    assert_each_begins(
        doctor(),
        "scopes: The app lacks commands. Add it",
        f"channels: The app is not in {CHANNEL}. Type /invite",
        "approvers: graphs.g.quorum: too few people",
    )
    slack.scopes ^= {"commands", "channels:read"}
    slack.people[ANA] = Person(ANA, "Ana", deleted=True)
    slack.people[BEN] = Person(BEN, "Ben", team_id="T0ELSEWHERE")
    write_config(tmp_path, [ANA, BEN, "S0GONE", "U0GONE"])
    assert_each_begins(
        doctor(),
        "approvers: S0GONE: Slack has no such user group",
        f"approvers: {ANA} is deactivated",
        f"approvers: {BEN} is outside",
        "approvers: U0GONE: Slack says user_not_found. Use",
    )
    assert_each_begins(doctor("warning"), f"channels: {CHANNEL} was not checked")


def test_who_would_not_hear_and_who_would_hear_too_much(start_bot, sayso, tmp_path, sayso_database):
    routes = "".join(
        f'[[graphs.g.routes]]\nwhen = {{ {key} = "kind", is = "hr" }}\nchannel = "dm"\n'
        for key in ("context", "field")
    )
    write_config(tmp_path, more=routes)
    slack = start_bot().slack
    sql(sayso_database, "update sayso.sections set sandbox = false")
    slack.leave(CHANNEL, BEN)
    slack.shared.add(CHANNEL)
    slack.socket_mode = False
    ran = sayso(
        *("doctor", "--json"),
        DATABASE_URL=sayso_database,
        SAYSO_API_KEY="key",
        SLACK_API_URL=slack.api_url,
        SLACK_BOT_TOKEN=slack.bot_token,
        SLACK_APP_TOKEN=slack.app_token,
    )
    [fault] = found(ran)
    assert "Turn it on under Socket Mode" in fault
    assert_each_begins(
        found(ran, "warning"),
        "routes: graphs.g.routes[2] is private, but depends on the payload",
        f"channels: {CHANNEL} is shared with another company",
        f"approvers: graphs.g: not in {CHANNEL}: {BEN}. They get their cards by DM",
    )


@pytest.mark.faults
def test_stuck_cases_and_threads_that_no_case_owns(start_bot, sayso, tmp_path, sayso_database):
    def nested(name):
        return one_node("outer", one_node(name).compile())

    def doctor(level="fault"):
        return found(sayso("doctor", "--sandbox", "--json", DATABASE_URL=sayso_database), level)

    gated = one_node("pay", lambda state: {})
    graphs = {
        "g": one_node("ask"),
        "sub": nested("ask"),
        "gate": gated.compile(interrupt_before="*"),
    }
    write_config(tmp_path, **graphs)
    bot = start_bot()
    for name in "g", "sub":
        bot.start(name, {"n": 1}, id=f"{name}-1")
    with PostgresSaver.from_conn_string(sayso_database) as saver:
        for thread, graph in {
            "asks": one_node("ask").compile(saver),
            "gated": gated.compile(saver, interrupt_before="*"),
            "finished": gated.compile(saver),
            "foreign": one_node("other").compile(saver),
        }.items():
            graph.invoke({"n": 1}, {"configurable": {"thread_id": thread}})
    assert_each_begins(doctor(), "threads: asks: paused", "threads: gated: paused")
    assert doctor()[1].endswith("sayso start gate --thread-id THREAD")
    assert doctor("warning")[-1].startswith("threads: foreign: paused")
    bot.start("g", thread_id="asks")
    bot.start("gate", thread_id="gated")
    assert doctor() == []

    bot.click(bot.card("gated"), "Approve", user=ANA)
    with PostgresSaver.from_conn_string(sayso_database) as saver:
        next_turn = gated.compile(saver, interrupt_before="*")
        next_turn.invoke({"n": 2}, {"configurable": {"thread_id": "gated"}})
    assert_each_begins(doctor(), "threads: gated: paused")
    bot.start("gate", thread_id="gated")

    write_config(tmp_path, g=one_node("renamed"), sub=nested("renamed"))
    assert_each_begins(
        doctor(),
        "cases: asks, g-1: The thread stands at node ask,",
        "cases: sub-1: The present code has no node outer/ask.",
    )


def test_it_makes_no_cluster_and_no_table(sayso, tmp_path, sayso_cluster):
    write_config(tmp_path, g="./absent.py:graph")
    assert_each_begins(
        found(sayso("doctor", "--json")),
        "graphs: graphs.g.graph: ./absent.py does not exist",
        "tokens: SLACK_BOT_TOKEN is not set",
    )
    assert os.listdir(tmp_path) == ["sayso.toml"]

    write_config(tmp_path)
    url = sayso_cluster.ensure_database("never_migrated")
    ran = sayso("doctor", "--sandbox", "--json", DATABASE_URL=url, SAYSO_API_KEY="key")
    assert_each_begins(found(ran, "warning"), "migrations: 0001_cases")
    assert sql(url, "select from pg_tables where schemaname !~ '^(pg_|information)'") in ([], None)

    write_config(tmp_path, approvers=[])
    ran = sayso("doctor", "--sandbox", "--json", DATABASE_URL=sayso_cluster.url("absent"))
    assert_each_begins(
        found(ran), "config: sayso.toml: graphs.g.approvers", "database: DATABASE_URL"
    )


@pytest.mark.faults
def test_a_pooler_in_transaction_mode_is_no_fault(sayso, tmp_path, sayso_database):
    write_config(tmp_path)
    with pgbouncer(sayso_database) as url:
        ran = sayso("doctor", "--sandbox", "--json", DATABASE_URL=url)
    assert found(ran) == []
    assert "database: Postgres answers, through a pooler." in found(ran, "ok")
