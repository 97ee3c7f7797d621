"""Loading and saving one case."""

import json
from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

import psycopg
from pydantic_core import to_json

from sayso_bot.rules import eligibility, events, reminders
from sayso_bot.rules.case import Case
from sayso_bot.rules.errors import Conflict, NotNow
from sayso_bot.rules.ids import folded
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Question
from sayso_bot.store.database import Connection, literal, rows, value

# Selects what `parse` takes, from sayso.cases named c.
WHOLE = """c.body::text, c.revision, c.open_runs,
    array(select q.body::text from sayso.questions q where q.case_id = c.id order by q.number)"""


class Changed(Exception):
    """A case that was read without its row's lock has changed since, and was not saved."""


def parse(body: str, revision: int, open_runs: int, questions: list[str]) -> Case:
    case = Case.model_validate_json(body)
    case.open_runs = open_runs  # `begin_run` changes only the column
    case.unsaved.revision = revision
    for text in questions:
        question = Question.model_validate_json(text)
        case.questions.append(question)
        case.unsaved.stored_questions[question.number] = text
    case.unsaved.stored_focus, case.unsaved.was_in_trouble = case.focus, case.in_trouble
    return case


async def load(conn: Connection, case_id: str) -> Case | None:
    found = await rows(conn, f"select {WHOLE} from sayso.cases c where c.id = %s", [case_id])
    return parse(*found[0]) if found else None


async def lock(conn: Connection, case_id: str, *, begin: bool) -> Case | None:
    """Load it, and hold its row until the transaction ends. `begin` opens that in the same trip."""
    statement = b"select * from sayso.lock_case(%b, false)" % literal(conn, case_id)
    cursor = await conn.execute(b"begin;" * begin + statement, prepare=False)
    if begin:
        cursor.nextset()
    found = await cursor.fetchone()
    return parse(*found) if found else None


async def begin_run(conn: Connection, case_id: str) -> Case | None:
    """Take the run's lock, and count the run so that a crash leaves a trace.

    Gives the case as it was, or None and no lock if it has nothing to run.
    """
    found = await rows(conn, "select * from sayso.lock_case(%s, true)", [case_id])
    if found and found[0][0] is None:
        raise NotNow(1)
    return parse(*found[0]) if found else None


async def stopping(conn: Connection, case_ids: Collection[str]) -> set[str]:
    sql = "select id from sayso.cases where id = any(%s) and stopping"
    return {id for (id,) in await rows(conn, sql, [list(case_ids)])}


async def state(conn: Connection, case_id: str) -> Any:
    """The graph's state after the last run, redacted."""
    return await value(conn, "select state from sayso.cases where id = %s", [case_id])


async def section_of(conn: Connection, case_id: str) -> str | None:
    name: str | None = await value(conn, "select section from sayso.cases where id = %s", [case_id])
    return name


async def owner_of(conn: Connection, thread_id: str) -> str | None:
    sql = "select case_id from sayso.threads where thread_id = %s"
    case_id: str | None = await value(conn, sql, [thread_id])
    return case_id


async def save(
    conn: Connection,
    case: Case,
    policy: Policy,
    jobs: bytes,
    *,
    new: bool,
    commit: bool,
    ends_run: bool,
) -> None:
    """`jobs` is the statement that queues them. All of it goes in one round trip."""
    unsaved, first = case.unsaved, case.events + 1
    case.events += len(unsaved.events)
    waits = [(q, c) for q, c in reminders.chases(case) if q or case.in_trouble]
    new_thread = new or any(isinstance(event, events.Restarted) for event in unsaved.events)
    row = {
        "id": case.id,
        "revision": unsaved.revision,
        "folded": folded(case.id),
        "graph": case.graph,
        "section": case.section,
        "requester": case.requester,
        "status": case.status,
        "stopping": case.stop is not None,
        "open_runs": case.open_runs,
        "events": case.events,
        "due_at": reminders.due_at(case, policy),
        "waiting_since": min((chase.since for _, chase in waits), default=None),
        "audience": {name for q, _ in waits for name in eligibility.waiting_for(case, q, policy)},
        "body": case.model_dump_json(),
        "state": None if unsaved.state is None else json.dumps(unsaved.state),
        "new_thread": case.thread_id if new_thread else None,
        "questions": _changed_questions(case),
        "new_events": [
            {
                "seq": seq,
                "at": stamp(event.at),
                "kind": event.kind,
                "actor": event.actor,
                "data": to_json(event.data).decode(),
            }
            for seq, event in enumerate(unsaved.events, first)
        ],
    }
    saving = b"select sayso.save_case(%b, %a)" % (literal(conn, to_json(row).decode()), new)
    # The run's lock may go before the commit: whoever takes it next waits for the case's row.
    unlock = b"select pg_advisory_unlock_all()" * ends_run
    try:
        await conn.execute(b";".join([saving, jobs, unlock, b"commit" * commit]), prepare=False)
    except psycopg.errors.SerializationFailure:
        raise Changed from None
    except psycopg.errors.UniqueViolation as error:
        if error.diag.table_name == "cases":
            raise Conflict(f"Case {case.id} exists already.", "exists") from None
        if error.diag.table_name == "threads":
            message = f"Thread {case.thread_id} belongs to another case."
            raise Conflict(message, "thread_taken") from None
        raise


def stamp(moment: datetime) -> str:
    """A time as the audit's hashes cover it."""
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def _changed_questions(case: Case) -> list[dict[str, Any]]:
    bodies = ((question, question.model_dump_json()) for question in case.questions)
    return [
        {
            "number": question.number,
            "status": question.status,
            "action": question.decision and question.decision.action,
            "asked_at": question.chase.since,
            "decided_at": question.decision and question.decision.at,
            "body": body,
        }
        for question, body in bodies
        if body != case.unsaved.stored_questions.get(question.number)
    ]
