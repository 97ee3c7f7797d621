"""Which Postgres a command uses."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

from sayso_bot import settings
from sayso_bot.rules.errors import SetupError
from sayso_bot.store.private import PostgresUnavailable, kept_cluster, throwaway_cluster


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextlib.contextmanager
def project_database(folder: Path, *, sandbox: bool = False) -> Iterator[str]:
    """DATABASE_URL, or the project's private cluster, where sandbox cases are kept apart."""
    if url := settings.database_url():
        yield url
        return
    with _explained(), kept_cluster(folder, say) as cluster:
        yield cluster.ensure_database("sandbox" if sandbox else "sayso")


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
