"""The skeleton: the direct handler with Sayso's way of running a case, and with nothing else.

It uses Sayso's own fence, graph loop, pools and workers, with a transaction for each change and a
job for each write to Slack. It has no policy, no record, no check of an answer and no real card.
So its rate shows what Sayso would reach if all of those cost nothing.
"""

import asyncio
import json
import os
import sys
from typing import Any

import aiohttp
import uvicorn
import uvloop
from fastapi import FastAPI
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.types import Command
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient

from bench.direct import card_for
from bench.graph import graph
from bench.standin import APPROVER, CHANNEL
from sayso_bot.app import install_tables
from sayso_bot.cases import work
from sayso_bot.clock import Clock
from sayso_bot.engines.hosted.loop import GraphLoop
from sayso_bot.engines.hosted.tables import FencedSaver
from sayso_bot.jobs.queue import JobQueue, stored_name
from sayso_bot.jobs.worker import Workers
from sayso_bot.store import database
from sayso_bot.store.database import Pool, transaction, value
from sayso_bot.store.fence import Fence, GraphTables

_ADD = """insert into sayso.cases (id, folded, graph, section, status, revision, events, due_at,
        audience, body)
    values (%(id)s, %(id)s, '', '', 'running', 1, 0, now(), '{}', %(body)s)"""
_CHANGE = "update sayso.cases set body = %(body)s where id = %(id)s"
_AND_LEASE = """insert into sayso.leases (case_id, section, need, token)
    values (%(id)s, '', 'start', nextval('sayso.tokens')) returning token"""
_AND_RELEASE = "delete from sayso.leases where case_id = %(id)s"
_READ = "select body from sayso.cases where id = %s"


async def main(port: int) -> None:
    url = os.environ["DATABASE_URL"]
    async with database.first_connection(url) as conn:
        address, schema = await database.address_of(conn, url), await install_tables(conn, url)
    pool, tables = Pool(address, "skeleton", 11, patience=30), GraphTables(address, schema)
    loop, jobs, serde = GraphLoop(), JobQueue(), JsonPlusSerializer()
    slack = AsyncWebClient(
        os.environ["SLACK_BOT_TOKEN"], os.environ["SLACK_API_URL"], session=aiohttp.ClientSession()
    )
    bolt, api = AsyncApp(client=slack), FastAPI()
    runs: set[asyncio.Task[None]] = set()

    async def run(given: Any, case: dict[str, Any], token: int) -> None:
        own = graph.copy({"checkpointer": FencedSaver(Fence(tables, token), serde)})
        config = {"configurable": {"thread_id": case["id"]}}
        state = await loop.run(own.ainvoke(given, config, durability="sync"))
        case["asks"] = [[asked.id, asked.value] for asked in state.get("__interrupt__", ())]
        async with pool.connection() as conn, transaction(conn):
            await conn.execute(f"with changed as ({_CHANGE}) {_AND_RELEASE}", _row(case))
            await jobs.add(conn, [work.draw(case["id"], 1)])

    @jobs.app.task(name="draw", queue=stored_name(work.SLACK))
    async def draw(case_id: str, number: int) -> None:
        async with pool.connection() as conn:
            case = await value(conn, _READ, [case_id])
        if case["asks"]:
            blocks = card_for(case_id, *case["asks"][0])
            await slack.chat_postMessage(channel=CHANNEL, text="Approval needed", blocks=blocks)
        else:
            await slack.chat_update(channel=CHANNEL, ts=case["ts"], text="Done")

    @jobs.app.task(name="reschedule", queue=stored_name(work.SLACK))
    async def reschedule() -> None:
        """The workers queue this when they start. There are no reminders here to reschedule."""

    @api.post("/api/cases")
    async def start(case: dict[str, Any]) -> None:
        async with pool.connection() as conn:
            token = await value(conn, f"with added as ({_ADD}) {_AND_LEASE}", _row(case))
        runs.add(running := asyncio.create_task(run(case["input"], case, token)))
        running.add_done_callback(runs.discard)

    @api.get("/healthz")
    async def healthz() -> None:
        pass

    @bolt.action("approve")
    async def approve(ack: Any, body: dict[str, Any]) -> None:
        if body["user"]["id"] != APPROVER:
            return
        interrupt_id, case_id = body["actions"][0]["value"].split()
        case = {"id": case_id, "ts": body["container"]["message_ts"]}
        async with pool.connection() as conn:
            token = await value(conn, f"with changed as ({_CHANGE}) {_AND_LEASE}", _row(case))
        await ack()
        await run(Command(resume={interrupt_id: True}), case, token)

    async with pool, Workers(jobs.app, address, {work.SLACK: 8}, Clock()).running():
        handler = AsyncSocketModeHandler(bolt, os.environ["SLACK_APP_TOKEN"], web_client=slack)
        await handler.connect_async()
        await uvicorn.Server(
            uvicorn.Config(api, port=port, log_level="warning", lifespan="off")
        ).serve()


def _row(case: dict[str, Any]) -> dict[str, str]:
    return {"id": case["id"], "body": json.dumps(case)}


if __name__ == "__main__":
    sys.setswitchinterval(0.001)  # as `sayso serve` does
    uvloop.run(main(int(sys.argv[-1])))
