"""Starts a case from the page's form, through the bot's HTTP API like any other application."""

import json

import aiohttp
from pydantic import BaseModel

from ..errors import SandboxError


class StartForm(BaseModel):
    requester: str
    graph: str
    id: str = ""
    input: str


async def start_case(bot_url: str, api_key: str, form: StartForm) -> str:
    """Return a sentence to show, or raise with the API's own message."""
    try:
        request = {"graph": form.graph, "input": json.loads(form.input)}
    except (ValueError, RecursionError) as error:
        raise SandboxError(f"The input is not valid JSON: {error}") from None
    request["requester"] = form.requester
    if id := form.id.strip():
        request["id"] = id
    url = f"{bot_url.rstrip('/')}/api/cases"
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=30)) as session,
            session.post(url, json=request, headers={"X-API-Key": api_key}) as response,
        ):
            answer = await response.json() if response.content_type == "application/json" else {}
    except (aiohttp.ClientError, TimeoutError) as error:
        raise SandboxError(f"The bot's API did not answer: {error!r}") from error
    if not response.ok:
        raise SandboxError(answer.get("message") or f"The API answered HTTP {response.status}.")
    if response.status == 201:
        return f"Started case {answer['id']}."
    return f"Case {answer['id']} was already started with this input."
