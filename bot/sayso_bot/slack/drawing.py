"""Bringing a card in Slack into step with the database, and telling those whom it needs.

A draw compares what should be in Slack with what is, so it may run at any time and any number of
times. It writes the card in its channels, sends it to the people whom no channel reaches, redraws
every other copy, and then has `telling.py` notify whoever has not heard yet.
"""

import contextlib
import logging
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import cached_property, partial

from sayso_bot.cases import reminding, rosters
from sayso_bot.cases.desk import Desk
from sayso_bot.rules import reach, routing
from sayso_bot.rules.errors import NotNow, Outage
from sayso_bot.rules.ids import is_person
from sayso_bot.rules.names import DM
from sayso_bot.rules.reach import Needed, Reach
from sayso_bot.rules.roster import Roster
from sayso_bot.rules.seats import MOST_COPIES
from sayso_bot.slack import telling
from sayso_bot.slack.copies import ASK, MOVED, Copies
from sayso_bot.slack.gateway import Gateway, SlackFault
from sayso_bot.slack.profiles import Profiles
from sayso_bot.slack.views import card as views
from sayso_bot.slack.views import news, remarks
from sayso_bot.slack.views.blocks import Message, context
from sayso_bot.store import cards
from sayso_bot.store.cards import IN_CHANNEL, Card, Sheet

log = logging.getLogger(__name__)

_CHANNEL_RETRY = 30  # seconds; mending a channel takes a person
_NO_KNOWN_FIX = "Ask an administrator of the workspace why."


class Painter:
    def __init__(self, desk: Desk, gateway: Gateway) -> None:
        self._desk, self._gateway = desk, gateway
        self._profiles = Profiles(gateway, desk.clock)

    async def draw(self, case_id: str, number: int) -> None:
        """Draw again and again, until the case has not changed behind the last write."""
        desk = self._desk
        while True:
            async with desk.pool.connection() as conn:
                sheet = await cards.sheet(conn, case_id, str(number))
            case, roster = sheet.case, Roster()
            question = case.question(number)
            if views.needs_a_click(case, number):
                roster = await rosters.look_up(desk, desk.policy(case).groups)
                asked = question if question and question.status == "open" else None
                if await reminding.review(desk, case, asked, roster):
                    continue
            speakers = [remark.by for remark in question.remarks] if question else []
            names = await self._profiles.names([case.requester, *speakers])
            if await _Drawing(desk, self._gateway, sheet, number, roster, names).all_copies():
                return


