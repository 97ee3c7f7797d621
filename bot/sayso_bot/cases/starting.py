"""Starting a case, or adopting a paused thread as one."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sayso._plain import fingerprint
from sayso_bot.cases.desk import Desk
from sayso_bot.engines.hosted import schemas
from sayso_bot.engines.hosted.inspection import inspect_thread
from sayso_bot.engines.hosted.loading import LoadedGraph
from sayso_bot.rules import forms, ids, lifecycle
from sayso_bot.rules.case import Case
from sayso_bot.rules.errors import Conflict, Invalid, NotFound
from sayso_bot.store import cases


@dataclass(frozen=True)
class Request:
    graph: str
    input: Any = None
    thread_id: str | None = None
    id: str | None = None
    requester: str | None = None
    context: Any = None


async def start(desk: Desk, request: Request, route: str) -> tuple[Case, bool]:
    """The case, and whether it is new. The same request again is no error."""
    name = graph_named(desk.startable, request.graph)
    loaded = await desk.graphs.get(name, desk.sections[name])
    case = _new_case(desk, request, name)
    schemas.typed_context(loaded.shape, request.context)
    try:
        if case.adopted:
            await _check_thread(desk, loaded, case.thread_id)
        else:
            check_input(loaded, request.input)
        lifecycle.start(case, loaded.config, route)
        await desk.add(case)
    except Conflict:
        async with desk.pool.connection() as conn:
            existing = await cases.load(conn, case.id)
        if existing is None:
            raise
        if existing.request != case.request:
            message = f"Case {case.id} exists, from another request. Use a new id, or restart it."
            raise Conflict(message, "exists") from None
        return existing, False
    return case, True


def check_input(loaded: LoadedGraph, data: Any) -> None:
    if data is None:
        raise Invalid("input is missing. Give the graph's input.", "bad_input")
    # LangGraph keeps a state's top-level text in jsonb.
    if isinstance(data, dict):
        forms.check_storable({f"input.{k}": v for k, v in data.items() if isinstance(v, str)})
    typed = schemas.typed_input(loaded.shape, data)
    try:
        loaded.serde.dumps_typed(typed)
    except (TypeError, UnicodeError) as error:
        raise Invalid(f"input cannot be stored in a checkpoint: {error}.", "bad_input") from None


def graph_named(names: Collection[str], text: str) -> str:
    """The one of these graphs that `text` means, in any letter case."""
    alike = [name for name in names if ids.folded(name) == ids.folded(text.strip())]
    if text in alike or len(alike) == 1:
        return text if text in alike else alike[0]
    known = ", ".join(names)
    raise Invalid(f"There is no graph {text[:100]!r}. The graphs are: {known}.", "unknown_graph")


def _new_case(desk: Desk, request: Request, graph: str) -> Case:
    thread = request.thread_id
    if thread is not None and request.input is not None:
        raise Invalid("Give input to start a case, or thread_id to adopt a thread, not both.")
    forms.check_storable({"thread_id": thread})
    given = request.id if request.id is not None else thread
    try:
        case_id = ids.new_case_id(graph) if given is None else ids.case_id(given)
    except Invalid as error:
        hint = "" if request.id is not None else " This thread id is not, so give an id too."
        raise Invalid(error.message + hint, error.code) from None
    requester = None if request.requester is None else ids.user_id(request.requester, "requester")
    asked_for = [graph, request.input, thread, requester, request.context]
    return Case(
        id=case_id,
        graph=graph,
        section=graph,
        thread_id=f"{case_id}:1" if thread is None else thread,
        adopted=thread is not None,
        created_at=desk.clock.now(),
        request=fingerprint(json.dumps(asked_for, sort_keys=True)),
        input=request.input,
        context=request.context,
        requester=requester,
    )


async def _check_thread(desk: Desk, loaded: LoadedGraph, thread_id: str) -> None:
    async with desk.pool.connection() as conn:
        if owner := await cases.owner_of(conn, thread_id):
            raise Conflict(f"Thread {thread_id} belongs to case {owner}.", "thread_taken")
        live = await inspect_thread(loaded, conn, thread_id)
    if not live.exists:
        raise NotFound(
            f"There is no thread {thread_id[:200]} in Sayso's database. "
            "Your process must use a Postgres checkpointer on the same one."
        )
    if live.broken or not live.asks:
        cause = live.broken or "It is not paused at a question of this graph."
        raise Conflict(f"Thread {thread_id} cannot be adopted. {cause}", "not_paused")
