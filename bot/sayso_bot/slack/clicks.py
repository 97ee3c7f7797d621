"""Buttons and modals. A listener commits, and Slack is acked when it returns."""

import asyncio
import contextvars
import logging
from collections.abc import Callable, Coroutine
from typing import Any

from slack_bolt.context.ack.async_ack import AsyncAck

from sayso_bot import logs
from sayso_bot.cases import deciding, work
from sayso_bot.cases.desk import Caller, Desk
from sayso_bot.cases.directory import UNKNOWN_TEAM
from sayso_bot.logs import current_case
from sayso_bot.rules.errors import BadValues, Conflict, Outage, Refusal
from sayso_bot.rules.voting import Ballot
from sayso_bot.slack.gateway import Gateway, SlackFault
from sayso_bot.slack.views import blocks, modals, refusals
from sayso_bot.slack.views.blocks import Message
from sayso_bot.slack.views.target import Target
from sayso_bot.store import cards, cases
from sayso_bot.store.cards import Card
from sayso_bot.store.database import Unavailable

log = logging.getLogger(__name__)

Body = dict[str, Any]

NOT_RECORDED = "That was not recorded, try again in a moment. A second click never counts twice."
_WORK_WITHIN = 2.4  # of Slack's three seconds
_REPLY_WITHIN = 0.4


def caller_of(body: Body, route: str) -> Caller:
    # The user's own team: for someone from Slack Connect, `team` may be ours.
    return Caller(body["user"]["id"], route, body["user"].get("team_id") or UNKNOWN_TEAM)


