"""Going away and coming back: by `/approvals`, and in Home."""

from datetime import timedelta

from slack_bolt.context.ack.async_ack import AsyncAck

from sayso_bot.cases import absences
from sayso_bot.cases.desk import Caller, Desk
from sayso_bot.rules.absences import read_wish
from sayso_bot.rules.errors import BadValues, Invalid
from sayso_bot.slack.clicks import Body, Clicks, caller_of
from sayso_bot.slack.views import absence as views
from sayso_bot.slack.views.blocks import Message


async def away(desk: Desk, person: str, text: str) -> Message:
    """Answer `/approvals away`. `text` is what follows those words."""
    zone = await absences.zone_of(desk, person)
    wish = read_wish(text, desk.clock.now().astimezone(zone).date())
    try:
        return views.receipt(await absences.go_away(desk, Caller(person, "command"), wish, zone))
    except BadValues as problem:
        raise Invalid(" ".join(problem.fields.values())) from None


async def back(desk: Desk, person: str) -> Message:
    return views.back(was_away=await absences.come_back(desk, person))


class Absences:
    def __init__(self, desk: Desk, clicks: Clicks) -> None:
        self._desk, self._clicks = desk, clicks

    async def button(self, ack: AsyncAck, body: Body) -> None:
        async def press(_: Caller) -> None:
            desk, person = self._desk, body["user"]["id"]
            if body["actions"][0]["action_id"] == views.BACK:
                await absences.come_back(desk, person)
                return
            own = next(
                (a for a in await absences.concerning(desk, person) if a.person == person), None
            )
            last = own.until - timedelta(seconds=1) if own else desk.clock.now()
            day = last.astimezone(await absences.zone_of(desk, person)).date()
            await self._clicks.open_form(body, views.form(day, own.cover if own else None))

        await self._clicks.on_press(ack, body, press)

    async def submission(self, ack: AsyncAck, body: Body) -> None:
        async def save() -> None:
            desk, wish = self._desk, views.wish_of(body["view"])
            zone = await absences.zone_of(desk, body["user"]["id"])
            try:
                receipt = await absences.go_away(desk, caller_of(body, "home"), wish, zone)
            except BadValues as problem:
                await ack(response_action="errors", errors=problem.fields)
                return
            if receipt.uncovered or receipt.cover_is_away:
                await ack(response_action="update", view=views.saved_with_warnings(receipt))

        await self._clicks.on_submit(ack, body, save())
