"""The record has each person's name and address as they were at the time."""

import pytest

from sayso_bot.sandbox import Person
from tests.audit.test_export import exported
from tests.audit.test_verify import UNGUARDED, verify
from tests.support import ANA, BEN, DANA, answer, eventually, refund, sql

NAMES = "sayso.audit_identities"


@pytest.fixture
def bot(serve, sayso_database, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", sayso_database)
    bot = serve()
    for id, name in (ANA, "Ana"), (BEN, "Ben"), (DANA, "Dana"):
        bot.slack.people[id] = Person(id, f"{name} Sample", email=f"{name.lower()}@example.com")
    return bot


def named(sayso, kind):
    rows = [row for row in exported(sayso) if row["kind"] == kind]
    return [(row["actor_name"], row["actor_email"]) for row in rows]


def approve(bot, case_id):
    refund(bot, case_id, requester=DANA)
    answer(bot, bot.card(case_id), "Approve")


def test_a_new_name_applies_to_later_events_and_none_can_be_altered(bot, sayso, sayso_database):
    approve(bot, "R-1")
    bot.slack.people[ANA] = Person(ANA, "Ana Renamed", email="renamed@example.com")
    bot.advance_clock("1m")
    approve(bot, "R-2")
    head = verify(sayso)["head"]
    approve(bot, "R-3")
    assert sayso("erase", "--case", "R-1", "--yes").code == 0
    renamed = ("Ana Renamed", "renamed@example.com")
    assert named(sayso, "decided") == [("Ana Sample", "ana@example.com"), renamed, renamed]
    assert named(sayso, "started") == [("Dana Sample", "dana@example.com")] * 3
    assert named(sayso, "done") == [(None, None)] * 3
    assert verify(sayso, "--head", head)["ok"]
    assert sql(sayso_database, f"select count(*) from {NAMES}") == [(3,)]

    head = verify(sayso)["head"]
    sql(sayso_database, UNGUARDED + f"delete from {NAMES} where name = 'Ana Renamed'")
    assert "--head" in verify(sayso, "--head", head)["faults"][0]
    sql(sayso_database, UNGUARDED + f"update {NAMES} set name = 'Eve' where person = '{ANA}'")
    assert f"(of {ANA}) was changed" in verify(sayso)["faults"][0]


@pytest.mark.parametrize(
    "fault", [{"status": 503}, pytest.param({"delay": 8}, marks=pytest.mark.faults)]
)
def test_a_decision_does_not_wait_for_the_name(bot, sayso, fault):
    refund(bot)
    bot.slack.fail("users.info", **fault, times=None)
    bot.click(bot.card("R-1"), "Approve", user=BEN, settle=False)
    assert named(sayso, "decided") == [(None, None)]
    bot.slack.heal()
    eventually(lambda: named(sayso, "decided") == [("Ben Sample", "ben@example.com")])
    assert bot.case("R-1")["status"] == "done"


def test_an_app_that_may_not_read_names_does_without(bot, sayso, sayso_database):
    bot.slack.fail("users.info", error="missing_scope", times=None)
    approve(bot, "R-1")
    assert (bot.case("R-1")["status"], named(sayso, "decided")) == ("done", [(None, None)])
    waiting = "select from sayso_jobs.procrastinate_jobs where task_name = 'identify'"
    assert sql(sayso_database, waiting) == []
