"""Clearing an erased case's values from the Slack messages that showed them."""

import logging
from datetime import timedelta

from sayso_bot.cases.desk import Desk
from sayso_bot.rules.errors import NotNow
from sayso_bot.slack.gateway import Gateway, SlackFault
from sayso_bot.slack.homes import Homes
from sayso_bot.slack.views import card
from sayso_bot.slack.views.blocks import Message, leaf, line, message, rich
from sayso_bot.store import cases, shown
from sayso_bot.store.shown import HOME, Shown

log = logging.getLogger(__name__)

_NOTICE = "This message was cleared, because the values of a case in it were erased."
_GONE = ("message_not_found",)
_CANNOT_EDIT = ("edit_window_closed", "cant_update_message")
_BATCH = 50
# Slack allows about 50 edits a minute, and live cards need their share of those.
_SLOW_BATCH, _SLOW_REST = 4, timedelta(seconds=9)
_RETRY_REFUSED_AFTER = timedelta(minutes=10)


class Wiper:
    """Clears the messages that show erased values.

    It goes at full speed until Slack says to wait, and then slowly until nothing is left.
    """

    def __init__(self, desk: Desk, gateway: Gateway, homes: Homes) -> None:
        self._desk, self._gateway, self._homes = desk, gateway, homes
        self._slow = False
        self._resting_until = desk.clock.now()

    async def wipe(self) -> None:
        """Clear messages that are due. Each pass of retention queues this again while any are."""
        while self._desk.clock.now() >= self._resting_until:
            most = _SLOW_BATCH if self._slow else _BATCH
            async with self._desk.pool.connection() as conn:
                due = await shown.due(conn, most)
            try:
                for each in due:
                    await self._clear_or_postpone(each)
            except NotNow:
                self._slow = True
            else:
                if len(due) < most:
                    self._slow = False
                    return
            if self._slow:
                self._resting_until = self._desk.clock.now() + _SLOW_REST

    async def _clear_or_postpone(self, each: Shown) -> None:
        refusal = None
        try:
            await self._clear(each)
        except SlackFault as fault:
            if not fault.error.isidentifier():  # Slack is away, so the other messages must wait too
                raise NotNow(0) from None
            refusal = None if fault.error in _GONE else fault.error
        async with self._desk.pool.connection() as conn:
            if refusal:
                log.warning("a message in %s cannot be cleared: %s", each.channel, refusal)
                await shown.postpone(conn, each, refusal, _RETRY_REFUSED_AFTER)
            else:
                await shown.cleared(conn, each)

    async def _clear(self, each: Shown) -> None:
        if each.ts == HOME:
            await self._homes.redraw(each.channel)
            return
        pool, where = self._desk.pool, {"channel": each.channel, "ts": each.ts}
        try:
            content = await self._replacement(each)
            await self._gateway.paced(pool, "chat.update", {**where, "parse": "none", **content})
        except SlackFault as fault:
            if fault.error not in _CANNOT_EDIT:
                raise
            await self._gateway.paced(pool, "chat.delete", where)

    async def _replacement(self, each: Shown) -> Message:
        """Make what takes the place of an erased message.

        A card still says who decided what, and when. Any other message only says why it went.
        """
        if each.card is None:
            # Slack lets a message of only rich text be replaced by nothing but rich text.
            return message(_NOTICE, [rich(line(leaf(_NOTICE, italic=True)))])
        async with self._desk.pool.connection() as conn:
            case = await cases.load(conn, each.case_id)
        assert case
        return card.card(case, each.card, self._desk.policy(case))
