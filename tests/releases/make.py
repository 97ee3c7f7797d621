"""Store what today's Sayso writes: `python -m tests.releases.make format-N`.

Run it once for each new stored format. The files of earlier formats are never changed. It stores
two databases, each with the cards that had been posted: one at rest, and one in the middle of work.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

from psycopg.conninfo import make_conninfo

from sayso_bot.postgres import throwaway_cluster
from sayso_bot.testing import Client
from tests.releases.sample import CONFIG, may_go_on
from tests.support import ANA, CHANNEL, DANA, answer, eventually, sql

REFUND = {"order": "88213", "amount": 500_000}


def at_rest(cluster, name):
    """LangGraph's tables go where the role's own search path puts them."""
    url = cluster.ensure_database("at_rest")
    with Client(CONFIG, url) as bot:
        for id in "R-done", "R-waiting":
            bot.start("refund", REFUND, id=id, requester=DANA)
        answer(bot, bot.card("R-done"), "Edit", {"amount": "50000"})
        bot.start("mail", {"to": "sample@example.com"}, id="M-one-vote")
        bot.click(bot.card("M-one-vote"), "Approve", user=ANA)
        add_what_format_2_brought(bot, url)
        store(cluster, url, bot, name)


def add_what_format_2_brought(bot, url):
    """A thread's second case, a question to a requester, an application's case, an erased case."""
    for id in "T-first", "T-second":
        bot.start("slow", {"stall": "never"}, id=id, thread_id="talk", requester=DANA)
        if id == "T-first":
            bot.click(bot.card(id), "Approve", user=ANA)
    answer(bot, bot.card("T-second"), "Ask", {"Question": "To whom?"})
    asks = {"interrupts": [{"id": "i-1", "value": "Send it?"}]}
    assert bot.api("PUT", "/api/graphs/chat/threads/A-waiting", asks).is_success
    bot.start("refund", REFUND, id="R-erased")
    bot.click(bot.card("R-erased"), "Approve", user=ANA)
    erase = [sys.executable, "-m", "sayso_bot", "erase", "--case", "R-erased", "--yes"]
    subprocess.run(erase, env={"DATABASE_URL": url}, check=True)
    bot.advance_clock("1m")


def at_work(cluster, name):
    """Runs are in their nodes, jobs wait for Slack, and LangGraph's tables are in `public`."""
    url = cluster.ensure_database("at_work")
    with Client(CONFIG, make_conninfo(url, options="-c search_path=public")) as bot:
        bot.start("refund", REFUND, id="R-untold", requester=DANA)
        bot.start("slow", {"stall": "after"}, id="S-answered")
        bot.slack.fail("*", status=503, times=None)
        may_go_on.clear()
        for id in "R-untold", "S-answered":
            body = {"action": "approve", "expected_version": 1}
            assert bot.api("POST", f"/api/cases/{id}/decision", body, user=ANA).is_success
        bot.start("refund", REFUND, id="R-no-card", settle=False)
        for id in "S-starting", "S-cancelled":
            bot.start("slow", {"stall": "before"}, id=id, settle=False)
        running = "select count(*) from sayso.cases where status = 'running' and open_runs > 0"
        eventually(lambda: bot.api("GET", "/api/cases/R-no-card").json()["questions"])
        eventually(lambda: sql(url, running) == [(3,)])
        assert bot.api("POST", "/api/cases/S-cancelled/cancel", {}).status_code == 202
        store(cluster, url, bot, f"{name}-at-work")
        may_go_on.set()


def store(cluster, url, bot, name):
    stem = Path(__file__).with_name(name)
    cards = [[m.ts, m.fallback, m.blocks] for m in bot.slack.messages(CHANNEL)]
    options = "--inserts", "--no-owner", "--no-privileges", "--no-comments"
    dump = subprocess.check_output([cluster.bin_dir / "pg_dump", *options, url], text=True)
    # Without comments and psql's own commands, so that any client and version can load it.
    dump = re.sub(r"^(--.*|\\.*|SET transaction_timeout.*|)\n", "", dump, flags=re.MULTILINE)
    with stem.with_suffix(".sql").open("x") as file:
        file.write(dump)
    with stem.with_suffix(".jsonl").open("x") as file:
        file.writelines(json.dumps(card) + "\n" for card in cards)


if __name__ == "__main__":
    with throwaway_cluster() as cluster:
        at_rest(cluster, sys.argv[1])
        at_work(cluster, sys.argv[1])
