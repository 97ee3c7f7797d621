"""Several `sayso serve` processes on one database."""

import signal
import time
from collections import Counter

import pytest

from sayso_bot.sandbox import Person
from tests.faults import graphs
from tests.faults.driving import (
    PATIENCE,
    approve,
    asked,
    at_once,
    closes,
    is_down,
    log_lines,
    reaches,
    shows,
    start,
    told,
)
from tests.support import ANA, BEN, eventually, kinds, sql

GRAPH = "graphs:graph"
long = pytest.mark.faults
pytestmark = pytest.mark.timeout(400)


@pytest.fixture
def steps(tmp_path):
    return lambda name, step: graphs.steps(tmp_path, name, step)


def launch(bot, count, **options):
    replicas = [bot.launch(wait=False, **options) for _ in range(count)]
    return [replica.wait_until_healthy() for replica in replicas]


def at_work(bot, folder, name, replicas):
    """A case that is approved and inside its slow node. Returns that replica, then the others."""
    card = asked(bot, folder, name, "block")
    approve(bot, card, name)
    [pid] = eventually(lambda: graphs.steps(folder, name, "work"), PATIENCE)
    ordered = sorted(replicas, key=lambda replica: replica.process.pid != pid)
    bot.use(*ordered[1:] or ordered)
    return card, *ordered


@long
def test_three_start_at_once_on_an_empty_database_and_share_the_clicks(
    fleet, sayso_database, tmp_path, steps
):
    sql(sayso_database, "drop schema sayso, sayso_jobs, public cascade; create schema public")
    bot = fleet(GRAPH)
    replicas = launch(bot, 3)
    for number, replica in enumerate(replicas):
        bot.use(replica)
        card = asked(bot, tmp_path, f"R-{number}")
        bot.use(replicas[number - 1])
        approve(bot, card, f"R-{number}")
        closes(card)
        assert len(steps(f"R-{number}", "pay")) == len(bot.cards(f"R-{number}")) == 1
    assert not [line for r in replicas for line in log_lines(r) if line["level"] == "error"]


@long
@pytest.mark.parametrize("http", [True, pytest.param(False, marks=long)], ids=["http", "socket"])
def test_ten_approves_and_a_reject_on_two_replicas_make_one_decision(fleet, tmp_path, steps, http):
    bot = fleet(GRAPH, approvers=["anyone"], http=http)
    bot.use(*launch(bot, 2))
    crowd = [f"U0CROWD{n}" for n in range(10)]
    bot.slack.people.update({user: Person(user, user) for user in (*crowd, BEN)})
    for name in "R-1", "R-2", "R-3":
        card = asked(bot, tmp_path, name)
        bot.slack.close_modal(BEN)
        eventually(lambda card=card: bot.click(card, "Reject", user=BEN, settle=False).modal)
        before = {user: len(bot.slack.private(user)) for user in crowd}
        acts = [bot.slack.click(user, card.copy(), "Approve") for user in crowd]
        acts.insert(0 if name == "R-1" else 5, bot.slack.submit(BEN))
        at_once(bot, acts)
        closes(card)

        decision = bot.case(name)["questions"][0]["decision"]
        [winner] = decision["by"]
        counts = Counter(kinds(bot, name))
        assert (counts["voted"], counts["decided"], counts["resumed"]) == (1, 1, 1)
        assert len(steps(name, "work")) == 1
        assert len(steps(name, "pay")) == (winner != BEN)
        for user in set(crowd) - {winner}:
            [reply] = eventually(lambda user=user, n=before[user]: bot.slack.private(user)[n:])
            assert winner in reply.mentions or "not recorded" in reply.text
        assert any(winner in m.mentions for u in crowd for m in bot.slack.private(u)[before[u] :])


@long
def test_another_replica_takes_over_from_one_that_is_killed(fleet, tmp_path, steps):
    bot = fleet(GRAPH)
    bot.use(*(replicas := launch(bot, 3)))
    card, victim, *others = at_work(bot, tmp_path, "R-1", replicas)
    victim.kill()
    killed = time.monotonic()
    eventually(lambda: len(steps("R-1", "work")) == 2, PATIENCE)
    assert time.monotonic() - killed < 10
    assert steps("R-1", "work")[1] in [other.process.pid for other in others]
    graphs.release(tmp_path)
    closes(card)
    assert len(steps("R-1", "pay")) == 1


