"""One Postgres server and its files."""

import os
import shutil
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import psycopg
from psycopg import sql

from . import account, folders
from .errors import PostgresUnavailable, cause_in
from .locks import is_held, locked_if_free

_USER = "sayso"
_PORT = 5432  # only names the socket file
_PATIENCE = 120.0  # seconds; recovery after a crash can be slow
_POLL = 0.02


class Cluster:
    """A server on a Unix socket that other users cannot reach."""

    def __init__(self, home: Path, bin_dir: Path, *, durable: bool) -> None:
        self.bin_dir = bin_dir
        self.data_dir = home / "data"
        self._durable = durable
        self._socket_dir = folders.socket_folder(home)
        self._log = home / "postgres.log"
        # The server's processes hold this lock, which unlike a pid cannot outlive them.
        self._alive = home / "server.lock"

    def url(self, database: str = "postgres") -> str:
        name = quote(database, safe="")
        return f"postgresql://{_USER}@/{name}?host={self._socket_dir}&port={_PORT}"

    def ensure_database(self, name: str) -> str:
        """Create the database if it is missing, and return its URL."""
        with psycopg.connect(self.url(), autocommit=True) as connection:
            found = connection.execute("SELECT FROM pg_database WHERE datname = %s", [name])
            if not found.rowcount:
                # The loser of a race gets one error or the other, depending on how close it was.
                with suppress(psycopg.errors.DuplicateDatabase, psycopg.errors.UniqueViolation):
                    connection.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))
        return self.url(name)

    def start(self) -> None:
        """Return once the server takes connections. One that is running already is kept."""
        if not self.data_dir.exists():
            self._initialise()
        folders.make_private(self._socket_dir)
        launched = False
        deadline = time.monotonic() + _PATIENCE
        while time.monotonic() < deadline:
            with locked_if_free(self._alive) as lock:
                if lock is not None:
                    if launched:
                        break
                    self._launch(lock)
                    launched = True
            with suppress(psycopg.OperationalError):
                psycopg.connect(self.url(), connect_timeout=5).close()
                return
            time.sleep(_POLL)
        raise self._failure("start")

    def stop(self) -> None:
        """Disconnect every client, and return once the server has gone."""
        asked = False
        deadline = time.monotonic() + _PATIENCE
        while is_held(self._alive):
            if time.monotonic() > deadline:
                raise self._failure("stop")
            # This fails, and is tried again, while a new server has yet to write its pid.
            command = (self.bin_dir / "pg_ctl", "stop", "-D", self.data_dir, "-m", "fast", "-W")
            asked = asked or account.run(*command).returncode == 0
            time.sleep(_POLL)
        with suppress(OSError):
            self._socket_dir.rmdir()

    def _initialise(self) -> None:
        # Built aside and renamed, so that an interrupted first run leaves no half of a cluster.
        home = self.data_dir.parent
        for abandoned in home.glob("unfinished-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        unfinished = Path(tempfile.mkdtemp(prefix="unfinished-", dir=home))
        account.hand_over(unfinished)
        # The locale is fixed because a missing LANG would give SQL_ASCII, and a wrong one an error.
        options = ["--encoding=UTF8", "--locale=C", "--auth=trust", f"--username={_USER}"]
        if not self._durable:
            options.append("--no-sync")
        result = account.run(self.bin_dir / "initdb", "-D", unfinished, *options)
        if result.returncode != 0:
            raise PostgresUnavailable(
                f"Postgres could not create a cluster in {home} ({cause_in(result.stderr)}). "
                "Mend that, or set DATABASE_URL."
            )
        unfinished.rename(self.data_dir)

    def _launch(self, lock: int) -> None:
        durable = "on" if self._durable else "off"
        settings = {
            "listen_addresses": "",
            "port": _PORT,
            "unix_socket_directories": self._socket_dir,
            "unix_socket_permissions": "0700",
            "max_connections": 300,
            "timezone": "UTC",
            "log_checkpoints": "off",
            "fsync": durable,
            "full_page_writes": durable,
        }
        options = [f"--{name}={value}" for name, value in settings.items()]
        with open(self._log, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
            server = subprocess.Popen(
                [self.bin_dir / "postgres", "-D", self.data_dir, *options],
                stdout=log,
                stderr=log,
                pass_fds=[lock],
                # Ctrl-C must not reach the server while the bot is still draining.
                start_new_session=True,
                **account.process_options(),
            )
        # Postgres takes a zombie for a live server, and would refuse to start again.
        threading.Thread(target=server.wait, name="postgres-reaper", daemon=True).start()

    def _failure(self, verb: str) -> PostgresUnavailable:
        last_lines = self._log.read_text(errors="replace").splitlines()[-10:]
        cause = cause_in("\n".join(last_lines))
        return PostgresUnavailable(
            f"The private Postgres in {self.data_dir} did not {verb} ({cause}). "
            "Mend that, or set DATABASE_URL."
        )
