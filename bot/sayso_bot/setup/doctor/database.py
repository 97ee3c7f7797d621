"""Checks of Postgres, and of the cases and threads in it."""

import contextlib
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from typing import Any

import psycopg

from sayso_bot.config import GraphConfig
from sayso_bot.engines.hosted.engine import look_at
from sayso_bot.engines.hosted.loading import Graphs
from sayso_bot.rules.case import Case
from sayso_bot.rules.durations import counted
from sayso_bot.rules.errors import SetupError
from sayso_bot.setup.doctor.finding import Finding, some
from sayso_bot.store import diagnosis, graph_schema, listings, migrate, sections, thread_holds
from sayso_bot.store.database import Connection, address_of, first_connection
from sayso_bot.store.fence import GraphTables

Sections = Mapping[str, GraphConfig]
_PAGE = 200


async def check_database(
    url: str, current: Sections, graphs: Graphs, *, sandbox: bool
) -> AsyncIterator[Finding]:
    try:
        async with first_connection(url) as conn:
            address, schema = await address_of(conn, url), await graph_schema.find(conn)
            through = ", through a pooler" if address.behind_pooler else ""
            yield Finding("ok", "database", f"Postgres answers{through}.")
            pending = await migrate.pending(conn)
            yield await _migrations(conn, pending)
            with contextlib.closing(GraphTables(address, schema)) as tables:
                if not pending:
                    await sections.check_owner(conn, sandbox=sandbox)
                    for finding in await _waiting_cases(conn, tables, current, graphs):
                        yield finding
                    if unclaimed := await thread_holds.count_unclaimed(conn):
                        what = f"No application has picked up {counted(unclaimed, 'answer')}."
                        fix = "Check that it runs, and that it calls approvals.listen()."
                        yield Finding("warning", "cases", f"{what} {fix}")
                unowned = await diagnosis.unowned_threads(conn, schema)
                for finding in await _unowned_threads(unowned, tables, current, graphs):
                    yield finding
    except SetupError as error:
        yield Finding("fault", "database", str(error))
    except psycopg.Error as error:
        cause = str(error).partition("\n")[0]
        yield Finding("fault", "database", f"{cause}. Check DATABASE_URL and its user's rights.")


async def _migrations(conn: Connection, pending: list[str]) -> Finding:
    if not pending:
        return Finding("ok", "migrations", "The tables are up to date.")
    if await diagnosis.may_create_tables(conn):
        return Finding("warning", "migrations", f"{some(pending)} to come. `sayso serve` migrates.")
    fix = "Grant it CREATE on the database and on its public schema."
    return Finding("fault", "migrations", f"DATABASE_URL's user may not create tables. {fix}")


async def _waiting_cases(
    conn: Connection, tables: GraphTables, current: Sections, graphs: Graphs
) -> list[Finding]:
    # A case keeps its last config when its section leaves sayso.toml.
    stored = {n: GraphConfig.model_validate(c) for n, c in (await sections.known(conn)).items()}
    known, seen, before = {**stored, **current}, 0, None
    scope = listings.Scope(list(known))
    stuck: dict[str, list[str]] = defaultdict(list)
    while page := await listings.newest(
        conn, scope, listings.Filters(status="waiting", before=before), _PAGE
    ):
        for _, case, _ in page:
            if cause := await _obstacle(tables, case, known[case.section], graphs):
                stuck[cause].append(case.id)
        seen, before = seen + len(page), page[-1][0]
    faults = [Finding("fault", "cases", f"{some(ids)}: {cause}") for cause, ids in stuck.items()]
    return faults or [Finding("ok", "cases", f"{counted(seen, 'waiting case')}, none stuck.")]


async def _obstacle(tables: GraphTables, case: Case, section: GraphConfig, graphs: Graphs) -> str:
    config = section if case.graph == case.section else section.for_follow_up(case.graph)
    if config.place != "hosted":
        return ""
    try:
        loaded = await graphs.get(case.section, config)
    except SetupError as error:
        return f"Their graph does not load. Mend it, or cancel them. {error}"
    live = await look_at(loaded, tables, case.thread_id)
    if not live.exists:
        return "The thread's checkpoints are gone. Restore them, or restart the case."
    gone = (q.node for q in case.open_questions if "/" in q.node and _lacks(loaded.shape, q.node))
    if node := next(gone, None):
        return f"The present code has no node {node}. Bring it back, or restart the case."
    return live.obstacle or ""


async def _unowned_threads(
    unowned: list[tuple[str, bool]], tables: GraphTables, current: Sections, graphs: Graphs
) -> list[Finding]:
    loaded = [g for name, section in current.items() if (g := graphs.ready(name, section))]
    ours: dict[str, list[str]] = defaultdict(list)
    foreign = []
    for thread_id, interrupted in unowned:
        for graph in loaded:
            live = await look_at(graph, tables, thread_id)
            if live.pauses and not live.obstacle:
                ours[graph.name].append(thread_id)
                break
        else:
            foreign += [thread_id] if interrupted else []
    findings = [
        Finding(
            "fault",
            "threads",
            f"{some(ids)}: paused, but no case owns it, so nobody is being asked. "
            f"Adopt each: sayso start {name} --thread-id THREAD",
        )
        for name, ids in ours.items()
    ]
    if foreign:
        message = "paused in a graph that sayso.toml lacks. If Sayso should ask, add it and adopt."
        findings.append(Finding("warning", "threads", f"{some(foreign)}: {message}"))
    return findings or [Finding("ok", "threads", "No paused thread lacks a case.")]


def _lacks(graph: Any, path: str) -> bool:
    """Say whether a graph is seen to lack a node.

    A subgraph that a function calls is hidden until it runs.
    """
    for name in path.split("/"):
        if not hasattr(graph, "nodes"):
            return False
        if name not in graph.nodes:
            return True
        graph = graph.nodes[name].bound
    return False
