"""Where data, downloads and sockets live."""

import hashlib
import os
import re
import stat
import tempfile
from pathlib import Path

from . import account
from .errors import PostgresUnavailable

_SYSTEM_TEMP = Path("/tmp")
# A socket's path is limited to 103 bytes on macOS, and a comma would make it a list of hosts.
_FIT_FOR_A_SOCKET = re.compile(r"[\w./-]{1,88}", re.ASCII)


def kept_home(project: Path) -> Path:
    """Return the folder of a project's cluster, which need not exist yet."""
    project = project.resolve()
    label = re.sub(r"[^A-Za-z0-9]+", "-", project.name)[:16].strip("-") or "project"
    name = f"{label}-{_digest(project)}"
    if chosen := os.environ.get("SAYSO_DATA_DIR", "").strip():
        return Path(chosen).expanduser().resolve() / name
    homes = [base / name for base in _bases("XDG_DATA_HOME", "~/.local/share", "/var/lib")]
    # Data that exists wins, so that setting XDG_DATA_HOME later does not hide it.
    return next(filter(os.path.isdir, homes), None) or _first_reachable(homes)


def downloads() -> Path:
    return _first_reachable(_bases("XDG_CACHE_HOME", "~/.cache", "/var/cache"))


def temporary() -> Path:
    return _first_reachable([Path(tempfile.gettempdir()).resolve(), _SYSTEM_TEMP])


def socket_folder(home: Path) -> Path:
    """Return the folder for a cluster's socket.

    It is the same for every process and every run, so that the cluster's URL never changes.
    """
    inside = home / "socket"
    if _FIT_FOR_A_SOCKET.fullmatch(str(inside)):
        return inside
    return _SYSTEM_TEMP / f"sayso-socket-{_digest(home)}"


def make_passable(folder: Path) -> None:
    """Create a folder and its parents so that the server gets through, whatever the umask."""
    if not folder.is_dir():
        make_passable(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
        let_server_through(folder)


def let_server_through(folder: Path) -> None:
    if account.is_root():
        folder.chmod(0o711)


def make_private(folder: Path) -> None:
    """Create a folder for the server alone. Whoever can enter the socket's needs no password."""
    try:
        folder.mkdir(mode=0o700)
    except FileExistsError:
        pass
    else:
        account.hand_over(folder)
    found, (user, _) = folder.lstat(), account.server_ids()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != user or found.st_mode & 0o077:
        raise PostgresUnavailable(
            f"{folder} is open to other users, or is theirs, so Postgres will not use it. "
            "Remove it, or set DATABASE_URL."
        )


def _bases(variable: str, usual: str, for_root: str) -> list[Path]:
    # Root's home is closed to `nobody`, so root falls back on the system's folders.
    fallback = Path(for_root if account.is_root() else os.path.expanduser(usual))
    chosen = Path(os.environ.get(variable, ""))
    bases = [chosen, fallback] if chosen.is_absolute() else [fallback]
    return [base.resolve() / "sayso" for base in bases]


def _first_reachable(folders: list[Path]) -> Path:
    return next(filter(account.can_reach, folders[:-1]), folders[-1])


def _digest(path: Path) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:12]
