"""Writing the copies of one card in Slack, and keeping track of them.

A copy's `recipient` says what it is:

    ""          the card in its channel. For a private card it is only a row, with no message
    C…          the card in a second channel, after an edit has changed its route
    U…          the card in that person's DM
    stray:<ts>  a duplicate, left by a post whose answer was lost
    reply:<ts>  the outcome in the thread of a card that Slack no longer lets Sayso change
    moved:<ts>  what is left in a channel that the card has moved out of
    ask:<n>     the requester's DM about the question's remark at that place
"""

import contextlib
import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sayso_bot.cases import work
from sayso_bot.cases.desk import Desk
from sayso_bot.rules.ids import is_person
from sayso_bot.slack.gateway import POST_OPTIONS, Gateway, SlackFault
from sayso_bot.slack.views import card as views
from sayso_bot.slack.views.blocks import Message, mentioned
from sayso_bot.store import cards, shown
from sayso_bot.store.cards import Card, Sheet
from sayso_bot.store.database import transaction

REPLY, MOVED, ASK = "reply:", "moved:", "ask:"

Render = Callable[[views.Fit], Message]


class Copies:
    def __init__(self, desk: Desk, gateway: Gateway, sheet: Sheet, number: int) -> None:
        self._desk, self._gateway, self._sheet, self._number = desk, gateway, sheet, number
        self._known = dict(sheet.copies)
        self.is_current = True  # False once the case has changed, or a copy must be posted again

    def __getitem__(self, recipient: str) -> Card:
        return self._known.get(recipient) or Card(self._sheet.case.id, str(self._number), recipient)

    def all(self) -> list[Card]:
        return list(self._known.values())

    def proper(self) -> list[Card]:
        """List the cards that have been posted in a channel or a DM, each with its own thread."""
        return [copy for copy in self.all() if copy.ts and ":" not in copy.recipient]

    async def post(self, recipient: str, to: str, render: Render, occasion: str | None) -> None:
        """Post a copy in a channel or to a person, and note whom that has notified."""
        posted, message = await self._send("chat.postMessage", {"channel": to}, render)
        told = [to] if is_person(to) else mentioned(message)
        copy = Card(
            self._sheet.case.id, str(self._number), recipient, posted["channel"], posted["ts"]
        )
        copy = replace(copy, drawn=_digest(render), sent_to=to, occasion=occasion, told=told)
        await self.keep(copy, posted)
        self._gateway.stored_cards.append(posted["ts"])

    async def update(self, copy: Card, render: Render, *, needs_a_click: bool) -> None:
        """Write a copy again, unless it shows the same already."""
        drawn = _digest(render)
        if copy.drawn == drawn:
            return
        try:
            await self._send("chat.update", {"channel": copy.channel, "ts": copy.ts}, render)
        except SlackFault as fault:
            if fault.message_frozen and not needs_a_click:
                await self._write_in_thread(replace(copy, drawn=drawn, trouble=None), render)
            elif fault.message_gone:
                await self.keep(replace(copy, ts=None, drawn=None))
                self.is_current = False
            else:
                raise
            return
        await self.keep(replace(copy, drawn=drawn, trouble=None))

    async def reply(self, copy: Card, message: Message) -> bool:
        """Post in a copy's thread. Returns False if the copy turns out to have been deleted."""
        desk, thread = self._desk, {"channel": copy.channel, "thread_ts": copy.ts}
        args = {**thread, **POST_OPTIONS, **message}
        posted = await self._gateway.paced(desk.pool, "chat.postMessage", args)
        async with desk.pool.connection() as conn:
            await shown.note(conn, [copy.case_id], posted["channel"], posted["ts"])
        if not posted.get("message") or posted["message"].get("thread_ts"):
            return True
        # A reply to a deleted card lands in the channel. Post the card there instead.
        with contextlib.suppress(SlackFault):
            await self._gateway.call("chat.delete", channel=posted["channel"], ts=posted["ts"])
        async with desk.pool.connection() as conn:
            await cards.doubt(conn, copy.case_id, copy.slot, dms_too=True)
            await desk.queue.add(conn, [work.draw(copy.case_id, self._number)])
        return False

    async def leave_behind(self, copy: Card) -> None:
        """Set a copy aside because its card has moved, so that a new one can take its place."""
        left = replace(copy, recipient=f"{MOVED}{copy.ts}", drawn=None, trouble=None)
        free = Card(copy.case_id, copy.slot, copy.recipient)
        async with self._desk.pool.connection() as conn, transaction(conn):
            for each in left, free:
                await cards.keep(conn, each)
        self._known |= {left.recipient: left, free.recipient: free}

    async def keep(self, copy: Card, posted: Any = None) -> None:
        """Store a copy. A message that was just `posted` is noted too, for an erasure to find."""
        if self._known.get(copy.recipient) == copy:
            return
        async with self._desk.pool.connection() as conn:
            revision = await cards.keep(conn, copy)
            if posted:
                await shown.note(conn, [copy.case_id], posted["channel"], posted["ts"])
        self._known[copy.recipient] = copy
        self.is_current &= revision == self._sheet.case.unsaved.revision

    async def _write_in_thread(self, frozen: Card, render: Render) -> None:
        """Write in the thread of a card that cannot be changed.

        A card that cannot be changed keeps its buttons, so its thread must tell the outcome.
        """
        is_reply = frozen.recipient.startswith(REPLY)
        recipient = frozen.recipient if is_reply else f"{REPLY}{frozen.ts}"
        is_card = not frozen.recipient.startswith((MOVED, ASK))
        if is_card and (is_reply or not self[recipient].ts):  # else it is redrawn as any copy
            thread = {"channel": frozen.channel, "thread_ts": recipient.removeprefix(REPLY)}
            args = {**thread, **POST_OPTIONS, **render(views.PLAIN)}
            posted = await self._gateway.paced(self._desk.pool, "chat.postMessage", args)
            await self.keep(replace(frozen, recipient=recipient, ts=posted["ts"]), posted)
        if not is_reply:
            await self.keep(frozen)

    async def _send(
        self, method: str, place: dict[str, Any], render: Render
    ) -> tuple[Any, Message]:
        """Post or update a card.

        If Slack refuses a card, try it without its table, and then without its values.
        """
        options = POST_OPTIONS if method == "chat.postMessage" else {"parse": "none"}
        refused = None
        for fit in views.FULL, views.PLAIN, views.SMALLEST:
            message = render(fit)
            if message == refused and fit != views.SMALLEST:
                continue
            try:
                args = {**place, **options, **message}
                pool, paused = self._desk.pool, self._sheet.paused
                return await self._gateway.paced(pool, method, args, paused), message
            except SlackFault as fault:
                if not fault.too_large or fit == views.SMALLEST:
                    raise
                refused = message
        raise AssertionError("the smallest drawing is sent, or its refusal is raised")


def _digest(render: Render) -> str:
    return hashlib.sha256(json.dumps(render(views.FULL)).encode()).hexdigest()
