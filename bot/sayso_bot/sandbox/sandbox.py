"""The sandbox as a test drives it: people act, and things go wrong on request."""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, Self

from . import answers, forms, payloads, reading
from .errors import Refusal, SandboxError
from .faults import Fault
from .interactions import Interaction
from .link import ACK_SECONDS, Link
from .model import Message, Person, Response, View
from .rates import Rates
from .reading import Json
from .server import Server
from .workspace import Workspace


class Sandbox(Workspace):
    """A workspace with one app installed, served on loopback.

    Interactions go to `request_urls` in turn, or to the open sockets when there are none.
    `rate_scale` runs the rate limits that many times faster, so `Retry-After` may be a fraction.
    """

    def __init__(
        self,
        people: Iterable[Person] = (),
        groups: Mapping[str, Iterable[str]] = {},
        channels: Mapping[str, str] = {},
        *,
        now: Callable[[], datetime] = lambda: datetime.now(UTC),
        rate_limits: bool = False,
        rate_scale: float = 1,
        enterprise_id: str | None = None,
    ) -> None:
        super().__init__(people, groups, channels, now, enterprise_id)
        self.request_urls: list[str] = []
        self._link = Link()
        self._server = Server(self, self._link, Rates(rate_scale) if rate_limits else None)

    async def start(self, port: int = 0) -> None:
        self.url = await self._server.start(port)

    async def stop(self) -> None:
        await self._link.close()
        await self._server.stop()

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.stop()

    @property
    def api_url(self) -> str:
        if not self.url:
            raise SandboxError("The sandbox has no address until it is started.")
        return f"{self.url}api/"

    @property
    def sockets(self) -> int:
        return len(self._link.sockets)

    async def click(
        self, user: str, where: Message | View, label: str, *, nth: int = 0
    ) -> Response:
        """Press the nth button whose label begins with `label`, confirming if it asks."""
        matches = [
            (block_id, button)
            for block_id, button in reading.buttons(where.blocks)
            if reading.words(button["text"]).startswith(label)
        ]
        if not -len(matches) <= nth < len(matches):
            raise SandboxError(f"No button {label!r} (number {nth}) in {where!r}")
        return await self.press(user, where, *matches[nth])

    async def press(
        self, user: str, where: Message | View, block_id: str, button: Json
    ) -> Response:
        """Press a button as it was drawn, whether or not it is still there."""
        action = Interaction(self._person(user).id)
        owner = where.user if isinstance(where, View) else where.only_for
        if owner not in (None, user):
            raise SandboxError(f"Only {owner} can see {where!r}")
        if isinstance(where, Message):
            action.channel, action.source = where.channel, self.find(where.channel, where.ts)
        payload = payloads.block_actions(self, action, where, block_id, button)
        _, seconds = await self._send(action, "interactive", payload)
        return Response(list(action.private), self.modal(user), ack_seconds=seconds)

    async def submit(
        self, user: str, values: Mapping[str, Any] = {}, *, view: View | None = None
    ) -> Response:
        """Fill in the open modal by input name or label, and submit it."""
        view = view or self.modal(user)
        if not view:
            raise SandboxError(f"{user} has no open modal.")
        return await self.submit_blocks(user, view, forms.by_block_id(view.blocks, values))

    async def submit_blocks(self, user: str, view: View, values: Mapping[str, Any]) -> Response:
        """Submit a form as `submit` does, but with the values keyed by block id."""
        action = Interaction(self._person(user).id)
        if view.user != user:
            raise SandboxError(f"Only {view.user} can see {view!r}")
        if not view.submit_label:
            raise SandboxError(f"There is no submit button in {view!r}")
        labels = {block["block_id"]: forms.name(block) for block in forms.inputs(view.blocks)}
        state, errors = forms.fill(view.blocks, values)
        seconds = 0.0
        if not errors:
            payload = payloads.view_submission(self, action, view, state)
            ack, seconds = await self._send(action, "interactive", payload)
            with self._checking("view_submission"):
                errors = answers.settle_modal(self, view, ack)
        by_label = {labels.get(id, id): message for id, message in errors.items()}
        return Response(list(action.private), self.modal(user), by_label, seconds, errors)

    async def command(self, user: str, text: str = "", *, channel: str | None = None) -> Response:
        """Run the slash command, by default in the person's DM with the app."""
        if self.is_outsider(self._person(user)):
            raise SandboxError("People from another workspace cannot run this app's commands.")
        channel = channel or self.dm_channel(user)
        action = Interaction(user, channel)
        payload = payloads.slash_command(self, action, channel, text)
        ack, seconds = await self._send(action, "slash_commands", payload)
        if ack.get("text") or ack.get("blocks"):
            with self._checking("slash command"):
                answers.reply(self, action, ack)
        return Response(list(action.private), self.modal(user), ack_seconds=seconds)

    async def open_home(self, user: str) -> View:
        """Open the app's Home tab, and wait for the bot to publish it."""
        action = Interaction(self._person(user).id)
        before = home.hash if (home := self.home(user)) else None
        await self._send(action, "events_api", payloads.app_home_opened(self, user))
        # An event may be acked before its listener has run.
        while not (home := self.home(user)) or home.hash == before:
            if time.monotonic() - action.began > ACK_SECONDS:
                raise SandboxError("The bot published no Home tab.")
            await asyncio.sleep(0.005)
        return home

    def fail(
        self,
        method: str,
        *,
        error: str | None = None,
        status: int = 200,
        retry_after: float | None = None,
        lose_reply: bool = False,
        delay: float = 0,
        channel: str | None = None,
        times: int | None = 1,
    ) -> None:
        """Spoil the next calls of a Web API method, `"response_url"`, `"socket"` or all (`"*"`).

        `retry_after` answers 429. With `lose_reply` the call takes effect and then its connection
        drops. `times=None` lasts until `heal`.
        """
        if not (error or lose_reply or delay) and status == 200 and retry_after is None:
            error = "internal_error"
        fault = Fault(method, error, status, retry_after, lose_reply, delay, channel, times)
        self._server.faults.append(fault)

    def heal(self) -> None:
        """Undo `fail` and `revoke_token`."""
        self._server.faults.clear()
        self.revoked = False

    def revoke_token(self) -> None:
        self.revoked = True

    async def drop_sockets(self) -> None:
        await self._link.drop_sockets()

    async def silence_sockets(self) -> None:
        self._link.silence_sockets()

    async def refresh_sockets(self) -> None:
        """Ask the bot to connect anew, as Slack does every few hours."""
        await self._link.refresh_sockets()

    def _person(self, user: str) -> Person:
        if user not in self.people:
            raise SandboxError(f"{user!r} is not among the people: {', '.join(self.people)}")
        return self.people[user]

    async def _send(self, action: Interaction, kind: str, payload: Json) -> tuple[Json, float]:
        self.interactions[action.id] = action
        self.unacked.append(action)
        try:
            ack = await self._link.deliver(kind, payload, self.request_urls, self.signing_secret)
        finally:
            self.unacked.remove(action)
        return ack, time.monotonic() - action.began

    @contextmanager
    def _checking(self, kind: str) -> Iterator[None]:
        """Record a bad ack as a violation.

        Slack cannot tell the bot that its ack was bad: the person gets the error.
        """
        try:
            yield
        except Refusal as refusal:
            self.violations.append(f"ack of {kind}: {refusal}")
            raise SandboxError(f"The bot's answer was refused: {refusal}") from None
