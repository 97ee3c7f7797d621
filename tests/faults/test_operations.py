"""Health, metrics and logs."""

import contextlib
import logging
import os
import signal
import time

import psycopg
import pytest

from sayso_bot import logs
from tests.faults import graphs
from tests.faults.driving import (
    approve,
    asked,
    closes,
    health,
    is_down,
    log_lines,
    metrics,
    shows,
    start,
    told,
)
from tests.support import ANA, CHANNEL, eventually, sql

long = pytest.mark.faults
CARD_NUMBER = "4000123412341234"


@long
def test_health_shows_a_worker_that_cannot_fetch(serve, sayso_database, tmp_path):
    bot = serve(graphs.graph)
    is_down(bot)
    sql(sayso_database, "alter function sayso_jobs.procrastinate_fetch_job_v2 rename to gone")
    is_down(bot, "worker")
    for _ in range(200):  # it restarts twice a second, and is no better for that
        assert health(bot) == {"worker"}
    sql(sayso_database, "alter function sayso_jobs.gone rename to procrastinate_fetch_job_v2")
    is_down(bot)
    asked(bot, tmp_path, "R-1")


@contextlib.contextmanager
def frozen(cluster):
    pids = [pid for (pid,) in sql(cluster.url(), "select pid from pg_stat_activity")]
    pids.append(int((cluster.data_dir / "postmaster.pid").read_text().split()[0]))

    def send(number):
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)

    try:
        send(signal.SIGSTOP)
        yield
    finally:
        send(signal.SIGCONT)


@long
def test_a_database_that_hangs_gets_an_answer_from_health_and_from_a_click(
    own_cluster, fleet, tmp_path
):
    bot = fleet("graphs:graph", url=own_cluster.ensure_database("sayso"))
    bot.launch()
    card = asked(bot, tmp_path, "R-1")
    bot.settle()
    with frozen(own_cluster):
        is_down(bot, "database", "worker")
        bot.click(card, "Approve", user=ANA, settle=False)
        told(bot, ANA, "not recorded, try again")
    is_down(bot)
    approve(bot, card, "R-1")
    closes(card)


@long
def test_a_click_that_was_called_not_recorded_does_not_land_later(fleet, tmp_path):
    bot = fleet("graphs:graph")
    replica = bot.launch()
    card = asked(bot, tmp_path, "R-1")
    bot.settle()
    with psycopg.connect(bot.database_url) as conn:
        conn.execute("select from sayso.cases for update")
        bot.click(card, "Approve", user=ANA, settle=False)
        told(bot, ANA, "not recorded, try again")
    time.sleep(1)
    assert bot.case("R-1")["questions"][0]["votes"] == []
    assert [line["case"] for line in log_lines(replica) if "not recorded" in line["message"]] == [
        "R-1"
    ]
    approve(bot, card, "R-1")
    closes(card)


@long
def test_metrics_follow_a_case_and_agree_across_replicas(fleet, tmp_path):
    bot = fleet("graphs:graph")
    first, second = bot.launch(), bot.launch()
    names = "queue_depth", "decided_not_resumed", "failed_cases", "undelivered_cards"

    def are(*wanted):
        for replica in first, second:
            bot.use(replica)
            eventually(lambda: tuple(metrics(bot)[name] for name in names) == wanted)

    are(0, 0, 0, 0)
    assert metrics(bot)["oldest_wait_seconds"] == metrics(bot)["ack_seconds_count"] == 0
    began = time.monotonic()
    slow, failing = asked(bot, tmp_path, "R-1", "block"), asked(bot, tmp_path, "R-2", "raise")
    are(2, 0, 0, 0)
    assert 0 < metrics(bot)["oldest_wait_seconds"] < time.monotonic() - began
    approve(bot, slow, "R-1")
    approve(bot, failing, "R-2")
    are(1, 1, 1, 0)
    assert metrics(bot)["ack_seconds_count"] >= 2 and metrics(bot)["ack_seconds_sum"] > 0
    bot.slack.archive(CHANNEL)
    start(bot, tmp_path, "R-3")
    graphs.release(tmp_path)
    eventually(lambda: bot.api("POST", "/api/cases/R-2/retry", {}).is_success)
    are(1, 0, 0, 1)


@long
def test_logs_are_json_carry_the_case_and_hold_no_secret(own_cluster, fleet, tmp_path):
    url = own_cluster.ensure_database("sayso").replace("sayso@", "sayso:hunter2-secret@")
    bot = fleet("graphs:graph", 'redact = ["card_number"]', url=url, http=False, fork=False)
    replica = bot.launch()
    bot.slack.fail("chat.postMessage", status=503)
    card = asked(bot, tmp_path, "R-1", "raise", card_number=CARD_NUMBER)
    approve(bot, card, "R-1")
    shows(card, "Approved, but it failed")
    bot.slack.fail("response_url", status=500)
    bot.click(card, "Retry", user="U0STRANGER")
    bot.slack.fail("socket")
    bot.run(bot.slack.drop_sockets())
    own_cluster.stop()
    eventually(lambda: "no database" in replica.log and bot.slack.sockets, 60)
    bot.click(card, "Retry", user=ANA, settle=False)
    own_cluster.start()
    is_down(bot)
    replica.process.send_signal(signal.SIGTERM)
    assert replica.process.wait(60) == 0

    lines = log_lines(replica)
    assert all(line.keys() >= {"at", "level", "logger", "message"} for line in lines)
    about_the_case = " | ".join(line["message"] for line in lines if line.get("case") == "R-1")
    for words in (
        *("started", "asked", "draw, which will be retried", "voted, decided", "RuntimeError"),
        *("failed", "refused", "after a click", "not recorded"),
    ):
        assert words in about_the_case
    keys = bot.environment()["SAYSO_API_KEY"], f"key-of-{ANA}"
    tokens = bot.slack.bot_token, bot.slack.app_token, "hunter2-secret", "/respond/"
    assert [s for s in (*keys, *tokens, CARD_NUMBER) if s in replica.log] == []


@pytest.mark.parametrize(
    "text",
    [
        "Bearer xoxb-1-s3cret",
        "token xapp-1-s3cret",
        "postgresql://ana:s3cret@db/sayso",
        "host=db password=s3cret",
        "wss://example.com/link/?ticket=s3cret&app_id=A1",
    ],
)
def test_what_a_library_may_quote_is_masked(text):
    error = RuntimeError(text)
    record = logging.makeLogRecord(
        {"msg": f"{text}\n{text}", "exc_info": (RuntimeError, error, None)}
    )
    line = logs.JsonLines().format(record)
    assert "s3cret" not in line and "\n" not in line and line.count("[redacted]") == 3
