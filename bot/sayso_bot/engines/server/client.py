"""The calls that Sayso makes to an Agent Server, and what their failures mean."""

import contextlib
import itertools
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import httpx
from langgraph_sdk.client import LangGraphClient

Json = Mapping[str, Any]

PAGE = 1000  # the most that a server lists at once
UNDER_WAY = ("pending", "running")  # the statuses of a run that has not ended
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_TIMEOUT = httpx.Timeout(30, connect=5)
# Servers commonly close a connection that is idle for 5 seconds, and a call that is sent just then
# is lost, so Sayso gives it up sooner. The two counts are httpx's defaults.
_LIMITS = httpx.Limits(max_connections=100, max_keepalive_connections=20, keepalive_expiry=3)
_READS = 5  # how often a thread is read before it counts as too busy to read
# In the other statuses a thread is running or has ended. After a bad resume, one that still
# waits has the status "error".
_MAY_WAIT = ("interrupted", "error")


class ServerError(Exception):
    """A call failed. The message names the cause, and never holds the key."""


class Unreachable(ServerError):
    """The server gave no proper answer, so it may or may not have done what it was asked."""


class Silent(Unreachable):
    """The server gave no answer at all, so other calls would most likely fare no better."""


class Refused(ServerError):
    """The server turned the call down, and will again until someone changes something."""


class Forbidden(Refused):
    """The server does not accept the key, or does not let it make this call."""


class Missing(Refused):
    """The server has no such thing."""


class Busy(ServerError):
    """The thread is running, so the server did not take another run."""


@dataclass(frozen=True)
class Snapshot:
    """All that a server says about one thread, at one moment."""

    runs: Sequence[Json]  # oldest first
    thread: Json
    state: Json


class Server:
    """One Agent Server. No call is ever repeated here, because a repeated resume can pay twice."""

    def __init__(self, url: str, key: str | None) -> None:
        header = "Authorization" if (key or "").startswith("Bearer ") else "X-API-Key"
        self._sdk = LangGraphClient(
            httpx.AsyncClient(
                base_url=url,
                headers={header: key} if key else {},
                timeout=_TIMEOUT,
                limits=_LIMITS,
                event_hooks={"response": [_refuse_redirect]},
            )
        )

    async def close(self) -> None:
        await self._sdk.aclose()

    async def marks_of(self, assistant: str) -> dict[str, str]:
        """Return the metadata by which the server marks this assistant's threads.

        `assistant` is an assistant's id or name, or the name of a graph, which stands for all the
        assistants of that graph.
        """
        is_id = bool(_UUID.fullmatch(assistant.lower()))
        marks = {"assistant_id": assistant.lower()} if is_id else {"graph_id": assistant}
        try:
            with contextlib.suppress(Missing), _errors_explained():
                if is_id:
                    await self._sdk.assistants.get(assistant.lower())
                    return marks
                if await _page(self._sdk.assistants.search, graph_id=assistant, limit=1):
                    return marks
            return await self._marks_by_name(assistant)
        except Forbidden:  # a server's own rules may keep its assistants from a key that is good
            return marks

    async def _marks_by_name(self, assistant: str) -> dict[str, str]:
        known = await _all_pages(self._sdk.assistants.search)
        found = [each["assistant_id"] for each in known if each.get("name") == assistant]
        if len(found) == 1:
            return {"assistant_id": found[0]}
        if found:
            raise Refused(f"Several assistants are named {assistant!r}. Give the id of one.")
        graphs = ", ".join(sorted({each["graph_id"] for each in known})) or "none"
        raise Refused(f"The Agent Server has no assistant {assistant!r}. Its graphs are: {graphs}.")

    async def stopped_threads(self, marks: Mapping[str, str]) -> dict[str, str]:
        """Return the threads that may wait for someone, each with the time of its last change."""
        found: dict[str, str] = {}
        for status in _MAY_WAIT:
            # Sorted by id, because that order holds while threads change between two pages.
            threads = await _all_pages(
                self._sdk.threads.search,
                metadata=dict(marks),
                status=status,
                select=["thread_id", "updated_at"],
                sort_by="thread_id",
            )
            found |= {thread["thread_id"]: thread["updated_at"] for thread in threads}
        return found

    async def snapshot(self, thread_id: str) -> Snapshot:
        """Read a thread. That takes several calls, so they are repeated if it changes meanwhile."""
        if not _UUID.fullmatch(thread_id):  # it goes into a path
            raise Missing("The ids of an Agent Server's threads are UUIDs, in lower case.")
        with _errors_explained():
            thread = await self._sdk.threads.get(thread_id)
            for _ in range(_READS):
                runs = await _all_pages(self._sdk.runs.list, thread_id)
                runs.sort(key=lambda run: (run["created_at"], run["run_id"]))
                state = await self._sdk.threads.get_state(thread_id, subgraphs=True)
                before, thread = thread, await self._sdk.threads.get(thread_id)
                if all(before[key] == thread[key] for key in ("status", "updated_at")):
                    return Snapshot(runs, thread, state)
        raise Busy("The thread keeps changing.")

    async def last_state_of(self, run: Json) -> Json | None:
        """Return the last state that a run saved, whatever later runs have done to its thread."""
        history, own = self._sdk.threads.get_history, {"run_id": run["run_id"]}
        saved = await _page(history, run["thread_id"], metadata=own, limit=1)
        return saved[0] if saved else None

    async def messages_of_subgraph(self, thread_id: str, namespace: str) -> list[Any]:
        """Return the messages in a subgraph's last state, which the thread's own may not have."""
        # The TypeScript server refuses the body that the SDK's get_state sends for a checkpoint.
        history, where = self._sdk.threads.get_history, {"checkpoint_ns": namespace}
        saved = await _page(history, thread_id, checkpoint=where, limit=1)
        values = saved[0]["values"] if saved else None
        messages = values.get("messages") if isinstance(values, dict) else None
        return messages if isinstance(messages, list) else []

    async def was_edited_at(self, thread_id: str, checkpoint: str) -> bool:
        """Say whether someone has updated the thread's state while it stood at this checkpoint."""
        with _errors_explained():
            updates = await self._sdk.threads.get_history(thread_id, metadata={"source": "update"})
        parents = (update["parent_checkpoint"] for update in updates)
        return any(parent and parent["checkpoint_id"] == checkpoint for parent in parents)

    async def stored(self, namespace: Sequence[str]) -> dict[str, Any]:
        """Return the items of one namespace of the server's store, by their keys."""

        async def search(**page: Any) -> Any:
            return (await self._sdk.store.search_items(namespace, **page))["items"]

        return {item["key"]: item["value"] for item in await _all_pages(search)}

    async def store(self, namespace: Sequence[str], key: str, value: Json) -> None:
        with _errors_explained():
            await self._sdk.store.put_item(namespace, key, value, index=False)

    async def create_run(self, thread_id: str, **settings: Any) -> Json:
        """Start a run, unless one is under way.

        The default strategy would queue it instead, and its answer would then go to whatever the
        thread asks next. A server that knows `strict_resume` also refuses an answer that is late.
        """
        with _errors_explained():
            return await self._sdk.runs.create(
                thread_id, multitask_strategy="reject", strict_resume=True, **settings
            )

    async def is_under_way(self, run: Json) -> bool:
        with contextlib.suppress(Missing), _errors_explained():
            now = await self._sdk.runs.get(run["thread_id"], run["run_id"])
            return now["status"] in UNDER_WAY
        return False

    async def error_of(self, run: Json) -> str:
        """Return what a run that has failed says of its failure."""
        with _errors_explained():
            joined = await self._sdk.runs.join(run["thread_id"], run["run_id"])
        match joined:
            case {"__error__": {"error": kind, "message": message}}:
                return f"{kind}: {message}"
        return "The server's log has the cause."

    async def cancel(self, run: Json) -> None:
        # The server answers 404 if the run has ended meanwhile.
        with contextlib.suppress(Missing, Busy), _errors_explained():
            await self._sdk.runs.cancel(run["thread_id"], run["run_id"])


