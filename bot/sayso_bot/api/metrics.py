"""/metrics"""

from prometheus_client import CollectorRegistry, Gauge, Histogram, generate_latest

from sayso_bot.cases.desk import Desk
from sayso_bot.store import listings

_GAUGES = {
    "queue_depth": "Cases that wait for a person",
    "oldest_wait_seconds": "How long the oldest of them has waited",
    "decided_not_resumed": "Decisions that the graph has not taken yet",
    "failed_cases": "Cases that wait for Retry or Cancel",
    "undelivered_cards": "Cards that Slack would not take in their channel",
}


class Metrics:
    """The gauges are the database's, so every replica reports the same. Ack time is its own."""

    def __init__(self) -> None:
        registry = self._registry = CollectorRegistry()
        self._gauges = {
            n: Gauge(f"sayso_{n}", text, registry=registry) for n, text in _GAUGES.items()
        }
        self.ack = Histogram("sayso_ack_seconds", "Time taken to ack Slack", registry=registry)

    async def text(self, desk: Desk) -> bytes:
        async with desk.pool.connection() as conn:
            for name, value in (await listings.gauges(conn, desk.clock.now())).items():
                self._gauges[name].set(value)
        return generate_latest(self._registry)
