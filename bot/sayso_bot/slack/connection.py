"""The Bolt app, and its line to Slack: Socket Mode, or signed HTTP."""

import asyncio
import contextlib
import logging
import os
import re
import time
from collections.abc import AsyncIterator, Callable, Mapping

from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.request.async_request import AsyncBoltRequest
from slack_bolt.response import BoltResponse
from slack_sdk.signature import SignatureVerifier

from sayso_bot import background
from sayso_bot.cases import work
from sayso_bot.cases.desk import Desk
from sayso_bot.cases.directory import UNKNOWN_TEAM
from sayso_bot.rules.errors import SetupError
from sayso_bot.settings import SlackSettings
from sayso_bot.slack.absences import Absences
from sayso_bot.slack.clicks import Body, Clicks
from sayso_bot.slack.command import Command
from sayso_bot.slack.gateway import BAD_TOKEN, Gateway, SlackFault
from sayso_bot.slack.remarks import Remarks
from sayso_bot.slack.views import absence, modals, remarks

log = logging.getLogger(__name__)
_bolt_log = logging.getLogger("slack_bolt.sayso")
_bolt_log.setLevel(logging.ERROR)  # its warnings quote whole requests

# In seconds. aiohttp drops a socket whose pong takes half of this, and Slack's can take over five.
_PING_INTERVAL = 16
_CONNECT_WITHIN = 8
_SOCKET_MODE_OFF = (
    "Socket Mode is turned off, so no click reaches Sayso. "
    "Turn it on under Socket Mode in the app's settings."
)


class _TimedApp(AsyncApp):
    on_ack: Callable[[float], None]

    async def async_dispatch(self, req: AsyncBoltRequest) -> BoltResponse:
        began = time.perf_counter()
        try:
            return await super().async_dispatch(req)
        finally:
            self.on_ack(time.perf_counter() - began)


async def check_tokens(gateway: Gateway, settings: SlackSettings) -> str | None:
    """Check Slack's tokens. If they are good but clicks cannot arrive, return the reason.

    Raises SetupError for a token that Slack refuses, and SlackFault if Slack does not answer.
    """
    name, fix = "SLACK_BOT_TOKEN", "Copy it from the app's OAuth & Permissions page"
    try:
        await gateway.workspace(again=True)
        if settings.app_token:
            name, fix = "SLACK_APP_TOKEN", "Make one with connections:write under Basic Information"
            opened = await gateway.call("apps.connections.open", token=settings.app_token)
            if "Socket Mode is not turned on" in str(opened.get("response_metadata")):
                return _SOCKET_MODE_OFF
    except SlackFault as fault:
        if fault.error in {*BAD_TOKEN, "not_allowed_token_type", "missing_scope"}:
            raise SetupError(f"{name}: Slack says {fault.error}. {fix}.") from None
        raise
    return None


async def check_at_start(gateway: Gateway, settings: SlackSettings) -> None:
    """Check the tokens, and only warn if Slack does not answer.

    Slack may be down at the start: the API and the CLI work all the same.
    """
    try:
        if problem := await check_tokens(gateway, settings):
            log.error(problem)
    except SlackFault as fault:
        log.warning("Slack does not answer (%s). Check SLACK_API_URL; retrying.", fault)


