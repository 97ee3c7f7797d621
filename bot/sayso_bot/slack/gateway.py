"""Every call to Slack's Web API."""

import asyncio
import contextlib
from collections import deque
from dataclasses import dataclass, replace
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from sayso_bot.cases import work
from sayso_bot.rules.errors import NotNow, Outage
from sayso_bot.rules.ids import is_person
from sayso_bot.settings import SlackSettings
from sayso_bot.store import slack_line
from sayso_bot.store.database import Pool, Unavailable
from sayso_bot.store.slack_line import Ticket

_TIMEOUT = aiohttp.ClientTimeout(total=10)
_COME_BACK_EARLY = 0.4  # seconds, since a job starts a little after it is due
_TAKE_JSON = ("chat.postMessage", "chat.update", "views.")

POST_OPTIONS = {"parse": "none", "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}
BAD_TOKEN = {"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"}
CHANNEL_FIXES = {
    "not_in_channel": "Invite the app to the channel.",
    "channel_not_found": "Check the channel id, and invite the app if the channel is private.",
    "is_archived": "Unarchive the channel, or name another in sayso.toml.",
    "is_inactive": "Unarchive the channel, or name another in sayso.toml.",
    "restricted_action": "Let the app post in the channel.",
    "ekm_access_denied": "Ask an administrator to let the app post in the channel.",
}
# These pass by themselves, or concern the whole app, so that nothing could be sent in another way.
_PASSING = {
    *BAD_TOKEN,
    *("missing_scope", "ratelimited", "internal_error", "fatal_error", "service_unavailable"),
    *("request_timeout", "team_added_to_org", "org_login_required", "update_failed"),
    *("external_channel_migrating", "message_limit_exceeded"),
}


class SlackFault(Outage):
    def __init__(self, method: str, error: str, retry_after: float | None = None) -> None:
        super().__init__(f"{method}: {error}")
        self.error, self.retry_after = error, retry_after
        self.details: list[str] = []  # Slack's own account, which may quote what was sent

    @property
    def lasting(self) -> bool:
        """Say whether Slack itself refused, and would refuse the same call again.

        Slack adds error codes all the time, so every code that is not known to pass counts.
        """
        return self.error.isidentifier() and self.error not in _PASSING

    @property
    def is_an_answer(self) -> bool:
        """Say whether Slack has answered a look-up: there is no such thing, or it will not tell."""
        return self.lasting or self.error == "missing_scope"

    @property
    def channel_fix(self) -> str | None:
        """Say what to do, if it is the channel that is the trouble."""
        return next((fix for e, fix in CHANNEL_FIXES.items() if self.error.startswith(e)), None)

    @property
    def message_gone(self) -> bool:
        return self.error in ("message_not_found", "cant_update_message", "edit_window_closed")

    @property
    def message_frozen(self) -> bool:
        """Say whether the message is still there, but can no longer be changed."""
        return self.error in ("cant_update_message", "edit_window_closed")

    @property
    def too_large(self) -> bool:
        return self.error in ("invalid_blocks", "msg_too_long", "msg_blocks_too_long")


@dataclass(frozen=True)
class Workspace:
    teams: tuple[str, ...]  # one, unless the app is installed for a whole organisation
    enterprise: str | None
    url: str
    scopes: frozenset[str] | None

    def link(self, channel: str, ts: str) -> str:
        return f"{self.url.rstrip('/')}/archives/{channel}/p{ts.replace('.', '')}"


class Gateway:
    def __init__(self, settings: SlackSettings) -> None:
        self._session = aiohttp.ClientSession(timeout=_TIMEOUT)
        # No retry handlers: the SDK's own can post a card twice.
        self.client = AsyncWebClient(
            settings.bot_token, settings.api_url, session=self._session, retry_handlers=[]
        )
        self._workspace: Workspace | None = None
        self.token_refused = False
        # The `ts` of cards that this process has lately posted and stored: no strays, then.
        self.stored_cards: deque[str] = deque(maxlen=1000)

    async def close(self) -> None:
        await self._session.close()

    async def call(self, method: str, **args: Any) -> Any:
        body: dict[str, Any] = {"json" if method.startswith(_TAKE_JSON) else "params": args}
        try:
            response = await self.client.api_call(method, **body)
        except SlackApiError as refusal:
            fault = _fault(method, refusal.response)
            self.token_refused |= fault.error in BAD_TOKEN and "token" not in args
            raise fault from None
        except (aiohttp.ClientError, OSError) as error:
            raise SlackFault(method, f"no answer ({type(error).__name__})") from None
        self.token_refused = False
        return response

    async def paced(
        self, pool: Pool, method: str, args: dict[str, Any], paused: frozenset[str] | None = None
    ) -> Any:
        """Make a call within Slack's rate limits, or raise `NotNow` to say when its turn comes.

        Slack allows bursts, so nothing waits until some replica has been answered 429. `paused`
        spares a query if the caller has just read it.
        """
        scope, spacing = _limit_of(method, args)
        ticket = work.ticket.get()
        ticket = replace(ticket, is_card=ticket.is_card and method == "chat.postMessage")
        if paused is None:
            async with pool.connection() as conn:
                paused = await slack_line.slowed(conn)
        in_line = scope in paused
        if in_line:
            await _wait_for_turn(pool, scope, ticket, spacing)
        try:
            return await self.call(method, **args)
        except SlackFault as fault:
            if fault.retry_after is None:
                raise
            in_line = False  # the ticket is kept
            async with pool.connection() as conn:
                await slack_line.pause(conn, scope, fault.retry_after)
                raise NotNow(await slack_line.join(conn, scope, ticket, spacing)) from None
        finally:
            if in_line:
                with contextlib.suppress(Unavailable):  # a ticket lapses by itself too
                    async with pool.connection() as conn:
                        await slack_line.leave(conn, scope, ticket)

    async def workspace(self, *, again: bool = False) -> Workspace:
        if again or self._workspace is None:
            found = await self.call("auth.test")
            granted = {k.lower(): v for k, v in found.headers.items()}.get("x-oauth-scopes")
            scopes = None if granted is None else frozenset(map(str.strip, granted.split(",")))
            teams = [found["team_id"]]
            if found.get("is_enterprise_install"):  # then `team_id` is the organisation's
                listed = await self.call("auth.teams.list", limit=1000)
                teams = [team["id"] for team in listed["teams"]]
            self._workspace = Workspace(
                tuple(teams), found.get("enterprise_id"), found.get("url") or "", scopes
            )
        return self._workspace

    @property
    def known_workspace(self) -> Workspace | None:
        return self._workspace

    async def respond(self, response_url: str, message: dict[str, Any], *, replace: bool) -> None:
        """Answer a click so that only its person sees it.

        `replace_original` is always set, since without it Slack may overwrite the card.
        """
        body = {**message, "response_type": "ephemeral", "replace_original": replace}
        try:
            async with self._session.post(
                response_url, json=body, proxy=self.client.proxy
            ) as reply:
                if not reply.ok:
                    raise SlackFault("response_url", f"HTTP {reply.status}")
        except (aiohttp.ClientError, OSError) as error:
            raise SlackFault("response_url", f"no answer ({type(error).__name__})") from None


async def _wait_for_turn(pool: Pool, scope: str, ticket: Ticket, spacing: float) -> None:
    """Return at the head of the line. From far back, raise `NotNow`, so that no worker is held."""
    while True:
        async with pool.connection() as conn:
            wait = await slack_line.join(conn, scope, ticket, spacing)
            if not wait:
                await slack_line.pause(conn, scope, spacing)  # for the next in line
                return
        if wait > spacing + _COME_BACK_EARLY:
            raise NotNow(wait - _COME_BACK_EARLY)
        await asyncio.sleep(wait)


def _limit_of(method: str, args: dict[str, Any]) -> tuple[str, float]:
    """Name the limit that a call falls under, and the seconds between calls once it is reached.

    Slack takes one post a second in a channel. DMs to many people meet the workspace's limit
    instead, which is several hundred posts a minute.
    """
    if method != "chat.postMessage":
        return method, 0.25
    if is_person(args["channel"]):
        return f"{method} to people", 0.25
    return f"{method} {args['channel']}", 1


def _fault(method: str, response: Any) -> SlackFault:
    status = getattr(response, "status_code", None) or getattr(response, "status", 0)
    data = getattr(response, "data", None)
    error = str(data.get("error") or "") if isinstance(data, dict) else ""
    if status == 429 or error in ("ratelimited", "rate_limited"):
        wait = {k.lower(): v for k, v in response.headers.items()}.get("retry-after", "")
        return SlackFault(method, "ratelimited", float(wait) if wait[:1].isdigit() else 5)
    fault = SlackFault(method, error if error.isidentifier() else f"HTTP {status}")
    fault.details = remarks_in(data)
    return fault


def remarks_in(answer: Any) -> list[str]:
    """Return what Slack says beside its answer, such as which block it found fault with."""
    match answer:
        case {"response_metadata": {"messages": [*messages]}}:
            return list(map(str, messages))
        case {"warning": str(warning)}:
            return [warning]
    return []
