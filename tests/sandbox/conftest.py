import pytest
from fastapi import FastAPI, Request
from slack_bolt.adapter.fastapi.async_handler import AsyncSlackRequestHandler
from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler

from sayso_bot.sandbox import Person, Sandbox
from tests.sandbox.lunch import (
    ANA,
    BEN,
    CARD,
    CHANNEL,
    VISITOR,
    client_for,
    lunch_app,
    serving,
    until,
)

PEOPLE = [
    Person(ANA, "Ana Kim", "Support lead"),
    Person(BEN, "Ben Okafor", "Finance"),
    Person(VISITOR, "Vic Tor", "Supplier", team_id="T0ELSEWHERE"),
]


@pytest.fixture
async def space():
    async with Sandbox(PEOPLE, {"S0COOKS": [ANA]}, {CHANNEL: "lunch"}) as sandbox:
        yield sandbox


@pytest.fixture
def web(space):
    return client_for(space)


@pytest.fixture
async def card(space, web):
    await web.chat_postMessage(channel=CHANNEL, text="Lunch", blocks=CARD)
    return space.messages(CHANNEL)[-1]


@pytest.fixture(params=["socket", "http"])
async def seen(request, space):
    """Connects the lunch app, and gives the payloads that it has received."""
    payloads = []
    app = lunch_app(space, payloads)
    if request.param == "socket":
        handler = AsyncSocketModeHandler(app, space.app_token, ping_interval=0.2)
        await handler.connect_async()
        await until(lambda: space.sockets)
        yield payloads
        await handler.close_async()
        return

    api = FastAPI()

    @api.post("/slack/events")
    async def events(request: Request):
        return await AsyncSlackRequestHandler(app).handle(request)

    async with serving(api) as url:
        space.request_urls = [f"{url}/slack/events"]
        yield payloads
