"""A light stand-in for Slack: it checks nothing, so that it takes little of the two cores."""

import asyncio
import itertools
import json
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web

APPROVER, CHANNEL, TEAM = "U0BENCH", "C0BENCH", "T0BENCH"
_BURST = 3  # posts


def _future() -> "asyncio.Future[Any]":
    return asyncio.get_running_loop().create_future()


@dataclass
class Watched:
    """What happens to one case."""

    card: "asyncio.Future[tuple[str, dict[str, Any]]]" = field(default_factory=_future)
    effect: "asyncio.Future[float]" = field(default_factory=_future)
    closed: "asyncio.Future[None]" = field(default_factory=_future)


class StandIn(asyncio.DatagramProtocol):
    def __init__(self) -> None:
        self.cases: dict[str, Watched] = {}
        self.calls: Counter[str] = Counter()
        self.limits_posts = False  # to one a second, after a short burst
        self.posted: list[str] = []  # the cases whose cards were taken under that limit
        self._next_post = 0.0
        self._by_ts: dict[str, Watched] = {}
        self._acks: dict[str, asyncio.Future[Any]] = {}
        self._numbers = itertools.count(1)

    async def start(self) -> None:
        app = web.Application()
        app.add_routes([web.post("/api/{method}", self._api), web.get("/socket", self._connect)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        loop = asyncio.get_running_loop()
        self._udp, _ = await loop.create_datagram_endpoint(lambda: self, ("127.0.0.1", 0))
        self.effect_port = self._udp.get_extra_info("sockname")[1]

    async def stop(self) -> None:
        self._udp.close()
        await self._runner.cleanup()

    def datagram_received(self, data: bytes, addr: Any) -> None:
        self.cases[data.decode()].effect.set_result(time.perf_counter())

    async def click(self, ts: str, button: dict[str, Any]) -> float:
        payload = {
            "type": "block_actions",
            "user": {"id": APPROVER, "team_id": TEAM},
            "team": {"id": TEAM},
            "container": {"type": "message", "message_ts": ts, "channel_id": CHANNEL},
            "channel": {"id": CHANNEL},
            "response_url": f"{self.url}/api/response_url",
            "actions": [button],
        }
        return (await self._send("interactive", payload))[0]

    async def command(self, text: str) -> tuple[float, Any]:
        payload = {"command": "/approvals", "text": text, "user_id": APPROVER}
        return await self._send(
            "slash_commands", {**payload, "team_id": TEAM, "channel_id": CHANNEL}
        )

    async def _send(self, kind: str, payload: dict[str, Any]) -> tuple[float, Any]:
        """The seconds until the ack, and its body."""
        envelope = str(next(self._numbers))
        ack = self._acks[envelope] = _future()
        began = time.perf_counter()
        await self._socket.send_json({"envelope_id": envelope, "type": kind, "payload": payload})
        body = await ack
        return time.perf_counter() - began, body

    async def _connect(self, request: web.Request) -> web.WebSocketResponse:
        socket = self._socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello"})
        async for frame in socket:
            ack = frame.json()
            self._acks.pop(ack["envelope_id"]).set_result(ack.get("payload"))
        return socket

    async def _api(self, request: web.Request) -> web.Response:
        method, body = request.match_info["method"], await request.text()
        self.calls[method] += 1
        answer = {"ok": True, "team_id": TEAM, "channel": CHANNEL, "url": self.url}
        if method == "apps.connections.open":
            answer["url"] = f"{self.url.replace('http', 'ws')}/socket"
        elif method == "users.info":
            answer["user"] = {"real_name": "Sample approver", "team_id": TEAM}
        elif method == "conversations.members":
            answer["members"] = [APPROVER]
        elif method == "chat.postMessage":
            if self.limits_posts and not self._may_post():
                refusal = {"ok": False, "error": "ratelimited"}
                return web.json_response(refusal, status=429, headers={"Retry-After": "1"})
            answer["ts"] = ts = f"1700000000.{next(self._numbers):06}"
            row = next(b for b in json.loads(body)["blocks"] if b["type"] == "actions")
            button = row["elements"][0]
            case_id = button["value"].split()[-1]
            case = self._by_ts[ts] = self.cases[case_id]
            if self.limits_posts:
                self.posted.append(case_id)
            # As in Slack, nobody can click before the post has been answered.
            asyncio.get_running_loop().call_soon(case.card.set_result, (ts, button))
        elif method == "chat.update" and "Done" in body:
            self._by_ts.pop(json.loads(body)["ts"]).closed.set_result(None)
        return web.json_response(answer)

    def _may_post(self) -> bool:
        now = time.perf_counter()
        if now < self._next_post - _BURST:
            return False
        self._next_post = max(self._next_post, now) + 1
        return True
