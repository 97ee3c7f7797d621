"""The one wiring file."""

import asyncio
import contextlib
import logging
import secrets
import socket
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field

import uvicorn
from fastapi import FastAPI

from sayso_bot.api.metrics import Metrics
from sayso_bot.api.server import make_api
from sayso_bot.cases import work
from sayso_bot.cases.advancing import Runner
from sayso_bot.cases.desk import Desk
from sayso_bot.clock import Clock
from sayso_bot.config import Config, GraphConfig
from sayso_bot.engines.hosted import saver
from sayso_bot.engines.hosted.loading import Graphs
from sayso_bot.engines.hosted.loop import GraphLoop
from sayso_bot.jobs import queue, tasks
from sayso_bot.jobs.worker import Workers
from sayso_bot.rules.errors import SetupError
from sayso_bot.settings import Keys, SlackSettings
from sayso_bot.slack.connection import SlackConnection
from sayso_bot.slack.directory import SlackDirectory
from sayso_bot.slack.drawing import Painter
from sayso_bot.slack.gateway import Gateway
from sayso_bot.slack.messenger import Messenger
from sayso_bot.store import database, locks, migrate, sections

log = logging.getLogger(__name__)

DRAIN_SECONDS = 25  # within the 30 that container platforms usually allow
_POOL_SIZE = 8
_POOL_PATIENCE = 2  # seconds; a click must hear "not recorded" within three


@dataclass(frozen=True)
class Setup:
    config: Config
    graphs: Graphs
    database_url: str
    keys: Keys
    listener: socket.socket
    max_runs: int = 16
    clock: Clock = field(default_factory=Clock)


@dataclass(frozen=True)
class Service:
    url: str
    desk: Desk
    api: FastAPI
    slack: SlackConnection


def import_graphs(config: Config) -> Graphs:
    graphs = Graphs(config.folder)
    for name, section in config.graphs.items():
        graphs.add(name, section)
    return graphs


async def install_tables(conn: database.Connection) -> None:
    await migrate.migrate(conn, [queue.install, saver.install])


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        cause = str(error).partition(" (while")[0]
        fix = "Check --host, or choose another --port."
        raise SetupError(f"Cannot listen on {host}:{port}: {cause}. {fix}") from None


@contextlib.asynccontextmanager
async def running(
    setup: Setup, slack: SlackSettings, *, sandbox: bool = False
) -> AsyncIterator[Service]:
    url, replica, jobs = setup.database_url, secrets.token_hex(6), queue.JobQueue()
    async with contextlib.AsyncExitStack() as stack:
        loop = GraphLoop()
        stack.callback(loop.stop)
        for name, section in setup.config.graphs.items():
            await loop.run(setup.graphs.get(name, section))
        known, stale = await _prepare_database(setup, sandbox)

        pool = database.make_pool(url, "sayso", _POOL_SIZE, _POOL_PATIENCE)
        await stack.enter_async_context(pool)
        run_pool = database.make_pool(url, locks.run_name(replica), setup.max_runs, 5)
        await loop.run(run_pool.open())
        stack.push_async_callback(lambda: asyncio.wait([loop.run(run_pool.close(1))], timeout=2))
        gateway = Gateway(slack)
        stack.push_async_callback(gateway.close)

        directory = SlackDirectory(gateway, pool, setup.clock)
        startable = list(setup.config.graphs)
        desk = Desk(pool, setup.clock, jobs, directory, setup.graphs, known, startable, sandbox)
        await desk.enqueue(*stale)
        desk.runs = runner = Runner(desk, loop, run_pool)
        metrics = Metrics()
        connection = SlackConnection(desk, gateway, slack, metrics.ack.observe)
        await connection.check()

        workers, messenger = Workers(url, replica, setup.max_runs), Messenger(desk, gateway)
        sends = (
            Painter(desk, gateway).draw,
            messenger.nudge,
            messenger.digest,
            messenger.tell,
            messenger.home,
        )
        tasks.declare(workers.app, desk, runner, {send.__name__: send for send in sends})
        await stack.enter_async_context(workers.running(lambda: runner.drain(DRAIN_SECONDS)))
        await stack.enter_async_context(connection.running())

        async def health() -> dict[str, bool]:
            return {"worker": workers.healthy, "slack": await connection.healthy()}

        api = make_api(desk, setup.keys, metrics, health, connection.handle)
        address = await stack.enter_async_context(_serving(api, setup.listener))
        log.info("serving at %s", address)
        yield Service(address, desk, api, connection)


async def _prepare_database(
    setup: Setup, sandbox: bool
) -> tuple[dict[str, GraphConfig], list[work.Job]]:
    """Every graph that may have cases, and the jobs that update those whose policy has changed."""
    current = setup.config.graphs
    async with database.first_connection(setup.database_url) as conn:
        await install_tables(conn)
        await sections.check_owner(conn, sandbox=sandbox)
        stored = await sections.known(conn)
        configs = {n: c.model_dump(mode="json", exclude_none=True) for n, c in current.items()}
        await sections.remember(conn, configs, sandbox=sandbox)
    before = {name: GraphConfig.model_validate(config) for name, config in stored.items()}
    again = [name for name in current if name in before]
    stale = [
        work.refresh(n, changed=True) for n in again if before[n].in_force != current[n].in_force
    ]
    # A new sandbox is empty, so the cards that wait are posted again.
    stale += [work.refresh(name, changed=False) for name in again if sandbox]
    return {**before, **current}, stale


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # the command handles them, so that it can drain and stop its Postgres


@contextlib.asynccontextmanager
async def _serving(api: FastAPI, listener: socket.socket) -> AsyncIterator[str]:
    options = uvicorn.Config(
        api,
        log_config=None,
        access_log=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=3,
    )
    host, port = listener.getsockname()[:2]
    server = _Server(options)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        yield f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    finally:
        server.should_exit = True
        await serving
