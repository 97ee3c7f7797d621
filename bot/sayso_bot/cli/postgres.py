"""Which Postgres a command uses."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from sayso_bot import settings
from sayso_bot.cli.terminal import say
from sayso_bot.postgres import (
    PostgresUnavailable,
    kept_cluster,
    kept_cluster_exists,
    throwaway_cluster,
)
from sayso_bot.rules.errors import SetupError
from sayso_bot.store.diagnosis import has_database


@contextlib.contextmanager
def project_database(folder: Path, *, sandbox: bool = False) -> Iterator[str]:
    """Yield DATABASE_URL, or else the project's private cluster.

    There, sandbox cases are kept apart.
    """
    if url := settings.database_url():
        yield url
        return
    with _explained(), kept_cluster(folder, say) as cluster:
        yield cluster.ensure_database("sandbox" if sandbox else "sayso")


@contextlib.contextmanager
def existing_database(folder: Path, *, sandbox: bool) -> Iterator[str | None]:
    """Yield what `project_database` would, or None if it would have to make one.

    This is for commands that only look.
    """
    url = settings.database_url()
    if url or not kept_cluster_exists(folder):
        yield url
        return
    name = "sandbox" if sandbox else "sayso"
    with _explained(), kept_cluster(folder, say) as cluster:
        yield cluster.url(name) if has_database(cluster.url(), name) else None


@contextlib.contextmanager
def throwaway_database() -> Iterator[str]:
    with _explained(), throwaway_cluster(say) as cluster:
        yield cluster.ensure_database("sayso")


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except PostgresUnavailable as error:
        raise SetupError(str(error)) from None
