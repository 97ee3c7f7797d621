"""Real `sayso serve` processes on one database, against one sandbox."""

import asyncio
import contextlib
import os
import socket
import subprocess
import sys

import httpx

from sayso_bot.jobs import queue
from sayso_bot.store import database
from sayso_bot.testing import Client
from tests.support import ANA, BEN, CHO, eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Replica:
    def __init__(self, command, folder, env):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log_path = folder / f"replica-{self.port}.log"
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "--port", str(self.port)], cwd=folder, env=env, stdout=log, stderr=log
            )

    @property
    def alive(self):
        return self.process.poll() is None

    @property
    def log(self):
        return self.log_path.read_text()

    def healthy(self):
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", trust_env=False, verify=False).is_success
        return False

    def wait_until_healthy(self):
        eventually(lambda: self.healthy() or not self.alive, 90)
        assert self.alive, self.log
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()


class Fleet(Client):
    """The test client, with the bot in processes that `launch` starts. Time cannot be skipped."""

    def __init__(self, config_path, database_url, **options):
        super().__init__(config_path, database_url, **options)
        self.config_path, self.replicas = config_path, []
        self._approver_keys.update({f"key-of-{user}": user for user in (ANA, BEN, CHO)})

    def __exit__(self, *exception):
        for replica in self.replicas:
            replica.kill()
        super().__exit__(*exception)

    def environment(self):
        keys = ",".join(f"{user}:{key}" for key, user in self._approver_keys.items())
        mode = "SLACK_SIGNING_SECRET" if self._http_mode else "SLACK_APP_TOKEN"
        return {
            **os.environ,
            "DATABASE_URL": self._database_url or "",
            "SLACK_API_URL": self.slack.api_url,
            "SLACK_BOT_TOKEN": self.slack.bot_token,
            mode: self.slack.signing_secret if self._http_mode else self.slack.app_token,
            "SAYSO_API_KEY": self._keys.application,
            "SAYSO_APPROVER_KEYS": keys,
        }

    def launch(self, *, wait=True, program=("-m", "sayso_bot"), env=None):
        """One more replica. API calls go to the newest, or to the one that `use` names."""
        command = [sys.executable, *program, "serve", "--config", str(self.config_path)]
        replica = Replica(command, self.config_path.parent, {**self.environment(), **(env or {})})
        self.replicas.append(replica)
        self.use(replica)
        return replica.wait_until_healthy() if wait else replica

    def use(self, *replicas):
        self.url = replicas[0].url
        if self._http_mode:
            self.slack.request_urls = [f"{replica.url}/slack/events" for replica in replicas]

    def restart_bot(self, config=None):
        """The base class would start a bot in this process."""

    def settle(self):
        async def idle():
            async with await database.connect(self._database_url) as conn:
                await conn.execute(database.SESSION)
                while not await queue.is_idle(conn, 2.5):
                    await asyncio.sleep(0.02)

        self.run(idle())
