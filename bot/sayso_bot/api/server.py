"""The HTTP application: the API, Slack's requests, health and metrics."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException

from sayso_bot import logs
from sayso_bot.api import application, models
from sayso_bot.api.guards import TooLarge, Unauthorised, read_body
from sayso_bot.api.metrics import Metrics
from sayso_bot.api.routes import router
from sayso_bot.cases.desk import Desk
from sayso_bot.rules.errors import (
    Conflict,
    Invalid,
    NotAllowed,
    NotFound,
    Refusal,
    SetupError,
    SlackUnavailable,
)
from sayso_bot.settings import Keys
from sayso_bot.store.database import Unavailable, is_writable

log = logging.getLogger(__name__)

Health = Callable[[], Awaitable[dict[str, bool]]]
SlackHandler = Callable[[bytes, Mapping[str, str]], Awaitable[Any]]

_STATUS = {
    Unauthorised: 401,
    NotAllowed: 403,
    NotFound: 404,
    Conflict: 409,
    TooLarge: 413,
    Invalid: 422,
    SlackUnavailable: 503,
}


def make_api(
    desk: Desk, keys: Keys, metrics: Metrics, health: Health, slack: SlackHandler
) -> FastAPI:
    # No /docs: that page loads its scripts from elsewhere. /openapi.json is served.
    api = FastAPI(title="Sayso", docs_url=None, redoc_url=None)
    api.state.desk, api.state.keys = desk, keys
    api.state.stopping = False  # once it is set, an application's long polls end

    async def slack_events(request: Request) -> Response:
        answer = await slack(await read_body(request), request.headers)
        return Response(answer.body, answer.status, answer.first_headers_without_set_cookie())

    api.add_route("/slack/events", slack_events, methods=["POST"], include_in_schema=False)
    # `include_router` would build every route's models again, which each test's bot would pay for.
    api.router.routes += [*router.routes, *application.router.routes]

    @api.get("/healthz", response_model=models.Health, responses={503: {"model": models.Health}})
    async def healthz() -> JSONResponse:
        parts = {"database": await _takes_writes(desk), **await health()}
        return JSONResponse(
            {"ok": all(parts.values()), **parts}, 200 if all(parts.values()) else 503
        )

    @api.get("/livez", status_code=204)
    async def livez() -> None:
        """Answer as long as this process serves, whatever state Slack and Postgres are in."""

    @api.get("/metrics", response_class=PlainTextResponse)
    async def prometheus() -> Response:
        return Response(await metrics.text(desk), media_type=CONTENT_TYPE_LATEST)

    for kind in Refusal, RequestValidationError, HTTPException, Unavailable, SetupError, Exception:
        api.add_exception_handler(kind, _explain)
    return api


async def _takes_writes(desk: Desk) -> bool:
    try:
        async with asyncio.timeout(2), desk.pool.connection() as conn:
            return await is_writable(conn)
    except (Unavailable, TimeoutError):
        return False


async def _explain(request: Request, error: Exception) -> JSONResponse:
    match error:
        case Refusal():
            status = next((s for kind, s in _STATUS.items() if isinstance(error, kind)), 400)
            code, message = error.code, re.sub(r"<@(\w+)>", r"\1", error.message)
        case RequestValidationError():
            # Without the values, which may be secrets.
            faults = [(f["loc"][1:] or f["loc"], f["msg"]) for f in error.errors()[:5]]
            message = " ".join(f"{'.'.join(map(str, at))[:100]}: {text}." for at, text in faults)
            status, code = 422, "invalid"
        case HTTPException():
            status, code = error.status_code, str(error.detail).lower().replace(" ", "_")
            message = f"{error.detail}. /openapi.json lists the routes."
        case Unavailable():
            status, code = 503, "unavailable"
            message = "The database does not answer. Try again; a repeated request is safe."
        case SetupError():
            status, code, message = 503, "unavailable", str(error)
        case _:
            status, code = 500, "internal"
            reference = logs.unexpected(log, "a request", error)
            message = f"Sayso has a fault of its own. Its log has the cause, under {reference}."
    return JSONResponse({"error": code, "message": message}, status)
