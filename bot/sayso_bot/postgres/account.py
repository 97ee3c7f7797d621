"""The account that runs Postgres: ours, or `nobody` when we are root, whom Postgres refuses."""

import os
import pwd
import subprocess
from pathlib import Path
from typing import Any

from .errors import PostgresUnavailable

# Nothing else is passed on: PG* variables would redirect the server, and the rest holds secrets.
_INHERITED = ("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


def is_root() -> bool:
    return os.geteuid() == 0


def server_ids() -> tuple[int, int]:
    """Return the user and group that the server runs as."""
    if not is_root():
        return os.geteuid(), os.getegid()
    try:
        nobody = pwd.getpwnam("nobody")
    except KeyError:
        raise PostgresUnavailable(
            "Postgres does not run as root, and there is no user `nobody` to run it as. "
            "Run Sayso as an ordinary user, or set DATABASE_URL."
        ) from None
    return nobody.pw_uid, nobody.pw_gid


def process_options() -> dict[str, Any]:
    """Return the `subprocess` arguments that run a program as the server's account."""
    env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    options = {"env": env | {"LC_ALL": "C"}, "cwd": "/", "stdin": subprocess.DEVNULL}
    if not is_root():
        return options
    user, group = server_ids()
    return options | {"user": user, "group": group, "extra_groups": []}


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, capture_output=True, text=True, errors="replace", **process_options()
    )


def hand_over(folder: Path) -> None:
    if is_root():
        os.chown(folder, *server_ids())


def can_reach(folder: Path) -> bool:
    """Say whether the server could enter the folder, or the part of its path that exists so far."""
    if not is_root():
        return True
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    return run("/bin/sh", "-c", 'test -x "$0"', existing).returncode == 0
