"""Handing answers to an application's listeners, and recording what came of them.

A claim without an answer asks the listener to look at the thread. That finds the pause of a turn
that died, and takes up a failed case that a person has retried. A listener that offers to recheck
threads also gets one at each reminder, so that a question that is gone loses its card.
"""

import secrets
from collections.abc import Collection
from dataclasses import dataclass

from sayso._plain import plain
from sayso_bot.cases import asking, work
from sayso_bot.cases.application import reporting
from sayso_bot.cases.application.locked import LockedThread, locked
from sayso_bot.cases.desk import Desk
from sayso_bot.cases.outcomes import own_fault
from sayso_bot.engines.app.known import Handover
from sayso_bot.engines.app.reports import ClaimOutcome, Report
from sayso_bot.engines.base import AnswerUnfit, Result
from sayso_bot.rules.case import Case
from sayso_bot.rules.outcomes import Failed, Void
from sayso_bot.rules.thread_holds import claim_lost
from sayso_bot.store import thread_holds

MAX_LAPSES = 5  # claims of one answer in a row that never report, before people are told
_CANDIDATES = 10  # threads to try, since other listeners are trying the same ones
_NOT_ASKED = "The thread no longer asks this."
_UNREADABLE = "The application cannot tell what the thread asks now."
_LAPSED = (
    f"The application claimed the answer {MAX_LAPSES} times, and each time it stopped before it "
    "reported. Its log may say why."
)


@dataclass(frozen=True)
class Claim:
    id: str
    thread_id: str
    case_id: str | None  # None for a look that no case waits for
    handover: Handover | None  # None for a look
    taken: bool = False  # the thread took the answer and then failed, so carry its run on


async def claim(desk: Desk, section: str, *, rechecks: bool) -> Claim | None:
    """Give a listener one thread to work on, if any needs it."""
    async with desk.pool.connection() as conn:
        candidates = await thread_holds.claimable(conn, section, _CANDIDATES, rechecks=rechecks)
    for thread_id in candidates:
        async with locked(desk, section, thread_id) as thread:
            if found := await _claim(thread, rechecks=rechecks):
                return found
    return None


async def renew(desk: Desk, sections: Collection[str], claim_id: str) -> None:
    async with desk.pool.connection() as conn:
        if not await thread_holds.renew_claim(conn, sections, claim_id):
            raise claim_lost()


async def finish(
    desk: Desk, sections: Collection[str], claim_id: str, said: ClaimOutcome, route: str
) -> Case | None:
    """Record a claim's outcome, and return its thread's latest case. A repeat changes nothing."""
    async with desk.pool.connection() as conn:
        hold = await thread_holds.of_claim(conn, sections, claim_id)
    if hold is None:
        raise claim_lost()
    where = hold.section, hold.thread_id
    opening = await reporting.opening_for(desk, *where, hold.options, route)
    async with locked(desk, *where) as thread:
        if thread.hold.holder == claim_id:
            case_id = thread.hold.case_id
            thread.hold.release()
            thread.hold.last_claim = claim_id
            await _record(thread, case_id, said, opening)
        elif thread.hold.last_claim != claim_id:
            raise claim_lost()
    return thread.latest


async def _claim(thread: LockedThread, *, rechecks: bool) -> Claim | None:
    hold, case, claim_id = thread.hold, thread.unfinished, secrets.token_hex(16)
    if hold.live or (case and (case.need or case.status == "failed")):
        return None
    if case is None or case.status == "waiting":
        if not (hold.needs_a_look or (rechecks and hold.recheck)):
            return None
        hold.take_for_claim(claim_id, None)
        return Claim(claim_id, hold.thread_id, None, None)
    async with thread.change() as case:
        if obstacle := _prepare(thread, case):
            await thread.record(case, obstacle)
            return None
        if case.unclaimed and (case.focus or case.in_trouble):
            await thread.desk.queue.add(thread.conn, [work.draw_soon(case)])
        case.open_runs = 1  # so that a cancel waits for the resume
    hold.take_for_claim(claim_id, case.id)
    handover = thread.known.handover
    key = handover and handover.interrupt.key
    waits = any(batch[0].pause.key == key for batch in case.ready)
    return Claim(claim_id, hold.thread_id, case.id, handover, taken=bool(handover) and not waits)


def _prepare(thread: LockedThread, case: Case) -> Result | None:
    """Choose the answer to hand over, and count the attempt. Returns what stands in the way."""
    known = thread.known
    if known.handover is None and case.ready:
        questions = case.ready[0]
        key = questions[0].pause.key
        interrupt = next((each for each in known.interrupts if each.key == key), None)
        try:
            if interrupt is None:
                raise AnswerUnfit(_NOT_ASKED)
            resume = asking.resume_value(thread.desk.policy(case), questions, interrupt.paused())
        except AnswerUnfit as unfit:
            last_report = Report(interrupts=known.interrupts)
            return last_report.as_result({key: Void(str(unfit))}, None if interrupt else _NOT_ASKED)
        except Exception as error:  # it would be first in line at every claim, and block the rest
            return Result(own_fault("making an answer", error))
        known.handover = Handover(interrupt=interrupt, resume=plain(resume))
    if handover := known.handover:
        handover.lapses = handover.lapses + 1 if case.open_runs else 0
        if handover.lapses >= MAX_LAPSES:
            return Result(Failed(_LAPSED))
        handover.attempts += 1
    return None


async def _record(
    thread: LockedThread, case_id: str | None, said: ClaimOutcome, opening: reporting.Opening
) -> None:
    case, handover = thread.unfinished, thread.known.handover
    readable = said.result in ("taken", "void")
    if case is None or case.id != case_id:
        if readable:
            await reporting.take_in(thread, said, opening)
        else:
            thread.hold.unreported = None  # to look again would show no more
    elif handover is None and not readable:
        async with thread.change() as case:
            await thread.record(
                case, said.as_result(error=said.error or said.reason or _UNREADABLE)
            )
    elif handover is None:
        thread.hold.unreported = None
        await reporting.update(thread, said, opening, {})
    elif said.result == "void" and handover.interrupt.key not in said.keys:
        thread.hold.unreported = None
        await reporting.update(thread, said, opening, said.of_answer(handover.interrupt.key).fates)
    else:
        await _record_answer(thread, handover, said)


async def _record_answer(thread: LockedThread, handover: Handover, said: ClaimOutcome) -> None:
    async with thread.change() as case:
        await thread.record(case, said.of_answer(handover.interrupt.key))
        thread.known.interrupts = said.interrupts
        # After a failure, Retry hands the answer over again, unless it must never be sent again.
        if case.status != "failed" or said.result in ("unsure", "void"):
            thread.known.handover = None
