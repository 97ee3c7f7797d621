"""Bringing a card in Slack into step with the database."""

import hashlib
import json
import logging
from dataclasses import replace

from sayso_bot.cases import reminding
from sayso_bot.cases.desk import Desk
from sayso_bot.rules import eligibility
from sayso_bot.rules.errors import NotNow
from sayso_bot.rules.ids import is_person
from sayso_bot.slack.gateway import POST_OPTIONS, Gateway, SlackFault
from sayso_bot.slack.profiles import Profiles
from sayso_bot.slack.views import card as views
from sayso_bot.slack.views.blocks import Message, context
from sayso_bot.store import cards
from sayso_bot.store.cards import IN_CHANNEL, Card, Sheet

log = logging.getLogger(__name__)

_MOST_DM_COPIES = 25
_REPLY_TO = "reply:"  # with a frozen card's ts, this names the copy in its thread
_CHANNEL_RETRY = 30  # seconds; mending a channel takes a person


class Painter:
    def __init__(self, desk: Desk, gateway: Gateway) -> None:
        self._desk, self._gateway = desk, gateway
        self._profiles = Profiles(gateway, desk.clock)

    async def draw(self, case_id: str, number: int) -> None:
        """Again and again, until the case has not changed behind the last write."""
        while True:
            async with self._desk.pool.connection() as conn:
                sheet = await cards.sheet(conn, case_id, str(number))
            question = sheet.case.question(number)
            is_open = question and question.status == "open"
            if (
                question
                and is_open
                and await reminding.check_seats(self._desk, sheet.case, question)
            ):
                continue
            requester = (await self._profiles.names([sheet.case.requester])).get(
                sheet.case.requester
            )
            if await _Drawing(self._desk, self._gateway, sheet, number, requester).all_copies():
                return


