"""Puts the parts of the service together, starts them, and stops them in the reverse order."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import uvicorn
from fastapi import FastAPI

from sayso_bot.api.metrics import Metrics
from sayso_bot.api.server import make_api
from sayso_bot.cases import holding, naming, sections, work
from sayso_bot.cases.desk import Desk
from sayso_bot.cases.discovering import Discovery
from sayso_bot.cases.retention import Retention
from sayso_bot.cases.runner import Runner
from sayso_bot.clock import Clock
from sayso_bot.config import Config
from sayso_bot.engines.app.engine import AppEngines
from sayso_bot.engines.hosted import tables
from sayso_bot.engines.hosted.engine import HostedEngines
from sayso_bot.engines.hosted.loading import Graphs
from sayso_bot.engines.hosted.loop import GraphLoop
from sayso_bot.engines.registry import Engines
from sayso_bot.engines.server.engine import ServerEngines
from sayso_bot.jobs import queue, tasks
from sayso_bot.jobs.worker import Workers
from sayso_bot.rules.errors import SetupError
from sayso_bot.settings import Keys, SlackSettings
from sayso_bot.setup.doctor.answers import log_answers
from sayso_bot.slack.connection import SlackConnection, check_at_start
from sayso_bot.slack.directory import SlackDirectory
from sayso_bot.slack.drawing import Painter
from sayso_bot.slack.gateway import Gateway
from sayso_bot.slack.homes import Homes
from sayso_bot.slack.identifying import Identifier
from sayso_bot.slack.messenger import Messenger
from sayso_bot.slack.wiping import Wiper
from sayso_bot.store import database, graph_schema, migrate
from sayso_bot.store.database import Pool
from sayso_bot.store.fence import GraphTables
from sayso_bot.webhooks.sender import Sender

log = logging.getLogger(__name__)

DRAIN_SECONDS = 25  # within the 30 that container platforms usually allow
_CLICK_PATIENCE = 2  # seconds to wait for a connection; a click must be answered within three
# A request is lost if it is sent just as its idle connection is closed, so the client must be the
# one to close it. httpx waits 5 seconds, and load balancers commonly wait from 60 to 600.
_KEEP_ALIVE_SECONDS = 620
_SLACK_CONCURRENCY = 8


@dataclass(frozen=True)
class Setup:
    config: Config
    graphs: Graphs
    database_url: str
    keys: Keys
    listener: socket.socket
    max_runs: int = 1000
    clock: Clock = field(default_factory=Clock)
    webhook_secrets: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Service:
    url: str
    desk: Desk
    api: FastAPI
    slack: SlackConnection
    discovery: Discovery


def import_graphs(config: Config) -> Graphs:
    graphs = Graphs(config.folder)
    for name, section in config.graphs.items():
        if section.place == "hosted":
            graphs.add(name, section)
    return graphs


async def install_tables(conn: database.Connection, url: str) -> str:
    """Create or upgrade every table, and return the schema that holds LangGraph's."""
    async with migrate.alone(conn, url):
        schema = await graph_schema.find(conn)
        await tables.install(conn, schema)
        await migrate.migrate(conn)
        await graph_schema.record(conn, schema)
        await queue.install(conn)
    return schema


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
    """Run the service for the length of the block."""
    url, configured, jobs = setup.database_url, setup.config.graphs, queue.JobQueue()
    async with contextlib.AsyncExitStack() as stack:
        loop = GraphLoop()
        stack.callback(loop.stop)
        for name, section in configured.items():
            if section.place == "hosted":
                loaded = await loop.run(setup.graphs.get(name, section))
                log_answers(name, section, loaded.sources.survey())
        async with database.first_connection(url) as conn:
            postgres = await database.address_of(conn, url)
            schema = await install_tables(conn, url)

        pool = await stack.enter_async_context(Pool(postgres, "requests", 8, _CLICK_PATIENCE))
        run_pool = await stack.enter_async_context(Pool(postgres, "runs", 3, patience=30))
        lease_pool = await stack.enter_async_context(Pool(postgres, "leases", 1, patience=2))
        graph_tables = stack.enter_context(contextlib.closing(GraphTables(postgres, schema)))
        gateway = Gateway(slack)
        stack.push_async_callback(gateway.close)

        hosted, on_servers = HostedEngines(setup.graphs, loop, graph_tables), ServerEngines()
        stack.push_async_callback(on_servers.close)
        in_app = AppEngines(pool)
        engines = Engines({"hosted": hosted.get, "app": in_app.get, "server": on_servers.get})
        directory = SlackDirectory(gateway, pool, setup.clock)
        desk = Desk(pool, setup.clock, jobs, directory, engines, {}, list(configured), sandbox)
        await check_at_start(gateway, slack)
        resolved = await naming.resolve_config(desk, configured)
        async with pool.connection() as conn:
            desk.sections = await sections.publish(conn, jobs, resolved, sandbox=sandbox)
        runner = Runner(desk, run_pool, lease_pool, setup.max_runs)
        desk.offer = runner.offer
        desk.receivers = setup.config.webhooks
        sender = Sender(desk, setup.webhook_secrets)
        stack.push_async_callback(sender.close)
        discovery = Discovery(desk)
        metrics = Metrics(runner, discovery)
        connection = SlackConnection(desk, gateway, slack, metrics.ack.observe)

        messenger, homes = Messenger(desk, gateway), Homes(desk, gateway)
        sends = (
            Painter(desk, gateway).draw,
            messenger.nudge,
            messenger.nudge_requester,
            messenger.digest,
            messenger.tell,
            homes.home,
            homes.follow_homes,
            sender.webhook,
            Identifier(desk, gateway).identify,
            Wiper(desk, gateway, homes).wipe,
        )
        retain = Retention(desk, postgres).retain
        tasks.declare(jobs.app, desk, {send.__name__: send for send in sends}, retain)
        queues = {work.SLACK: _SLACK_CONCURRENCY, **await sender.queues()}
        workers = Workers(jobs.app, postgres, queues, setup.clock)
        await stack.enter_async_context(sections.following(desk))
        await stack.enter_async_context(holding.reviewing(desk))
        await stack.enter_async_context(workers.running())
        await stack.enter_async_context(runner.running())
        stack.push_async_callback(runner.drain, DRAIN_SECONDS)
        await stack.enter_async_context(discovery.running())
        await stack.enter_async_context(connection.running())

        async def health() -> dict[str, bool]:
            return {
                "worker": workers.healthy and runner.healthy,
                "slack": await connection.healthy(),
            }

        api = make_api(desk, setup.keys, metrics, health, connection.handle)
        address = await stack.enter_async_context(_serving(api, setup.listener))
        log.info("serving at %s", address)
        yield Service(address, desk, api, connection, discovery)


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
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=3,
    )
    host, port = listener.getsockname()[:2]
    server = _Server(options)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        yield f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    finally:
        server.should_exit = api.state.stopping = True
        await serving
