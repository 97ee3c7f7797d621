"""The pytest fixtures."""

import asyncio
import contextlib
import secrets
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import psycopg
import pytest
from psycopg import sql

from sayso_bot.app import install_tables
from sayso_bot.postgres import Cluster, throwaway_cluster
from sayso_bot.store.database import first_connection
from sayso_bot.testing.client import Client

_TEMPLATE = "sayso_template"


@pytest.fixture(scope="session")
def sayso_cluster() -> Iterator[Cluster]:
    async def install(url: str) -> None:
        async with first_connection(url) as conn:
            await install_tables(conn, url)

    with throwaway_cluster() as cluster:
        with ThreadPoolExecutor(1) as thread:  # the test's own thread may be running a loop
            thread.submit(asyncio.run, install(cluster.ensure_database(_TEMPLATE))).result()
        yield cluster


@pytest.fixture
def sayso_database(sayso_cluster: Cluster) -> Iterator[str]:
    """Yield the address of a migrated database of this test's own. DATABASE_URL is never used."""
    name = f"test_{secrets.token_hex(6)}"
    names = sql.Identifier(name), sql.Identifier(_TEMPLATE)
    with psycopg.connect(sayso_cluster.url(), autocommit=True) as conn:
        conn.execute(sql.SQL("create database {} template {}").format(*names))
    yield sayso_cluster.url(name)
    with psycopg.connect(sayso_cluster.url(), autocommit=True) as conn:
        conn.execute(sql.SQL("drop database {} with (force)").format(names[0]))


@pytest.fixture
def start_bot(sayso_database: str) -> Iterator[Callable[..., Client]]:
    """Give a test `start_bot(config, ...)`, which takes what `Client` takes.

    The bot stops when the test ends.
    """
    with contextlib.ExitStack() as stack:

        def start(config: Any = "sayso.toml", **options: Any) -> Client:
            return stack.enter_context(Client(config, sayso_database, **options))

        yield start
