"""What every request passes first: its key, and the limits on its body."""

import hashlib
import hmac
import json
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response, Security
from fastapi.routing import APIRoute
from fastapi.security import APIKeyHeader
from starlette.types import Message

from sayso_bot.api.models import ERRORS
from sayso_bot.cases.desk import Caller
from sayso_bot.rules.errors import Invalid, Refusal
from sayso_bot.rules.forms import read_json
from sayso_bot.rules.keys import Grant
from sayso_bot.settings import Keys

MAX_BODY = 1024 * 1024
MAX_DEPTH = 64


class Unauthorised(Refusal):
    code = "unauthorized"


class TooLarge(Refusal):
    code = "too_large"


class GuardedRoute(APIRoute):
    """Checks a request's key and body first.

    FastAPI reads a body before it runs any dependency, so a dependency would come too late.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            request.state.caller, request.state.grant = _holder(request, request.app.state.keys)
            if request.method == "GET":
                return await handler(request)
            unread = [_checked_json(await read_body(request))]

            async def receive() -> Message:
                """Return the checked body, and after it the news that the client has hung up."""
                if unread:
                    return {"type": "http.request", "body": unread.pop()}
                return await request.receive()

            # It is JSON whatever the client called it, as with a bare `curl -d`.
            scope = {**request.scope, "headers": [(b"content-type", b"application/json")]}
            return await handler(Request(scope, receive))

        return guarded


def guarded_router(prefix: str) -> APIRouter:
    """Return a router whose routes all need a key.

    The scheme is here for the OpenAPI document only.
    """
    scheme = Security(APIKeyHeader(name="X-API-Key", auto_error=False))
    return APIRouter(
        prefix=prefix, route_class=GuardedRoute, dependencies=[scheme], responses=ERRORS
    )


async def read_body(request: Request) -> bytes:
    too_large = TooLarge("The request's body is over the limit of 1 MiB.")
    if int(request.headers.get("content-length", 0)) > MAX_BODY:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            raise too_large
    return bytes(body)


def _holder(request: Request, keys: Keys) -> tuple[Caller, Grant]:
    """Say whose key this is, and what it allows. The route, and so the record, names a service."""
    route = "cli" if request.headers.get("user-agent", "").startswith("sayso-cli") else "api"
    given = hashlib.sha256(request.headers.get("x-api-key", "").strip().encode("latin-1")).digest()
    owners = {key: (Caller(person, route), Grant()) for key, person in keys.approvers.items()}
    for key, grant in keys.services.items():
        owners[key] = Caller(None, f"{route}:{grant.name}"), grant
    if keys.application:
        owners[keys.application] = Caller(None, route), Grant()
    # Digests, so that the time taken tells nothing of a key's length or place.
    matches = [
        owner
        for key, owner in owners.items()
        if hmac.compare_digest(given, hashlib.sha256(key.encode()).digest())
    ]
    if matches:
        return matches[0]
    if not owners:
        raise Unauthorised("The API is closed, because the server has no SAYSO_API_KEY. Set one.")
    raise Unauthorised(
        "X-API-Key is missing or wrong. Send SAYSO_API_KEY, a service's key or an approver's."
    )


def _checked_json(body: bytes) -> bytes:
    too_deep = Invalid(f"The JSON is nested deeper than the limit of {MAX_DEPTH}.", "too_deep")
    try:
        data = read_json(body.decode("utf-8-sig").strip() or "{}")
        clean = json.dumps(data, ensure_ascii=False).encode()
    except RecursionError:
        raise too_deep from None
    except UnicodeError:
        raise Invalid("The body is not valid UTF-8 text.", "bad_json") from None
    except ValueError as error:
        raise Invalid(f"The body is not valid JSON: {error}.", "bad_json") from None
    level = [data]
    for _ in range(MAX_DEPTH):
        nested = (
            v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)
        )
        level = [item for items in nested for item in items if isinstance(item, dict | list)]
    if level:
        raise too_deep
    return clean
