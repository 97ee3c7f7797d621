"""A small real Bolt app for the sandbox to talk to: it takes lunch orders."""

import asyncio
import socket
from contextlib import asynccontextmanager

import uvicorn
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient

ANA, BEN, VISITOR, CHANNEL = "U0ANA", "U0BEN", "U0VISITOR", "C0LUNCH"


def plain(text):
    return {"type": "plain_text", "text": text}


def section(text, **more):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text, "verbatim": True}, **more}


def literal(text):
    part = {"type": "rich_text_section", "elements": [{"type": "text", "text": text}]}
    return {"type": "rich_text", "elements": [part]}


def button(label, **more):
    return {"type": "button", "text": plain(label), "action_id": label.lower(), **more}


def actions(*buttons):
    return {"type": "actions", "elements": list(buttons)}


def field(label, kind, *, optional=False, **element):
    return {
        "type": "input",
        "block_id": label.lower(),
        "label": plain(label),
        "optional": optional,
        "element": {"type": kind, "action_id": "value", **element},
    }


def options(*labels):
    return [{"text": plain(label), "value": label.lower()} for label in labels]


def modal(*blocks, **more):
    return {"type": "modal", "title": plain("Change order"), "blocks": list(blocks), **more}


CONFIRM = {
    "title": plain("Order lunch?"),
    "text": plain("The kitchen starts at once."),
    "confirm": plain("Yes, order"),
    "deny": plain("Not yet"),
}
CARD = [
    {"type": "header", "text": plain("Lunch for four")},
    section("*Noodles* for <@U0BEN>"),
    actions(
        button("Order", value="order-1", style="primary", confirm=CONFIRM),
        button("Change"),
        button("Price"),
    ),
]
FORM = modal(
    field("Portions", "number_input", is_decimal_allowed=False, initial_value="4", min_value="1"),
    field("Note", "plain_text_input", optional=True, max_length=40),
    field(
        "Size",
        "static_select",
        options=options("Small", "Large"),
        initial_option=options("Small")[0],
    ),
    field("Extras", "checkboxes", optional=True, options=options("Egg", "Kimchi")),
    field("Drinks", "multi_static_select", optional=True, options=options("Tea", "Water")),
    field("Where", "radio_buttons", optional=True, options=options("Here", "To go")),
    field("Day", "datepicker", optional=True),
    callback_id="change",
    submit=plain("Save"),
)


def client_for(sandbox, token=None):
    return AsyncWebClient(token or sandbox.bot_token, base_url=sandbox.api_url, retry_handlers=[])


def lunch_app(sandbox, seen):
    """Every payload that arrives is appended to `seen`."""
    app = AsyncApp(
        client=client_for(sandbox),
        signing_secret=sandbox.signing_secret,
        process_before_response=True,
    )

    @app.use
    async def remember(body, next):
        seen.append(body)
        await next()

    @app.action("order")
    async def order(ack, body, client):
        await client.chat_update(
            channel=body["channel"]["id"],
            ts=body["message"]["ts"],
            text="Ordered",
            blocks=[CARD[0], section(f"Ordered by <@{body['user']['id']}>")],
        )
        await ack()

    @app.action("price")
    async def price(ack, respond):
        await respond("That is 36,000.", replace_original=False)
        await ack()

    @app.action("change")
    async def change(ack, body, client):
        await client.views_open(trigger_id=body["trigger_id"], view=FORM)
        await ack()

    @app.action("idle")
    async def idle(ack):
        await ack()

    @app.view("change")
    async def changed(ack, view):
        match view["state"]["values"]["portions"]["value"]["value"]:
            case "13":
                await ack(response_action="errors", errors={"portions": "Not thirteen."})
            case "14":
                await ack(response_action="errors", errors={"nowhere": "Lost."})
            case "15":
                await ack(response_action="update", view=modal(section("That is a party.")))
            case "16":
                await ack(response_action="push", view=modal(section("Are you sure?")))
            case _:
                await ack()

    @app.command("/approvals")
    async def command(ack, command):
        if command["text"] == "broken":
            await ack(blocks=[section("")])
        elif command["text"]:
            await ack(blocks=[literal(f"You said {command['text']}")])
        else:
            await ack("Nothing waits for you.")

    @app.event("app_home_opened")
    async def home(event, client):
        blocks = [section(f"Hungry, <@{event['user']}>?", accessory=button("Change"))]
        await client.views_publish(user_id=event["user"], view={"type": "home", "blocks": blocks})

    return app


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.005)


@asynccontextmanager
async def serving(app):
    """Serve an ASGI app on loopback, and yield its address."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
        task = asyncio.create_task(server.serve([listener]))
        await until(lambda: server.started)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            await task
