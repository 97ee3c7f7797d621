"""Neither one case nor a wrong clock keeps reminders from going out."""

import time
from datetime import datetime, timedelta

import pytest
from langgraph.types import interrupt

from sayso_bot.cases import reminding
from sayso_bot.clock import Clock
from sayso_bot.rules import reminders
from tests.faults.driving import PATIENCE, asked
from tests.graphs.samples import fan
from tests.policy.support import nudges
from tests.support import eventually, kinds, refund, sql


def test_a_case_that_raises_is_the_only_one_that_is_late(serve, monkeypatch, caplog):
    bot, remind, broken = serve(), reminders.remind, {"R-1"}

    def remind_or_raise(case, *rest):
        if case.id in broken:
            raise ValueError
        return remind(case, *rest)

    monkeypatch.setattr(reminders, "remind", remind_or_raise)
    refund(bot, "R-1")
    refund(bot, "R-2")
    bot.advance_clock("4h")
    assert [kinds(bot, id).count("reminded") for id in ("R-1", "R-2")] == [0, 1]
    assert caplog.text.count("the reminder of case R-1") == 1
    broken.clear()
    bot.advance_clock("1m")
    assert len(nudges(bot, "R-1")) == 1


def test_a_case_that_raises_keeps_no_other_from_a_new_policy(serve, monkeypatch):
    bot, follow_policy = serve(), reminders.follow_policy

    def follow_or_raise(case, *rest):
        if case.id == "R-1":
            raise ValueError
        return follow_policy(case, *rest)

    refund(bot, "R-1")
    refund(bot, "R-2")
    monkeypatch.setattr(reminders, "follow_policy", follow_or_raise)
    bot.run(reminding.refresh(bot._trial.service.desk, "g", changed=True))
    assert [kinds(bot, id).count("policy_changed") for id in ("R-1", "R-2")] == [0, 1]


def test_reminders_do_not_pile_up_while_slack_is_away(serve, sayso_database):
    bot = serve()
    refund(bot, "R-1")
    bot.slack.fail("chat.postMessage", status=503, times=None)
    put_off = """select from sayso_jobs.procrastinate_jobs
        where task_name = 'nudge' and status = 'todo' and attempts > 0"""
    for count in 1, 2, 3:
        bot.advance_clock("4h", settle=False)
        eventually(lambda count=count: kinds(bot, "R-1").count("reminded") == count)
        eventually(lambda: not sql(sayso_database, "select from sayso.nudges"))
        eventually(lambda: sql(sayso_database, put_off))
    bot.slack.heal()
    bot.advance_clock("1m")
    assert len(nudges(bot, "R-1")) == 1


@pytest.mark.faults
@pytest.mark.timeout(300)
def test_200_questions_for_a_group_of_2000_hold_up_no_other_case(serve, sayso_database):
    def ask(state):
        interrupt("Go ahead?")

    def wide(config):
        width = 200 if config["configurable"].get("thread_id", "").startswith("WIDE") else 1
        return fan(**{f"ask{number}": ask for number in range(width)})

    crowd = [f"U0CROWD{number}" for number in range(2000)]
    bot = serve(wide, approvers=["S0ALL"], options={"groups": {"S0ALL": crowd}})
    bot.start("g", {}, id="WIDE")
    bot.start("g", {}, id="SMALL")
    bot.advance_clock("4h", settle=False)
    reminded = "select seq from sayso.audit_events where kind = 'reminded' and case_id = %s"
    eventually(lambda: sql(sayso_database, reminded, ["SMALL"]))
    assert 0 < len(sql(sayso_database, reminded, ["WIDE"])) < 200
    eventually(lambda: len(sql(sayso_database, reminded, ["WIDE"])) > 20, 60)


def follow_the_offset_in_a_file():
    """Runs in a replica, whose clock is then ahead by the seconds in its file `offset`."""
    real_time, real_now = time.time, Clock.now

    def offset():
        with open("offset") as file:
            return float(file.read() or 0)

    time.time = lambda: real_time() + offset()
    Clock.now = lambda clock: real_now(clock) + timedelta(seconds=offset())


@pytest.mark.faults
def test_reminders_recover_from_a_clock_that_was_an_hour_ahead(fleet, tmp_path):
    offset = tmp_path / "offset"
    offset.write_text("0")
    bot = fleet("graphs:graph", 'remind_every = "5s"')
    bot.launch(prepare=follow_the_offset_in_a_file)
    card = asked(bot, tmp_path, "R-1")

    def minutes_to_next_reminder():
        due = datetime.fromisoformat(bot.case("R-1")["questions"][0]["next_reminder"])
        return (due.timestamp() - time.time()) / 60

    offset.write_text("3600")
    eventually(lambda: minutes_to_next_reminder() > 59, PATIENCE)
    time.sleep(2)  # so that the replica has seen the wrong time twice
    offset.write_text("0")
    eventually(lambda: minutes_to_next_reminder() < 1, PATIENCE)
    sent = len(bot.slack.replies(card))
    eventually(lambda: len(bot.slack.replies(card)) > sent + 1, PATIENCE)
