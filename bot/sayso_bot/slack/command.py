"""Answers the /approvals command."""

import html
import re
import unicodedata
from datetime import datetime

from slack_bolt.context.ack.async_ack import AsyncAck

from sayso_bot.cases import reading
from sayso_bot.cases.desk import Caller, Desk
from sayso_bot.rules import ids
from sayso_bot.rules.case import Actor
from sayso_bot.rules.errors import Invalid
from sayso_bot.slack import absences
from sayso_bot.slack.clicks import NOT_RECORDED, Body, Clicks, caller_of
from sayso_bot.slack.gateway import Gateway
from sayso_bot.slack.views import blocks, lists, reports, timeline
from sayso_bot.slack.views.blocks import Message
from sayso_bot.store.listings import Place

PAGE_LENGTH = 10
_WRAPPING = "`*_~\"'“”‘’<>()[]#.,;:!? "
_UNAVAILABLE = "Sayso cannot look that up right now. Try again in a moment."


class Command:
    def __init__(self, desk: Desk, gateway: Gateway, clicks: Clicks) -> None:
        self._desk, self._gateway, self._clicks = desk, gateway, clicks

    async def slash(self, ack: AsyncAck, body: Body) -> None:
        async def answer() -> None:
            # Slack lets nobody from outside run an app's command, so there is no team to check.
            actor = await self._desk.identify(Caller(body["user_id"], "command"))
            message = await self._answer(actor, body.get("text") or "", body["channel_id"])
            await ack(**_with_caveat(message, actor))

        if problem := await self._clicks.guarded(answer()):
            await ack(**blocks.notice(_UNAVAILABLE if problem == NOT_RECORDED else problem))

    async def next_page(self, ack: AsyncAck, body: Body) -> None:
        async def answer() -> None:
            whose, since, ordinal = body["actions"][0]["value"].split(" ")
            actor = await self._desk.identify(caller_of(body, "command"))
            after = datetime.fromisoformat(since), int(ordinal)
            page = await self._queue(actor, whose, body["container"].get("channel_id"), after)
            await self._clicks.reply(body, _with_caveat(page, actor), replace=True)

        await ack()
        if await self._clicks.guarded(answer()):
            await self._clicks.reply(body, blocks.notice(_UNAVAILABLE))

    async def _answer(self, actor: Actor, typed: str, channel: str) -> Message:
        desk, text = self._desk, _cleaned(typed)
        word = text.strip(_WRAPPING).casefold()
        if not text or word == "all":
            return await self._queue(actor, word or "mine", channel, None)
        if word in ("help", "inspect", "") or re.match("(all|stats|help|back) ", word):
            return reports.HELP
        if actor.id and (found_away := re.match(r"(?i)[`*]*away(?:[`*]*$| )", text)):
            return await absences.away(desk, actor.id, text[found_away.end() :])
        if actor.id and word == "back":
            return await absences.back(desk, actor.id)
        if word == "stats":
            figures = await reading.stats(desk, reading.scope_of(desk, actor, channel))
            return reports.stats(figures, desk.clock.now())
        literal = re.sub(r"(?i)^([`*]?inspect )?(case )?", "", text)
        if len(literal) > 2 * ids.MAX_CASE_ID:
            raise Invalid(f"A case id has at most {ids.MAX_CASE_ID} characters.")
        bare = literal.strip(_WRAPPING)
        first = bare.split(" ")[0].strip(_WRAPPING)
        readings = [literal, literal.strip("`*"), bare, first, re.sub(r":\d+$", "", first)]
        case = await reading.find(desk, list(filter(None, dict.fromkeys(readings))), actor, channel)
        found = await reading.inspect(desk, case, timeline.EVENTS_READ)
        card = await reading.leading_card(desk, case, actor.id)
        url = lists.card_url(card, self._gateway.known_workspace)
        return reports.inspection(found, desk.policy(case), url)

    async def _queue(
        self, actor: Actor, whose: str, channel: str | None, after: Place | None
    ) -> Message:
        desk = self._desk
        if whose == "mine":
            page = await reading.my_queue(desk, actor, after, PAGE_LENGTH)
        else:
            scope = reading.scope_of(desk, actor, channel)
            page = await reading.whole_queue(desk, scope, after, PAGE_LENGTH)
        return lists.queue(page, whose, self._gateway.known_workspace, desk.clock.now())


def _cleaned(typed: str) -> str:
    """Remove what pasting and Slack add: invisible characters, odd spaces, links and entities."""
    text = re.sub(r"<(?:https?:|tel:|mailto:)[^|<>]*\|([^<>]*)>", r"\1", typed[:1000])
    text = " ".join(html.unescape(text).split())
    return ids.canonical("".join(c for c in text if unicodedata.category(c)[0] != "C"))


def _with_caveat(message: Message, actor: Actor) -> Message:
    caveat = blocks.context("Your user groups could not be checked, so something may be missing.")
    return {**message, "blocks": [*message["blocks"], caveat]} if actor.unchecked else message
