"""The routes for an application that runs its own graph."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, TypeVar

from fastapi import Path, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import Field
from starlette.convertors import PathConvertor, register_url_convertor
from typing_extensions import TypedDict

from sayso_bot.api import access, models
from sayso_bot.api.access import desk_of
from sayso_bot.api.guards import guarded_router
from sayso_bot.cases import reading
from sayso_bot.cases.application import claims, reporting, turns
from sayso_bot.cases.public import CaseReply
from sayso_bot.engines.app.reports import ClaimOutcome, Interrupt, Report
from sayso_bot.rules import forms, thread_holds
from sayso_bot.rules.case import Case
from sayso_bot.rules.errors import Invalid, SlackUnavailable

T = TypeVar("T")
_TOKEN = r"^[\w.-]{1,100}$"
ThreadId = Annotated[str, Path(min_length=1, max_length=500)]
ClaimId = Annotated[str, Path(pattern=_TOKEN)]

_THREAD = "/graphs/{graph}/threads/{thread_id:sayso_thread}"
_HOLD_SECONDS = thread_holds.LENGTH.total_seconds()
_TRY_EVERY = 0.15  # seconds
_CHECK_OPTIONS_FOR = 1  # seconds; after 3, the client would run its turn without a hold


class _AnyText(PathConvertor):
    """Matches line breaks too, so that they can be refused by name.

    Starlette's own `path` finds no route for one inside an id, and drops one at its end.
    """

    regex = r"[\s\S]*"


register_url_convertor("sayso_thread", _AnyText())


class CaseOptions(models.Body):
    """What a pause's case is opened with. They mean what they do when a case is started."""

    requester: str | None = None
    approvers: list[str] | None = None
    context: Any = None
    subject: str | None = None

    def options(self) -> thread_holds.Options:
        given = self.model_dump(include=set(CaseOptions.model_fields))
        return {key: value for key, value in given.items() if value is not None}


class Wait(models.Body):
    wait: Annotated[float, Field(ge=0, le=60)] = 0


class ThreadReport(Report, CaseOptions):
    """All that a thread asks now."""


class HoldRequest(Wait, CaseOptions):
    """Asks for a hold on a thread. With the `id` of one that was granted, it renews that."""

    id: Annotated[str | None, Field(pattern=_TOKEN)] = None


class ClaimRequest(Wait):
    """Asks for a claim.

    With `rechecks`, a claim may ask for a look at a thread whose question is reminded of.
    """

    rechecks: bool = False


class ThreadReply(TypedDict):
    """The thread's latest case, if it has ever had one."""

    case: CaseReply | None


class Renewed(TypedDict):
    """The hold lapses after this long, unless it is renewed."""

    hold_seconds: float


class HoldReply(ThreadReply, Renewed):
    """The hold that was granted.

    `unreported` holds the options of an earlier turn that died. Report its pause first.
    """

    id: str
    unreported: thread_holds.Options | None


class ClaimReply(Renewed):
    """An answer to give. Without `interrupt`, only look at the thread, and report `void`.

    With `taken`, the thread took the answer before it failed: carry the run on without it.
    """

    id: str
    case: str | None
    thread_id: str
    interrupt: Interrupt | None
    resume: Any
    attempt: int
    taken: bool


router = guarded_router("/api")


@router.put(_THREAD, response_model=ThreadReply)
async def report(request: Request, graph: str, thread_id: ThreadId, body: ThreadReport) -> Response:
    """Say what a thread asks. What is no longer listed is withdrawn."""
    section, route = _section(request, graph, thread_id), request.state.caller.route
    case = await reporting.report(desk_of(request), section, thread_id, body, body.options(), route)
    return JSONResponse(ThreadReply(case=await _shown(request, case)))


