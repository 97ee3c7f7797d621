"""/api/cases"""

import asyncio
import time
from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Security
from fastapi.responses import JSONResponse
from fastapi.security import APIKeyHeader

from sayso_bot.api import models
from sayso_bot.api.guards import GuardedRoute
from sayso_bot.cases import deciding, reading, starting
from sayso_bot.cases.desk import Desk
from sayso_bot.rules import ids
from sayso_bot.rules.case import Case, Status
from sayso_bot.rules.errors import Conflict, NotAllowed
from sayso_bot.rules.voting import Ballot
from sayso_bot.store import audit, cases, listings

MAX_WAIT = 3600
_DRAIN_WAIT = 2  # seconds that a cancel or a restart waits for the running node
_MOST_EVENTS = 1000

# GuardedRoute checks the key. The scheme is here for the OpenAPI document.
_KEY = Security(APIKeyHeader(name="X-API-Key", auto_error=False))
router = APIRouter(prefix="/api/cases", route_class=GuardedRoute, dependencies=[_KEY])


@router.post("", status_code=201)
async def start(request: Request, body: models.Start) -> JSONResponse:
    caller = request.state.caller
    if caller.id:
        raise NotAllowed("An approver's key cannot start a case. Use SAYSO_API_KEY.")
    desk = _desk(request)
    case, new = await starting.start(desk, starting.Request(**dict(body)), caller.route)
    return _json(desk, case, None, 201) if new else await _with_state(desk, case)


@router.get("")
async def list_cases(
    request: Request,
    status: Annotated[Literal[Status, ""], models.Lowered] = "",
    graph: str | None = None,
    cursor: Annotated[int | None, Query(ge=0, lt=2**63)] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> JSONResponse:
    """Newest first. Pass an answer's `next` as `cursor` for the following page."""
    desk = _desk(request)
    scope = reading.scope_of(desk, await desk.identify(request.state.caller))
    graph = (graph or "").replace("\x00", "").strip() or None
    async with desk.pool.connection() as conn:
        found = await listings.newest(
            conn, scope, limit + 1, status=status or None, graph=graph, before=cursor
        )
    page = [models.case_json(case, desk.policy(case), state) for _, case, state in found[:limit]]
    more = str(found[limit - 1][0]) if len(found) > limit else None
    return JSONResponse({"cases": page, "next": more})


@router.get("/{id}")
async def get_case(
    request: Request, id: str, wait: Annotated[float, Query(ge=0, le=MAX_WAIT)] = 0
) -> JSONResponse:
    desk = _desk(request)
    id = await _meant(request, id)
    case, state = await _until(request, id, wait, lambda c: c.ended or c.status == "failed")
    return _json(desk, case, state)


@router.get("/{id}/events")
async def get_events(request: Request, id: str) -> JSONResponse:
    case, _ = await _until(request, await _meant(request, id), 0, bool)
    async with _desk(request).pool.connection() as conn:
        events = await audit.timeline(conn, case.id, _MOST_EVENTS)
    earlier = max(case.events - len(events), 0)
    return JSONResponse({"events": list(map(models.event_json, events)), "earlier": earlier})


@router.post("/{id}/decision")
async def decide(request: Request, id: str, body: models.Decide) -> JSONResponse:
    desk = _desk(request)
    ballot = Ballot(body.action, body.expected_version, body.values, body.reason, body.text)
    case = await deciding.decide(desk, await _meant(request, id), request.state.caller, ballot)
    return await _with_state(desk, case)


@router.post("/{id}/retry")
async def retry(request: Request, id: str, body: models.InEpoch) -> JSONResponse:
    desk, id = _desk(request), await _meant(request, id)
    case = await deciding.retry(desk, id, request.state.caller, body.expected_epoch)
    return await _with_state(desk, case)


@router.post("/{id}/cancel")
async def cancel(request: Request, id: str, body: models.InEpoch) -> JSONResponse:
    desk, caller, id = _desk(request), request.state.caller, await _meant(request, id)
    return await _stopped(request, await deciding.cancel(desk, id, caller, body.expected_epoch))


@router.post("/{id}/restart")
async def restart(request: Request, id: str, body: models.Restart) -> JSONResponse:
    desk, caller, id = _desk(request), request.state.caller, await _meant(request, id)
    case = await deciding.restart(desk, id, caller, body.expected_epoch, body.input)
    return await _stopped(request, case)


async def _meant(request: Request, typed: str) -> str:
    async with _desk(request).pool.connection() as conn:
        return await listings.id_meant(conn, ids.case_id(typed))


async def _stopped(request: Request, asked: Case) -> JSONResponse:
    """202 while a node is still running."""
    if asked.stop is None:
        return await _with_state(_desk(request), asked)
    case, state = await _until(request, asked.id, _DRAIN_WAIT, lambda c: not c.stop)
    if case.status == "done" and case.epoch == asked.epoch:
        raise Conflict(f"Case {case.id} reached its end before the {asked.stop.kind}.", "ended")
    return _json(_desk(request), case, state, 202 if case.stop else 200)


async def _until(
    request: Request, id: str, seconds: float, reached: Callable[[Case], bool]
) -> tuple[Case, Any]:
    desk, deadline, pause = _desk(request), time.monotonic() + seconds, 0.02
    actor = await desk.identify(request.state.caller)
    while True:
        case, state = await reading.get(desk, id, actor)
        left = deadline - time.monotonic()
        if reached(case) or left <= 0:
            return case, state
        await asyncio.sleep(min(pause, left))
        pause = min(pause * 1.5, 0.25)


def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


async def _with_state(desk: Desk, case: Case) -> JSONResponse:
    async with desk.pool.connection() as conn:
        return _json(desk, case, await cases.state(conn, case.id))


def _json(desk: Desk, case: Case, state: Any, status: int = 200) -> JSONResponse:
    return JSONResponse(models.case_json(case, desk.policy(case), state), status)
