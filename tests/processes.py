"""Real `sayso serve` processes on one database, against one sandbox."""

import asyncio
import contextlib
import multiprocessing
import os
import signal
import socket
import subprocess
import sys

import httpx

from sayso_bot import cli
from sayso_bot.store import database, job_tables
from sayso_bot.testing import Client
from tests.support import ANA, BEN, CHO, eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Forked:
    """Like Popen, but forked from a process that has done the imports, which take seconds."""

    def __init__(self, args, folder, env, log_path, prepare):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["sayso_bot.cli.process", "langchain.agents", __name__])
        self._process = context.Process(target=_main, args=(args, folder, env, log_path, prepare))
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)


def _main(args, folder, env, log_path, prepare):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    with log_path.open("a") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    if prepare:
        prepare()
    sys.argv = ["sayso", *args]
    cli.main()


class Replica:
    def __init__(self, args, folder, env, *, fork=False, prepare=None):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log_path = folder / f"replica-{self.port}.log"
        args = [*args, "--port", str(self.port)]
        with self.log_path.open("w") as log:
            if fork:
                self.process = Forked(args, folder, env, self.log_path, prepare)
            else:
                command = [sys.executable, "-m", "sayso_bot", *args]
                self.process = subprocess.Popen(
                    command, cwd=folder, env=env, stdout=log, stderr=log
                )

    @property
    def alive(self):
        return self.process.poll() is None

    @property
    def log(self):
        return self.log_path.read_text()

    def get(self, path):
        return httpx.get(self.url + path, trust_env=False, verify=False, timeout=30)

    def healthy(self):
        with contextlib.suppress(httpx.TransportError):
            return self.get("/healthz").is_success
        return False

    def wait_until_healthy(self):
        eventually(lambda: self.healthy() or not self.alive, 90)
        assert self.alive, self.log
        return self

    def kill(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()


class Fleet(Client):
    """The test client, with the bot in processes that `launch` starts. Time cannot be skipped."""

    def __init__(self, config_path, database_url, *, fork=False, **options):
        super().__init__(config_path, database_url, **options)
        self.config_path, self.database_url = config_path, database_url
        self.fork, self.replicas = fork, []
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

    def launch(self, *, wait=True, env=None, prepare=None):
        """One more replica. API calls go to the newest, or to the one that `use` names.

        A forked replica calls `prepare` before it serves.
        """
        args, folder = ["serve", "--config", str(self.config_path)], self.config_path.parent
        env = {**self.environment(), **(env or {})}
        replica = Replica(args, folder, env, fork=self.fork, prepare=prepare)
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
                while not await job_tables.is_idle(conn, 2.5):
                    await asyncio.sleep(0.02)

        self.run(idle())
