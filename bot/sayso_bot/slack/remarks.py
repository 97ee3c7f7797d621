"""The buttons and forms of Ask and Answer."""

from slack_bolt.context.ack.async_ack import AsyncAck

from sayso_bot.cases import deciding
from sayso_bot.cases.desk import Caller, Desk
from sayso_bot.logs import current_case
from sayso_bot.rules.errors import BadValues
from sayso_bot.slack.clicks import Body, Clicks, caller_of
from sayso_bot.slack.views import remarks as views
from sayso_bot.slack.views.remarks import About


class Remarks:
    def __init__(self, desk: Desk, clicks: Clicks) -> None:
        self._desk, self._clicks = desk, clicks

    async def button(self, ack: AsyncAck, body: Body) -> None:
        async def open_form(caller: Caller) -> None:
            desk, about = self._desk, About.parse(body["actions"][0]["value"])
            case_id, number, place = about
            current_case.set(case_id)
            if place is None:
                question = await deciding.question_to_ask_about(desk, case_id, caller, number)
            else:
                question = await deciding.question_to_answer_about(
                    desk, case_id, caller, number, place
                )
            await self._clicks.open_form(body, views.form(about, question))

        await self._clicks.on_press(ack, body, open_form)

    async def submission(self, ack: AsyncAck, body: Body) -> None:
        async def send() -> None:
            desk, caller, text = self._desk, caller_of(body, "modal"), views.text_of(body["view"])
            case_id, number, place = About.parse(body["view"]["private_metadata"])
            current_case.set(case_id)
            try:
                if place is None:
                    await deciding.ask_requester(desk, case_id, caller, number, text)
                else:
                    await deciding.answer_approver(desk, case_id, caller, number, place, text)
            except BadValues as problem:
                await ack(response_action="errors", errors=problem.fields)

        await self._clicks.on_submit(ack, body, send())
