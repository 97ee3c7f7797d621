"""The page's routes: one that says what to draw, and one for each thing a person can do."""

import json
import secrets
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from fastapi.responses import FileResponse, JSONResponse
from fastapi.responses import Response as HTTPResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel
from starlette.types import ASGIApp

from ..errors import SandboxError
from ..model import Response
from ..payloads import COMMAND
from ..reading import Json
from ..sandbox import Sandbox
from .guard import LocalOnly
from .snapshot import snapshot
from .starter import StartForm, start_case

STATIC = Path(__file__).with_name("static")


class Act(BaseModel):
    user: str


class Click(Act):
    block_id: str
    button: Json  # as it was drawn, so that a page that has fallen behind sends a stale click
    channel: str = ""
    ts: str = ""
    view: str = ""


class Submission(Act):
    view: str
    values: Json


class Command(Act):
    channel: str
    line: str


def page_app(
    sandbox: Sandbox,
    *,
    bot_url: str,
    api_key: str,
    samples: Mapping[str, Any],
    skip_time: Callable[[], Awaitable[str]],
) -> ASGIApp:
    """Return the page, to be mounted at `/` and served on the sandbox's event loop.

    `samples` maps each graph to an example input. `skip_time` moves the clock to the next reminder
    and returns a sentence to show.
    """
    app = FastAPI(openapi_url=None)
    run = secrets.token_hex(8)  # an open page learns from this that the sandbox has restarted
    app.mount("/sandbox/static", StaticFiles(directory=STATIC))

    @app.exception_handler(SandboxError)
    async def explain(request: Request, error: SandboxError) -> JSONResponse:
        return JSONResponse({"error": "not_done", "message": str(error)}, 400)

    @app.get("/")
    async def index() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @app.get("/sandbox/state")
    async def state(
        user: str = "", place: str = "", thread: str = "", limit: Annotated[int, Query(ge=1)] = 100
    ) -> HTTPResponse:
        # Escaped to ASCII, since a message may hold a lone surrogate that UTF-8 cannot carry.
        body = json.dumps({**snapshot(sandbox, user, place, thread, limit), "run": run})
        return HTTPResponse(body, media_type="application/json")

    @app.get("/sandbox/samples")
    async def sample_inputs() -> dict[str, str]:
        return {
            graph: json.dumps(sample, indent=2, ensure_ascii=False, default=str)
            for graph, sample in samples.items()
        }

    @app.post("/sandbox/click")
    async def click(act: Click) -> Json:
        where = sandbox.views.get(act.view) or sandbox.find(act.channel, act.ts)
        if not where:
            raise SandboxError("That message is gone.")
        return _outcome(await sandbox.press(act.user, where, act.block_id, act.button))

    @app.post("/sandbox/submit")
    async def submit(act: Submission) -> Json:
        view = sandbox.modal(act.user)
        if not view or view.id != act.view:
            raise SandboxError("That form has been closed.")
        return _outcome(await sandbox.submit_blocks(act.user, view, act.values))

    @app.post("/sandbox/close")
    async def close(act: Act) -> Json:
        sandbox.close_modal(act.user)
        return {}

    @app.post("/sandbox/command")
    async def command(act: Command) -> Json:
        name, _, text = act.line.strip().partition(" ")
        if name != COMMAND:
            raise SandboxError(f"This box takes one command, {COMMAND}. Try {COMMAND} help.")
        return _outcome(await sandbox.command(act.user, text.strip(), channel=act.channel))

    @app.post("/sandbox/home")
    async def home(act: Act) -> Json:
        await sandbox.open_home(act.user)
        return {}

    @app.post("/sandbox/start")
    async def start(form: StartForm) -> Json:
        return {"notice": await start_case(bot_url, api_key, form)}

    @app.post("/sandbox/skip")
    async def skip() -> Json:
        return {"notice": await skip_time()}

    return LocalOnly(app)


def _outcome(response: Response) -> Json:
    reply = response.private[-1] if response.private else None
    return {
        "errors": response.errors_by_block,
        "reply": reply and {"channel": reply.channel, "ts": reply.ts, "thread": reply.thread_ts},
    }
