"""The jobs that a change to a case calls for. They are queued in the same transaction."""

from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Protocol

from sayso_bot.rules import events
from sayso_bot.rules.case import OWN_CARD, Case
from sayso_bot.store.database import Connection
from sayso_bot.store.slack_line import Ticket

SLACK = "slack"  # the queue of all that calls Slack

# A quick run ends within this, and then one redraw shows both the decision and its result.
_RESULT_EXPECTED_WITHIN = 0.5
_REMINDERS = (events.Reminded, events.NotReminded)
_INVISIBLE = (events.Refused, events.Started, events.RequesterReminded, *_REMINDERS)
_ON_EVERY_CARD = {
    events.Done,
    events.Cancelled,
    events.Restarted,
    events.Delivery,
    events.PolicyChanged,
}


class Priority(IntEnum):
    """Which job goes first when several are due. Slack's limits make a backlog slow."""

    # A job that waits for a retry drops by one, so that a newer job with its key can pass it.
    LATER = -10
    MESSAGE = 0
    CARD = 10
    PERIODIC = 20


@dataclass(frozen=True)
class Job:
    task: str
    args: dict[str, Any]
    queue: str = SLACK
    key: str | None = None  # jobs with one key run in turn
    delay: float = 0
    priority: Priority = Priority.MESSAGE
    provisional: bool = False  # the next job with its key makes it needless
    # It is left out if the same task already waits with all of these arguments. That keeps
    # reminders and look-ups from piling up while Slack is away.
    unless_waiting: tuple[str, ...] = ()


# Where the running job belongs in Slack's line. Outside a job someone is waiting, so it goes first.
_OUTSIDE_A_JOB = Ticket("request", Priority.PERIODIC, place=0)
ticket: ContextVar[Ticket] = ContextVar("ticket", default=_OUTSIDE_A_JOB)


class Queue(Protocol):
    async def add(self, conn: Connection, jobs: Sequence[Job]) -> None: ...


def draw(case_id: str, number: int, delay: float = 0, priority: Priority = Priority.CARD) -> Job:
    args = {"case_id": case_id, "number": number}
    return Job("draw", args, SLACK, f"{case_id}:{number}", delay, priority, provisional=delay > 0)


def draw_soon(case: Case) -> Job:
    """Show how far the application has got with an answer, unless its result comes first."""
    return draw(case.id, case.focus, _RESULT_EXPECTED_WITHIN)


def home(person: str, team: str | None) -> Job:
    return Job("home", {"person": person, "team": team}, key=f"home/{person}")


def follow_homes(case_id: str | None = None, person: str | None = None, delay: float = 0) -> Job:
    args = {"case_id": case_id, "person": person}
    return Job("follow_homes", args, key="homes", delay=delay, provisional=delay > 0)


def follow_absence(person: str) -> Job:
    return Job("follow_absence", {"person": person})


def remind_now() -> Job:
    return Job("remind", {}, key="remind")


def reminder(task: str, **args: Any) -> Job:
    return Job(task, args, unless_waiting=tuple(args))


def recheck(case_id: str) -> Job:
    return Job("recheck", {"case_id": case_id}, priority=Priority.LATER)


def refresh(section: str, *, changed: bool, delay: float = 0) -> Job:
    return Job("refresh", {"section": section, "changed": changed}, delay=delay)


def after_change(case: Case) -> list[Job]:
    """Return the jobs that show a case's new events to people."""
    visible = [event for event in case.unsaved.events if not isinstance(event, _INVISIBLE)]
    kinds = {type(event) for event in visible}
    cards = _changed_cards(case, visible) if visible else set()
    delay = _RESULT_EXPECTED_WITHIN if case.need and events.Decided in kinds else 0
    jobs = [draw(case.id, number, delay) for number in sorted(cards)]
    if case.handed_over and case.unsaved.stored_need and (case.focus or case.in_trouble):
        jobs.append(draw_soon(case))
    if any(isinstance(event, _REMINDERS) for event in case.unsaved.events):
        jobs.append(recheck(case.id))
    jobs += [
        reminder("nudge_requester", case_id=case.id, number=event.question)
        for event in case.unsaved.events
        if isinstance(event, events.RequesterReminded)
    ]
    if case.requester and kinds & {events.Done, events.Cancelled, events.Failed}:
        args = {"case_id": case.id, "epoch": case.epoch, "status": case.status}
        jobs.append(Job("tell", args))
    return jobs


def for_homes(case: Case) -> list[Job]:
    """Return the job that shows a case's new events in the Home tabs that are open."""
    if not all(isinstance(event, _INVISIBLE) for event in case.unsaved.events):
        return [follow_homes(case.id)]
    has_begun = any(isinstance(event, events.Started) for event in case.unsaved.events)
    return [follow_homes(person=case.requester)] if has_begun and case.requester else []


def _changed_cards(case: Case, visible: Sequence[events.Event]) -> set[int]:
    """Return the numbers of the cards that may read differently after these events."""
    kinds = {type(event) for event in visible}
    about_questions = events.QuestionEvent, events.Escalated, events.CoverChanged
    cards = {e.question for e in visible if isinstance(e, about_questions) and e.question}
    about_effects = events.Executed, events.Skipped
    cards |= {n for e in visible if isinstance(e, about_effects) for n in e.questions}
    # The decided cards of a batch say that they wait for the rest, until the last is decided.
    for batch in case.ready:
        numbers = {question.number for question in batch}
        cards |= numbers if numbers & cards else set()
    if kinds & _ON_EVERY_CARD:
        epochs = {case.epoch, case.epoch - (events.Restarted in kinds)}
        cards |= {question.number for question in case.questions if question.epoch in epochs}
    if case.in_trouble or case.unsaved.was_in_trouble:
        cards |= {case.focus, case.unsaved.stored_focus}
    cards |= {failure.card for failure in (case.failure, case.unsaved.stored_failure) if failure}
    return cards | {OWN_CARD} if case.has_own_card else cards