class _Drawing:
    def __init__(
        self, desk: Desk, gateway: Gateway, sheet: Sheet, number: int, requester: str | None
    ) -> None:
        self.requester = requester  # their name
        self.desk, self.gateway, self.sheet, self.number = desk, gateway, sheet, number
        self.case, self.policy = sheet.case, desk.policy(sheet.case)
        self.urgent = views.needs_a_click(self.case, number)
        self.current = True
        self.channel_fix: str | None = None

    async def all_copies(self) -> bool:
        """False if the case changed meanwhile."""
        main = self._copy(IN_CHANNEL)
        # A click can reveal a card before its post is recorded.
        others = {r: c for r, c in self.sheet.copies.items() if r and c.ts and c.ts != main.ts}
        failure: Exception | None = None
        try:
            await self._write(main)
        except NotNow as pause:
            failure = pause
        except SlackFault as fault:
            failure = fault
            trouble = fault.error if self.urgent else None
            main = replace(main, drawn=None, trouble=trouble)
            await self._keep(main)
            if fix := fault.channel_fix:
                log.error("cannot write in %s: %s. %s", self.policy.channel, fault.error, fix)
                self.channel_fix = f"({fault.error}). {fix}"
                if self.urgent:
                    failure = NotNow(_CHANNEL_RETRY)
                    others = {**{p: self._copy(p) for p in await self._stand_ins()}, **others}
                elif not main.ts:
                    failure = None  # it was dealt with by DM
        for copy in others.values():
            try:
                await self._write(copy)
            except SlackFault as fault:
                if not fault.channel_fix:  # one person's closed door must not stop the others
                    raise
        if failure:
            raise failure
        return self.current

    def _copy(self, recipient: str) -> Card:
        return self.sheet.copies.get(recipient) or Card(self.case.id, str(self.number), recipient)

    async def _stand_ins(self) -> list[str]:
        """Who gets the card by DM when the channel will not have it."""
        question = self.case.question(self.number)
        asked = question if question and question.status == "open" else None
        members = await self.desk.directory.members(self.policy.groups)
        people = eligibility.people_needed(self.case, asked, self.policy, members)
        last_resort = [*filter(is_person, self.policy.escalate_to), self.case.requester]
        return (people or list(filter(None, last_resort)))[:_MOST_DM_COPIES]

    async def _write(self, copy: Card) -> None:
        question = self.case.question(self.number)
        # A decision belongs in the channel even if it came before the card.
        for_the_record = question and question.decision and not copy.recipient
        if not (copy.ts or self.urgent or (for_the_record and not copy.channel)):
            if copy.trouble:
                await self._keep(replace(copy, trouble=None))
            return
        message = self._message(copy, views.FULL)
        drawn = hashlib.sha256(json.dumps(message).encode()).hexdigest()
        if copy.ts and copy.drawn == drawn:
            return
        is_new = not copy.ts
        try:
            copy = await self._send(copy, message)
        except SlackFault as fault:
            if fault.message_frozen and not self.urgent:
                await self._write_in_thread(replace(copy, drawn=drawn, trouble=None))
                return
            if fault.message_gone or (fault.channel_fix and self._channel_was_changed(copy)):
                await self._keep(replace(copy, ts=None, drawn=None))
                self.current = False
                return
            if not fault.too_large:
                raise
            copy = await self._send_simpler(copy, message)
        await self._keep(replace(copy, drawn=drawn, trouble=None))
        if is_new and copy.ts:
            self.gateway.stored_cards.append(copy.ts)

    async def _write_in_thread(self, frozen: Card) -> None:
        """A card that cannot be changed keeps its buttons, so its thread must tell the outcome."""
        is_reply = frozen.recipient.startswith(_REPLY_TO)
        recipient = frozen.recipient if is_reply else f"{_REPLY_TO}{frozen.ts}"
        if is_reply or not self._copy(recipient).ts:  # a reply that exists is redrawn as any copy
            thread = {"channel": frozen.channel, "thread_ts": recipient.removeprefix(_REPLY_TO)}
            args = {**thread, **POST_OPTIONS, **self._message(frozen, views.PLAIN)}
            posted = await self.gateway.paced(self.desk.pool, "chat.postMessage", args)
            await self._keep(replace(frozen, recipient=recipient, ts=posted["ts"]))
        if not is_reply:
            await self._keep(frozen)

    async def _send_simpler(self, copy: Card, refused: Message) -> Card:
        """Slack has refused a card, so try it without its table, and then without its values."""
        plain = self._message(copy, views.PLAIN)
        if plain != refused:
            try:
                return await self._send(copy, plain)
            except SlackFault as fault:
                if not fault.too_large:
                    raise
        return await self._send(copy, self._message(copy, views.SMALLEST))

    def _channel_was_changed(self, copy: Card) -> bool:
        return bool(copy.ts) and not copy.recipient and copy.channel != self.policy.channel

    def _message(self, copy: Card, fit: views.Fit) -> Message:
        message = views.card(self.case, self.number, self.policy, fit, requester=self.requester)
        if is_person(copy.recipient) and self.channel_fix and self.urgent:
            note = (
                f"Sent here because <#{self.policy.channel}> would not take it {self.channel_fix}"
            )
            message["blocks"].append(context(note))
        return message

    async def _send(self, copy: Card, message: Message) -> Card:
        pool, paused = self.desk.pool, self.sheet.paused
        if copy.ts:
            args = {"channel": copy.channel, "ts": copy.ts, "parse": "none", **message}
            await self.gateway.paced(pool, "chat.update", args, paused)
            return copy
        args = {"channel": copy.recipient or self.policy.channel, **POST_OPTIONS, **message}
        posted = await self.gateway.paced(pool, "chat.postMessage", args, paused)
        return replace(copy, channel=posted["channel"], ts=posted["ts"])

    async def _keep(self, copy: Card) -> None:
        async with self.desk.pool.connection() as conn:
            self.current &= await cards.keep(conn, copy) == self.case.unsaved.revision
