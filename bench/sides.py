"""One bot under test, as a process with a database of its own, and the load that drives it."""

import asyncio
import contextlib
import itertools
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp

from bench.standin import APPROVER, CHANNEL, StandIn, Watched
from sayso_bot.postgres import Cluster
from sayso_bot.store import database

AT_ONCE = 20
_ROOT = Path(__file__).parents[1]
_GRAPHS = {"bench": "graph", "other": "graph", "sync": "sync_graph"}
_CONFIG = "".join(
    f'[graphs.{name}]\ngraph = "bench.graph:{graph}"\nchannel = "{CHANNEL}"\n'
    f'approvers = ["{APPROVER}"]\nexecuted = "paid"\n'
    for name, graph in _GRAPHS.items()
)
_numbers = itertools.count()


@dataclass
class Timings:
    acks: list[float] = field(default_factory=list)
    effects: list[float] = field(default_factory=list)
    seconds: float = 0


@dataclass
class Side:
    url: str
    database_url: str
    pid: int
    slack: StandIn
    http: aiohttp.ClientSession

    async def start_case(self, graph: str = "bench", **more_input: float) -> str:
        """Start a case, and return its id once its card is up."""
        case_id = await self.request_case(graph, **more_input)
        await self.slack.cases[case_id].card
        return case_id

    async def request_case(self, graph: str = "bench", **more_input: float) -> str:
        case_id = f"B-{next(_numbers)}"
        self.slack.cases[case_id] = Watched()
        data = {"order": case_id, "amount": 500_000, **more_input}
        body = {"graph": graph, "id": case_id, "input": data}
        async with self.http.post(f"{self.url}/api/cases", json=body, raise_for_status=True):
            return case_id

    async def finish_case(self, case_id: str, timings: Timings) -> None:
        case, clicked = self.slack.cases[case_id], time.perf_counter()
        timings.acks.append(await self.slack.click(*case.card.result()))
        timings.effects.append(await case.effect - clicked)
        await case.closed
        del self.slack.cases[case_id]

    async def under_load(self, count: int) -> Timings:
        timings, left, began = Timings(), iter(range(count)), time.perf_counter()

        async def one_after_another() -> None:
            for _ in left:
                async with asyncio.timeout(60):
                    await self.finish_case(await self.start_case(), timings)

        await asyncio.gather(*(one_after_another() for _ in range(AT_ONCE)))
        timings.seconds = time.perf_counter() - began
        return timings

    async def idle(self, count: int) -> Timings:
        timings = Timings()
        for _ in range(count):
            case_id = await self.start_case()
            await asyncio.sleep(0.05)
            await self.finish_case(case_id, timings)
        return timings

    async def connections(self) -> int:
        sql = "select count(*) - 1 from pg_stat_activity where datname = current_database()"
        async with await database.connect(self.database_url) as conn:
            return int(await database.value(conn, sql + " and backend_type = 'client backend'"))

    def resident_mb(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.pid)])) / 1024


@contextlib.asynccontextmanager
async def side(name: str, cluster: Cluster) -> AsyncIterator[Side]:
    """`name` is "sayso", "skeleton" or "direct"."""
    async with contextlib.AsyncExitStack() as stack:
        slack, key = StandIn(), secrets.token_hex()
        await slack.start()
        stack.push_async_callback(slack.stop)
        folder = Path(stack.enter_context(TemporaryDirectory()))
        (folder / "sayso.toml").write_text(_CONFIG)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        database_url = cluster.ensure_database(f"{name}_{secrets.token_hex(4)}")
        env = {
            **os.environ,
            "PYTHONPATH": str(_ROOT),
            "DATABASE_URL": database_url,
            "SLACK_API_URL": f"{slack.url}/api/",
            "SLACK_BOT_TOKEN": "xoxb-bench",
            "SLACK_APP_TOKEN": "xapp-bench",
            "SAYSO_API_KEY": key,
            "BENCH_EFFECT_PORT": str(slack.effect_port),
        }
        module = ["sayso_bot", "serve"] if name == "sayso" else [f"bench.{name}"]
        log = stack.enter_context((folder / "log").open("w"))
        command = [sys.executable, "-m", *module, "--port", str(port)]
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
        stack.push_async_callback(asyncio.to_thread, process.wait)
        stack.callback(process.terminate)
        unlimited = aiohttp.TCPConnector(limit=0)  # the direct handler answers when it has run
        http = aiohttp.ClientSession(headers={"X-API-Key": key}, connector=unlimited)
        await stack.enter_async_context(http)
        url = f"http://127.0.0.1:{port}"
        while not await _healthy(http, url):
            if process.poll() is not None:
                sys.exit(f"{name} did not start:\n{(folder / 'log').read_text()}")
            await asyncio.sleep(0.1)
        yield Side(url, database_url, process.pid, slack, http)


async def _healthy(http: aiohttp.ClientSession, url: str) -> bool:
    with contextlib.suppress(aiohttp.ClientError):
        async with http.get(f"{url}/healthz") as answer:
            return answer.ok
    return False
