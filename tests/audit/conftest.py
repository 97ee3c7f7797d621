import secrets

import pytest

from sayso_bot.testing import Client
from tests.cli import running
from tests.support import DANA, answer, config, refund, sql

sayso = running.sayso


@pytest.fixture(scope="package")
def recorded(sayso_cluster):
    """The name of a database with an edited, a rejected and a waiting refund."""
    name = f"record_{secrets.token_hex(4)}"
    with Client(config(), sayso_cluster.ensure_database(name)) as bot:
        refund(bot, "R-1", requester=DANA)
        answer(bot, bot.card("R-1"), "Approve", user=DANA)
        answer(bot, bot.card("R-1"), "Edit", {"amount": "50000", "Reason": "=1+1;@배송\n\x1b[2J"})
        bot.advance_clock("3d")
        refund(bot, "R-2")
        answer(bot, bot.card("R-2"), "Reject")
        refund(bot, "-R3")
    return name


@pytest.fixture
def record(recorded, sayso_cluster, monkeypatch):
    """DATABASE_URL, at a copy of it that is this test's own."""
    name = f"copy_{secrets.token_hex(4)}"
    sql(sayso_cluster.url(), f"create database {name} template {recorded}")
    monkeypatch.setenv("DATABASE_URL", sayso_cluster.url(name))
    yield sayso_cluster.url(name)
    sql(sayso_cluster.url(), f"drop database {name} with (force)")
