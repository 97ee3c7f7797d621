"""What people do to a case: vote, ask, retry, cancel, restart, snooze."""

from datetime import datetime
from typing import Any

from sayso_bot.cases.desk import Caller, Desk
from sayso_bot.cases.masking import off_the_loop
from sayso_bot.cases.starting import check_input
from sayso_bot.rules import eligibility, lifecycle, remarks, reminders, voting
from sayso_bot.rules.case import Case, Stop
from sayso_bot.rules.errors import Conflict, NotAllowed, no_such_case
from sayso_bot.rules.question import Question
from sayso_bot.rules.voting import Ballot
from sayso_bot.store import cases, nudges


async def decide(desk: Desk, case_id: str, caller: Caller, ballot: Ballot) -> Case:
    async with desk.act(case_id, caller, ballot.action) as (case, policy, actor):
        await off_the_loop(policy, voting.vote, case, policy, actor, ballot, desk.clock.now())
    return case


async def question_for(desk: Desk, case_id: str, caller: Caller, ballot: Ballot) -> Question:
    """Return the question that a form is about to open for, if this person may answer it.

    That spares them filling it in for nothing. `decide` checks again.
    """
    async with desk.act(case_id, caller, ballot.action, fresh=False) as (case, policy, actor):
        return voting.check(case, policy, actor, ballot)


async def question_to_ask_about(desk: Desk, case_id: str, caller: Caller, number: int) -> Question:
    async with desk.act(case_id, caller, "ask", fresh=False) as (case, policy, actor):
        return remarks.check_asker(case, policy, actor, number)


async def ask_requester(desk: Desk, case_id: str, caller: Caller, number: int, text: str) -> None:
    async with desk.act(case_id, caller, "ask") as (case, policy, actor):
        await off_the_loop(policy, remarks.ask, case, policy, actor, number, text, desk.clock.now())


async def question_to_answer_about(
    desk: Desk, case_id: str, caller: Caller, number: int, place: int
) -> Question:
    async with desk.act(case_id, caller, "answer", fresh=False) as (case, _, actor):
        return remarks.check_answerer(case, actor, number, place)


async def answer_approver(
    desk: Desk, case_id: str, caller: Caller, number: int, place: int, text: str
) -> None:
    async with desk.act(case_id, caller, "answer", fresh=False) as (case, policy, actor):
        now = desk.clock.now()
        await off_the_loop(policy, remarks.answer, case, policy, actor, number, place, text, now)


async def retry(desk: Desk, case_id: str, caller: Caller, epoch: int | None) -> Case:
    async with desk.act(case_id, caller, "retry") as (case, policy, actor):
        eligibility.check_handler(case, policy, actor)
        lifecycle.check_epoch(case, epoch)
        lifecycle.retry(case, policy, actor, desk.clock.now())
    return case


async def cancel(desk: Desk, case_id: str, caller: Caller, epoch: int | None) -> Case:
    async with desk.act(case_id, caller, "cancel") as (case, policy, actor):
        eligibility.check_handler(case, policy, actor)
        lifecycle.check_epoch(case, epoch)
        if actor.id and not case.in_trouble and not case.ended:
            raise Conflict(f"Case {case.id} is {case.status}, not failed. To say no, use Reject.")
        request = Stop(kind="cancel", by=actor.id, route=actor.route)
        lifecycle.stop(case, policy, request, desk.clock.now())
    return case


async def restart(desk: Desk, case_id: str, caller: Caller, epoch: int | None, data: Any) -> Case:
    """Have a case begin again in a new epoch.

    Without new input, the new epoch gets the input of the last.
    """
    async with desk.pool.connection() as conn:
        before = await cases.load(conn, case_id)
    if before is None:
        raise no_such_case(case_id)
    engine = await desk.engine(before)
    async with desk.act(case_id, caller, "restart") as (case, policy, actor):
        if actor.id:
            raise NotAllowed("Only the application's key can restart a case.")
        lifecycle.check_epoch(case, epoch)
        lifecycle.check_not_erased(case)
        request = Stop(kind="restart", by=None, route=actor.route, input=case.input)
        request.input = request.input if data is None else data
        check_input(engine, request.input, case.context)
        lifecycle.stop(case, policy, request, desk.clock.now())
    return case


async def snooze(desk: Desk, person: str) -> datetime:
    """Pause a person's reminders, and return until when.

    A snooze counts from now, so that several do not add up.
    """
    until = desk.clock.now() + reminders.SNOOZE
    async with desk.pool.connection() as conn:
        await nudges.snooze(conn, person, until)
    return until
