"""Finding the Postgres programs: the machine's own, else conda-forge's."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from glob import glob
from pathlib import Path

from . import account, download
from .errors import PostgresUnavailable

OLDEST_MAJOR = 14
_DOWNLOADED_MAJOR = 17
_PROGRAMS = ("postgres", "initdb", "pg_ctl")
_USUAL_PLACES = (
    "/usr/lib/postgresql/*/bin",
    "/usr/pgsql-*/bin",
    "/opt/homebrew/opt/postgresql@*/bin",
    "/usr/local/opt/postgresql@*/bin",
)


def find(say: Callable[[str], None], major: int | None = None) -> Path:
    """Return a folder of Postgres programs; of exactly that major version, if one is given."""
    wanted = f"Postgres {major}" if major else f"Postgres {OLDEST_MAJOR} or later"

    def fits(folder: Path) -> bool:
        found = major_of(folder)
        return found is not None and (found == major if major else found >= OLDEST_MAJOR)

    chosen = os.environ.get("SAYSO_POSTGRES_BIN", "").strip()
    if chosen and chosen != "conda-forge":
        folder = Path(chosen).expanduser().resolve()
        if not fits(folder):
            raise PostgresUnavailable(
                f"SAYSO_POSTGRES_BIN names {folder}, which {_describe(folder)}. "
                f"Point it at the bin folder of {wanted}, unset it, or set DATABASE_URL."
            )
        return folder
    if not chosen and (installed := next(filter(fits, _on_this_machine()), None)):
        return installed

    fix = f"Install {wanted}{' and unset SAYSO_POSTGRES_BIN' if chosen else ''}"
    folder = download.fetch(major or _DOWNLOADED_MAJOR, say, fix)
    if not fits(folder):
        raise PostgresUnavailable(
            f"The download in {folder.parent} {_describe(folder)}. "
            f"{fix}, remove that folder to download it again, or set DATABASE_URL."
        )
    return folder


def major_of(folder: Path) -> int | None:
    """Return the major version of the server in a folder, or None if its account cannot run one."""
    try:
        if not all((folder / program).is_file() for program in _PROGRAMS):
            return None
        banner = account.run(folder / "postgres", "--version").stdout
    except OSError:
        return None
    version = re.search(r"\(PostgreSQL\) (\d+)", banner)
    return int(version[1]) if version else None


def _describe(folder: Path) -> str:
    if major := major_of(folder):
        return f"holds Postgres {major}"
    who = "the user `nobody`" if account.is_root() else "you"
    return f"holds no postgres, initdb and pg_ctl that {who} can run"


def _on_this_machine() -> Iterator[Path]:
    if initdb := shutil.which("initdb"):
        yield Path(initdb).resolve().parent
    if pg_config := shutil.which("pg_config"):
        answer = subprocess.run([pg_config, "--bindir"], capture_output=True, text=True)
        if answer.returncode == 0:
            yield Path(answer.stdout.strip())
    for pattern in _USUAL_PLACES:
        yield from map(Path, sorted(glob(pattern), reverse=True))
