"""Runs inside a replica, and stops each case dead at a chosen write, until the test kills it.

So one SIGKILL catches many cases, each at another point. Writes are seen at the database driver
and at the HTTP clients, so the product has no hooks and a new kind of write is covered unasked.
"""

import asyncio
import contextlib
import os
import re
import threading
import time
from collections import Counter

import httpx
import psycopg
from slack_sdk.web.async_client import AsyncWebClient

from sayso._host import namespace
from sayso_bot import app
from sayso_bot.store import database, fence

ANY = "any"
ROOM = 70  # a case that is held keeps its connection and its worker

# A case's id, the UUID that it has on an Agent Server, or its namespace in LangGraph's store.
_CASE = re.compile(r"crash-\d{4}|[0-9a-f]{8}-dead-4000-8000-\d{12}|(?<=sayso\.)[0-9a-f]{32}")
_BY_NAMESPACE = {namespace(f"crash-{n:04}:1")[1]: f"crash-{n:04}" for n in range(2000)}
_WRITE = re.compile(r"sayso\.(take_lease)|(?:insert into|update) ([a-z_.]+)\s", re.IGNORECASE)
_SAVES_A_CASE = re.compile(r"(insert into|update) sayso\.cases\s+(\(|set\s+status)")


class Tripwire:
    def __init__(self, plan, trace_path):
        """`plan` gives cases their point: a kind of write or ANY, which of those, and the side."""
        self.plan, self.trace_path = plan, trace_path

    def __call__(self):
        self.counts, self.held, self.lock = Counter(), set(), threading.Lock()
        self.trace = os.open(self.trace_path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        for name in "execute", "executemany":
            self._wrap(psycopg.AsyncCursor, name, _statement)
            self._wrap_blocking(psycopg.Cursor, name)
        self._wrap(AsyncWebClient, "api_call", _slack_call)
        self._wrap(httpx.AsyncClient, "send", _server_call)
        self._wrap_commit()
        app.Pool = lambda address, purpose, size, patience: database.Pool(
            address, purpose, ROOM, patience
        )
        fence.CONNECTIONS = ROOM
        app._SLACK_CONCURRENCY = 3 * ROOM

    def _wrap(self, owner, name, describe):
        original = getattr(owner, name)

        async def wrapped(this, *args, **kwargs):
            case, kind = _case_and_kind(*describe(*args, **kwargs))
            if not case:
                return await original(this, *args, **kwargs)
            side = self._count(case, kind)
            await self._pass(case, kind, "before", side)
            answer = await original(this, *args, **kwargs)
            if kind == "save_case":  # it is written when its transaction commits
                this.connection.saved = case, side
            else:
                await self._pass(case, kind, "after", side)
            return answer

        setattr(owner, name, wrapped)

    def _wrap_commit(self):
        original = psycopg.AsyncConnection.commit

        async def commit(conn):
            case, side = vars(conn).pop("saved", (None, None))
            await original(conn)
            if case:
                await self._pass(case, "save_case", "after", side)

        psycopg.AsyncConnection.commit = commit

    def _wrap_blocking(self, owner, name):
        """LangGraph's tables are written on threads, in a pipeline."""
        original = getattr(owner, name)

        def wrapped(this, *args, **kwargs):
            case, kind = _case_and_kind(*_statement(*args, **kwargs))
            if not case:
                return original(this, *args, **kwargs)
            side = self._count(case, kind)
            while self._is_held(case, kind, "before", side):
                time.sleep(3600)
            answer = original(this, *args, **kwargs)
            if side:
                this.connection._pipeline.sync()  # until then it is not committed
            while self._is_held(case, kind, "after", side):
                time.sleep(3600)
            return answer

        setattr(owner, name, wrapped)

    def _count(self, case, kind):
        """The side of this write on which its case is to stop, if any."""
        with self.lock:
            self.counts.update([(case, kind), (case, ANY)])
            wanted, nth, side = self.plan.get(case, (None, 0, None))
            return side if wanted in (kind, ANY) and self.counts[case, wanted] == nth else None

    async def _pass(self, case, kind, side, stop_at):
        while self._is_held(case, kind, side, stop_at):
            with contextlib.suppress(asyncio.CancelledError):  # the dead do not time out
                await asyncio.sleep(3600)

    def _is_held(self, case, kind, side, stop_at):
        if case not in self.held and side == stop_at:
            self.held.add(case)
            os.write(self.trace, f"{case} {kind} {side}\n".encode())
        if case not in self.held and side == "after":
            os.write(self.trace, f"{case} {kind} written\n".encode())
        return case in self.held


def _case_and_kind(kind, text):
    found = kind and _CASE.search(text)
    return (_BY_NAMESPACE.get(found[0], found[0]), kind) if found else (None, None)


def _statement(query, params=None, **options):
    text = query.decode() if isinstance(query, bytes) else str(query)
    if _SAVES_A_CASE.search(text):
        return "save_case", params["id"]
    found = _WRITE.search(text)
    return found and next(filter(None, found.groups())), found and f"{text} {params}"


def _slack_call(method, **options):
    return method in ("chat.postMessage", "chat.update") and method, str(options)


def _server_call(request, **options):
    kinds = {("POST", "runs"): "resume", ("PUT", "items"): "server_store"}
    kind = kinds.get((request.method, request.url.path.rpartition("/")[2]))
    return kind, kind and f"{request.url} {request.content}"


def read(trace_path):
    """Each write as (case, kind, "written"), and each stop as (case, kind, side)."""
    text = trace_path.read_text() if trace_path.exists() else ""
    return [tuple(line.split()) for line in text.split("\n")[:-1]]
