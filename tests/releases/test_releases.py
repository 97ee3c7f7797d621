"""What any release stored, this one opens: its database, and the cards that it had posted."""

import asyncio
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import psycopg
import pytest

from sayso_bot.sandbox import Person
from sayso_bot.store import database, verify
from sayso_bot.testing import Client
from tests.releases.sample import CONFIG
from tests.support import ANA, BEN, CHANNEL, DANA, eventually, sql

FORMATS = sorted(Path(__file__).parent.glob("format-?.sql"))
assert FORMATS


def with_cards(url, dump):
    """A bot whose workspace holds the old cards, and the cards as they were posted."""
    bot, posted = Client(CONFIG, url), {}
    for line in dump.with_suffix(".jsonl").read_text().splitlines():
        ts, fallback, blocks = json.loads(line)
        with mock.patch.object(bot.slack, "next_ts", return_value=ts):
            posted[ts] = bot.slack.post(CHANNEL, fallback, blocks).copy()
    return bot, lambda case_id: next(m for m in posted.values() if case_id in m.text)


def check_and_approve(url, dump):
    client, old_card = with_cards(url, dump)
    with client as bot:
        done = bot.case("R-done")
        [question] = done["questions"]
        assert (done["status"], done["values"]["paid"]) == ("done", 50_000)
        assert (question["requested"]["amount"], question["decision"]["by"]) == (500_000, [ANA])
        assert done["executed"][0]["result"]["amount"] == 50_000

        bot.click(old_card("R-waiting"), "Approve", user=BEN)
        assert bot.case("R-waiting")["values"]["paid"] == 500_000
        bot.click(old_card("M-one-vote"), "Approve", user=BEN)
        mail = bot.case("M-one-vote")
        assert (mail["values"]["sent"], mail["questions"][0]["decision"]["by"]) == (
            True,
            [ANA, BEN],
        )

        for case_id in "R-done", "R-waiting", "M-one-vote":
            [card] = bot.cards(case_id)
            assert (card.ts, card.buttons) == (old_card(case_id).ts, [])
        assert bot.slack.violations == []
    assert asyncio.run(audit(url)).faults == []


async def audit(url):
    async with database.first_connection(url) as conn:
        return await verify.verify(conn, None, lambda _: None)


@pytest.fixture
def load(sayso_cluster, request):
    def loaded(dump):
        url = sayso_cluster.ensure_database(f"{request.node.originalname[:40]}_{dump.stem}")
        sql(url, dump.read_text())
        return url

    return loaded


@pytest.mark.parametrize("dump", FORMATS, ids=lambda dump: dump.stem)
def test_a_stored_database_opens_and_its_cards_work(load, dump):
    check_and_approve(load(dump), dump)


@pytest.mark.parametrize("dump", FORMATS, ids=lambda dump: dump.stem)
def test_work_that_was_under_way_goes_on(load, dump):
    dump = dump.with_stem(f"{dump.stem}-at-work")
    client, old_card = with_cards(url := load(dump), dump)
    client.slack.people[DANA] = Person(DANA, "Dana")
    with client as bot:
        bot.advance_clock("1m")  # for the jobs that wait to be tried again
        assert bot.case("S-answered")["values"]["sent"] is True
        assert bot.case("S-cancelled")["status"] == "cancelled"
        for case_id in "S-answered", "R-untold":
            [card] = bot.cards(case_id)
            assert (card.ts, card.buttons) == (old_card(case_id).ts, [])
        assert ["R-untold" in message.text for message in bot.slack.dms(DANA)] == [True]
        for case_id in "R-no-card", "S-starting":
            [card] = bot.cards(case_id)
            bot.click(card, "Approve", user=BEN)
            assert bot.case(case_id)["status"] == "done"
    places = "select schemaname::text from pg_tables where tablename = 'checkpoints'"
    assert sql(url, places) == [("public",)]
    assert asyncio.run(audit(url)).faults == []


@pytest.mark.parametrize("dump", FORMATS[1:], ids=lambda dump: dump.stem)
def test_what_format_2_brought_opens(load, dump):
    client, old_card = with_cards(url := load(dump), dump)
    client.slack.people[DANA] = Person(DANA, "Dana")
    with client as bot:
        assert bot.case("R-erased")["erased"] == "values"
        assert "To whom?" in json.dumps(bot.case("T-second")["questions"])
        for case_id in "T-second", "A-waiting":
            bot.click(old_card(case_id), "Approve", user=BEN)
        assert bot.case("T-second")["values"]["sent"] is True
        claim = bot.api("POST", "/api/graphs/chat/answers/claim", {}).json()
        assert (claim["thread_id"], claim["resume"]) == ("A-waiting", "yes")
    assert asyncio.run(audit(url)).faults == []


def test_a_new_replica_waits_for_one_of_the_first_release_to_leave(load, caplog):
    url, applied = load(FORMATS[0]), "select name from sayso.migrations"
    before = sql(url, applied)
    with ThreadPoolExecutor() as pool:
        with psycopg.connect(url, application_name="sayso jobs"):
            started = pool.submit(check_and_approve, url, FORMATS[0])
            eventually(lambda: "A replica of an older Sayso" in caplog.text)
            assert sql(url, applied) == before
        started.result()


def test_the_documented_backup_restores(load, sayso_cluster, tmp_path):
    dump, backup, tools = FORMATS[-1], tmp_path / "sayso.dump", sayso_cluster.bin_dir
    restored = sayso_cluster.ensure_database("restored")
    subprocess.run(
        [tools / "pg_dump", "--format=custom", f"--file={backup}", load(dump)], check=True
    )
    subprocess.run([tools / "pg_restore", "--no-owner", f"--dbname={restored}", backup], check=True)
    check_and_approve(restored, dump)
