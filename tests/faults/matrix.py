"""Takes cases through a replica's lives as people would, and checks the promises afterwards."""

import asyncio
import contextlib
import itertools
import time
from collections import Counter, defaultdict

import aiohttp
import psycopg

from sayso_bot.sandbox import Person, SandboxError, reading
from sayso_bot.slack.views import blocks, results
from sayso_bot.store import cases as stored_cases
from sayso_bot.store import database
from tests.faults import shapes, tripwire
from tests.support import CHANNEL, eventually, sql

_PATIENCE = 180
_AT_ONCE = 4  # requests that are under way and not held
_ACTIONS = {"Approve": "approve", "Edit": "edit", "Reject": "reject"}
_ACTIONS |= {"Run it again": "approve", "It happened": "reply"}
_HEADINGS = {"approve": "Approved", "edit": "Approved with changes", "reject": "Rejected"}
_UNKNOWN = "Run payout again?"

_CASES = """select c.id, c.status, c.body->>'error',
    array(select array[q.number::text, q.body->>'node', q.body->'prompt'->>'title']
          from sayso.questions q where q.case_id = c.id and q.status = 'open' order by q.number),
    exists (select from sayso_jobs.procrastinate_jobs where args->>'case_id' = c.id)
    from sayso.cases c"""
# What five seconds of silence would bring about. test_replicas.py waits for the real thing.
_HURRY = """update sayso_jobs.procrastinate_workers set last_heartbeat = now() - interval '10 s';
    update sayso_jobs.procrastinate_jobs set scheduled_at = null;
    update sayso.leases set until = now()"""


