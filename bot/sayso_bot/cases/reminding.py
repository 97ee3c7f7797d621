"""The reminder pass, and keeping reminder times in line with the policy and the clock."""

import contextlib
import logging
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from sayso_bot import logs
from sayso_bot.cases import rosters, work
from sayso_bot.cases.desk import Desk
from sayso_bot.cases.work import Job
from sayso_bot.rules import events, reminders
from sayso_bot.rules.case import Case
from sayso_bot.rules.ids import is_person
from sayso_bot.rules.question import Question
from sayso_bot.rules.roster import Roster
from sayso_bot.store import cards, listings, nudges
from sayso_bot.store.database import Unavailable, transaction

log = logging.getLogger(__name__)

DIGEST_LENGTH = 10
_RETRY_AFTER = timedelta(minutes=1)


async def remind(desk: Desk) -> None:
    now = desk.clock.now()
    async with desk.pool.connection() as conn:
        first = await nudges.next_due(conn)
        due = bool(first and first <= now)
        if not due and not await nudges.any_to_take(conn, now):
            return
        soon = now + reminders.TOGETHER
        sections = [s for s in await nudges.due_sections(conn, soon) if s in desk.sections]
        case_ids = await nudges.due_cases(conn, soon, sections) if due else []
        snoozed = await nudges.snoozed(conn, now)
    policies = [desk.sections[section] for section in sections]
    roster = await rosters.look_up(desk, {group for each in policies for group in each.groups})
    channels = {channel for each in policies for channel in each.channels}
    roster, _ = await rosters.with_channels(desk, replace(roster, snoozed=snoozed), channels)
    # One `now` for the pass, however long it takes: what goes out together falls due together.
    for case_id in case_ids:
        try:
            async with desk.pool.connection() as conn, desk.change(case_id, conn) as case:
                if found := reminders.remind(case, desk.policy(case), roster, now):
                    await nudges.gather(conn, found)
        except Exception as error:  # only this case is late
            async with desk.pool.connection() as conn:
                await nudges.put_off(conn, case_id, now + _RETRY_AFTER)
            logs.unexpected(log, f"the reminder of case {case_id}, which will be retried,", error)
    await _dispatch(desk)


async def reschedule(desk: Desk) -> None:
    """Bring forward the reminders that are further off than a right clock could have put them."""
    now = desk.clock.now()
    for section, config in desk.sections.items():
        latest = config.next_open(now + config.remind_every) + reminders.TOGETHER
        async with desk.pool.connection() as conn:
            case_ids = await nudges.due_after(conn, section, latest)
        for case_id in case_ids:
            with _skipping_if_it_raises(case_id):
                async with desk.change(case_id) as case:
                    reminders.follow_policy(case, desk.policy(case), now)
    async with desk.pool.connection() as conn:
        await nudges.shorten_holds(conn, now + reminders.quiet_after_digest(desk.sections.values()))


async def _dispatch(desk: Desk) -> None:
    """Queue what is due: a reply in the card's thread for one item, and a digest for several."""
    async with desk.pool.connection() as conn, transaction(conn):
        now = desk.clock.now()
        due = await nudges.take(conn, now, DIGEST_LENGTH)
        threads: dict[tuple[str, int], list[str]] = {}
        jobs: list[Job] = []
        for recipient, (total, items) in due.items():
            if total == 1:
                threads.setdefault((items[0].case_id, items[0].number), []).append(recipient)
            # An escalation is a DM as well, which is harder to miss.
            if total > 1 or (items[0].escalation and is_person(recipient)):
                jobs.append(digest(recipient, [(n.case_id, n.number) for n in items], total))
        quiet = reminders.quiet_after_digest(desk.sections.values())
        by_digest = {job.args["to"] for job in jobs}
        await nudges.hold(conn, by_digest, now + quiet)
        for (case_id, number), recipients in threads.items():
            args = {"case_id": case_id, "number": number, "to": recipients}
            have_dm = sorted(by_digest.intersection(recipients))
            jobs.append(work.reminder("nudge", **args, have_dm=have_dm))
        for case_id, number in sorted(
            {(n.case_id, n.number) for _, ns in due.values() for n in ns}
        ):
            await cards.doubt(conn, case_id, str(number))
            jobs.append(work.draw(case_id, number))
        await desk.queue.add(conn, jobs)


def digest(recipient: str, items: list[tuple[str, int]], total: int) -> Job:
    args = {"to": recipient, "items": items, "total": total}
    return Job("digest", args, unless_waiting=("to", "items"))


async def review(desk: Desk, case: Case, question: Question | None, roster: Roster) -> bool:
    """Ask covers, and escalate what nobody can decide. Returns True if `case` is out of date now.

    Mostly there is nothing to do, so that is first found out on `case`, without a lock.
    """
    policy, now = desk.policy(case), desk.clock.now()
    if not reminders.review(case, question, policy, roster, now):
        return False
    async with desk.pool.connection() as conn, desk.change(case.id, conn) as locked:
        reminders.review(locked, question and locked.question(question.number), policy, roster, now)
        if any(isinstance(event, events.Escalated) for event in locked.unsaved.events):
            await desk.queue.add(conn, [work.remind_now()])
    return True


async def refresh(desk: Desk, section: str, changed: bool) -> None:
    """Bring a graph's unfinished cases in line with a changed policy, or with a new sandbox."""
    after = ""
    while True:
        async with desk.pool.connection() as conn:
            case_ids = await listings.unfinished(conn, section, after, 500)
        if not case_ids:
            return
        for case_id in case_ids:
            with _skipping_if_it_raises(case_id):
                await _refresh_case(desk, case_id, changed)
        after = case_ids[-1]


async def _refresh_case(desk: Desk, case_id: str, changed: bool) -> None:
    async with desk.pool.connection() as conn, desk.change(case_id, conn) as case:
        reminders.follow_policy(case, desk.policy(case), desk.clock.now())
        if changed:
            case.note(events.PolicyChanged(at=desk.clock.now()))
            return
        for number in {case.focus, *(question.number for question in case.open_questions)}:
            await cards.doubt(conn, case.id, str(number), dms_too=True)
            await desk.queue.add(conn, [work.draw(case.id, number)])


@contextlib.contextmanager
def _skipping_if_it_raises(case_id: str) -> Iterator[None]:
    """Keep one bad case from holding up the rest. An outage still has the whole job retried."""
    try:
        yield
    except Unavailable:
        raise
    except Exception as error:
        logs.unexpected(log, f"bringing case {case_id} in line with its policy", error)
