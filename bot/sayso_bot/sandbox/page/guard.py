"""The page lets its visitor act as anyone, so only this machine's own browser tab may use it."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOCAL_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?", re.IGNORECASE)
_LOCAL_PEER = re.compile(r"::1|(::ffff:)?127\.[0-9.]+")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class LocalOnly:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and (objection := _objection(scope)):
            app = JSONResponse({"error": "forbidden", "message": objection}, 403)
        await app(scope, receive, send_with_headers)


def _objection(scope: Scope) -> str | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    peer = scope["client"][0] if scope.get("client") else ""
    # A foreign name that resolves to loopback is how a web site would reach us.
    if not _LOCAL_HOST.fullmatch(host) or not _LOCAL_PEER.fullmatch(peer):
        return "The sandbox answers only on this machine. Open it at 127.0.0.1 or localhost."
    if scope["method"] in ("GET", "HEAD"):
        return None
    own_origin = f"{scope['scheme']}://{host}"
    if (
        headers.get("origin", own_origin) != own_origin
        or headers.get("sec-fetch-site", "same-origin") != "same-origin"
        or not headers.get("content-type", "").startswith("application/json")
    ):
        return "The sandbox takes only JSON requests from its own page."
    return None
