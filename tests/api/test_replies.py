"""Replies: their models in /openapi.json, and a wait whose client has gone."""

import asyncio
import contextlib
import socket

import httpx
import jsonschema

from sayso_bot.cases import reading
from tests.support import ANA, eventually, refund


def test_every_reply_has_a_model_and_fits_it(serve):
    bot = serve()
    document = bot.api("GET", "/openapi.json").json()
    for model in document["components"]["schemas"].values():
        model.setdefault("additionalProperties", False)  # so that an undeclared field fails
    for path, methods in document["paths"].items():
        for operation in methods.values():
            for status, reply in operation["responses"].items():
                schemas = [content["schema"] for content in reply.get("content", {}).values()]
                assert status == "204" or (schemas and all(schemas)), (path, status)

    refund(bot)
    refund(bot, "R-2")
    start = {"graph": "g", "id": "R-3", "input": {"order": "1", "amount": 5}}
    edit = {"action": "edit", "expected_version": 1, "values": {"amount": 50}}
    for method, route, id, body, user, status in [
        ("post", "/api/cases", "", start, None, 201),
        ("post", "/api/cases", "", start, None, 200),
        ("post", "/api/cases", "", {}, None, 422),
        ("post", "/api/cases/{id}/decision", "R-1", edit, ANA, 200),
        ("post", "/api/cases/{id}/retry", "R-1", None, None, 409),
        ("post", "/api/cases/{id}/restart", "R-2", None, None, 200),
        ("post", "/api/cases/{id}/cancel", "R-2", None, None, 200),
        ("get", "/api/cases", "", None, None, 200),
        ("get", "/api/cases/{id}", "R-1", None, None, 200),
        ("get", "/api/cases/{id}", "R-9", None, None, 404),
        ("get", "/api/cases/{id}/events", "R-1", None, None, 200),
        ("get", "/healthz", "", None, None, 200),
    ]:
        answer = bot.api(method, route.format(id=id), body, user=user)
        bot.settle()
        assert answer.status_code == status, answer.text
        reply = document["paths"][route][method]["responses"][str(status)]
        schema = reply["content"]["application/json"]["schema"]
        jsonschema.validate(answer.json(), {**schema, "components": document["components"]})


def test_clients_that_hang_up_on_a_long_wait_cost_nothing(serve, monkeypatch):
    bot = serve()
    refund(bot)
    waiters, get = set(), reading.get

    async def watched(*args):
        waiters.add(asyncio.current_task())
        return await get(*args)

    monkeypatch.setattr(reading, "get", watched)
    address, key = httpx.URL(bot.url), bot.api("GET", "/healthz").request.headers["X-API-Key"]
    request = f"GET /api/cases/R-1?wait=3600 HTTP/1.1\r\nHost: x\r\nX-API-Key: {key}\r\n\r\n"
    with contextlib.ExitStack() as clients:
        for _ in range(100):
            client = clients.enter_context(socket.create_connection((address.host, address.port)))
            client.sendall(request.encode())
        eventually(lambda: len(waiters) == 100)
    eventually(lambda: all(waiter.done() for waiter in waiters))
