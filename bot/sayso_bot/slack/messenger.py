"""Reminders, and the requester's DM."""

import contextlib
import logging
from typing import Any

from sayso_bot.cases import reading, reminding, work
from sayso_bot.cases.desk import Desk
from sayso_bot.cases.reading import Item
from sayso_bot.rules import eligibility
from sayso_bot.rules.ids import is_group, is_person
from sayso_bot.slack.gateway import POST_OPTIONS, Gateway, SlackFault
from sayso_bot.slack.views import lists, outcome
from sayso_bot.slack.views.blocks import Message
from sayso_bot.store import cards, shown
from sayso_bot.store.cards import Card

log = logging.getLogger(__name__)

_MOST_MENTIONS = 50


class Messenger:
    def __init__(self, desk: Desk, gateway: Gateway) -> None:
        self._desk, self._gateway = desk, gateway

    async def nudge(self, case_id: str, number: int, to: list[str]) -> None:
        """In the card's thread, or by DM if there is no thread to be had."""
        for item in await reading.still_waiting(self._desk, [(case_id, number)]):
            people = [name for name in to if is_person(name) and await self._is_needed(item, name)]
            if not people and all(map(is_person, to)):
                return
            card = item.card
            if card and card.ts and not card.trouble:
                unnamed = len(people) > _MOST_MENTIONS or not all(map(is_person, to))
                groups = self._groups(item) if unnamed else []
                names = [*groups, *sorted(people)[:_MOST_MENTIONS]]
                try:
                    await self._reply(item, card, lists.nudge(item, names, self._desk.clock.now()))
                    return
                except SlackFault as fault:
                    if not fault.channel_fix:
                        raise
            elif not (card and card.trouble):
                return  # the card is about to be posted, and names them itself
            await self._desk.enqueue(*(reminding.digest(p, [(case_id, number)], 1) for p in people))

    async def digest(self, to: str, items: list[Any], total: int) -> None:
        named = [(case_id, number) for case_id, number in items]
        waiting = await reading.still_waiting(self._desk, named)
        waiting = [item for item in waiting if await self._is_needed(item, to)]
        if waiting:
            groups = sorted({group for item in waiting for group in self._groups(item)})
            names = None if is_person(to) else groups
            workspace, now = await self._gateway.workspace(), self._desk.clock.now()
            message = lists.digest(waiting, total - len(items), names, workspace, now)
            await self._tell(to, message, [item.case.id for item in waiting])

    async def tell(self, case_id: str, epoch: int, status: str) -> None:
        """The requester hears each outcome once."""
        slot = f"told:{epoch}:{status}"
        async with self._desk.pool.connection() as conn:
            sheet = await cards.sheet(conn, case_id, slot)
        case = sheet.case
        if sheet.copies or not case.requester or (case.epoch, case.status) != (epoch, status):
            return
        await self._tell(case.requester, outcome.outcome(case), [case_id], sheet.paused)
        async with self._desk.pool.connection() as conn:
            await cards.keep(conn, Card(case_id, slot, case.requester))

    async def _reply(self, item: Item, card: Card, message: Message) -> None:
        args = {"channel": card.channel, "thread_ts": card.ts, **POST_OPTIONS, **message}
        posted = await self._gateway.paced(self._desk.pool, "chat.postMessage", args)
        await self._note_shown([card.case_id], posted)
        if not posted.get("message") or posted["message"].get("thread_ts"):
            return
        # A reply to a deleted card lands in the channel. Post the card there instead.
        with contextlib.suppress(SlackFault):
            await self._gateway.call("chat.delete", channel=posted["channel"], ts=posted["ts"])
        async with self._desk.pool.connection() as conn:
            await cards.doubt(conn, card.case_id, card.slot)
            await self._desk.queue.add(conn, [work.draw(card.case_id, item.number)])

    async def _tell(
        self, to: str, message: Message, about: list[str], paused: frozenset[str] | None = None
    ) -> None:
        """`about` has the ids of the cases that the message shows."""
        args = {"channel": to, **POST_OPTIONS, **message}
        try:
            posted = await self._gateway.paced(self._desk.pool, "chat.postMessage", args, paused)
            await self._note_shown(about, posted)
        except SlackFault as fault:
            if not fault.channel_fix:
                raise
            log.error("cannot write to %s: %s. Check the id.", to, fault.error)

    async def _note_shown(self, case_ids: list[str], posted: Any) -> None:
        """Every message that shows a case must be noted, or an erasure would not find it."""
        async with self._desk.pool.connection() as conn:
            await shown.note(conn, case_ids, posted["channel"], posted["ts"])

    def _groups(self, item: Item) -> list[str]:
        wanted = eligibility.waiting_for(item.case, item.question, self._desk.policy(item.case))
        return list(filter(is_group, wanted))

    async def _is_needed(self, item: Item, recipient: str) -> bool:
        """Still, after the time that this job has waited."""
        policy = self._desk.policy(item.case)
        members = await self._desk.directory.members(policy.groups)
        if not is_person(recipient) or len(members) < len(policy.groups):
            return True
        names = eligibility.names_of(recipient, members)
        return eligibility.is_needed(item.case, item.question, policy, recipient, names)
