"""SIGKILL for the application at each of its writes, and for Sayso at each of its own.

`.ci/check-graph` sets SAYSO_TEST_APP_PYTHON, to run the application on another LangGraph.
"""

import asyncio
import contextlib
import itertools
import json
import os
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore

from sayso_bot.store import thread_holds
from sayso_bot.store.database import Unavailable
from tests import processes
from tests.engines.app.driver import at, let_holds_lapse
from tests.faults import shapes, tripwire
from tests.faults.conftest import fleet  # noqa: F401
from tests.faults.matrix import Matrix
from tests.faults.shapes import SHAPES
from tests.faults.test_crashes import SIDES, points, run_all
from tests.support import ANA, CHANNEL, sql

pytestmark = [pytest.mark.faults, pytest.mark.timeout(900)]

NAMES = [name for name in SHAPES if name != "gate"]  # a static breakpoint is refused here
ANSWERS = {"approve": True, "reject": False}
_UNKNOWN = "Run payout again?"
_CASES = """select c.id, c.status, c.body->>'error',
    array(select array[q.number::text, q.body->'prompt'->>'title'] from sayso.questions q
          where q.case_id = c.id and q.status = 'open' order by q.number)
    from sayso.cases c"""


class Lives:
    """Takes threads through the lives of an application, and answers as people would."""

    def __init__(self, bot, database_url, folder, own_database):
        self.bot, self.url, self.folder, self.own_database = bot, database_url, folder, own_database
        self.unsure, self._numbers = set(), itertools.count()

    def live(self, points, new=(), unguarded=False):
        """Run until each thread is stopped or done, and SIGKILL. Returns the writes and stops."""
        let_holds_lapse(self.url)
        trace = self.folder / f"{next(self._numbers)}.trace"
        plan = {
            "shapes": sorted({_shape_of(thread) for thread in points}),
            "points": points,
            "new": list(new),
            "trace": str(trace),
            "database": self.own_database,
            "unguarded": unguarded,
        }
        python = os.environ.get("SAYSO_TEST_APP_PYTHON", sys.executable)
        env = {"SAYSO_URL": self.bot.url, "SAYSO_API_KEY": self.bot.api_key}
        env |= {"PYTHONPATH": str(Path(__file__).parents[3]), "no_proxy": "127.0.0.1"}
        command = [python, "-m", "tests.engines.app.application"]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, cwd=self.folder, env=os.environ | env
        ) as process:
            try:
                process.stdin.write(json.dumps(plan).encode())
                process.stdin.close()
                self._attend(process, set(points), trace)
            finally:
                process.kill()
        return tripwire.read(trace)

    def _attend(self, process, threads, trace):
        deadline = time.monotonic() + 400
        while True:
            stopped = {thread for thread, _, side in tripwire.read(trace) if side != "written"}
            rows = {row[0]: row[1:] for row in sql(self.url, _CASES)}
            left = {t: rows.get(t) for t in threads - stopped if rows.get(t, [0])[0] != "done"}
            if not left:
                return
            assert process.poll() is None and time.monotonic() < deadline, left
            for thread, row in left.items():
                if row:
                    self._act(thread, *row)
            time.sleep(0.2)

    def _act(self, thread, status, error, questions):
        if status == "failed":
            assert "unsure" in error, (thread, error)
            self.unsure.add(thread)
            self.bot.api("POST", f"/api/cases/{thread}/retry")
            return
        for number, title in questions:
            if title == _UNKNOWN:  # the person looks into the ledger, as the card tells them to
                body = {"action": "reply" if self.payments(thread) else "approve"}
            else:
                body = {"action": SHAPES[_shape_of(thread)].answers[title].lower()}
            body |= {"values": {"amount": shapes.EDITED}} if body["action"] == "edit" else {}
            body |= {"expected_version": int(number)}
            reply = self.bot.api("POST", f"/api/cases/{thread}/decision", body, user=ANA)
            assert reply.status_code in (200, 409, 503), reply.text

    def payments(self, thread):
        ledger = self.folder / shapes.LEDGER
        return ledger.read_text().split().count(thread) if ledger.exists() else 0

    def crash(self, writes, **options):
        """A thread for each side of each write, stopped again early in its recovery."""
        first = {
            f"{name}-{number}{side}": [number, side]
            for name, count in writes.items()
            for number in range(1, count + 1)
            for side in SIDES
        }
        again = dict(zip(first, itertools.cycle([n, s] for n in (1, 2, 3) for s in SIDES)))
        traces = self.live(first, new=first, **options), self.live(again, **options)
        self.live(dict.fromkeys(first), **options)
        return list(first), *([stop for stop in each if stop[2] != "written"] for each in traces)

    def check(self, thread):
        case, shape = self.bot.case(thread), SHAPES[_shape_of(thread)]
        shapes.check_answers(shape, case["values"], thread)
        executed = [effect["name"] for effect in case["executed"]]
        assert self.payments(thread) == executed.count("payout") == shape.payments, thread
        assert "second" not in executed, f"a rejected tool call is said to have run: {thread}"
        asked = [q for q in case["questions"] if q["title"] != _UNKNOWN]
        if thread not in self.unsure:
            assert [q["status"] for q in asked] == ["decided"] * len(shape.answers), thread
            assert executed.count("first") == (_shape_of(thread) == "batch"), thread


