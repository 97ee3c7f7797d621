"""Postgres from conda-forge, fetched once into the user's cache."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from . import folders
from .errors import PostgresUnavailable, cause_in, explaining_os_errors
from .locks import locked


def fetch(major: int, say: Callable[[str], None], other_fix: str) -> Path:
    """Download that major version unless it is cached, and return its bin folder."""
    cache = folders.downloads()
    prefix = cache / f"postgres-{major}"
    # Postgres has its prefix compiled in, so it cannot be built aside and renamed into place.
    complete = prefix / ".complete"
    with explaining_os_errors("Point XDG_CACHE_HOME at a folder that you can write to"):
        if complete.exists():
            return prefix / "bin"
        if find_spec("rattler") is None:
            raise PostgresUnavailable(
                f"No suitable Postgres was found. {other_fix}, install Sayso's `postgres` extra "
                "so that it can download one, or set DATABASE_URL."
            )
        say(f"Downloading Postgres {major} from conda-forge into {prefix} (about 40 MB, once)")
        folders.make_passable(cache)
        with locked(cache / "download.lock"):
            if not complete.exists():
                _install(major, prefix, other_fix)
                complete.touch()
    return prefix / "bin"


def _install(major: int, prefix: Path, other_fix: str) -> None:
    shutil.rmtree(prefix, ignore_errors=True)
    script = Path(__file__).with_name("install_from_conda.py")
    with tempfile.TemporaryDirectory(dir=prefix.parent, ignore_cleanup_errors=True) as scratch:
        # A process of its own has its own event loop, and a umask that lets `nobody` run the files.
        result = subprocess.run(
            [sys.executable, "-P", script, f"postgresql {major}.*", prefix, scratch],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            umask=0o022,
        )
    if result.returncode != 0:
        raise PostgresUnavailable(
            f"Postgres {major} could not be downloaded from conda-forge "
            f"({cause_in(result.stderr)}). {other_fix}, try again, or set DATABASE_URL."
        )