class SlackConnection:
    def __init__(
        self, desk: Desk, gateway: Gateway, settings: SlackSettings, on_ack: Callable[[float], None]
    ) -> None:
        self._desk, self._gateway, self._settings = desk, gateway, settings
        self._socket: AsyncSocketModeHandler | None = None
        self.clicks = Clicks(desk, gateway)
        command = Command(desk, gateway, self.clicks)
        client_id = os.environ.pop("SLACK_CLIENT_ID", None)  # Bolt would switch itself to OAuth
        app = self._app = _TimedApp(
            client=gateway.client,
            authorize=_authorize,
            signing_secret=settings.signing_secret or "",
            request_verification_enabled=not settings.app_token,
            process_before_response=True,
            logger=_bolt_log,
        )
        if client_id is not None:
            os.environ["SLACK_CLIENT_ID"] = client_id
        app.on_ack = on_ack
        app.action("page")(command.next_page)
        app.action(re.compile(r"(vote|open):\w+$|retry$|cancel$|snooze$"))(self.clicks.button)
        app.view(modals.CALLBACK)(self.clicks.submission)
        asking, going_away = Remarks(desk, self.clicks), Absences(desk, self.clicks)
        app.action(remarks.ACTION)(asking.button)
        app.view(remarks.ACTION)(asking.submission)
        for action in absence.AWAY, absence.BACK:
            app.action(action)(going_away.button)
        app.view(absence.AWAY)(going_away.submission)
        app.command(re.compile(".+"))(command.slash)  # the manifest may give it another name
        app.event("app_home_opened")(self._home_opened)

    async def healthy(self) -> bool:
        if self._gateway.token_refused or not self._gateway.known_workspace:
            return False
        if not self._settings.app_token:
            return True
        return self._socket is not None and await self._socket.client.is_connected()

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(self._watch_token())]
        if token := self._settings.app_token:
            tasks.append(asyncio.create_task(self._stay_connected(token)))
        try:
            yield
        finally:
            await background.stop(tasks)
            await asyncio.gather(*self.clicks.after_ack, return_exceptions=True)

    async def handle(self, body: bytes, headers: Mapping[str, str]) -> BoltResponse:
        """Answer one HTTP request from Slack."""
        secret = self._settings.signing_secret
        if self._settings.app_token or not secret:
            return BoltResponse(status=404, body="This Sayso uses Socket Mode.")
        if b"ssl_check=1" in body.split(b"&"):  # Slack tests the certificate, and may not sign that
            return BoltResponse(status=200, body="")
        # Checked first, because Bolt parses a body before it checks who sent it.
        with contextlib.suppress(ValueError, TypeError):
            if SignatureVerifier(secret).is_valid_request(body, dict(headers)):
                request = AsyncBoltRequest(body=body.decode(), headers=dict(headers))
                return await self._app.async_dispatch(request)
        return BoltResponse(status=401, body="The signature does not match SLACK_SIGNING_SECRET.")

    async def _home_opened(self, event: Body) -> None:
        if event.get("tab") == "home":
            # The event does not say where the person is from, and outsiders can open Home too.
            await self.clicks.guarded(self._desk.enqueue(work.home(event["user"], UNKNOWN_TEAM)))

    async def _stay_connected(self, token: str) -> None:
        """Replace a socket that is lost.

        The SDK would wait a ping interval first, and then retry an expired address for ever.
        """
        while True:
            socket = self._socket = AsyncSocketModeHandler(
                self._app, token, web_client=self._gateway.client, ping_interval=_PING_INTERVAL
            )
            try:
                async with asyncio.timeout(_CONNECT_WITHIN):
                    await socket.connect_async()  # type: ignore[no-untyped-call]
                await _until_lost(socket)
                log.warning("the socket to Slack was lost; reconnecting")
            except TimeoutError:
                log.warning("no socket to Slack could be opened; trying again")
            finally:
                await socket.close_async()  # type: ignore[no-untyped-call]

    async def _watch_token(self) -> None:
        while True:
            await asyncio.sleep(2)
            if self._gateway.token_refused or not self._gateway.known_workspace:
                with contextlib.suppress(SlackFault):
                    await self._gateway.workspace(again=True)


async def _until_lost(socket: AsyncSocketModeHandler) -> None:
    session = await socket.client.session_id()
    while True:
        await asyncio.sleep(1)
        if not await socket.client.is_connected():
            return
        if session != (session := await socket.client.session_id()):
            log.info("reconnected to Slack")  # it asks for that every few hours


async def _authorize(enterprise_id: str | None, team_id: str | None) -> AuthorizeResult:
    """Accept any workspace, since who may act is checked per click.

    Bolt's own check would call Slack before the first ack.
    """
    return AuthorizeResult(enterprise_id=enterprise_id, team_id=team_id)