def _shape_of(thread):
    return thread.partition("-")[0]


@pytest.fixture
def lives(start_bot, sayso_database, sayso_cluster, tmp_path):
    def start(mode):
        section = {"runs_in": "app", "channel": CHANNEL, "approvers": [ANA], "answers": ANSWERS}
        bot = start_bot({"graphs": dict.fromkeys(NAMES, section)})
        own = sayso_cluster.ensure_database("application") if mode == "async-postgres" else None
        return Lives(bot, sayso_database, tmp_path, own)

    return start


def writes_of(lives, names, **options):
    """How many writes a thread of each shape takes when nothing happens to it."""
    calm = dict.fromkeys(f"{name}-calm" for name in names)
    trace = lives.live(calm, new=calm, **options)
    for thread in calm:
        lives.check(thread)
    return Counter(_shape_of(thread) for thread, _, _ in trace)


# `.ci/check-graph` runs both of these, each where it belongs.
@pytest.mark.skipif("SAYSO_TEST_APP_PYTHON" not in os.environ, reason="run .ci/check-graph")
@pytest.mark.parametrize("mode", ["sync-sqlite", "async-postgres"])
def test_every_crash_point(lives, mode):
    lives = lives(mode)
    threads, stops, again = lives.crash(writes_of(lives, NAMES))
    print(
        f"{mode}: {len(stops)} of {len(threads)} points reached, {len(again)} during recovery, "
        f"and {len(lives.unsure)} unsure"
    )
    for thread in threads:
        lives.check(thread)
    kinds = "report", "checkpoint", "writes", "store", "outcome"
    assert {stop[1:] for stop in stops} == set(itertools.product(kinds, SIDES))
    assert len(stops) > len(threads) * 0.8 and len(again) > len(threads) * 0.4
    assert len(lives.unsure) < len(threads) * 0.15


def test_the_matrix_passes_with_the_guard_and_fails_without_it(lives):
    lives = lives("sync-sqlite")
    writes = writes_of(lives, ["twice", "once"], unguarded=True)  # it is the crash that tells
    for thread in lives.crash({"once": writes["once"]})[0]:
        lives.check(thread)
    with pytest.raises(AssertionError, match=shapes.APPROVED_TWICE):
        for thread in lives.crash({"twice": writes["twice"]}, unguarded=True)[0]:
            lives.check(thread)


class SaysoIsKilled(Matrix):
    """The application lives on, in the test's process, and finds each replica at one address."""

    def __init__(self, bot, shape, graph):
        super().__init__(bot, shape)
        self.graph, self.turned = graph, set()

    def _life(self, cases, plan, sabotage=None):
        let_holds_lapse(self.bot.database_url)
        return super()._life(cases, plan, WithoutTheDead)

    async def _start(self, case):
        if case not in self.turned:
            self.turned.add(case)
            await asyncio.to_thread(self._turn, case)
        if sql(self.bot.database_url, "select from sayso.cases where id = %s", [case]):
            self.started.add(case)

    def _turn(self, thread):
        with self.approvals.turn(at(thread)):
            self.graph.invoke(self.shape.input, at(thread))


@dataclass
class WithoutTheDead:
    """A case that is stopped keeps its locks, as a dead one would not, so none is offered.

    Requests about it are refused, since each would else stop too and keep a connection for good.
    """

    wire: object

    def __call__(self):
        claimable, change = thread_holds.claimable, thread_holds.change

        async def living(conn, section, most, rechecks):
            found = await claimable(conn, section, 100, rechecks=rechecks)
            return [t for t in found if t not in self.wire.held]

        def change_if_living(conn, section, thread_id):
            if thread_id in self.wire.held:
                raise Unavailable("this case is stopped")
            return change(conn, section, thread_id)

        thread_holds.claimable, thread_holds.change = living, change_if_living
        self.wire()


def test_sayso_is_killed_at_each_of_its_writes(fleet, monkeypatch, tmp_path):  # noqa: F811
    port = processes.free_port()
    monkeypatch.setattr(processes, "free_port", lambda: port)
    monkeypatch.chdir(tmp_path)  # for the ledger
    settings = "answers = { approve = true, reject = false }"
    bot = fleet(None, settings, approvers=["anyone"], place='runs_in = "app"')
    bot.url = f"http://127.0.0.1:{port}"
    graph = shapes.once.compile(InMemorySaver(), store=InMemoryStore())
    matrix = SaysoIsKilled(bot, SHAPES["once"], graph)
    matrix.approvals = bot.connect("g", graph, listen=False)
    with contextlib.ExitStack() as listeners:
        for _ in range(6):  # a claim that is stopped keeps its listener waiting
            listeners.enter_context(matrix.approvals.listening())
        writes = matrix.writes()
        chosen = points({kind: writes[kind] for kind in ("save_case", "take_lease")})
        stops = run_all(matrix, chosen)
    print(f"{len(stops)} of {len(chosen)} points reached")
    assert len(stops) > len(chosen) * 0.7