@long
def test_a_run_that_came_from_a_job_is_taken_over_too(fleet, tmp_path, steps):
    bot = fleet(GRAPH)
    card, first = at_work(bot, tmp_path, "R-1", launch(bot, 1))
    first.kill()
    second = bot.launch()
    eventually(lambda: len(steps("R-1", "work")) == 2, PATIENCE)
    bot.launch()
    second.kill()
    killed = time.monotonic()
    eventually(lambda: len(steps("R-1", "work")) == 3, PATIENCE)
    assert time.monotonic() - killed < 10
    graphs.release(tmp_path)
    closes(card)
    assert len(steps("R-1", "pay")) == 1


@long
def test_a_frozen_replica_loses_its_run_and_writes_nothing_when_it_wakes(fleet, tmp_path, steps):
    bot = fleet(GRAPH)
    bot.use(*(replicas := launch(bot, 3)))
    card, frozen, *_ = at_work(bot, tmp_path, "R-1", replicas)
    frozen.process.send_signal(signal.SIGSTOP)
    graphs.release(tmp_path)
    meanwhile = asked(bot, tmp_path, "R-2")
    approve(bot, meanwhile, "R-2")
    closes(meanwhile)
    closes(card)
    checkpoints = "select * from checkpoints where thread_id = 'R-1:1' order by checkpoint_id"
    before = kinds(bot, "R-1"), sql(bot.database_url, checkpoints)

    frozen.process.send_signal(signal.SIGCONT)
    for other in set(replicas) - {frozen}:
        other.kill()
    bot.use(frozen.wait_until_healthy())
    afterwards = asked(bot, tmp_path, "R-3")
    approve(bot, afterwards, "R-3")
    closes(afterwards)
    assert (kinds(bot, "R-1"), sql(bot.database_url, checkpoints)) == before
    assert len(steps("R-1", "pay")) == 1 and steps("R-1", "pay") != [frozen.process.pid]


@long
def test_sigterm_lets_the_running_node_finish_and_hands_on_the_rest(fleet, tmp_path, steps):
    bot = fleet(GRAPH, fork=False)
    bot.use(*(replicas := launch(bot, 2)))
    card, leaving, staying = at_work(bot, tmp_path, "R-1", replicas)
    leaving.process.send_signal(signal.SIGTERM)
    eventually(lambda: not leaving.healthy())
    time.sleep(8)  # longer than it takes to be given up for dead
    assert leaving.alive
    graphs.release(tmp_path)
    assert leaving.process.wait(60) == 0
    closes(card)
    assert steps("R-1", "work") == [leaving.process.pid]
    assert steps("R-1", "pay") == [staying.process.pid]
    assert [line for line in log_lines(leaving) if line["level"] != "info"] == []


@long
def test_postgres_restarts_under_three_replicas(own_cluster, fleet, tmp_path, steps):
    bot = fleet(GRAPH, url=own_cluster.ensure_database("sayso"))
    bot.use(*(replicas := launch(bot, 3)))
    waiting, in_modal = asked(bot, tmp_path, "R-1"), asked(bot, tmp_path, "R-2")
    running, *_ = at_work(bot, tmp_path, "R-3", replicas)
    eventually(lambda: bot.click(in_modal, "Reject", user=BEN, settle=False).modal)

    own_cluster.stop()
    for replica in replicas:
        bot.use(replica)
        is_down(bot, "database", "worker")
    bot.click(waiting, "Approve", user=ANA, settle=False)
    [reply] = told(bot, ANA, "not recorded, try again")
    assert reply.only_for == ANA and waiting.buttons
    refused = bot.submit({"Reason": "Too much"}, user=BEN, settle=False)
    assert "not recorded, try again" in refused.text and refused.modal.inputs
    assert bot.api("GET", "/api/cases/R-1").json()["error"] == "unavailable"

    own_cluster.start()
    graphs.release(tmp_path)
    bot.use(*[replica.wait_until_healthy() for replica in replicas])
    assert bot.case("R-1")["questions"][0]["votes"] == []
    approve(bot, waiting, "R-1")
    assert not bot.submit({"Reason": "Too much"}, user=BEN, settle=False).text
    approve(bot, new := asked(bot, tmp_path, "R-4"), "R-4")
    for card in waiting, in_modal, running, new:
        closes(card)
    assert [len(steps(f"R-{n}", "pay")) for n in (1, 2, 3, 4)] == [1, 0, 1, 1]
    assert all(log_lines(replica) for replica in replicas)


