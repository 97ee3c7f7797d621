"""The jobs that a change to a case calls for. They are queued in the same transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from sayso_bot.rules import events
from sayso_bot.rules.case import Case
from sayso_bot.store.database import Connection

RUNS, SLACK = "runs", "slack"  # a worker each, so that slow graphs never hold up a card

# A quick run ends within this, and then one redraw shows both the decision and its result.
_RESULT_EXPECTED_WITHIN = 0.5
# A run that starts here has its job all the same, held back this long, in case the process dies.
_STAND_BY = 2
_INVISIBLE = (events.Refused, events.Reminded, events.Started)
_ON_EVERY_CARD = {
    events.Done,
    events.Cancelled,
    events.Restarted,
    events.Delivery,
    events.PolicyChanged,
}


@dataclass(frozen=True)
class Job:
    task: str | None  # None only withdraws the waiting jobs with its key
    args: dict[str, Any]
    queue: str = SLACK
    key: str | None = None  # jobs with one key run in turn, and a new one replaces those waiting
    delay: float = 0


class Queue(Protocol):
    def statement(self, conn: Connection, jobs: Sequence[Job]) -> bytes:
        """The SQL that queues them, to send along with other statements."""

    async def add(self, conn: Connection, jobs: Sequence[Job]) -> None: ...


def advance(case_id: str, delay: float = 0) -> Job:
    return Job("advance", {"case_id": case_id}, RUNS, f"run/{case_id}", delay)


def draw(case_id: str, number: int, delay: float = 0) -> Job:
    return Job("draw", {"case_id": case_id, "number": number}, SLACK, f"{case_id}:{number}", delay)


def home(person: str, team: str | None) -> Job:
    return Job("home", {"person": person, "team": team}, key=f"home/{person}")


def refresh(section: str, *, changed: bool) -> Job:
    return Job("refresh", {"section": section, "changed": changed})


def after_change(case: Case, *, runs_here: bool) -> list[Job]:
    """`runs_here`: this process runs the case, or is about to, without waiting for a job."""
    visible = [event for event in case.unsaved.events if not isinstance(event, _INVISIBLE)]
    kinds = {type(event) for event in visible}
    about_questions = events.QuestionEvent, events.Escalated
    cards = {e.question for e in visible if isinstance(e, about_questions) and e.question}
    if kinds & _ON_EVERY_CARD:
        epochs = {case.epoch, case.epoch - (events.Restarted in kinds)}
        cards |= {question.number for question in case.questions if question.epoch in epochs}
    if visible and (case.in_trouble or case.unsaved.was_in_trouble):
        cards |= {case.focus, case.unsaved.stored_focus}

    jobs = []
    if case.unsaved.needs_run:
        jobs.append(advance(case.id, _STAND_BY if runs_here else 0))
    elif runs_here and case.status != "running":
        jobs.append(replace(advance(case.id), task=None))
    delay = _RESULT_EXPECTED_WITHIN if case.unsaved.needs_run and events.Decided in kinds else 0
    jobs += [draw(case.id, number, delay) for number in sorted(cards)]
    if case.requester and kinds & {events.Done, events.Cancelled, events.Failed}:
        args = {"case_id": case.id, "epoch": case.epoch, "status": case.status}
        jobs.append(Job("tell", args))
    return jobs
