"""Carries a payload to the bot and its ack back, by Socket Mode or by signed HTTP."""

import asyncio
import hashlib
import hmac
import itertools
import json
import secrets
import time
from collections.abc import Sequence
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

from .errors import SandboxError
from .model import APP_ID
from .reading import Json

ACK_SECONDS = 3.0
MAX_SOCKETS = 10


class Link:
    def __init__(self) -> None:
        self.sockets: dict[web.WebSocketResponse, web.Request] = {}
        self._tickets: set[str] = set()
        self._acks: dict[str, asyncio.Future[Json]] = {}
        self._turns = itertools.count()
        self._session: aiohttp.ClientSession | None = None

    def new_ticket(self) -> str:
        self._tickets.add(ticket := secrets.token_hex(12))
        return ticket

    async def serve_socket(self, request: web.Request, *, refuse: bool) -> web.StreamResponse:
        ticket = request.match_info["ticket"]
        if ticket not in self._tickets:
            raise web.HTTPUnauthorized
        self._tickets.remove(ticket)
        if refuse:
            raise web.HTTPServiceUnavailable
        socket = web.WebSocketResponse(timeout=1, compress=False)  # answers pings by itself
        await socket.prepare(request)
        if len(self.sockets) >= MAX_SOCKETS:
            await socket.send_json({"type": "disconnect", "reason": "too_many_websockets"})
            await socket.close()
            return socket
        self.sockets[socket] = request
        try:
            hello = {"num_connections": len(self.sockets), "connection_info": {"app_id": APP_ID}}
            await socket.send_json({"type": "hello", **hello})
            async for frame in socket:
                if frame.type is aiohttp.WSMsgType.TEXT:
                    ack = json.loads(frame.data)
                    waiting = self._acks.get(ack.get("envelope_id"))
                    if waiting and not waiting.done():
                        waiting.set_result(ack.get("payload") or {})
        finally:
            self.sockets.pop(socket, None)
        return socket

    async def deliver(self, kind: str, payload: Json, urls: Sequence[str], secret: str) -> Json:
        """Send one payload and return the body of its ack. `kind` is the envelope's type."""
        turn = next(self._turns)
        try:
            async with asyncio.timeout(ACK_SECONDS):
                if urls:
                    return await self._by_http(kind, payload, urls[turn % len(urls)], secret)
                return await self._by_socket(kind, payload, turn)
        except TimeoutError:
            raise SandboxError(f"The bot sent no ack within {ACK_SECONDS:g} seconds.") from None
        except (aiohttp.ClientError, ConnectionError) as error:
            raise SandboxError(f"The bot could not be reached: {error}") from error

    async def drop_sockets(self) -> None:
        """Cut every connection without a goodbye, as a network fault does."""
        for request in self.sockets.values():
            if request.transport:
                request.transport.close()
        self.sockets.clear()
        await asyncio.sleep(0)

    def silence_sockets(self) -> None:
        """Leave every connection open but dead, as a firewall that has forgotten it does."""
        for request in self.sockets.values():
            if request.transport:
                request.transport.pause_reading()
        self.sockets.clear()

    async def refresh_sockets(self) -> None:
        for socket in list(self.sockets):
            await socket.send_json({"type": "disconnect", "reason": "refresh_requested"})

    async def close(self) -> None:
        await self.drop_sockets()
        if self._session:
            await self._session.close()
            self._session = None

    async def _by_socket(self, kind: str, payload: Json, turn: int) -> Json:
        if not self.sockets:
            raise SandboxError("No bot is connected.")
        socket = list(self.sockets)[turn % len(self.sockets)]
        id = secrets.token_hex(12)
        envelope = {
            "envelope_id": id,
            "type": kind,
            "payload": payload,
            "accepts_response_payload": kind != "events_api",
        }
        self._acks[id] = asyncio.get_running_loop().create_future()
        try:
            await socket.send_json(envelope)
            return await self._acks[id]
        finally:
            del self._acks[id]

    async def _by_http(self, kind: str, payload: Json, url: str, secret: str) -> Json:
        if kind == "events_api":
            body, content_type = json.dumps(payload), "application/json"
        else:
            form = payload if kind == "slash_commands" else {"payload": json.dumps(payload)}
            body, content_type = urlencode(form), "application/x-www-form-urlencoded"
        timestamp = str(int(time.time()))
        digest = hmac.new(secret.encode(), f"v0:{timestamp}:{body}".encode(), hashlib.sha256)
        headers = {
            "Content-Type": content_type,
            "X-Slack-Request-Timestamp": timestamp,
            "X-Slack-Signature": f"v0={digest.hexdigest()}",
        }
        if not self._session:
            # Idle connections go before a server would close them under a request.
            connector = aiohttp.TCPConnector(limit=0, keepalive_timeout=1)
            self._session = aiohttp.ClientSession(connector=connector)
        async with self._session.post(url, data=body, headers=headers) as response:
            text = await response.text()
            if response.status != 200:
                raise SandboxError(f"The bot answered HTTP {response.status} instead of an ack.")
            if text and response.content_type == "application/json":
                return dict(json.loads(text))
            return {"text": text} if text else {}
