"""The client's requests to Sayso, and the holds that keep a thread to one run at a time."""

import asyncio
import contextlib
import logging
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any
from urllib.parse import quote

import httpx

log = logging.getLogger("sayso")

Json = dict[str, Any]

LONG_POLL = 10  # seconds that Sayso is asked to wait for an answer, or for a thread to be free
RETRY_AFTER = 1.0  # seconds between two tries while Sayso is away
_PATIENCE = 3  # seconds after which a request that should be quick counts as unanswered
_THIS_MACHINE = ("127.0.0.1", "localhost", "::1")
_PASSING = (408, 425, 429)  # statuses under 500 that a proxy gives, and that say "try again"


class Refused(Exception):
    """Sayso refused a request of `sayso.connect`. The message names the cause and the fix."""

    def __init__(self, message: str, status: int, code: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


class Away(Exception):
    """Sayso did not answer, or said that it cannot serve just now."""


class ClaimLost(Exception):
    """A resume no longer has its thread to itself, so it must not write to it."""


class Link:
    """The routes of one graph."""

    def __init__(self, url: str, api_key: str, graph: str) -> None:
        self._http = httpx.AsyncClient(
            base_url=url,
            trust_env=httpx.URL(url).host not in _THIS_MACHINE,  # which no proxy can reach
            headers={"X-API-Key": api_key},
            limits=httpx.Limits(max_connections=None),  # no renewal may queue behind long polls
        )
        self._graph = f"/api/graphs/{_segment(graph)}"
        self.away = False  # the last request was not answered
        self._timed_out_at = -math.inf

    @property
    def hangs(self) -> bool:
        """Say whether a request has timed out lately.

        Not every turn then has to wait for a time-out of its own.
        """
        return self.away and time.monotonic() - self._timed_out_at < LONG_POLL

    async def report(self, thread_id: str, body: Json) -> Json:
        return await self._send("PUT", self._thread(thread_id), body)

    async def hold(self, thread_id: str, body: Json) -> Json:
        return await self._send("POST", f"{self._thread(thread_id)}/hold", body)

    async def release(self, thread_id: str, hold_id: str) -> None:
        await self._send("DELETE", f"{self._thread(thread_id)}/hold?id={hold_id}")

    async def claim(self, wait: float) -> Json:
        """Return the claim, or an empty dict if there was nothing to claim."""
        body = {"wait": wait, "rechecks": True}
        return await self._send("POST", f"{self._graph}/answers/claim", body)

    async def renew(self, claim_id: str) -> Json:
        return await self._send("POST", f"/api/answers/{claim_id}/renew", {})

    async def outcome(self, claim_id: str, body: Json) -> Json:
        return await self._send("POST", f"/api/answers/{claim_id}/outcome", body)

    async def close(self) -> None:
        await self._http.aclose()

    def _thread(self, thread_id: str) -> str:
        return f"{self._graph}/threads/{_segment(thread_id)}"

    async def _send(self, method: str, path: str, body: Json | None = None) -> Json:
        timeout = httpx.Timeout(_PATIENCE + (body or {}).get("wait", 0), connect=_PATIENCE)
        try:
            response = await self._http.request(method, path, json=body, timeout=timeout)
        except httpx.RequestError as error:
            if isinstance(error, httpx.TimeoutException):
                self._timed_out_at = time.monotonic()
            raise self._went_away(type(error).__name__) from None
        status = response.status_code
        if status >= 500 or status in _PASSING:
            raise self._went_away(f"status {status}")
        answer = _read(response)
        if answer is None and status not in (204, 413):
            raise self._went_away(f"status {status} from something else; check SAYSO_URL")
        if self.away:
            log.warning("Sayso answers again.")
        self.away = False
        answer = answer or {}
        if not response.is_success:
            message = answer.get("message", response.reason_phrase)
            raise Refused(message, status, answer.get("error", ""))
        return answer

    def _went_away(self, cause: str) -> Away:
        if not self.away:
            log.warning("Sayso does not answer (%s). Turns go on; approvals wait for it.", cause)
        self.away = True
        return Away(cause)


def _read(response: httpx.Response) -> Json | None:
    """Return the body, or None if it cannot be Sayso's, which is a JSON object or null."""
    try:
        body = response.json()
    except ValueError:
        return None
    if body is None:  # the reply to a look at a thread that has no case
        return {}
    return body if isinstance(body, dict) else None


def _segment(text: str) -> str:
    """Escape text for one part of a URL's path.

    Dots are escaped too, since a URL library would resolve a thread named "..".
    """
    return quote(text, safe="").replace(".", "%2E")


class Hold:
    """The right to run a thread, for as long as Sayso keeps renewing it.

    A turn holds its thread, and so does a resume, whose hold is called its claim. The time is
    counted from before each request, so it always runs out here before it does in Sayso.
    """

    def __init__(self, renew: Callable[[], Awaitable[Json]]) -> None:
        self._renew = renew
        self._until = 0.0
        self._interval = RETRY_AFTER
        self._given_up = False
        self.refused = asyncio.Event()  # Sayso has given the thread to another, or ended the case

    async def renew(self) -> Json:
        asked_at = time.monotonic()
        answer = await self._renew()
        # The last fifth is left for a write that has passed `check` to reach its database.
        self._until = asked_at + answer["hold_seconds"] * 0.8
        self._interval = answer["hold_seconds"] / 6
        return answer

    def check(self) -> None:
        """Raise unless the hold is certain to stand. Once it has raised, it always does."""
        if self._given_up or time.monotonic() > self._until:
            self._given_up = True
            raise ClaimLost("This resume has lost its claim on the thread, so it writes no more.")

    def give_up(self) -> None:
        self._given_up = True

    @contextlib.asynccontextmanager
    async def kept(self) -> AsyncIterator[None]:
        """Renew it in the background. A hold that could not be had is tried for again and again."""
        renewing = asyncio.create_task(self._keep())
        try:
            yield
        finally:
            renewing.cancel()

    async def _keep(self) -> None:
        pause = self._interval
        while True:
            await asyncio.sleep(pause)
            try:
                await self.renew()
                pause = self._interval
            except Away:
                pause = min(RETRY_AFTER, self._interval)
            except Refused:
                self.give_up()
                self.refused.set()
