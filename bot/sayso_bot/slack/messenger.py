"""Sends reminders, and tells requesters how their cases have ended."""

import logging
from typing import Any

from sayso_bot.cases import reading, reminding, rosters
from sayso_bot.cases.desk import Desk
from sayso_bot.cases.reading import Item
from sayso_bot.rules import eligibility, reach, routing
from sayso_bot.rules.ids import is_person
from sayso_bot.rules.roster import Roster
from sayso_bot.slack.copies import Copies
from sayso_bot.slack.gateway import POST_OPTIONS, Gateway, SlackFault
from sayso_bot.slack.telling import MOST_MENTIONS, in_few_mentions
from sayso_bot.slack.views import lists, outcome, remarks
from sayso_bot.slack.views.blocks import Message
from sayso_bot.store import cards, shown
from sayso_bot.store.cards import IN_CHANNEL, Card

log = logging.getLogger(__name__)


class Messenger:
    def __init__(self, desk: Desk, gateway: Gateway) -> None:
        self._desk, self._gateway = desk, gateway

    async def nudge(
        self, case_id: str, number: int, to: list[str], have_dm: list[str] | None = None
    ) -> None:
        """Remind people in the card's thread, or by DM where that would not reach them.

        `to` may hold the card's channel. Those in `have_dm` have been sent a DM about it already.
        """
        desk = self._desk
        async with desk.pool.connection() as conn:
            sheet = await cards.sheet(conn, case_id, str(number))
        case, copies = sheet.case, Copies(desk, self._gateway, sheet, number)
        for item in (item for item in reading.items_of(case) if item.number == number):
            policy = desk.policy(case)
            channels = routing.channels_of(case, item.question, policy)
            roster = await rosters.look_up(desk, policy.groups)
            roster, _ = await rosters.with_channels(desk, roster, channels)
            people = [p for p in to if is_person(p) and self._is_needed(item, p, roster)]
            names = eligibility.waiting_for(case, item.question, policy)
            threads = {c: copies[c if n else IN_CHANNEL] for n, c in enumerate(channels)}
            usable = [channel for channel, copy in threads.items() if not copy.trouble]
            reached = reach.reach(case, people, names, usable, roster)
            by_dm = reached.by_dm
            for channel, inside in reached.in_channel.items():
                # A card that is about to be posted names them itself.
                if not (threads[channel].ts and (inside or channel in to)):
                    continue
                mentions = [*roster.unknown_groups(names), *in_few_mentions(inside, names, roster)]
                message = lists.nudge(item, mentions[: MOST_MENTIONS + 10], desk.clock.now())
                if not await self._reply(copies, threads[channel], message):
                    by_dm += reach.reach(case, inside, names, [], roster).by_dm
            others = (person for person in by_dm if person not in (have_dm or ()))
            await desk.enqueue(*(reminding.digest(p, [(case_id, number)], 1) for p in others))

    async def digest(self, to: str, items: list[Any], total: int) -> None:
        desk, named = self._desk, [(case_id, number) for case_id, number in items]
        waiting = await reading.still_waiting(desk, named, to if is_person(to) else None)
        roster = await rosters.look_up(
            desk, {g for i in waiting for g in desk.policy(i.case).groups}
        )
        waiting = [item for item in waiting if self._is_needed(item, to, roster)]
        if waiting:
            groups = sorted(
                {g for item in waiting for g in roster.unknown_groups(self._names(item))}
            )
            names = None if is_person(to) else groups
            workspace, now = await self._gateway.workspace(), desk.clock.now()
            message = lists.digest(waiting, total - len(items), names, workspace, now)
            await self._tell(to, message, [item.case.id for item in waiting])

    async def nudge_requester(self, case_id: str, number: int) -> None:
        """Remind a requester of the oldest question that they have not answered."""
        for item in await reading.still_waiting(self._desk, [(case_id, number)]):
            case, question = item.case, item.question
            if case.requester and question and question.unanswered:
                message = remarks.reminder(case, question, self._desk.clock.now())
                await self._tell(case.requester, message, [case_id])

    async def tell(self, case_id: str, epoch: int, status: str) -> None:
        """Tell the requester an outcome, unless they have heard it already."""
        slot = f"told:{epoch}:{status}"
        async with self._desk.pool.connection() as conn:
            sheet = await cards.sheet(conn, case_id, slot)
        case = sheet.case
        if sheet.copies or not case.requester or (case.epoch, case.status) != (epoch, status):
            return
        await self._tell(case.requester, outcome.outcome(case), [case_id], sheet.paused)
        async with self._desk.pool.connection() as conn:
            await cards.keep(conn, Card(case_id, slot, case.requester))

    async def _reply(self, copies: Copies, copy: Card, message: Message) -> bool:
        """Post in a card's thread. Returns False if Slack will not have that."""
        try:
            await copies.reply(copy, message)
        except SlackFault as fault:
            if not fault.lasting:
                raise
            log.error("cannot reply in %s: %s. The reminder goes by DM.", copy.channel, fault.error)
            return False
        return True

    async def _tell(
        self, to: str, message: Message, about: list[str], paused: frozenset[str] | None = None
    ) -> None:
        """Post a message. `about` has the ids of the cases that the message shows."""
        args = {"channel": to, **POST_OPTIONS, **message}
        try:
            posted = await self._gateway.paced(self._desk.pool, "chat.postMessage", args, paused)
            await self._note_shown(about, posted)
        except SlackFault as fault:
            if not fault.lasting:
                raise
            log.error("cannot write to %s: %s. Check the id.", to, fault.error)

    async def _note_shown(self, case_ids: list[str], posted: Any) -> None:
        """Note which cases a message shows.

        Every message that shows a case must be noted, or an erasure would not find it.
        """
        async with self._desk.pool.connection() as conn:
            await shown.note(conn, case_ids, posted["channel"], posted["ts"])

    def _names(self, item: Item) -> list[str]:
        return eligibility.waiting_for(item.case, item.question, self._desk.policy(item.case))

    def _is_needed(self, item: Item, recipient: str, roster: Roster) -> bool:
        """Check again, because this job may have waited a long time."""
        case, policy = item.case, self._desk.policy(item.case)
        if not is_person(recipient):
            return recipient in routing.channels_of(case, item.question, policy)
        if recipient in roster.away:
            return False
        if roster.unknown_groups(policy.groups):
            return True
        names = roster.names_of(recipient)
        return eligibility.is_needed(case, item.question, policy, recipient, names)