class Clicks:
    def __init__(self, desk: Desk, gateway: Gateway) -> None:
        self._desk, self._gateway = desk, gateway
        self.after_ack: set[asyncio.Task[None]] = set()

    async def button(self, ack: AsyncAck, body: Body) -> None:
        pressed = body["actions"][0]
        if pressed["action_id"] == "snooze":
            await self.on_press(ack, body, lambda caller: self._snooze(body, caller))
        else:
            await self.on_press(ack, body, lambda caller: self._press(body, caller, pressed))

    async def on_press(
        self, ack: AsyncAck, body: Body, step: Callable[[Caller], Coroutine[Any, Any, None]]
    ) -> None:
        """Do what a button stands for, and tell the person privately if that has not worked."""
        await ack()
        on_home = body["container"]["type"] == "view"
        caller = caller_of(body, "home" if on_home else "button")
        problem = await self.guarded(step(caller))
        if problem and on_home:
            view = modals.refusal(problem)
            await self.soon(
                self._gateway.call("views.open", trigger_id=body["trigger_id"], view=view)
            )
        elif problem:
            await self.reply(body, blocks.notice(problem))
        if on_home:
            self._later(self._desk.enqueue(work.home(body["user"]["id"], caller.team)))

    async def submission(self, ack: AsyncAck, body: Body) -> None:
        await self.on_submit(ack, body, self._submit(ack, body))

    async def on_submit(self, ack: AsyncAck, body: Body, step: Coroutine[Any, Any, None]) -> None:
        """Do what a form stands for, and say in its place if that has not worked."""
        await ack()
        if problem := await self.guarded(step):
            inputs = list(body["view"]["state"]["values"])
            if problem == NOT_RECORDED and inputs:  # keeps what was typed
                await ack(response_action="errors", errors={inputs[-1]: problem})
            else:
                await ack(response_action="update", view=modals.refusal(problem))

    async def guarded(self, step: Coroutine[Any, Any, None]) -> str | None:
        """Return what to tell the person, if the step did not work in time."""
        context = contextvars.copy_context()  # where the step names its case
        task = asyncio.create_task(step, context=context)
        in_time, _ = await asyncio.wait([task], timeout=_WORK_WITHIN)
        current_case.set(context.get(current_case))
        if not in_time:
            log.warning("not recorded: it took over %g seconds", _WORK_WITHIN)
            task.cancel()  # not awaited: a hung connection is slow to give up
            return NOT_RECORDED
        try:
            task.result()
        except Refusal as refusal:
            return refusals.explained(refusal, context.get(current_case))
        except Unavailable as error:
            log.warning("not recorded: no database: %s", logs.first_line(error))
            return NOT_RECORDED
        except Exception as error:
            reference = logs.unexpected(log, "a click, which was not recorded,", error)
            return NOT_RECORDED if isinstance(error, Outage) else f"{NOT_RECORDED} ({reference})"
        return None

    async def reply(self, body: Body, message: Message, *, replace: bool = False) -> None:
        """Answer privately, in the thread if the click came from one."""
        if thread := body["container"].get("thread_ts"):
            is_parent = thread == body["container"].get("message_ts")
            message = message if is_parent else {**message, "thread_ts": thread}
        await self.soon(self._gateway.respond(body["response_url"], message, replace=replace))

    async def open_form(self, body: Body, view: Body) -> None:
        try:
            await self._gateway.call("views.open", trigger_id=body["trigger_id"], view=view)
        except SlackFault as fault:
            raise Refusal(f"The form did not open ({fault.error}). Try again.") from None

    async def soon(self, call: Coroutine[Any, Any, Any]) -> None:
        """Make a call before the ack if Slack is quick about it, and otherwise let it end after."""
        await asyncio.wait([self._later(call)], timeout=_REPLY_WITHIN)

    def _later(self, call: Coroutine[Any, Any, Any]) -> asyncio.Task[None]:
        async def logged() -> None:
            try:
                await call
            except Exception as error:
                logs.unexpected(log, "the work after a click", error)

        task = asyncio.create_task(logged())
        self.after_ack.add(task)
        task.add_done_callback(self.after_ack.discard)
        return task

    async def _press(self, body: Body, caller: Caller, pressed: Body) -> None:
        desk, target = self._desk, Target.parse(pressed["value"])
        current_case.set(target.case_id)
        verb, _, action = pressed["action_id"].partition(":")
        # An edit in one click changes nothing. It approves the request without a proposed reply.
        values: dict[str, Any] | None = {} if pressed["action_id"] == "vote:edit" else None
        ballot = Ballot(action, target.version, values, seal=target.seal)
        try:
            if verb == "vote":
                await deciding.decide(desk, target.case_id, caller, ballot)
            elif verb == "open":
                await self._open(body, caller, target, ballot)
            else:
                use_case = deciding.retry if verb == "retry" else deciding.cancel
                await use_case(desk, target.case_id, caller, target.version)
        except Conflict as refusal:
            if refusal.code != "stale":  # that one may be another deployment's card
                self._later(self._adopt_card(body, target))
            raise
        if body["container"].get("message_ts") not in self._gateway.stored_cards:
            self._later(self._adopt_card(body, target))

    async def _open(self, body: Body, caller: Caller, target: Target, ballot: Ballot) -> None:
        question = await deciding.question_for(self._desk, target.case_id, caller, ballot)
        route = "home" if caller.route == "home" else "modal"
        view = modals.modal(target.case_id, question, ballot.action, route)
        try:
            await self._gateway.call("views.open", trigger_id=body["trigger_id"], view=view)
        except SlackFault as fault:
            raise Refusal(
                f"The form did not open ({fault.error}), and nothing was decided. Try again, "
                f"or use: sayso decide {target.case_id}"
            ) from None

    async def _submit(self, ack: AsyncAck, body: Body) -> None:
        view = body["view"]
        action, route, target = modals.opened_for(view)
        current_case.set(target.case_id)
        caller, question = caller_of(body, route), None
        if action in ("edit", "reply"):
            async with self._desk.pool.connection() as conn:
                case = await cases.load(conn, target.case_id, whole=False)
            found = case and case.question(target.version)
            # Otherwise the form no longer matches, and the ballot is refused whatever is in it.
            question = found if found and found.seal == target.seal else None
        try:
            await deciding.decide(self._desk, target.case_id, caller, modals.ballot(view, question))
        except BadValues as problem:
            await ack(response_action="errors", errors=modals.errors(view, question, problem))
        if route == "home":
            self._later(self._desk.enqueue(work.home(body["user"]["id"], caller.team)))

    async def _snooze(self, body: Body, caller: Caller) -> None:
        until = await deciding.snooze(self._desk, body["user"]["id"])
        text = f"No reminders for you until {blocks.when(until)}. Escalations go ahead as usual."
        await self.reply(body, blocks.message("Snoozed", [blocks.section(text)]))

    async def _adopt_card(self, body: Body, target: Target) -> None:
        """Take the clicked message for a copy of its card.

        A post whose reply was lost leaves a duplicate card, which only a click reveals.
        """
        place = body["container"]
        if ts := place.get("message_ts"):
            stray = Card(target.case_id, str(target.card), f"stray:{ts}", place["channel_id"], ts)
            async with self._desk.pool.connection() as conn:
                if await cards.add_stray(conn, stray):
                    await self._desk.queue.add(conn, [work.draw(target.case_id, target.card)])
