"""Erasing finished cases: from Sayso's tables and LangGraph's now, and from Slack in a job.

`sayso erase` and retention both come this way. It needs no desk, so that it works without a server.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime

from sayso_bot.cases import announcing, sections, work
from sayso_bot.engines.hosted import erasing as hosted
from sayso_bot.rules import erasure, events
from sayso_bot.rules.case import Case, Depth
from sayso_bot.rules.errors import SetupError
from sayso_bot.store import cases, shown, thread_holds, verify, webhooks
from sayso_bot.store import erasure as tables
from sayso_bot.store.database import Connection, transaction
from sayso_bot.store.erasure import UsedThread

BY_HAND, BY_RETENTION = "cli", "retention"  # the routes of an erasure


@dataclass(frozen=True)
class Plan:
    """What an erasure does to one case, and in sentences, what it leaves."""

    case: Case
    erases: bool
    threads: list[UsedThread] = field(default_factory=list)  # those that no later case needs
    left: list[str] = field(default_factory=list)


class NotIntact(SetupError):
    """The record fails its check, and an erasure would destroy the evidence."""


async def with_follow_ups(conn: Connection, case_ids: Iterable[str]) -> list[str]:
    """Add the cases that these have started, since a follow-up's input comes from its parent."""
    found = list(case_ids)
    for case_id in found:  # the list grows, so follow-ups of follow-ups are found too
        case = await cases.load(conn, case_id)
        assert case
        found += [entry.id for entry in case.follow_ups if entry.id not in found]
    return found


async def preview(conn: Connection, case_id: str, together: Collection[str]) -> Plan:
    """Say what `erase` would do, if the cases `together` were erased as well."""
    async with transaction(conn):
        return await _plan(conn, case_id, "values", together)


async def erase(
    conn: Connection,
    case_id: str,
    depth: Depth,
    route: str,
    now: datetime,
    together: Collection[str] = (),
) -> Plan:
    """Erase one case in one transaction. Call `anchor` first, if `needs_anchor` says so."""
    async with transaction(conn):
        held = await thread_holds.lock_of_case(conn, case_id)  # holds are locked before cases
        plan = await _plan(conn, case_id, depth, together)
        if not plan.erases:
            return plan
        for thread in await tables.threads_of(conn, case_id) if held else ():
            if thread.last_case == case_id and (thread.home, thread.id) in held:
                async with thread_holds.change(conn, thread.home, thread.id) as hold:
                    hold.forget_last_case()
        for thread in plan.threads:
            if not thread.borrowed:
                await hosted.erase_thread(conn, thread.id)
            elif _is_done_on(thread, plan.case):
                await hosted.erase_records(conn, thread.id, plan.case.scope)
        case = erasure.erased(plan.case, depth, route, now)
        policy = await sections.stored(conn, case.section)
        await webhooks.replace_content(conn, case.id, announcing.content_of(case, policy, None))
        await tables.remove_state(conn, case.id)
        await cases.save(conn, case, policy)
        if depth == "values":
            await tables.remove_values(conn, case.id)
            await shown.make_due(conn, case.id, urgent=route == BY_HAND)
    return plan


async def queue_wiping(conn: Connection, queue: work.Queue) -> None:
    """Have a server clear the Slack messages that still show erased values."""
    if await shown.due(conn, 1):
        await queue.add(conn, [work.Job("wipe", {}, key="wipe", priority=work.Priority.LATER)])


async def needs_anchor(conn: Connection, case_id: str) -> bool:
    """Say whether this would be the first erasure of values that the hashes cover raw."""
    if await tables.is_anchored(conn):
        return False
    return bool(await tables.first_format_events(conn, case_id))


async def anchor(conn: Connection, case_id: str, now: datetime) -> str:
    """Verify the whole record, note its head among this case's events, and return that head.

    The hash of an erased event in the first format cannot be checked. From here on, the anchor
    vouches for what is left of such events.
    """
    old_heads: list[tuple[int, str]] = []
    report = await verify.verify(conn, on_old_head=lambda *head: old_heads.append(head))
    if report.faults:
        raise NotIntact(
            "The record is not intact, so no event of Sayso's first release is erased from it. "
            f"{report.faults[0]} `sayso audit verify` lists the faults."
        )
    async with transaction(conn):
        await tables.keep_old_heads(conn, old_heads)
        case = await cases.lock(conn, case_id)
        assert case
        case.note(events.Anchored(at=now, head=report.head, through=report.through))
        await cases.save(conn, case, await sections.stored(conn, case.section))
    return report.head


async def _plan(conn: Connection, case_id: str, depth: Depth, together: Collection[str]) -> Plan:
    case = await cases.lock(conn, case_id)
    assert case
    if not case.ended or case.stop:
        fix = "Let it end or cancel it, and erase again."
        return Plan(case, erases=False, left=[f"All of it, because it is {case.status}. {fix}"])
    threads = await tables.threads_of(conn, case_id)
    left = [why for thread in threads if (why := _why_left(thread, case, together))]
    if depth == "values" and not case.erased and await tables.first_format_events(conn, case_id):
        left.append("Reminders and DMs that Sayso's first release sent. It kept no list of them.")
    if depth == "values" and case.summary and case.parent and case.parent not in together:
        parent = await cases.load(conn, case.parent, whole=False)
        if parent and not erasure.is_erased(parent, depth):
            left.append(f"Its summary, which is part of case {parent.id}. Erase that one too.")
    own = [t for t in threads if not t.home and t.last_case == case_id and not case.erased]
    return Plan(case, not erasure.is_erased(case, depth), own, left)


def _why_left(thread: UsedThread, case: Case, together: Collection[str]) -> str | None:
    if thread.home:
        return f"Thread {thread.id}, because the graph runs outside Sayso. Delete it there."
    is_last = thread.last_case == case.id
    is_needed = not (is_last or thread.last_is_erased or thread.last_case in together)
    if thread.borrowed:
        checkpoints = f"The checkpoints of thread {thread.id}, which your own program began."
        if is_needed or (is_last and not _is_done_on(thread, case)):
            records = "any `once` records and follow-up inputs that it has in LangGraph's store"
            return f"{checkpoints} Also {records}, without which it could repeat an effect."
        return checkpoints
    if is_needed:
        return f"Thread {thread.id}, because the later case {thread.last_case} uses it."
    return None


def _is_done_on(thread: UsedThread, case: Case) -> bool:
    """Say whether the case ran this thread to its end, so that none of its nodes can run again."""
    return case.status == "done" and case.thread_id == thread.id
