"""A real PgBouncer in transaction mode, in front of a test's database."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg
from psycopg.conninfo import conninfo_to_dict

from tests.processes import free_port
from tests.support import eventually


@contextlib.contextmanager
def pgbouncer(url):
    """Yields its address. It hands out sessions in turn, so nothing in a session can last."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "This test needs PgBouncer. On Debian: apt-get install pgbouncer"
    server, port = conninfo_to_dict(url), free_port()
    target = " ".join(f"{key}={server[key]}" for key in ("host", "port", "dbname", "user"))
    address = f"postgresql://sayso@127.0.0.1:{port}/pooled"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        settings = Path(folder, "pgbouncer.ini")
        settings.write_text(
            f"[databases]\npooled = {target}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
            f"listen_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\nserver_round_robin = 1\n"
        )
        as_user = ["-u", "nobody"] if os.geteuid() == 0 else []
        with subprocess.Popen([program, "-q", *as_user, settings]) as process:
            try:
                eventually(lambda: _open_several_sessions(address))
                yield address
            finally:
                process.kill()


def _open_several_sessions(address):
    with contextlib.suppress(psycopg.OperationalError), contextlib.ExitStack() as stack:
        for _ in range(3):
            stack.enter_context(psycopg.connect(address)).execute("select")
        return True
    return False