class Matrix:
    def __init__(self, bot, shape):
        self.bot, self.shape, self.folder = bot, shape, bot.config_path.parent
        self.started, self.acked = set(), {}
        self.stops = []  # for each life, the kind and side of the write at which each case stood
        self._numbers = itertools.count(1)

    def writes(self):
        """Those of a case that nothing happens to, by kind."""
        case = self._new_case()
        trace = self._life([case], {})
        self.check([case])
        return Counter(kind for _, kind, _ in trace)

    def crash(self, points, sabotage=None):
        """A case for each (point, point during recovery). Returns when all have recovered."""
        plans = {self._new_case(): pair for pair in points}
        for life in 0, 1:
            trace = self._life(plans, {case: pair[life] for case, pair in plans.items()}, sabotage)
            self.stops.append({c: (kind, side) for c, kind, side in trace if side != "written"})
        self._life(plans, {}, sabotage)
        return plans

    def check(self, cases):
        """With a replica of its own, which is asked as a user would ask."""
        replica = self.bot.launch()
        for case in cases:
            self._check_case(case)
        self._check_cards(cases)
        assert self.bot.slack.violations == []
        replica.kill()

    def _id(self, number):
        return f"crash-{number:04}"

    def _new_case(self):
        case = self._id(next(self._numbers))
        # Not named for the case: a name is recorded for a person, and is no write of the case's.
        self.bot.slack.people[_person(case)] = Person(_person(case), "Sample approver")
        return case

    def _life(self, cases, plan, sabotage=None):
        """Until each case is held or finished. Then SIGKILL."""
        url, trace_path = self.bot.database_url, self.folder / f"{len(self.bot.replicas)}.trace"
        sql(url, _HURRY)
        wire = tripwire.Tripwire(plan, trace_path)
        replica = self.bot.launch(prepare=sabotage(wire) if sabotage else wire)
        busy, deadline = {}, time.monotonic() + _PATIENCE
        with psycopg.connect(url, autocommit=True) as conn:
            while True:
                busy = {case: act for case, act in busy.items() if not act.done() or act.result()}
                held = {case for case, _, side in tripwire.read(trace_path) if side != "written"}
                started = set(self.started)  # before the read: another thread adds to it
                rows = {row[0]: row[1:] for row in conn.execute(_CASES)}
                assert started <= rows.keys(), "a case that was accepted is lost"
                rows = {case: rows[case] for case in started}
                left = [c for c in cases if c not in held and not self._is_over(rows.get(c))]
                if not left:
                    break
                assert replica.alive
                assert time.monotonic() < deadline, {case: rows.get(case) for case in left}
                cards = self._cards()
                for case in left:
                    if case in busy or len(busy.keys() - held) >= _AT_ONCE:
                        continue
                    if act := self._next_act(case, rows.get(case), cards):
                        busy[case] = asyncio.run_coroutine_threadsafe(act, self.bot._loop)
                time.sleep(0.05)
        replica.kill()
        for act in busy.values():
            act.result(30)
        eventually(lambda: not sql(url, _SESSIONS))
        return tripwire.read(trace_path)

    def _is_over(self, row):
        return row and row[0] in ("done", "failed", "cancelled") and not row[3]

    def _next_act(self, case, row, cards):
        if row is None:
            return self._start(case)
        for number, node, title in row[2]:
            key = case, int(number)
            assert key not in self.acked or not self._is_open(key), f"{key}: a decision is lost"
            if key not in self.acked and cards[key]:
                return self._answer(key, cards[key][-1].copy(), self._label(case, node, title))
        return None

    def _is_open(self, key):
        query = "select status from sayso.questions where case_id = %s and number = %s"
        return sql(self.bot.database_url, query, key) == [("open",)]

    def _label(self, case, node, title):
        if title == _UNKNOWN:  # the person looks into the ledger, as the card tells them to
            return "It happened" if self._payments(case) else "Run it again"
        return self.shape.answers.get(title) or self.shape.answers[node]

    def _payments(self, case):
        ledger = self.folder / shapes.LEDGER
        return ledger.read_text().split().count(case) if ledger.exists() else 0

    def _cards(self):
        cards = defaultdict(list)
        for message in self.bot.slack.messages(CHANNEL):
            _, version, case = message.blocks[-1]["block_id"].split()
            cards[case, int(version)].append(message)
        return cards

    async def _start(self, case):
        body = {"graph": "g", "id": case, "input": self.shape.input}
        headers = {"X-API-Key": self.bot.environment()["SAYSO_API_KEY"]}
        with contextlib.suppress(aiohttp.ClientError):
            async with aiohttp.request(
                "POST", f"{self.bot.url}/api/cases", json=body, headers=headers
            ) as answer:
                assert answer.status in (200, 201, 503), await answer.text()
                if answer.ok:
                    self.started.add(case)

    async def _answer(self, key, card, label):
        slack, person = self.bot.slack, _person(key[0])
        slack.close_modal(person)
        with contextlib.suppress(SandboxError):  # no ack
            response = await slack.click(person, card, label)
            if label in ("Edit", "Reject"):
                if not response.modal:
                    return
                values = {"amount": shapes.EDITED} if label == "Edit" else {}
                response = await slack.submit(person, values)
            # A refusal may come after the ack, when the machine is slow.
            if not response.text and response.ack_seconds < 0.4:
                self.acked[key] = _ACTIONS[label]

    def _check_case(self, case_id):
        where = [stops.get(case_id) for stops in self.stops[-2:]]
        case = self.bot.case(case_id)
        assert (case["status"], case["error"]) == ("done", None), where
        shapes.check_answers(self.shape, case["values"], where)
        assert self._payments(case_id) == self.shape.payments, where
        assert {q["status"] for q in case["questions"]} == {"decided"}, (where, case["questions"])
        asked = [q for q in case["questions"] if q["title"] != _UNKNOWN]
        assert len(asked) == len(self.shape.answers), where
        taken = {(case_id, q["version"]): q["decision"]["action"] for q in case["questions"]}
        assert {k: v for k, v in self.acked.items() if k[0] == case_id}.items() <= taken.items()
        events = self.bot.api("GET", f"/api/cases/{case_id}/events").json()["events"]
        kinds = Counter(event["kind"] for event in events)
        assert kinds["asked"] == kinds["decided"] == kinds["resumed"] == len(taken), (where, kinds)
        assert (kinds["started"] + kinds["adopted"], kinds["done"]) == (1, 1), where
        assert kinds["executed"] == self.shape.payments + self.shape.tool_results, where

    def _check_cards(self, cases):
        bot, cards = self.bot, self._cards()
        known = {ts for (ts,) in sql(bot.database_url, "select ts from sayso.cards")}
        for (case, _), copies in list(cards.items()):
            for card in copies:
                if case in cases and card.ts not in known and card.buttons:
                    self._click_duplicate(case, card)
        bot.settle()
        stored = bot.run(self._load(cases))
        decisions = "select case_id, number, action from sayso.questions where case_id = any(%s)"
        for case, number, action in sql(bot.database_url, decisions, [list(cases)]):
            assert cards[case, number], f"{case} has no card {number}"
            for card in cards[case, number]:
                assert card.buttons == []
                verdict = "Answered" if _UNKNOWN in card.text else _HEADINGS[action]
                state = card.text.partition(":")[0].partition(" ")[2]
                assert state.partition(" “")[0] == verdict
                if card.ts in known:  # its last redraw, which says what came of it, was not lost
                    ending = results.of_card(stored[case], stored[case].question(number))
                    assert reading.text([blocks.rich(*ending)]) in card.text

    async def _load(self, cases):
        async with await database.connect(self.bot.database_url) as conn:
            return {case: await stored_cases.load(conn, case) for case in cases}

    def _click_duplicate(self, case, card):
        """Killed between a post and its record. The click decides nothing, and closes the card."""
        stale = card.copy()

        def closed():
            with contextlib.suppress(SandboxError):
                self.bot.click(stale, stale.buttons[0], user=_person(case))
            return not card.buttons

        eventually(closed)
        self._check_case(case)


_SESSIONS = """select pid from pg_stat_activity
    where datname = current_database() and application_name like 'sayso%'"""


def _person(case):
    return f"U0{case[-4:]}"