async def _all_pages(call: Callable[..., Awaitable[Any]], *args: Any, **query: Any) -> list[Json]:
    found: list[Json] = []
    for offset in itertools.count(step=PAGE):
        page = await _page(call, *args, **query, limit=PAGE, offset=offset)
        found += page
        if len(page) < PAGE:
            break
    return found


async def _page(call: Callable[..., Awaitable[Any]], *args: Any, **query: Any) -> list[Json]:
    with _errors_explained():
        page = await call(*args, **query)
    if not isinstance(page, list):
        raise Refused("That address does not answer like an Agent Server. Check server.url.")
    return page


async def _refuse_redirect(response: httpx.Response) -> None:
    """Raise an error for a redirect, which the SDK would take for an empty answer."""
    if response.is_redirect:
        raise Refused("The Agent Server's address redirects. Put the final one in server.url.")


@contextlib.contextmanager
def _errors_explained() -> Iterator[None]:
    try:
        yield
    except httpx.RequestError as error:
        raise Silent(f"The Agent Server does not answer ({type(error).__name__}).") from None
    except ValueError:
        raise Unreachable("The Agent Server's answer is not JSON. Check server.url.") from None
    except httpx.HTTPStatusError as error:
        status = error.response.status_code
        answered = f"The Agent Server answered {status}"
        if status >= 500 or status in (408, 429):
            raise Unreachable(f"{answered}.") from None
        if status in (401, 403):
            raise Forbidden(f"{answered}. Check the key that server.key_env names.") from None
        if status == 404:
            raise Missing(f"{answered}. Check server.url.") from None
        # The TypeScript server says this with 422, and in plain text.
        if status == 409 or "already running" in error.response.text:
            raise Busy("The thread is running.") from None
        raise Refused(f"{answered}: {error.response.text[:500]}") from None
