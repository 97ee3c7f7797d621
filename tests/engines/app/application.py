"""An application that the crash test kills. It runs on any Python that has `sayso-graph`.

Each thread is stopped dead at a write of its own, so one SIGKILL catches many threads, each at
another point. A write is one to the checkpointer or the store, or a report to Sayso.
"""

import asyncio
import contextlib
import json
import os
import re
import sys
import threading
import time
from collections import Counter

import httpx

import sayso
from sayso._app.applying import Applied, Resume
from sayso._host import namespace
from tests.faults import shapes

ROOM = 100  # resumes at once, since one that is stopped keeps its place


class Tripwire:
    def __init__(self, points, trace):
        """`points` gives each thread the number of the write to stop at, and the side of it."""
        self.points, self.counts, self.stopped = points, Counter(), set()
        self.by_namespace = {namespace(thread): thread for thread in points}
        self.in_first_turn, self.claims, self.lock = set(), {}, threading.Lock()
        self.trace = os.open(trace, os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def stops(self, thread, kind, side, number):
        with self.lock:
            if thread not in self.stopped and self.points.get(thread) == [number, side]:
                self.stopped.add(thread)
                os.write(self.trace, f"{thread} {kind} {side}\n".encode())
            elif thread not in self.stopped and side == "after" and number:
                os.write(self.trace, f"{thread} {kind} written\n".encode())
            return thread in self.stopped

    def count(self, thread):
        with self.lock:
            if thread is None or thread in self.in_first_turn:
                return None
            self.counts[thread] += 1
            return self.counts[thread]

    def watch(self, owner, name, describe):
        write = getattr(owner, name)

        def watched(*args, **options):
            thread, kind = describe(*args)
            number = self.count(thread)
            if self.stops(thread, kind, "before", number):
                time.sleep(3600)
            result = write(*args, **options)
            if self.stops(thread, kind, "after", number):
                time.sleep(3600)
            return result

        async def awatched(*args, **options):
            thread, kind = describe(*args)
            number = self.count(thread)
            if self.stops(thread, kind, "before", number):
                await asyncio.sleep(3600)
            result = await write(*args, **options)
            if self.stops(thread, kind, "after", number):
                await asyncio.sleep(3600)
            return result

        watched.__wrapped__ = awatched.__wrapped__ = write
        setattr(owner, name, awatched if asyncio.iscoroutinefunction(write) else watched)

    def watch_storage(self, saver, store, prefix):
        def in_config(kind):
            return lambda config, *rest: (config["configurable"]["thread_id"], kind)

        self.watch(saver, f"{prefix}put", in_config("checkpoint"))
        self.watch(saver, f"{prefix}put_writes", in_config("writes"))
        self.watch(type(store), "put", lambda _, where, *rest: (self.by_namespace[where], "store"))

    def watch_reports(self):
        send = httpx.AsyncClient.request

        async def note_claims(client, method, path, **options):
            response = await send(client, method, path, **options)
            if path.endswith("/claim") and response.status_code == 200:
                self.claims[response.json()["id"]] = response.json()["thread_id"]
            return response

        def describe(client, method, path):
            if found := re.fullmatch(r"/api/answers/(.+)/outcome", path):
                return self.claims[found[1]], "outcome"
            return (path.rpartition("/")[2], "report") if method == "PUT" else (None, None)

        httpx.AsyncClient.request = note_claims
        self.watch(httpx.AsyncClient, "request", describe)


def connected(plan, saver, store):
    """Each shape's graph and its connection. A shape has a section of its own in Sayso."""
    for name in plan["shapes"]:
        shape = getattr(shapes, name)
        graph = shape.compile() if hasattr(shape, "compile") else shape
        graph = graph.copy({"checkpointer": saver, "store": store})
        new = [thread for thread in plan["new"] if thread.startswith(f"{name}-")]
        yield graph, sayso.connect(name, graph, concurrency=ROOM), shapes.SHAPES[name].input, new


def run_sync_on_sqlite(plan, wire):
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.store.sqlite import SqliteStore

    def first_turn(graph, approvals, input, thread):
        config = {"configurable": {"thread_id": thread}}
        with approvals.turn(config):
            graph.invoke(input, config)
            wire.in_first_turn.remove(thread)

    with contextlib.ExitStack() as stack:
        saver = stack.enter_context(SqliteSaver.from_conn_string("threads.db"))
        store = stack.enter_context(SqliteStore.from_conn_string("store.db"))
        store.setup()
        for conn in saver.conn, store.conn:
            conn.execute("pragma synchronous = off")  # only the process is killed
        wire.watch_storage(saver, store, "")
        for graph, approvals, input, new in connected(plan, saver, store):
            stack.enter_context(approvals.listening())
            for thread in new:
                threading.Thread(target=first_turn, args=(graph, approvals, input, thread)).start()
                while thread in wire.in_first_turn:
                    time.sleep(0.01)
        time.sleep(3600)


async def run_async_on_postgres(plan, wire):
    from concurrent.futures import ThreadPoolExecutor

    from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
    from langgraph.store.postgres.aio import AsyncPostgresStore

    async def first_turn(graph, approvals, input, thread):
        config = {"configurable": {"thread_id": thread}}
        async with approvals.turn(config):
            await graph.ainvoke(input, config)
            wire.in_first_turn.remove(thread)

    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(ROOM))
    async with (
        AsyncPostgresSaver.from_conn_string(plan["database"]) as saver,
        AsyncPostgresStore.from_conn_string(plan["database"]) as store,
        asyncio.TaskGroup() as tasks,
    ):
        await saver.setup()
        await store.setup()
        wire.watch_storage(saver, store, "a")
        for graph, approvals, input, new in connected(plan, saver, store):
            tasks.create_task(approvals.listen())
            for thread in new:
                tasks.create_task(first_turn(graph, approvals, input, thread))
                while thread in wire.in_first_turn:
                    await asyncio.sleep(0.01)


async def resend(resume):
    """Recover as a direct handler would: send the answer again, by its interrupt's id."""
    position, error = await resume._run(resume._command())
    return Applied("taken", position, error)


if __name__ == "__main__":
    plan = json.load(sys.stdin)
    wire = Tripwire(plan["points"], plan["trace"])
    wire.in_first_turn.update(plan["new"])
    wire.watch_reports()
    if plan["unguarded"]:
        Resume.apply = resend
    if plan["database"]:
        asyncio.run(run_async_on_postgres(plan, wire))
    else:
        run_sync_on_sqlite(plan, wire)
