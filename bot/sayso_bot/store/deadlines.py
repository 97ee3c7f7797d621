"""A time limit on the use of a connection.

A proxy can keep a connection open and forward nothing. Postgres's own timeouts then never reach
us, and neither does a request to cancel, so the limit is kept on our side of the socket.
"""

import contextlib
import logging
import os
import socket
import threading
import time
from collections.abc import Iterator
from typing import Any

import psycopg

log = logging.getLogger(__name__)

SECONDS = 15


class Deadlines:
    """Cuts a connection that has been in use for too long, which makes its query fail."""

    def __init__(self) -> None:
        self._due: dict[psycopg.BaseConnection[Any], float] = {}
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, name="sayso-deadlines", daemon=True).start()

    @contextlib.contextmanager
    def limit(self, conn: psycopg.BaseConnection[Any]) -> Iterator[None]:
        with self._lock:
            self._due[conn] = time.monotonic() + SECONDS
        try:
            yield
        finally:
            with self._lock:
                self._due.pop(conn, None)

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        while not self._closed.wait(1):
            with self._lock:
                for conn in [conn for conn, due in self._due.items() if due < time.monotonic()]:
                    del self._due[conn]
                    _cut(conn)


def _cut(conn: psycopg.BaseConnection[Any]) -> None:
    log.warning("Postgres has not answered for %s s, so the connection is closed", SECONDS)
    with (
        contextlib.suppress(OSError, psycopg.OperationalError),  # it has closed by itself
        socket.socket(fileno=os.dup(conn.fileno())) as wire,
    ):
        wire.shutdown(socket.SHUT_RDWR)
