"""The direct handler: the short, obvious bot, made as fast as it honestly can be.

It has Sayso's event loop, HTTP server and libraries, and a checkpointer per run, because a shared
one would serialise its queries.
"""

import os
import sys
from typing import Any

import aiohttp
import uvicorn
import uvloop
from fastapi import FastAPI
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.types import Command
from psycopg_pool import AsyncConnectionPool
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient

from bench.graph import graph
from bench.standin import APPROVER, CHANNEL


def card_for(thread_id: str, interrupt_id: str, payload: Any) -> list[dict[str, Any]]:
    button = {
        "type": "button",
        "text": {"type": "plain_text", "text": "Approve"},
        "action_id": "approve",
        "value": f"{interrupt_id} {thread_id}",
    }
    shown = {"type": "section", "text": {"type": "plain_text", "text": str(payload)}}
    return [shown, {"type": "actions", "elements": [button]}]


async def main(port: int) -> None:
    options = {"autocommit": True}
    pool: Any = AsyncConnectionPool(
        os.environ["DATABASE_URL"], kwargs=options, max_size=20, open=False
    )
    await pool.open()
    await AsyncPostgresSaver(pool).setup()
    slack = AsyncWebClient(
        os.environ["SLACK_BOT_TOKEN"], os.environ["SLACK_API_URL"], session=aiohttp.ClientSession()
    )
    bolt, api = AsyncApp(client=slack), FastAPI()

    async def run(value: Any, thread_id: str) -> Any:
        own = graph.copy({"checkpointer": AsyncPostgresSaver(pool)})
        config: Any = {"configurable": {"thread_id": thread_id}}
        return await own.ainvoke(value, config, durability="sync")

    @api.post("/api/cases")
    async def start(body: dict[str, Any]) -> None:
        [question] = (await run(body["input"], body["id"]))["__interrupt__"]
        blocks = card_for(body["id"], question.id, question.value)
        await slack.chat_postMessage(channel=CHANNEL, text="Approval needed", blocks=blocks)

    @api.get("/healthz")
    async def healthz() -> None:
        pass

    @bolt.action("approve")
    async def approve(ack: Any, body: dict[str, Any]) -> None:
        await ack()
        if body["user"]["id"] != APPROVER:
            return
        interrupt_id, thread_id = body["actions"][0]["value"].split()
        state = await run(Command(resume={interrupt_id: True}), thread_id)
        ts = body["container"]["message_ts"]
        await slack.chat_update(channel=CHANNEL, ts=ts, text=f"Done: paid {state['paid']}")

    handler = AsyncSocketModeHandler(bolt, os.environ["SLACK_APP_TOKEN"], web_client=slack)
    await handler.connect_async()
    await uvicorn.Server(
        uvicorn.Config(api, port=port, log_level="warning", lifespan="off")
    ).serve()


if __name__ == "__main__":
    uvloop.run(main(int(sys.argv[-1])))
