"""A run owns its case only while it has the lease."""

import signal
import threading

import psycopg
import pytest

import sayso
from sayso_bot.cases import runner
from sayso_bot.sandbox import Person
from sayso_bot.store.leases import Wanted
from tests.faults import graphs
from tests.faults.driving import PATIENCE, approve, asked, at_once, card_of, closes, reaches
from tests.graphs.samples import chain
from tests.support import ANA, CHANNEL, CHO, eventually, kinds, sql

long = pytest.mark.faults
GRAPH = "graphs:graph"


def test_a_run_that_has_lost_its_lease_writes_nothing(serve, sayso_database):
    entered, go_on, refused = threading.Event(), threading.Event(), []

    def write(state, runtime):
        entered.set()
        go_on.wait(PATIENCE)
        for attempt in (
            lambda: runtime.store.put(("shop",), "key", {}),
            lambda: sayso.once("payout", lambda key: refused.append("paid")),
        ):
            try:
                attempt()
            except Exception as error:
                refused.append(type(error).__name__)
        return {"amount": 1}

    def stored():
        tables = "checkpoints", "checkpoint_writes", "store", "sayso.audit_events"
        return [sql(sayso_database, f"select count(*) from {table}") for table in tables]

    bot = serve(chain(write=write))
    bot.start("g", {}, id="R-1", settle=False)
    assert entered.wait(PATIENCE)
    sql(sayso_database, "update sayso.leases set token = -1, until = now() + '1 hour'")
    before = stored()
    go_on.set()
    eventually(lambda: 'sayso_runs{need="start"} 0.0' in bot.api("GET", "/metrics").text)
    eventually(lambda: len(refused) == 2)
    assert (refused, stored()) == (["LeaseLost", "LeaseLost"], before)


@pytest.mark.parametrize("how", ["block", "await for ever"])
def test_cancel_ends_a_hung_node_and_frees_its_slot(serve, tmp_path, monkeypatch, how):
    monkeypatch.setattr(runner, "_FORCE_STOP_AFTER", 0.1)
    bot = serve(graphs.graph)
    approve(bot, asked(bot, tmp_path, "R-1", how), "R-1")
    eventually(lambda: graphs.steps(tmp_path, "R-1", "work"))
    figures = bot.api("GET", "/metrics").text
    assert 'sayso_runs{need="answer"} 1.0' in figures and "sayso_run_slots 1000.0" in figures
    assert bot.api("POST", "/api/cases/R-1/cancel", {}).is_success
    reaches(bot, "R-1", "cancelled")
    graphs.release(tmp_path)
    bot.settle()
    assert 'sayso_runs{need="answer"} 0.0' in bot.api("GET", "/metrics").text
    assert graphs.steps(tmp_path, "R-1", "pay") == []


def test_cancel_ends_a_run_that_was_listed_for_an_earlier_stop(serve, tmp_path, monkeypatch):
    """Another replica can finish a restart between this one's listing the case and leasing it."""
    monkeypatch.setattr(runner, "_FORCE_STOP_AFTER", 0.1)
    monkeypatch.setattr(runner, "Wanted", lambda case, section, _: Wanted(case, section, "stop"))
    bot = serve(graphs.graph)
    approve(bot, asked(bot, tmp_path, "R-1", "await for ever"), "R-1")
    eventually(lambda: graphs.steps(tmp_path, "R-1", "work"))
    assert bot.api("POST", "/api/cases/R-1/cancel", {}).is_success
    reaches(bot, "R-1", "cancelled")


@long
@pytest.mark.timeout(300)
def test_a_case_that_kills_its_process_fails_alone(fleet, tmp_path):
    bot = fleet(GRAPH)
    replica = bot.launch()
    slow = {f"S-{number}": asked(bot, tmp_path, f"S-{number}", "block") for number in range(10)}
    killer = asked(bot, tmp_path, "K-1", "die")
    for name, card in slow.items():
        approve(bot, card, name)
    at_once(bot, [bot.slack.click(ANA, killer, "Approve")])

    def killer_has_failed():
        nonlocal replica
        if not replica.alive:
            assert replica.process.poll() == -signal.SIGKILL
            replica = bot.launch(wait=False)
        return sql(bot.database_url, "select from sayso.cases where status = 'failed'")

    eventually(killer_has_failed, 200)
    graphs.release(tmp_path)
    for name, card in slow.items():
        closes(card)
        assert "failed" not in kinds(bot, name)
    assert "crashed 3 times" in bot.case("K-1")["error"]


