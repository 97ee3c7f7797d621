"""Starting a case, or adopting a paused thread as one."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from sayso._plain import fingerprint
from sayso_bot.cases.desk import Desk
from sayso_bot.engines.base import Engine, Start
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
    configurable: Mapping[str, Any] | None = None


async def start(desk: Desk, request: Request, route: str) -> tuple[Case, bool]:
    """Return the case, and whether it is new. The same request again is no error."""
    name = graph_named(desk.startable, request.graph)
    config = desk.sections[name]
    engine = await desk.engines.get(name, config)
    case = _new_case(desk, request, name)
    try:
        if case.adopted:
            engine.check(None, request.context)
            await _check_thread(desk, engine, case.thread_id)
        else:
            check_input(engine, request.input, request.context)
        lifecycle.start(case, config, route)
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


def check_input(engine: Engine, data: Any, context: Any) -> None:
    if data is None:
        raise Invalid("input is missing. Give the graph's input.", "bad_input")
    engine.check(Start(data), context)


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
    configurable = _checked_configurable(request.configurable or {})
    if configurable:  # without it, the fingerprint stays the one that stored cases have
        asked_for.append(configurable)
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
        configurable=configurable,
        requester=requester,
    )


def _checked_configurable(given: Mapping[str, Any]) -> dict[str, Any]:
    """Refuse the keys with which LangGraph finds a thread's state, since Sayso sets those."""
    for key in given:
        if key in ("thread_id", "checkpoint_id", "checkpoint_ns", "checkpoint_map") or (
            key.startswith("__")
        ):
            raise Invalid(f"configurable.{key[:100]} is set by Sayso. Leave it out.", "bad_input")
    # LangGraph copies top-level text into each checkpoint's metadata, which is jsonb.
    forms.check_storable({f"configurable.{k}": v for k, v in given.items() if isinstance(v, str)})
    return dict(given)


async def _check_thread(desk: Desk, engine: Engine, thread_id: str) -> None:
    async with desk.pool.connection() as conn:
        if owner := await cases.owner_of(conn, thread_id):
            raise Conflict(f"Thread {thread_id} belongs to case {owner}.", "thread_taken")
    look = await engine.look(thread_id)
    if not look.exists:
        raise NotFound(
            f"There is no thread {thread_id[:200]} in Sayso's database. "
            "Your process must use a Postgres checkpointer on the same one."
        )
    if look.obstacle or not look.pauses:
        cause = look.obstacle or "It is not paused at a question of this graph."
        raise Conflict(f"Thread {thread_id} cannot be adopted. {cause}", "not_paused")
