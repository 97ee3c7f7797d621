"""Starting a case: on a new thread, as a thread's next turn, or by adopting a paused thread."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sayso._plain import fingerprint
from sayso_bot.cases import naming, threads, work
from sayso_bot.cases.desk import Desk
from sayso_bot.cases.masking import off_the_loop
from sayso_bot.engines.base import Engine, Look, Start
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
    subject: str | None = None
    context: Any = None
    configurable: Mapping[str, Any] | None = None
    approvers: Sequence[str] | None = None


async def start(desk: Desk, request: Request, route: str) -> tuple[Case, bool]:
    """Return the case, and whether it is new. The same request again is no error."""
    name = graph_named(desk.startable, request.graph)
    config = desk.sections[name]
    engine = await desk.engines.get(name, config)
    case = await new_case(desk, request, name)
    if case.adopted:
        engine.check(None, request.context)
    else:
        check_input(engine, request.input, request.context)
    if request.thread_id is not None:
        earlier = await _place_on_thread(desk, engine, case, has_own_id=request.id is not None)
        if earlier:
            return earlier, False
    await off_the_loop(config, lifecycle.start, case, config, route)
    try:
        await desk.add(case)
    except Conflict:
        if earlier := await _same_request(desk, case):
            return earlier, False
        raise
    return case, True


async def _same_request(desk: Desk, case: Case) -> Case | None:
    """Return the stored case with this one's id, if any. It must come from the same request."""
    async with desk.pool.connection() as conn:
        existing = await cases.load(conn, case.id)
    if existing and existing.request_digest != case.request_digest:
        if existing.section == case.section:  # of another graph's case, the caller learns no more
            lifecycle.check_not_erased(existing)  # which has lost its request's fingerprint
        message = f"Case {case.id} exists, from another request. Use a new id, or restart it."
        raise Conflict(message, "exists")
    return existing


async def _place_on_thread(
    desk: Desk, engine: Engine, case: Case, *, has_own_id: bool
) -> Case | None:
    """Make `case` its thread's next, or return the case that this request has started before."""
    async with desk.pool.connection() as conn:
        history = await threads.history(conn, case.section, desk.policy(case), case.thread_id)
    if has_own_id:
        earlier = await _same_request(desk, case)
    else:
        case.id, last = history.next_id, history.last
        # The same words can be a new turn, but only once the last has ended.
        may_repeat = case.adopted or history.unfinished
        earlier = (
            last if may_repeat and last and last.request_digest == case.request_digest else None
        )
    if earlier and case.adopted and history.unfinished:
        await desk.enqueue(work.recheck(history.unfinished.id))  # it may have been moved on
    if earlier and (case.joined or history.unfinished):
        return earlier
    history.place_next(case)
    look = await engine.look(case.thread_id)
    if case.joined:
        case.found_thread = look.exists and not history.count
        was_used = look.exists or look.has_records or history.count
        case.scope = f"case {case.id}" if was_used else ""
        return None
    if earlier and not _asks_something_new(look, history):
        return earlier
    if earlier and has_own_id:
        message = f"Case {case.id} has ended, and its thread has paused again. Use a new id."
        raise Conflict(message, "exists")
    _check_paused(case.thread_id, look)
    case.scope = look.scope
    return None


def _asks_something_new(look: Look, history: threads.History) -> bool:
    asked = {question.pause.key for question in history.last.questions} if history.last else set()
    return any(paused.pause.key not in asked for paused in look.pauses)


def check_input(engine: Engine, data: Any, context: Any) -> None:
    if data is None:
        raise Invalid("input is missing. Give the graph's input.", "bad_input")
    engine.check(Start(data), context)


def graph_named(names: Collection[str], text: str) -> str:
    """Return the one of these graphs that `text` means, in any letter case."""
    alike = [name for name in names if ids.folded(name) == ids.folded(text.strip())]
    if text in alike or len(alike) == 1:
        return text if text in alike else alike[0]
    known = ", ".join(names)
    raise Invalid(f"There is no graph {text[:100]!r}. The graphs are: {known}.", "unknown_graph")


async def new_case(desk: Desk, request: Request, graph: str) -> Case:
    """Check a request, and make its case, which is neither started nor stored yet.

    It may ask Slack about the people whom the request names, so call it outside a transaction.
    """
    people = await naming.people_of(
        desk, desk.sections[graph], request.requester, request.approvers
    )
    thread = request.thread_id
    forms.check_storable({"thread_id": thread})
    case_id = ids.new_case_id(graph) if request.id is None else ids.case_id(request.id)
    asked_for = [graph, request.input, thread, people.requester, request.context]
    configurable = _checked_configurable(request.configurable or {})
    if configurable:  # without it, the fingerprint stays the one that stored cases have
        asked_for.append(configurable)
    subject = None if request.subject is None else ids.subject(request.subject)
    if subject:
        asked_for.append(subject)
    if people.named:
        asked_for.append(sorted(people.named))
    return Case(
        id=case_id,
        graph=graph,
        section=graph,
        thread_id=f"{case_id}:1" if thread is None else thread,
        adopted=thread is not None and request.input is None,
        joined=thread is not None and request.input is not None,
        created_at=desk.clock.now(),
        request_digest=fingerprint(json.dumps(asked_for, sort_keys=True)),
        input=request.input,
        context=request.context,
        subject=subject,
        configurable=configurable,
        requester=people.requester,
        named=people.named,
    )


def _checked_configurable(given: Mapping[str, Any]) -> dict[str, Any]:
    """Refuse the keys with which LangGraph finds a thread's state, since Sayso sets those."""
    for key in given:
        if key == "thread_id" or key.startswith(("checkpoint_", "__")):
            raise Invalid(f"configurable.{key[:100]} is set by Sayso. Leave it out.", "bad_input")
    # LangGraph copies top-level text into each checkpoint's metadata, which is jsonb.
    forms.check_storable({f"configurable.{k}": v for k, v in given.items() if isinstance(v, str)})
    return dict(given)


def _check_paused(thread_id: str, look: Look) -> None:
    if not look.exists:
        raise NotFound(
            look.obstacle
            or f"There is no thread {thread_id[:200]} in Sayso's database. "
            "Your process must use a Postgres checkpointer on the same one."
        )
    if look.obstacle or not look.pauses:
        cause = look.obstacle or "It is not paused at a question of this graph."
        raise Conflict(f"Thread {thread_id} cannot be adopted. {cause}", "not_paused")
