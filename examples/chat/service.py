"""A chat service that runs its own graph, on its own database, and has Sayso get the approvals.

It has no login, so anyone who can reach it can read any conversation. Yours would check.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated, Any

from agent import builder
from fastapi import Body, FastAPI, HTTPException
from fastapi.responses import FileResponse
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.store.sqlite.aio import AsyncSqliteStore

import sayso


@contextlib.asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    async with (
        AsyncSqliteSaver.from_conn_string("threads.db") as saver,
        AsyncSqliteStore.from_conn_string("effects.db") as store,  # for sayso.aonce
        asyncio.TaskGroup() as tasks,
    ):
        await store.setup()
        app.state.graph = builder.compile(saver, store=store)
        app.state.approvals = sayso.connect("support", app.state.graph)
        listener = tasks.create_task(app.state.approvals.listen())
        yield
        listener.cancel()


app = FastAPI(lifespan=lifespan)


@app.get("/")
async def page() -> FileResponse:
    return FileResponse(Path(__file__).with_name("page.html"))


@app.post("/chats/{chat_id}")
async def send(chat_id: str, text: Annotated[str, Body(embed=True)]) -> dict[str, Any]:
    config = {"configurable": {"thread_id": chat_id}}
    async with app.state.approvals.turn(config) as turn:
        if turn.waiting:  # new input would withdraw the question
            raise HTTPException(409, "A colleague is still looking at your last request.")
        await app.state.graph.ainvoke({"messages": [("user", text)]}, config)
    return await read(chat_id)


@app.get("/chats/{chat_id}")
async def read(chat_id: str) -> dict[str, Any]:
    state = await app.state.graph.aget_state({"configurable": {"thread_id": chat_id}})
    messages = [{"from": m.type, "text": m.text} for m in state.values.get("messages", [])]
    return {"messages": messages, "waiting": bool(state.interrupts)}
