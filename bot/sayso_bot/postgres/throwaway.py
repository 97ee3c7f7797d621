"""A cluster for one run: the demo, the tests and the benchmark."""

import os
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from . import binaries, folders
from .cluster import Cluster
from .errors import PostgresUnavailable, explaining_os_errors
from .locks import locked, locked_if_free

_PREFIX = "sayso-throwaway-"


@contextmanager
def throwaway_cluster(
    say: Callable[[str], None] = lambda _: None, *, durable: bool = False
) -> Iterator[Cluster]:
    """Yield a new, running cluster that is removed on exit. It skips fsync unless `durable`."""
    with ExitStack() as stack:
        with explaining_os_errors("Point TMPDIR at a folder that you can write to"):
            bin_dir = binaries.find(say)
            parent = folders.temporary()
            _clear_leftovers(parent, bin_dir)
            home = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
            stack.enter_context(locked(home))
            folders.let_server_through(home)
            cluster = Cluster(home, bin_dir, durable=durable)
            stack.callback(_remove, cluster)
            cluster.start()
        yield cluster


def _remove(cluster: Cluster) -> None:
    cluster.stop()
    shutil.rmtree(cluster.data_dir.parent, ignore_errors=True)


def _clear_leftovers(parent: Path, bin_dir: Path) -> None:
    """Remove our clusters whose owners were killed, which shows in a lock that is free."""
    for home in parent.glob(f"{_PREFIX}*"):
        # A leftover that vanishes or resists is no reason to fail this run.
        with suppress(OSError, PostgresUnavailable):
            found = home.lstat()
            ours = stat.S_ISDIR(found.st_mode) and found.st_uid == os.geteuid()
            # An empty folder may be one whose owner is about to lock it.
            if ours and any(home.iterdir()):
                with locked_if_free(home) as lock:
                    if lock is not None:
                        _remove(Cluster(home, bin_dir, durable=False))
