"""Loading and saving one case."""

import json
from collections.abc import Sequence
from typing import Any, LiteralString

from pydantic_core import to_json

from sayso_bot.rules import eligibility, events, reminders, visibility
from sayso_bot.rules.case import OWN_CARD, Case
from sayso_bot.rules.errors import Conflict
from sayso_bot.rules.ids import folded
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Question
from sayso_bot.store import audit
from sayso_bot.store.database import Connection, rows, value

_LONG_QUESTION = 4096  # characters; a shorter one is not worth abridging


def selecting(whole_if: LiteralString) -> LiteralString:
    """Select what `parse` takes, from sayso.cases named c.

    A settled question `q` comes with its payload if the condition holds, and may else be abridged.
    """
    return f"""c.body::text, c.revision, c.open_runs, array(
        select coalesce(case when {whole_if} then q.whole end, q.body)::text
        from sayso.questions q where q.case_id = c.id order by q.number)"""


WHOLE, ABRIDGED = selecting("true"), selecting("false")

_INSERT = """with added as (
        insert into sayso.cases (id, folded, graph, section, requester, status, revision, events,
                                 due_at, audience, body, subject, viewers)
        values (%(id)s, %(folded)s, %(graph)s, %(section)s, %(requester)s, %(status)s, 1,
                %(events)s, %(due_at)s, %(audience)s, %(body)s, %(subject)s, %(viewers)s)
        on conflict do nothing returning id, section),
    leased as (
        insert into sayso.leases (case_id, section, need)
        select id, section, %(need)s::text from added where %(need)s::text is not null)
    select true from added"""

_UPDATE = """with asked as (
        insert into sayso.questions (case_id, number, status, action, asked_at, decided_at, body,
                                     whole)
        select %(id)s, q.number, q.status, q.action, q.asked_at, q.decided_at, q.body::json,
            q.whole::json
        from jsonb_to_recordset(%(questions)s::jsonb) q (number integer, status text, action text,
            asked_at timestamptz, decided_at timestamptz, body text, whole text)
        on conflict (case_id, number) do update set status = excluded.status,
            action = excluded.action, decided_at = excluded.decided_at, body = excluded.body,
            whole = excluded.whole),
    leased as (
        insert into sayso.leases as l (case_id, section, need)
        select %(id)s, %(section)s, %(need)s::text where %(need)s::text is not null
        on conflict (case_id) do update set need = excluded.need,
            until = case when l.token is null then now() else l.until end
        where l.need <> excluded.need),
    nothing_to_run as (
        delete from sayso.leases where case_id = %(id)s and %(need)s::text is null)
    update sayso.cases set
        status = %(status)s, revision = revision + 1, events = %(events)s, due_at = %(due_at)s,
        audience = %(audience)s, stopping = %(stopping)s, open_runs = %(open_runs)s,
        held = %(held)s,
        waiting_since = %(waiting_since)s, body = %(body)s, state = coalesce(%(state)s, state),
        subject = %(subject)s, erased = %(erased)s, viewers = %(viewers)s,
        ended_at = case when %(ended)s then coalesce(ended_at, %(changed_at)s) end
    where id = %(id)s"""


def parse(body: str, revision: int, open_runs: int, questions: list[str]) -> Case:
    case = Case.model_validate_json(body)
    case.open_runs = open_runs  # taking a lease changes only the column
    case.unsaved.revision = revision
    for text in questions:
        question = Question.model_validate_json(text)
        case.questions.append(question)
        case.unsaved.stored_questions[question.number] = text
    case.unsaved.stored_focus, case.unsaved.was_in_trouble = case.focus, case.in_trouble
    case.unsaved.stored_need, case.unsaved.stored_failure = case.need, case.failure
    case.has_own_card |= case.in_trouble and case.focus == OWN_CARD
    return case


async def load(conn: Connection, case_id: str, *, whole: bool = True) -> Case | None:
    """Read a case, or return None. Without `whole`, its settled questions may be abridged."""
    sql = f"select {WHOLE if whole else ABRIDGED} from sayso.cases c where c.id = %s"
    found = await rows(conn, sql, [case_id])
    return parse(*found[0]) if found else None


async def lock(conn: Connection, case_id: str, *, whole: bool = True) -> Case | None:
    """Load a case, and keep others from changing it until the transaction ends."""
    found = await rows(conn, "select * from sayso.lock_case(%s)", [case_id])
    case = parse(*found[0]) if found else None
    if case and whole:
        await make_whole(conn, case)
    return case


