"""File locks. The kernel frees them when their holder dies, so none is ever stale."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    """Open a path in order to lock it.

    A `.lock` file is created on demand; anything else must exist.
    """
    flags = os.O_RDWR | os.O_CREAT if path.suffix == ".lock" else os.O_RDONLY
    descriptor = os.open(path, flags, 0o600)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def locked(path: Path, *, shared: bool = False) -> Iterator[None]:
    """Wait for the lock on a file or folder, and hold it."""
    with _opened(path) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        try:
            yield
        finally:
            # Closing is not enough: a forked child would keep the lock.
            fcntl.flock(descriptor, fcntl.LOCK_UN)


@contextmanager
def locked_if_free(path: Path) -> Iterator[int | None]:
    """Yield the lock's descriptor, or None if it is held.

    A child that inherits it keeps the lock.
    """
    with _opened(path) as descriptor:
        free = True
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            free = False
        yield descriptor if free else None


def is_held(path: Path) -> bool:
    with locked_if_free(path) as descriptor:
        return descriptor is None
