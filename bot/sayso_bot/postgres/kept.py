"""A project's own cluster: it keeps its data, and the project's processes share it."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from . import account, binaries, folders
from .cluster import Cluster
from .errors import PostgresUnavailable, explaining_os_errors
from .locks import is_held, locked


def kept_cluster_exists(project: Path) -> bool:
    return os.path.isdir(folders.kept_home(project) / "data")


@contextmanager
def kept_cluster(project: Path, say: Callable[[str], None] = lambda _: None) -> Iterator[Cluster]:
    """Start the project's server, or join it if it is running. The last one out stops it."""
    home = folders.kept_home(project)
    # One process comes or goes at a time, so none joins a server that is being stopped.
    door, users = home / "door.lock", home / "users.lock"

    def stop_if_last(cluster: Cluster) -> None:
        with locked(door):
            if not is_held(users):
                cluster.stop()

    with ExitStack() as stack:
        with explaining_os_errors("Point SAYSO_DATA_DIR at a folder that you can write to"):
            _make_home(home)
            with locked(door):
                cluster = Cluster(home, _binaries_for(home / "data", say), durable=True)
                stack.callback(stop_if_last, cluster)
                stack.enter_context(locked(users, shared=True))
                if not cluster.data_dir.exists():
                    say(f"Creating a private Postgres for this project in {home}")
                cluster.start()
        yield cluster


def _make_home(home: Path) -> None:
    if not account.can_reach(home):
        raise PostgresUnavailable(
            f"Postgres does not run as root, and the user `nobody` cannot reach {home}. "
            "Point SAYSO_DATA_DIR at a folder that it can reach, or set DATABASE_URL."
        )
    folders.make_passable(home)


def _binaries_for(data_dir: Path, say: Callable[[str], None]) -> Path:
    """Find the programs of the major version that wrote the data, since no other can read it."""
    if not data_dir.exists():
        return binaries.find(say)
    major = (data_dir / "PG_VERSION").read_text(errors="replace").strip()
    if not major.isdecimal():
        raise PostgresUnavailable(
            f"The data in {data_dir} is damaged: PG_VERSION names no version. "
            "Restore it from a backup, or set DATABASE_URL."
        )
    try:
        return binaries.find(say, int(major))
    except PostgresUnavailable as error:
        raise PostgresUnavailable(
            f"The data in {data_dir} needs Postgres {major}. {error}"
        ) from error
