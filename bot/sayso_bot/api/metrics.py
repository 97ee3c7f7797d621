"""The figures that /metrics gives to Prometheus."""

from typing import get_args

from prometheus_client import CollectorRegistry, Gauge, Histogram, generate_latest

from sayso_bot.cases.desk import Desk
from sayso_bot.cases.discovering import Discovery
from sayso_bot.cases.runner import Runner
from sayso_bot.rules.case import Need
from sayso_bot.store import listings, shown, slack_line, thread_holds, webhooks

_GAUGES = {
    "queue_depth": "Cases that wait for a person",
    "oldest_wait_seconds": "How long the oldest of them has waited",
    "decided_not_resumed": "Decisions that the graph has not taken yet",
    "unclaimed_answers": "Cases that wait for an application, with no listener at work on them",
    "failed_cases": "Cases that wait for Retry or Cancel",
    "held_questions": "Questions that have no Approve until the fix from `sayso doctor` is made",
    "undelivered_cards": "Cards that Slack has refused, or that wait behind its rate limit",
    "undelivered_webhooks": "Webhooks that no receiver has taken yet",
    "given_up_webhooks": "Those of them that are no longer tried",
    "uncleared_messages": "Slack messages that still show the values of an erased case",
}


class Metrics:
    """Gathers the figures for /metrics.

    Most figures are the database's, so every replica reports the same.

    The ack time, the runs and the searches of Agent Servers are this replica's own.
    """

    def __init__(self, runner: Runner, discovery: Discovery) -> None:
        self._runner, self._discovery = runner, discovery
        registry = self._registry = CollectorRegistry()
        self._gauges = {
            n: Gauge(f"sayso_{n}", text, registry=registry) for n, text in _GAUGES.items()
        }
        self.ack = Histogram("sayso_ack_seconds", "Time taken to ack Slack", registry=registry)
        self._runs = Gauge("sayso_runs", "Runs under way here", ["need"], registry=registry)
        slots = Gauge("sayso_run_slots", "The most runs for each need", registry=registry)
        slots.set(runner.max_runs)
        about = "Whether the last search for this graph's paused threads worked"
        self._discovery_ok = Gauge("sayso_discovery_ok", about, ["graph"], registry=registry)

    async def text(self, desk: Desk) -> bytes:
        for need in get_args(Need):
            self._runs.labels(need).set(self._runner.in_use[need])
        for graph, trouble in self._discovery.troubles.items():
            self._discovery_ok.labels(graph).set(trouble is None)
        async with desk.pool.connection() as conn:
            figures = await listings.gauges(conn, desk.clock.now())
            figures["unclaimed_answers"] = await thread_holds.count_unclaimed(conn)
            figures["undelivered_cards"] += await slack_line.cards_waiting(conn)
            figures |= await shown.gauges(conn)
            for name, value in {**figures, **await webhooks.gauges(conn)}.items():
                self._gauges[name].set(value)
        return generate_latest(self._registry)