@router.post(f"{_THREAD}/hold", response_model=HoldReply)
async def hold(request: Request, graph: str, thread_id: ThreadId, body: HoldRequest) -> Response:
    """Hold a thread for a turn, or renew the hold. No answer of a held thread can be claimed."""
    desk, section = desk_of(request), _section(request, graph, thread_id)
    hold_id = body.id or secrets.token_hex(16)
    # Bad options are refused before the turn runs. A hold must not depend on Slack, though.
    with contextlib.suppress(SlackUnavailable, TimeoutError):
        async with asyncio.timeout(_CHECK_OPTIONS_FOR):
            await reporting.draft(desk, section, thread_id, body.options())
    granted = await _within(
        request, body.wait, lambda: turns.hold(desk, section, thread_id, hold_id, body.options())
    )
    if granted is None:
        raise thread_holds.thread_held(thread_id)
    case = await _shown(request, granted.case)
    return JSONResponse(
        HoldReply(id=hold_id, hold_seconds=_HOLD_SECONDS, case=case, unreported=granted.unreported)
    )


@router.delete(f"{_THREAD}/hold", status_code=204)
async def release(
    request: Request,
    graph: str,
    thread_id: ThreadId,
    id: Annotated[str | None, Query(pattern=_TOKEN)] = None,
) -> None:
    """End a turn's hold. With `id`, a hold that has passed to another turn is left alone."""
    await turns.release(desk_of(request), _section(request, graph, thread_id), thread_id, id)


@router.post(
    "/graphs/{graph}/answers/claim",
    response_model=ClaimReply,
    responses={204: {"description": "There is nothing to claim"}},
)
async def claim(request: Request, graph: str, body: ClaimRequest) -> Response:
    """Take an answer to give to its thread, which is then held."""
    desk, section = desk_of(request), _section(request, graph)
    found = await _within(
        request, body.wait, lambda: claims.claim(desk, section, rechecks=body.rechecks)
    )
    if found is None:
        return Response(status_code=204)
    handover = found.handover
    reply = {
        "id": found.id,
        "case": found.case_id,
        "thread_id": found.thread_id,
        "interrupt": handover and handover.interrupt.model_dump(),
        "resume": handover and handover.resume,
        "attempt": handover.attempts if handover else 1,
        "taken": found.taken,
        "hold_seconds": _HOLD_SECONDS,
    }
    return JSONResponse(reply)


@router.post("/answers/{id}/renew")
async def renew(request: Request, id: ClaimId) -> Renewed:
    """Keep a claim. After a 409, stop the resume."""
    await claims.renew(desk_of(request), _sections(request), id)
    return Renewed(hold_seconds=_HOLD_SECONDS)


@router.post("/answers/{id}/outcome", response_model=CaseReply | None)
async def outcome(request: Request, id: ClaimId, body: ClaimOutcome) -> Response:
    """End a claim, and say what came of it."""
    desk, route = desk_of(request), request.state.caller.route
    case = await claims.finish(desk, _sections(request), id, body, route)
    return JSONResponse(await _shown(request, case))


def _section(request: Request, graph: str, thread_id: str = "") -> str:
    section = access.graph_for(request, graph, "resume")
    if desk_of(request).sections[section].place != "app":
        fix = f'Put runs_in = "app" in [graphs.{section}], in place of graph or server.'
        raise Invalid(f"Graph {section} does not run in an application. {fix}", "not_in_app")
    if "\n" in thread_id or "\r" in thread_id:
        raise Invalid("A thread id may not hold a line break.", "bad_id")
    forms.check_storable({"thread_id": thread_id})
    return section


def _sections(request: Request) -> list[str]:
    """Return the graphs whose claims this key may work on.

    Any other claim does not exist for it.
    """
    access.require(request, "resume")
    return [name for name in desk_of(request).sections if access.grant_of(request).covers(name)]


async def _within(
    request: Request, seconds: float, attempt: Callable[[], Awaitable[T | None]]
) -> T | None:
    """Try until there is a result, the time is up, the client has hung up or Sayso is stopping."""
    deadline = time.monotonic() + seconds
    while (found := await attempt()) is None and (left := deadline - time.monotonic()) > 0:
        await asyncio.sleep(min(_TRY_EVERY, left))
        if request.app.state.stopping or await request.is_disconnected():
            break
    return found


async def _shown(request: Request, case: Case | None) -> CaseReply | None:
    if case is None:
        return None
    return await access.shown(request, case, await reading.state_of(desk_of(request), case))