class _Drawing:
    def __init__(
        self,
        desk: Desk,
        gateway: Gateway,
        sheet: Sheet,
        number: int,
        roster: Roster,
        names: dict[str | None, str],
    ) -> None:
        self.desk, self.number, self.roster, self.names = desk, number, roster, names
        self.case, self.policy = sheet.case, desk.policy(sheet.case)
        self.copies = Copies(desk, gateway, sheet, number)
        self.question = question = self.case.question(number)
        self.asked = question if question and question.status == "open" else None
        self.urgent = views.needs_a_click(self.case, number)
        self.occasion = telling.occasion(self.case, self.asked) if self.urgent else None
        self.channels = self._channels()
        self.is_private = not self.channels and (self.urgent or bool(question and question.routing))
        self.refusals: dict[str, SlackFault] = {}  # by channel
        self.failure: Exception | None = None  # the first thing that must be tried again
        self._built: dict[views.Fit, Message] = {}

    async def all_copies(self) -> bool:
        """Draw every copy, and return False if the case changed meanwhile.

        One copy's trouble holds up no other.
        """
        await self._write_in_channels()
        if self.urgent:
            await self._find_who_is_in_channels()
            await self._send_by_dm()
        await self._ask_requester()
        await self._redraw_others()
        if self.urgent and self.copies.is_current:
            await self._tell()
        if self.question and self.question.remarks:
            async with self._attempt():
                await telling.relay(self.copies, self.case, self.question, self.names)
        if self.failure:
            raise self.failure
        return self.copies.is_current

    def _channels(self) -> list[str]:
        if self.urgent:
            return routing.channels_of(self.case, self.asked, self.policy)
        stored = self.question and self.question.routing
        return [c for c in (stored.channels if stored else [self.policy.channel]) if c != DM]

    async def _write_in_channels(self) -> None:
        places = dict(zip([IN_CHANNEL, *self.channels[1:]], self.channels, strict=False))
        for copy in self.copies.proper() if self.urgent or self.is_private else ():
            is_misplaced = (copy.sent_to or copy.channel) != places.get(copy.recipient)
            if is_misplaced and not is_person(copy.recipient):
                await self.copies.leave_behind(copy)
        if self.urgent and not places:
            await self.copies.keep(Card(self.case.id, str(self.number), sent_to=DM))
        for recipient, channel in places.items():
            copy = self.copies[recipient]
            # A decision belongs in the channel even if it came before the card.
            is_decided = self.question and self.question.decision
            may_post = self.urgent or (is_decided and not copy.channel and copy.sent_to != DM)
            async with self._attempt(recipient, channel):
                if copy.ts:
                    await self.copies.update(copy, self._card, needs_a_click=self.urgent)
                elif may_post:
                    await self.copies.post(recipient, channel, self._card, self.occasion)

    async def _find_who_is_in_channels(self) -> None:
        usable = self._usable_channels()
        self.roster, is_whole = await rosters.with_channels(self.desk, self.roster, usable)
        if not is_whole or self.roster.unknown_groups(self._needed.names):
            self.failure = self.failure or Outage("Slack has not said whom a card must reach")

    async def _send_by_dm(self) -> None:
        """Send the card to those who are needed, and whom no channel reaches."""
        people = [*self._reach(self._needed).by_dm, *self._askers_outside()]
        if not (people or self._usable_channels()):
            people = self._last_resort()
        await self._post_to(people)
        if people and not (self.copies.proper() or self.failure):  # every one of them was refused
            await self._post_to(self._heads_and_requester())

    async def _post_to(self, people: list[str]) -> None:
        for person in dict.fromkeys(people):
            if not (self.copies[person].ts or isinstance(self.failure, _TooManyDms)):
                async with self._attempt(person, person):
                    await self.copies.post(person, person, self._by_dm, self.occasion)

    async def _ask_requester(self) -> None:
        """Send the requester each question that they have not had yet."""
        requester = self.case.requester
        for place in self.asked.unanswered if self.asked and requester else ():
            recipient = f"{ASK}{place}"
            if requester and not self.copies[recipient].ts:
                async with self._attempt(recipient, requester):
                    await self.copies.post(
                        recipient, requester, partial(self._inquiry, place), None
                    )

    async def _redraw_others(self) -> None:
        written = [IN_CHANNEL, *self.channels[1:]] if self.channels else []
        main = self.copies[IN_CHANNEL]
        for copy in self.copies.all():
            if copy.trouble and not (copy.ts or self.urgent):
                await self.copies.keep(replace(copy, trouble=None))
            # A click can reveal a card as a stray before its post is recorded.
            is_main_again = copy.recipient and copy.ts == main.ts
            if copy.ts and copy.recipient not in written and not is_main_again:
                async with self._attempt(copy.recipient):
                    await self._redraw(copy)

    async def _redraw(self, copy: Card) -> None:
        # A duplicate in a channel must give up a private card's values too.
        is_exposed = self.is_private and not copy.is_in_a_dm
        if is_exposed or copy.recipient.startswith(MOVED):
            moved = news.moved(self.case, self.channels)
            await self.copies.update(copy, lambda _: moved, needs_a_click=False)
        elif copy.recipient.startswith(ASK):
            if self.case.erased == "values":  # its remark is gone, and `wiping.py` clears it
                return
            inquiry = partial(self._inquiry, int(copy.recipient.removeprefix(ASK)))
            await self.copies.update(copy, inquiry, needs_a_click=False)
        else:
            render = self._by_dm if is_person(copy.recipient) else self._card
            await self.copies.update(copy, render, needs_a_click=self.urgent)

    async def _tell(self) -> None:
        """Notify those who have not heard. A thread that takes no reply is replaced by DMs."""
        teller = telling.Teller(self.copies, self.case, self.asked, self._needed, self.roster)
        reached = self._reach(self._needed)
        for recipient, channel in zip(
            [IN_CHANNEL, *self.channels[1:]], self.channels, strict=False
        ):
            if channel not in self.refusals:
                async with self._attempt(None, channel):
                    await teller.tell(recipient, reached.in_channel[channel])
        if self.refusals:
            await self._send_by_dm()
        for person in self._reach(self._needed).by_dm:
            async with self._attempt(None, person):
                await teller.tell(person, [person])

    @cached_property
    def _needed(self) -> Needed:
        """List the people whom the card needs now.

        Those to whom it has escalated hear of that by a reminder first, in working hours.
        """
        wait = self.asked.wait if self.asked else self.case.wait
        is_told = bool(wait and wait.escalation_told)
        return reach.needed(
            self.case, self.asked, self.policy, self.roster, with_escalation=is_told
        )

    def _usable_channels(self) -> list[str]:
        return [channel for channel in self.channels if channel not in self.refusals]

    def _reach(self, needed: Needed) -> Reach:
        channels = self._usable_channels()
        return reach.reach(self.case, needed.present, needed.names, channels, self.roster)

    def _askers_outside(self) -> list[str]:
        """Find those who have asked the requester and are in none of the card's channels.

        Someone who has asked from Home needs a thread in which the answer can reach them.
        """
        askers = [r.by for r in self.asked.remarks if r.answers is None] if self.asked else []
        return reach.reach(self.case, askers, askers, self._usable_channels(), self.roster).by_dm

    def _last_resort(self) -> list[str]:
        """Choose who gets a card that would otherwise be nowhere."""
        needed = reach.needed(self.case, self.asked, self.policy, self.roster)
        is_coming = needed.present or self.roster.unknown_groups(needed.names)
        if is_coming and not self.refusals:  # by an escalation, or once Slack answers
            return []
        return (needed.present or needed.away)[:MOST_COPIES] or self._heads_and_requester()

    def _heads_and_requester(self) -> list[str]:
        heads = self.roster.people_in(self.policy.escalate_to)[:MOST_COPIES]
        return [*heads, self.case.requester] if self.case.requester else heads

    @contextlib.asynccontextmanager
    async def _attempt(
        self, recipient: str | None = None, to: str | None = None
    ) -> AsyncIterator[None]:
        """Note how a write has failed, and go on. `recipient` names the copy that it was for."""
        try:
            yield
        except NotNow as pause:
            is_dm = to is not None and is_person(to)
            self.failure = _TooManyDms(pause.seconds) if is_dm else self.failure or pause
        except SlackFault as fault:
            if recipient is not None and to is not None:
                trouble = fault.error if self.urgent else None
                await self.copies.keep(replace(self.copies[recipient], drawn=None, trouble=trouble))
            if fault.lasting:
                self._refused(fault, recipient, to)
            else:
                self.failure = self.failure or fault

    def _refused(self, fault: SlackFault, recipient: str | None, to: str | None) -> None:
        """Deal with a message that Slack has refused.

        Slack would refuse the same again, so only a card's own channel is tried later.
        """
        fix = fault.channel_fix or _NO_KNOWN_FIX
        log.error("cannot write to %s: %s. %s", to or "a copy of a card", fault.error, fix)
        if to is None or is_person(to):
            return
        self.refusals[to] = fault
        if recipient is None:
            return
        copy = self.copies[recipient]
        is_in_use = (copy.sent_to or copy.channel) in self.policy.channels
        if self.urgent:
            self.failure = self.failure or NotNow(_CHANNEL_RETRY)
        elif copy.ts and fault.channel_fix and is_in_use:  # it keeps its buttons until then
            self.failure = self.failure or fault

    def _card(self, fit: views.Fit) -> Message:
        if fit not in self._built:
            requester = self.names.get(self.case.requester)
            card = views.card(self.case, self.number, self.policy, fit, requester=requester)
            self._built[fit] = card
        return self._built[fit]

    def _by_dm(self, fit: views.Fit) -> Message:
        message = self._card(fit)
        notes = [
            f"Sent here because <#{channel}> would not take it ({fault.error}). "
            f"{fault.channel_fix or _NO_KNOWN_FIX}"
            for channel, fault in self.refusals.items()
            if self.urgent
        ]
        return {**message, "blocks": [*message["blocks"], *map(context, notes)]}

    def _inquiry(self, place: int, _: views.Fit) -> Message:
        assert self.question
        return remarks.for_requester(self.case, self.question, place, self.names)


class _TooManyDms(NotNow):
    """Slack has asked for a pause in DMs, so the remaining ones wait too."""
