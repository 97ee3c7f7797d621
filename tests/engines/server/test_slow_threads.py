"""Discovery, when the server lists some threads but never answers for them."""

from sayso_bot.cases.discovering import AT_ONCE
from sayso_bot.engines.base import Look
from sayso_bot.engines.server.client import Silent
from sayso_bot.engines.server.engine import ServerEngine, Sight
from tests.engines.server.driver import config


def test_threads_that_time_out_do_not_keep_a_later_one_from_being_read(start_bot, monkeypatch):
    stopped = {f"slow-{n}": "2026-01-01" for n in range(2 * AT_ONCE)} | {"good": "2026-01-02"}
    read = []

    async def stopped_threads(engine):
        return stopped

    async def sight(engine, thread_id):
        if thread_id != "good":
            raise Silent("The Agent Server does not answer (ReadTimeout).")
        read.append(thread_id)
        return Sight(Look(exists=True))

    monkeypatch.setattr(ServerEngine, "stopped_threads", stopped_threads)
    monkeypatch.setattr(ServerEngine, "sight", sight)
    bot = start_bot(config("http://127.0.0.1:9", "billing"))  # it is never called
    for _ in range(3):
        bot.discover()
    assert read == ["good"]