async def make_whole(conn: Connection, case: Case, only: Sequence[Question] | None = None) -> None:
    """Give a case's abridged questions their payloads back."""
    abridged = {q.number: q for q in (case.questions if only is None else only) if q.abridged}
    if not abridged:
        return
    sql = """select number, coalesce(whole, body)::text from sayso.questions
        where case_id = %s and number = any(%s)"""
    for number, text in await rows(conn, sql, [case.id, list(abridged)]):
        question = abridged[number]
        question.prompt, question.abridged = Question.model_validate_json(text).prompt, False
        case.unsaved.stored_questions[number] = text


async def state(conn: Connection, case_id: str) -> Any:
    """Return the graph's state after the last run, redacted."""
    return await value(conn, "select state from sayso.cases where id = %s", [case_id])


async def section_of(conn: Connection, case_id: str) -> str | None:
    name: str | None = await value(conn, "select section from sayso.cases where id = %s", [case_id])
    return name


async def last_on_thread(conn: Connection, thread_id: str, home: str) -> tuple[int, Case] | None:
    """Return how many cases a thread has had, and the last of them."""
    sql = f"""select t.turn, {WHOLE} from sayso.threads t join sayso.cases c on c.id = t.case_id
        where t.thread_id = %s and t.home = %s order by t.turn desc limit 1"""
    found = await rows(conn, sql, [thread_id, home])
    return (found[0][0], parse(*found[0][1:])) if found else None


async def save(conn: Connection, case: Case, policy: Policy) -> None:
    """Write a case with its questions, its lease and its new events. Call it in a transaction."""
    case.events += len(case.unsaved.events)
    changed_without_payload = [q for q in case.questions if q.abridged and _has_changed(case, q)]
    await make_whole(conn, case, changed_without_payload)
    row = _row(case, policy)
    is_new = case.unsaved.revision == 0
    if not is_new:
        await conn.execute(_UPDATE, row)
    elif not await value(conn, _INSERT, row):
        raise Conflict(f"Case {case.id} exists already.", "exists")
    if is_new or any(isinstance(event, events.Restarted) for event in case.unsaved.events):
        await _claim_thread(conn, case)
    await audit.append(conn, case)


async def _claim_thread(conn: Connection, case: Case) -> None:
    """Make a case its thread's next.

    Of two cases that both mean to be a thread's next, the second is refused here.
    """
    thread = [case.thread_id, case.thread_home]
    if case.turn > 1:  # wait for an erasure that is removing the thread's checkpoints
        sql = "select from sayso.threads where thread_id = %s and home = %s for key share"
        await conn.execute(sql, thread)
    sql = """insert into sayso.threads (thread_id, home, case_id, turn, borrowed)
        values (%s, %s, %s, %s, %s) on conflict do nothing returning true"""
    borrowed = case.adopted or (case.joined and case.found_thread)
    if not await value(conn, sql, [*thread, case.id, case.turn, borrowed]):
        raise Conflict(f"Thread {case.thread_id} belongs to another case.", "thread_taken")


def _row(case: Case, policy: Policy) -> dict[str, Any]:
    """Return the case's body, and the columns that let lists and reminders skip reading it."""
    waits = [(q, wait) for q, wait in reminders.waits_of(case) if q or case.in_trouble]
    audience = {name for q, _ in waits for name in eligibility.waiting_for(case, q, policy)}
    noted = case.unsaved.events
    changed = [question for question in case.questions if _has_changed(case, question)]
    return {
        "id": case.id,
        "folded": folded(case.id),
        "graph": case.graph,
        "section": case.section,
        "requester": case.requester,
        "subject": case.subject,
        "erased": case.erased,
        "status": case.status,
        "need": case.need,
        "stopping": case.stop is not None,
        "open_runs": case.open_runs,
        "events": case.events,
        "due_at": reminders.due_at(case, policy),
        "waiting_since": min((wait.since for _, wait in waits), default=None),
        "held": len(case.held_questions),
        "audience": sorted(audience),
        "viewers": visibility.viewers_of(case),
        "ended": case.ended,
        "changed_at": noted[-1].at if noted else None,
        "body": case.model_dump_json(),
        "state": None if case.unsaved.state is None else json.dumps(case.unsaved.state),
        "questions": to_json([_question_row(case, question) for question in changed]).decode(),
    }


def _has_changed(case: Case, question: Question) -> bool:
    return question.model_dump_json() != case.unsaved.stored_questions.get(question.number)


def _question_row(case: Case, question: Question) -> dict[str, Any]:
    body, whole = question.model_dump_json(), None
    # An epoch's first question stays whole, because lists take the case's subject from it.
    is_first = question is next(q for q in case.questions if q.epoch == question.epoch)
    if len(body) > _LONG_QUESTION and not (question.live or is_first):
        body, whole = question.without_payload().model_dump_json(), body
    return {
        "number": question.number,
        "status": question.status,
        "action": question.decision and question.decision.action,
        "asked_at": question.wait.since,
        "decided_at": question.decision and question.decision.at,
        "body": body,
        "whole": whole,
    }
