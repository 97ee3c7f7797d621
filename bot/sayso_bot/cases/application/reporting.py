"""Taking in what a thread asks: opening its case, or bringing its case up to date."""

from dataclasses import dataclass

from sayso_bot.cases import starting
from sayso_bot.cases.application.locked import LockedThread, locked
from sayso_bot.cases.desk import Desk
from sayso_bot.engines.app.engine import NO_OUTCOME
from sayso_bot.engines.app.known import Known
from sayso_bot.engines.app.reports import Report
from sayso_bot.engines.base import Result
from sayso_bot.rules import lifecycle
from sayso_bot.rules.case import Case
from sayso_bot.rules.errors import Invalid, NotAllowed
from sayso_bot.rules.outcomes import Ended, Fate, Unsure
from sayso_bot.rules.thread_holds import Options, thread_held
from sayso_bot.store import cases, thread_holds

_MOVED = "The thread has moved on in the application."
_MOVED_WHILE_FAILED = (
    "The application has run the thread since. What it asks now is shown after Retry or Cancel."
)


@dataclass(frozen=True)
class Opening:
    """The case that a report would open. It is made beforehand, since that may need Slack."""

    case: Case
    options: Options
    route: str
    problem: str | None = None  # why it lacks its options, and so must fail


async def report(
    desk: Desk, section: str, thread_id: str, said: Report, options: Options, route: str
) -> Case | None:
    """Record all that a thread asks now, and return its latest case."""
    if options:
        opening = Opening(await draft(desk, section, thread_id, options), options, route)
    else:
        async with desk.pool.connection() as conn:
            hold = await thread_holds.load(conn, section, thread_id)
        opening = await opening_for(desk, section, thread_id, hold.options if hold else {}, route)
    async with locked(desk, section, thread_id) as thread:
        if _is_news(thread, said):
            stopping = thread.unfinished and thread.unfinished.stop
            if stopping or (thread.hold.is_claim and thread.hold.live):
                raise thread_held(thread_id)
            if thread.hold.is_claim:  # its outcome would now be older than this report
                thread.hold.release()
        await take_in(thread, said, opening)
    return thread.latest


async def opening_for(
    desk: Desk, section: str, thread_id: str, options: Options, route: str
) -> Opening:
    """Use the options of an earlier request. It is too late to refuse those, so the case fails."""
    try:
        return Opening(await draft(desk, section, thread_id, options), options, route)
    except (Invalid, NotAllowed) as refusal:
        problem = f"Sayso refuses the options of the turn that paused here. {refusal.message}"
        return Opening(await draft(desk, section, thread_id, {}), {}, route, problem)


async def take_in(thread: LockedThread, said: Report, opening: Opening) -> None:
    """Record a report that is not the outcome of an answer."""
    case = thread.unfinished
    if not _is_news(thread, said):
        if not (case and case.status == "failed"):  # a failed case has not asked it yet
            thread.hold.unreported = None
        return
    thread.hold.unreported = None
    if case is None:
        await _open(thread, said, opening)
    elif case.status == "failed":
        await _note_beside_failure(thread, said, opening.options)
    else:
        await update(thread, said, opening, _cut_off(thread, case, said))


async def update(
    thread: LockedThread, said: Report, opening: Opening, fates: dict[str, Fate]
) -> None:
    """Have the unfinished case ask what the thread asks now, or end it and open the next."""
    known = thread.known
    unsure = any(isinstance(fate, Unsure) for fate in fates.values())
    # A new request, such as another person's, must not be decided under the old one's options.
    replaced = bool(said.interrupts and said.keys.isdisjoint(known.keys))
    is_another = replaced and bool(opening.problem or opening.options not in ({}, known.options))
    async with thread.change() as case:
        _withdraw_unlisted(thread, case, said, but=set(fates))
        ends_here = is_another and not (unsure or case.stop)
        await thread.record(case, Result(Ended(), fates) if ends_here else said.as_result(fates))
        if known.handover and known.handover.interrupt.key not in said.keys:
            known.handover = None
        if not unsure:
            known.interrupts = said.interrupts
    if ends_here:
        await _open(thread, said, opening)
    elif said.interrupts and (unsure or case.ended):  # they are asked once the way is clear
        thread.hold.unreported = opening.options


def _is_news(thread: LockedThread, said: Report) -> bool:
    if case := thread.unfinished:
        return said.keys != thread.known.keys or bool(said.error and case.status != "failed")
    # A cancelled case leaves its thread paused, and people must not be asked the same again.
    asked = {question.pause.key for question in thread.latest.questions} if thread.latest else set()
    return bool(said.error or said.keys - asked)


async def draft(desk: Desk, section: str, thread_id: str, options: Options) -> Case:
    """Make the case that a pause would open. Raises if its options are not acceptable."""
    request = starting.Request(section, thread_id=thread_id, **options)
    return await starting.new_case(desk, request, section)


async def _open(thread: LockedThread, said: Report, opening: Opening) -> None:
    desk, case, history = thread.desk, opening.case, await thread.history()
    is_taken = await cases.section_of(thread.conn, history.next_id)
    case.id = history.next_id_apart if is_taken else history.next_id
    history.place_next(case)
    lifecycle.start(case, desk.policy(case), opening.route)
    await desk.save(thread.conn, case)
    thread.latest, thread.known = case, Known(interrupts=said.interrupts, options=opening.options)
    async with thread.change() as stored:
        await thread.record(stored, said.as_result(error=opening.problem))


async def _note_beside_failure(thread: LockedThread, said: Report, options: Options) -> None:
    """Note that a failed case's thread has moved on.

    A failure stays in view until a person has dealt with it, whatever the thread does next.
    """
    async with thread.change() as case:
        _withdraw_unlisted(thread, case, said)
        if not (case.error or "").endswith(_MOVED_WHILE_FAILED):
            await thread.record(case, said.as_result(error=f"{case.error}\n{_MOVED_WHILE_FAILED}"))
        thread.known.handover = None
    thread.hold.unreported = options


def _withdraw_unlisted(
    thread: LockedThread, case: Case, said: Report, but: set[str] | None = None
) -> None:
    kept = said.keys | (but or set())
    for question in case.this_epoch:
        if question.live and question.pause.key not in kept:
            lifecycle.withdraw(case, question, _MOVED, thread.desk.clock.now())


def _cut_off(thread: LockedThread, case: Case, said: Report) -> dict[str, Fate]:
    """Mark as unsure an answer whose listener was cut off.

    If a claim has lapsed and its question is gone, nobody knows whether its answer was used.
    """
    handover = thread.known.handover
    key = handover.interrupt.key if handover else None
    if key is None or key in said.keys or not case.open_runs:
        return {}
    return {key: Unsure(f"{NO_OUTCOME} {_MOVED}")}