@long
def test_the_first_click_after_a_quick_restart_of_postgres_counts(own_cluster, fleet, tmp_path):
    bot = fleet(GRAPH, url=own_cluster.ensure_database("sayso"))
    bot.launch()
    card = asked(bot, tmp_path, "R-1")
    bot.settle()
    own_cluster.stop()
    own_cluster.start()
    assert bot.click(card, "Approve", user=ANA, settle=False).text == ""
    closes(card)


@long
@pytest.mark.parametrize("how", ["block", "block the loop"])
def test_nodes_that_block_hold_up_no_ack_card_or_reminder(fleet, tmp_path, steps, how):
    bot = fleet(GRAPH, 'remind_every = "5s"')
    replica = bot.launch(env={"SAYSO_MAX_RUNS": "2"})
    slow = {name: asked(bot, tmp_path, name, how) for name in ("S-1", "S-2", "S-3")}
    clicked, ignored = asked(bot, tmp_path, "R-1"), asked(bot, tmp_path, "R-2")
    for name, card in slow.items():
        approve(bot, card, name)
    eventually(lambda: steps("S-1", "work"), PATIENCE)
    blocked = time.monotonic()

    assert bot.click(clicked, "Approve", user=ANA, settle=False).text == ""
    shows(clicked, "Approved by")
    start(bot, tmp_path, "R-3")
    assert "R-2" in bot.command("", user=ANA).text
    assert "S-1" in bot.command("inspect S-1", user=ANA).text
    reminded = len(bot.slack.dms(BEN)) + len(bot.slack.replies(ignored))
    eventually(lambda: len(bot.slack.dms(BEN)) + len(bot.slack.replies(ignored)) > reminded)
    shows(slow["S-1"], "running since")
    while how == "block the loop" and time.monotonic() - blocked < 30:  # past every time limit
        assert replica.get("/healthz").json()["database"]
        time.sleep(1)
    assert steps("R-1", "work") == []

    graphs.release(tmp_path)
    for name, card in {**slow, "R-1": clicked}.items():
        closes(card)
        assert len(steps(name, "work")) == len(steps(name, "pay")) == 1
    assert reaches(bot, "R-3", "waiting")


@long
def test_a_node_that_exits_or_raises_fails_only_its_own_case(fleet, tmp_path, steps):
    bot = fleet(GRAPH)
    replica = bot.launch()
    neighbour, _ = at_work(bot, tmp_path, "R-0", [replica])
    ways = {"R-1": "exit", "R-2": "exit in a thread", "R-3": "raise"}
    cards = {name: asked(bot, tmp_path, name, how) for name, how in ways.items()}
    for name, card in cards.items():
        approve(bot, card, name)
    for name, card in cards.items():
        shows(card, "Approved, but it failed")
        assert ("RuntimeError" if name == "R-3" else "SystemExit") in bot.case(name)["error"]

    graphs.release(tmp_path)
    for card in cards.values():
        bot.click(card, "Retry", user=ANA, settle=False)
    for name, card in {**cards, "R-0": neighbour}.items():
        closes(card)
        assert len(steps(name, "pay")) == kinds(bot, name).count("resumed") == 1
    assert len(steps("R-0", "work")) == 1


@long
def test_a_node_that_kills_its_process_is_given_three_tries(fleet, tmp_path, steps):
    bot = fleet(GRAPH)
    replica = bot.launch()
    card = asked(bot, tmp_path, "R-1", "die")
    at_once(bot, [bot.slack.click(ANA, card, "Approve")])
    for _ in range(3):
        assert replica.process.wait(PATIENCE) == -signal.SIGKILL
        replica = bot.launch(wait=False)
    replica.wait_until_healthy()
    assert "crashed 3 times" in reaches(bot, "R-1", "failed")["error"]
    shows(card, "Approved, but it failed")
    assert len(steps("R-1", "work")) == 3

    graphs.release(tmp_path)
    bot.click(card, "Retry", user=ANA, settle=False)
    closes(card)
    assert len(steps("R-1", "pay")) == 1


@long
def test_a_kill_between_card_and_click_keeps_the_card_and_its_reminder(fleet, tmp_path):
    bot = fleet(GRAPH, http=False)
    first = bot.launch()
    card = asked(bot, tmp_path, "R-1")
    bot.settle()
    before = bot.case("R-1")["questions"]
    first.kill()
    bot.launch()
    assert before[0]["next_reminder"] and bot.case("R-1")["questions"] == before
    approve(bot, card, "R-1")
    closes(card)
    assert bot.cards("R-1") == [card]
