"""The HTTP side of the Web API: arguments, tokens, faults and rate limits."""

import asyncio
import json
import time
from collections.abc import Callable

from aiohttp import web

from . import answers, faults
from .arguments import require_scope
from .errors import Refusal, Violation
from .link import Link
from .methods import METHODS
from .model import Call
from .rates import Rates
from .reading import Json
from .workspace import Workspace

HOST = "127.0.0.1"


class Server:
    def __init__(self, space: Workspace, link: Link, rates: Rates | None) -> None:
        self.faults: list[faults.Fault] = []
        self._space = space
        self._link = link
        self._rates = rates
        self._runner: web.AppRunner | None = None

    async def start(self, port: int) -> str:
        app = web.Application(client_max_size=8 * 2**20)
        app.router.add_get("/api/{method}", self._serve_method)
        app.router.add_post("/api/{method}", self._serve_method)
        app.router.add_post("/respond/{id}", self._serve_response_url)
        app.router.add_get("/socket/{ticket}", self._serve_socket)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, HOST, port).start()
        return f"http://{HOST}:{self._runner.addresses[0][1]}/"

    async def stop(self) -> None:
        if self._runner:
            await self._runner.cleanup()
            self._runner = None

    async def _serve_socket(self, request: web.Request) -> web.StreamResponse:
        refuse = bool(faults.take(self.faults, "socket", {}))
        return await self._link.serve_socket(request, refuse=refuse)

    async def _serve_method(self, request: web.Request) -> web.Response:
        name = request.match_info["method"]
        args = await _arguments(request)
        in_body = args.pop("token", "")
        token = request.headers.get("Authorization", "").removeprefix("Bearer ") or in_body

        def run() -> Json:
            if name == "apps.connections.open":
                self._check_token(token, self._space.app_token)
                address = self._space.url.replace("http", "ws", 1)
                opened: Json = {"url": f"{address}socket/{self._link.new_ticket()}"}
                if not self._space.socket_mode:  # Slack says ok all the same, and sends nothing
                    warning = "[WARN] Socket Mode is not turned on."
                    opened["response_metadata"] = {"messages": [warning]}
                return opened
            if name not in METHODS:
                raise Refusal("unknown_method")
            self._check_token(token, self._space.bot_token)
            method = METHODS[name]
            if method.scope:
                require_scope(self._space, method.scope)
            if request.content_type == "application/json" and not method.reads_json:
                return method.run(self._space, dict(request.query))
            return method.run(self._space, args)

        return await self._answer(request, name, args, run, refusal_status=200)

    async def _serve_response_url(self, request: web.Request) -> web.Response:
        args = await _arguments(request)

        def run() -> Json:
            action = self._space.interactions.get(request.match_info["id"])
            if not action or not action.channel:
                raise Refusal("invalid_url")
            action.use_response_url()
            answers.reply(self._space, action, args)
            return {}

        return await self._answer(request, "response_url", args, run, refusal_status=404)

    def _check_token(self, token: str, expected: str) -> None:
        space = self._space
        if not token:
            raise Refusal("not_authed")
        if token not in (space.bot_token, space.app_token):
            raise Refusal("invalid_auth")
        if token != expected:
            raise Refusal("not_allowed_token_type")
        if space.revoked and token == space.bot_token:
            raise Refusal("token_revoked")

    async def _answer(
        self,
        request: web.Request,
        name: str,
        args: Json,
        run: Callable[[], Json],
        refusal_status: int,
    ) -> web.Response:
        call = Call(name, args, None, time.monotonic())
        self._space.calls.append(call)
        fault = faults.take(self.faults, name, args) or faults.Fault(name)
        if fault.delay:
            await asyncio.sleep(fault.delay)

        wait = fault.retry_after
        if wait is None and self._rates:
            wait = self._rates.retry_after(name, str(args.get("channel")), time.monotonic())
        if wait is not None:
            call.error = "ratelimited"
            body = {"ok": False, "error": call.error}
            return web.json_response(body, status=429, headers={"Retry-After": f"{wait:g}"})
        if fault.error:
            call.error = fault.error
            return web.json_response({"ok": False, "error": fault.error}, status=fault.status)
        if fault.status != 200:  # a proxy's error page, which is not JSON
            call.error = f"http_{fault.status}"
            return web.Response(status=fault.status, text="Something went wrong.")

        try:
            response = web.json_response({"ok": True, **run()})
        except Refusal as refusal:
            call.error = refusal.error
            if isinstance(refusal, Violation):
                self._space.violations.append(f"{name}: {refusal}")
            body = {"ok": False, "error": refusal.error, **refusal.details}
            response = web.json_response(body, status=refusal_status)
        response.headers["x-oauth-scopes"] = ",".join(sorted(self._space.scopes))
        if fault.lose_reply and request.transport:
            request.transport.abort()
        return response


async def _arguments(request: web.Request) -> Json:
    args: Json = dict(request.query)
    if request.content_type != "application/json":
        return {**args, **await request.post()}
    try:
        return {**args, **json.loads(await request.read() or b"{}")}
    except (ValueError, TypeError):
        body = json.dumps({"ok": False, "error": "invalid_json"})
        raise web.HTTPOk(text=body, content_type="application/json") from None
