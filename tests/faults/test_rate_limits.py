"""429 and Retry-After."""

import re

import pytest

from sayso_bot.cases import reminding
from sayso_bot.sandbox import Person
from sayso_bot.slack import gateway
from tests.faults import graphs
from tests.faults.driving import approve, asked, calls, card_of, closes, metrics, start
from tests.support import ANA, CHANNEL, eventually, sql

POST, UPDATE = "chat.postMessage", "chat.update"
pytestmark = pytest.mark.timeout(400)


@pytest.mark.faults
def test_retry_after_binds_every_replica_and_only_what_it_names(fleet, tmp_path):
    bot = fleet("graphs:graph")
    first = bot.launch()
    earlier = asked(bot, tmp_path, "R-0")
    bot.settle()
    bot.slack.fail(POST, retry_after=10)
    start(bot, tmp_path, "R-1")
    eventually(lambda: sql(bot.database_url, "select scope from sayso.slack_pauses"))
    bot.settle()
    first.kill()  # so that no replica that is left has heard it

    names = ["R-1"]
    for replica in [bot.launch(wait=False) for _ in range(2)]:
        bot.use(replica.wait_until_healthy())
        names.append(f"R-{replica.port}")
        start(bot, tmp_path, names[-1])
    approve(bot, earlier, "R-0")
    closes(earlier)
    assert all(card_of(bot, name).buttons for name in names)
    _, refused, *later = calls(bot, POST)
    assert refused.error == "ratelimited" and len(later) == 3
    assert min(call.at for call in later) >= refused.at + 10
    assert not [call for call in calls(bot, UPDATE) if call.error]


@pytest.mark.faults
def test_a_redraw_waits_out_retry_after(serve, sayso_database, tmp_path):
    bot = serve(graphs.graph)
    card = asked(bot, tmp_path, "R-1", "block")
    bot.slack.fail(UPDATE, retry_after=2)
    approve(bot, card, "R-1")
    [refused] = eventually(lambda: calls(bot, UPDATE)[:1])
    eventually(lambda: sql(sayso_database, "select scope from sayso.slack_pauses"))
    graphs.release(tmp_path)
    closes(card)
    assert calls(bot, UPDATE)[1].at >= refused.at + 2


def name_on(card):
    return re.search(r"R-\d+", card.text)[0]


@pytest.mark.faults
def test_a_burst_of_500_cases_at_slacks_limits(serve, tmp_path, monkeypatch):
    """At one post a second it would take over eight minutes, so time runs ten times as fast."""
    limit_of = gateway._limit_of
    monkeypatch.setattr(gateway, "_limit_of", lambda *c: (limit_of(*c)[0], limit_of(*c)[1] / 10))
    bot = serve(graphs.graph, options={"rate_limits": True, "rate_scale": 10})
    names = [f"R-{number}" for number in range(500)]
    for name in names:
        start(bot, tmp_path, name)

    def posted():
        return len(bot.slack.messages(CHANNEL))

    # The length of the line is the clock here: it moves at Slack's pace on any machine.
    for card in bot.slack.messages(CHANNEL)[:5]:
        name, before = name_on(card), posted()
        approve(bot, card, name)
        closes(card)
        assert posted() - before < 100
    eventually(lambda: posted() >= 500, 300)
    bot.settle()
    assert sorted(map(name_on, bot.slack.messages(CHANNEL))) == sorted(names)
    assert len(calls(bot, POST)) < 700, "the line must not hammer Slack"


@pytest.mark.faults
def test_cards_that_wait_behind_a_429_are_counted_and_go_oldest_first(serve, tmp_path):
    bot = serve(graphs.graph)
    bot.slack.fail(POST, retry_after=3600)
    names = ["R-1", "R-2", "R-3"]
    for count, name in enumerate(names, 1):
        start(bot, tmp_path, name)
        eventually(lambda count=count: metrics(bot)["undelivered_cards"] == count)
    assert len(calls(bot, POST)) == 1
    sql(bot._database_url, "update sayso.slack_pauses set until = now()")
    bot.advance_clock("1s")  # every job comes back at once
    assert list(map(name_on, bot.slack.messages(CHANNEL))) == names
    assert metrics(bot)["undelivered_cards"] == 0


@pytest.mark.faults
def test_a_card_goes_before_the_digests_that_were_queued_first(serve, tmp_path):
    crowd = [f"U0CROWD{number}" for number in range(2000)]
    bot = serve(graphs.graph, approvers=["S0ALL"], options={"groups": {"S0ALL": crowd}})
    bot.slack.people.update({user: Person(user, user) for user in crowd})
    asked(bot, tmp_path, "R-1")
    bot.settle()
    digests = [reminding.digest(user, [("R-1", 1)], 2) for user in crowd]
    bot.run(bot._trial.service.desk.enqueue(*digests))
    asked(bot, tmp_path, "R-2")
    assert len(calls(bot, POST)) < 1000


def test_what_was_due_while_slack_was_away_for_days_still_arrives(serve, sayso_database, tmp_path):
    bot = serve(graphs.graph)
    data = {"folder": str(tmp_path), "name": "R-1"}
    bot.start("g", data, id="R-1", requester="U0DANA")
    card = bot.card("R-1")
    bot.slack.fail("*", status=503, times=None)
    bot.api(
        "POST", "/api/cases/R-1/decision", {"action": "approve", "expected_version": 1}, user=ANA
    )
    jobs = "sayso_jobs.procrastinate_jobs"
    retried = f"select distinct task_name from {jobs} where attempts > 0"
    eventually(lambda: {("draw",), ("tell",)} <= set(sql(sayso_database, retried)))
    ten_weeks_on = f"set search_path = sayso_jobs; update {jobs} set attempts = 100000"
    sql(sayso_database, ten_weeks_on)
    eventually(lambda: sql(sayso_database, f"select from {jobs} where attempts > 100000"))
    bot.slack.heal()
    bot.advance_clock("1m")
    closes(card)
    assert len(bot.slack.dms("U0DANA")) == 1
