"""A client must give up an idle connection before its server does.

If both wait as long, a request can be sent just as the server closes, and is lost. That moment is
too short to aim at, so these tests leave a connection idle, and see whether it is still used.
"""

import asyncio
import http.client
import time

import httpx
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Loopback

from sayso_bot.engines.server.client import Server

pytestmark = pytest.mark.faults

USUAL_IDLE_SECONDS = 5  # of httpx, which sayso-graph uses, and of uvicorn and Node as servers


def test_sayso_keeps_a_connection_for_longer_than_its_clients_do(serve):
    url = httpx.URL(serve().url)
    connection = http.client.HTTPConnection(url.host, url.port, timeout=30)

    def status():
        connection.request("GET", "/livez")
        with connection.getresponse() as response:
            response.read()
            return response.status

    try:
        assert status() == 204
        time.sleep(USUAL_IDLE_SECONDS + 2)
        assert status() == 204
    finally:
        connection.close()


async def test_sayso_gives_up_a_connection_before_an_agent_server_does():
    ports = []

    async def search(request):
        ports.append(request.transport.get_extra_info("peername")[1])
        return web.json_response([{"graph_id": "g"}])

    app = web.Application()
    app.router.add_post("/assistants/search", search)
    async with Loopback(app, host="127.0.0.1") as loopback:
        server = Server(f"http://127.0.0.1:{loopback.port}", None)
        try:
            await server.marks_of("g")
            await asyncio.sleep(USUAL_IDLE_SECONDS - 1)
            await server.marks_of("g")
        finally:
            await server.close()
    before, after = ports
    assert before != after
