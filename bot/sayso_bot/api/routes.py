"""The routes under /api/cases."""

import asyncio
import time
from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import Query, Request
from fastapi.responses import JSONResponse

from sayso_bot.api import access, models
from sayso_bot.api.access import case_for, desk_of
from sayso_bot.api.guards import guarded_router
from sayso_bot.cases import deciding, naming, public, reading, starting
from sayso_bot.cases.public import CaseReply
from sayso_bot.rules.case import Case, Status
from sayso_bot.rules.errors import Conflict, Invalid, NotAllowed, NotFound
from sayso_bot.rules.voting import Ballot
from sayso_bot.store import listings

MAX_WAIT = 3600
_DRAIN_WAIT = 2  # seconds that a cancel or a restart waits for the running node
_MOST_EVENTS = 1000
_LIST_TAKES = ("status", "graph", "requester", "cursor", "limit")

_REPEATED = {"model": CaseReply, "description": "The same request was made before"}
_STOPPING = {"model": CaseReply, "description": "The result of the last run is not recorded yet"}

router = guarded_router("/api/cases")


@router.post("", status_code=201, response_model=CaseReply, responses={200: _REPEATED})
async def start(request: Request, body: models.Start) -> JSONResponse:
    """Start a case, or adopt a paused thread as one."""
    graph = access.graph_for(request, body.graph, "start")
    wanted = starting.Request(**{**dict(body), "graph": graph})
    case, new = await starting.start(desk_of(request), wanted, request.state.caller.route)
    return await _json(request, case, None, 201) if new else await _with_state(request, case)


@router.get("", response_model=models.CasePage)
async def list_cases(
    request: Request,
    status: Annotated[Literal[Status, ""], models.Lowered] = "",
    graph: str = "",
    requester: str = "",
    cursor: Annotated[int | None, Query(ge=0, lt=2**63)] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> JSONResponse:
    """List cases, newest first. Pass an answer's `next` as `cursor` for the following page."""
    desk, scope = desk_of(request), await access.scope_for(request)
    if unknown := set(request.query_params) - set(_LIST_TAKES):
        takes = ", ".join(_LIST_TAKES)
        raise Invalid(f"There is no filter {min(unknown)[:100]!r}. This route takes: {takes}.")
    try:
        named = await reading.graph_meant(desk, scope, graph)
    except Invalid as mistake:  # no error, since a caller may poll for a graph that is to come
        return JSONResponse(models.CasePage(cases=[], next=None, mistake=mistake.message))
    person = await naming.person_id(desk, requester, "requester") if requester.strip() else None
    wanted = listings.Filters(status or None, named, person, before=cursor)
    found = await reading.newest(desk, scope, wanted, limit + 1)
    page = [await access.shown(request, case, state) for _, case, state in found[:limit]]
    more = str(found[limit - 1][0]) if len(found) > limit else None
    return JSONResponse(models.CasePage(cases=page, next=more))


@router.get("/{id}", response_model=CaseReply)
async def get_case(
    request: Request, id: str, wait: Annotated[float, Query(ge=0, le=MAX_WAIT)] = 0
) -> JSONResponse:
    """Return a case. With `wait`, wait up to that many seconds for it to end or fail."""
    async with case_for(request, id, "read") as case_id:
        case, state = await _until(
            request, case_id, wait, lambda c: c.ended or c.status == "failed"
        )
    return await _json(request, case, state)


@router.get("/{id}/events", response_model=models.Timeline)
async def get_events(request: Request, id: str) -> JSONResponse:
    """Return the case's timeline."""
    async with case_for(request, id, "read") as case_id:
        case, _ = await _until(request, case_id, 0, bool)
    events = await reading.timeline(desk_of(request), case, _MOST_EVENTS)
    earlier = max(case.events - len(events), 0)
    shown = [public.event_json(event) for event in events]
    return JSONResponse(models.Timeline(events=shown, earlier=earlier))


@router.post("/{id}/decision", response_model=CaseReply)
async def decide(request: Request, id: str, body: models.Decide) -> JSONResponse:
    """Vote as the person whose key this is."""
    caller = request.state.caller
    ballot = Ballot(body.action, body.expected_version, body.values, body.reason, body.text)
    try:
        async with case_for(request, id, "read") as case_id:
            case = await deciding.decide(desk_of(request), case_id, caller, ballot)
    except NotFound:
        # This is said whether or not the case exists, so it gives nothing away.
        if caller.id and not await access.has_a_say(request):
            raise NotAllowed("You are not an approver for any graph.") from None
        raise
    return await _with_state(request, case)


@router.post("/{id}/retry", response_model=CaseReply)
async def retry(request: Request, id: str, body: models.InEpoch) -> JSONResponse:
    """Run a failed case again, in the same epoch."""
    desk, caller = desk_of(request), request.state.caller
    async with case_for(request, id, "manage") as case_id:
        case = await deciding.retry(desk, case_id, caller, body.expected_epoch)
    return await _with_state(request, case)


@router.post("/{id}/cancel", response_model=CaseReply, responses={202: _STOPPING})
async def cancel(request: Request, id: str, body: models.InEpoch) -> JSONResponse:
    """End the case."""
    desk, caller = desk_of(request), request.state.caller
    async with case_for(request, id, "manage") as case_id:
        case = await deciding.cancel(desk, case_id, caller, body.expected_epoch)
    return await _stopped(request, case)


@router.post("/{id}/restart", response_model=CaseReply, responses={202: _STOPPING})
async def restart(request: Request, id: str, body: models.Restart) -> JSONResponse:
    """Begin a new epoch, with new input or the last."""
    desk, caller = desk_of(request), request.state.caller
    async with case_for(request, id, "manage") as case_id:
        case = await deciding.restart(desk, case_id, caller, body.expected_epoch, body.input)
    return await _stopped(request, case)


async def _stopped(request: Request, asked: Case) -> JSONResponse:
    """Answer a cancel or a restart: with 202 until the result of the last run is recorded."""
    if asked.stop is None:
        return await _with_state(request, asked)
    case, state = await _until(request, asked.id, _DRAIN_WAIT, lambda c: not c.stop)
    if case.status == "done" and case.epoch == asked.epoch:
        raise Conflict(f"Case {case.id} reached its end before the {asked.stop.kind}.", "ended")
    return await _json(request, case, state, 202 if case.stop else 200)


async def _until(
    request: Request, id: str, seconds: float, reached: Callable[[Case], bool]
) -> tuple[Case, Any]:
    """Read a case again until it has got there, the time is up, or the client has hung up."""
    desk, deadline, pause = desk_of(request), time.monotonic() + seconds, 0.02
    actor = await desk.identify(request.state.caller)
    while True:
        case, state = await reading.get(desk, id, actor)
        left = deadline - time.monotonic()
        if reached(case) or left <= 0 or await request.is_disconnected():
            return case, state
        await asyncio.sleep(min(pause, left))
        pause = min(pause * 1.5, 0.25)


async def _with_state(request: Request, changed: Case) -> JSONResponse:
    await reading.make_whole(desk_of(request), changed)
    case = await access.part_for(request, changed)
    return await _json(request, case, await reading.state_of(desk_of(request), case))


async def _json(request: Request, case: Case, state: Any, status: int = 200) -> JSONResponse:
    return JSONResponse(await access.shown(request, case, state), status)