@long
def test_an_old_replica_leaves_a_new_graph_and_a_new_approver_alone(fleet, tmp_path):
    bot = fleet(GRAPH)
    bot.slack.people[CHO] = Person(CHO, "Cho")
    old = bot.launch()
    card = asked(bot, tmp_path, "R-1")
    added = f'[graphs.new]\ngraph = "tests.faults.{GRAPH}"\nchannel = "{CHANNEL}"\n'
    before = bot.config_path.read_text()
    bot.config_path.write_text(f'{before.replace("U0BEN", CHO)}{added}approvers = ["{ANA}"]\n')
    new = bot.launch()
    bot.use(new, old)
    names = [f"N-{number}" for number in range(10)]
    for name in names:
        bot.start("new", {"folder": str(tmp_path), "name": name}, id=name, settle=False)
    for name in names:
        [new_card] = eventually(lambda name=name: bot.cards(name), PATIENCE)
        approve(bot, new_card, name)
        closes(new_card)
        assert graphs.steps(tmp_path, name, "work") == [new.process.pid]
    eventually(lambda: CHO in card.mentions, PATIENCE)
    bot.use(old)
    approve(bot, card, "R-1", user=CHO)
    closes(card)


@long
def test_an_old_replica_that_starts_last_leaves_a_new_graph_alone(fleet, tmp_path):
    bot, module = fleet(GRAPH), tmp_path / "new_flow.py"
    before = bot.config_path.read_text()
    module.write_text("from tests.faults.graphs import graph")
    added = f'[graphs.new]\ngraph = "./new_flow.py:graph"\nchannel = "{CHANNEL}"\n'
    bot.config_path.write_text(f'{before}{added}approvers = ["{ANA}"]\n')
    new = bot.launch()
    bot.config_path.write_text(before)
    module.unlink()
    old = bot.launch()
    for name in "N-1", "N-2", "N-3":
        bot.use(new)
        bot.start("new", {"folder": str(tmp_path), "name": name}, id=name, settle=False)
        bot.use(old)
        approve(bot, card := card_of(bot, name), name)
        closes(card)
        assert graphs.steps(tmp_path, name, "work") == [new.process.pid]


@long
def test_a_stalled_database_takes_no_lease_from_a_live_run(fleet, tmp_path):
    bot = fleet(GRAPH)
    replicas = bot.launch(), bot.launch()
    approve(bot, card := asked(bot, tmp_path, "R-1", "block"), "R-1")
    eventually(lambda: graphs.steps(tmp_path, "R-1", "work"), PATIENCE)
    with psycopg.connect(bot.database_url) as conn:
        conn.execute("lock table sayso.leases in share mode")
        conn.execute("select pg_sleep(7)")  # longer than a lease lasts
    renewed = "select from sayso.leases where until > now() + interval '4 s'"
    eventually(lambda: sql(bot.database_url, renewed))
    graphs.release(tmp_path)
    closes(card)
    assert len(graphs.steps(tmp_path, "R-1", "work")) == 1
    assert not [replica for replica in replicas if "lease ran out" in replica.log]


@long
def test_a_node_inherits_no_secret_that_could_forge_an_approval(fleet, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "a-sample-key-of-the-shop")
    bot = fleet(GRAPH, '[keys.shop]\nenv = ["SHOP_KEY"]\ngraphs = ["g"]\nmay = ["read"]')
    bot.launch()
    approve(bot, card := asked(bot, tmp_path, "R-1", "run env"), "R-1")
    closes(card)
    inherited = (tmp_path / "env.txt").read_text()
    assert "PYTHONPATH" in inherited and "SHOP_KEY" not in inherited
    assert bot.slack.signing_secret not in inherited and f"key-of-{ANA}" not in inherited
