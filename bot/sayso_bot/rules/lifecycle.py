"""How a case moves between running, waiting, failed and its end."""

import re
from datetime import datetime
from typing import Any

from sayso._plain import fingerprint
from sayso_bot.rules import events, routing
from sayso_bot.rules.case import Actor, Case, Failure, Stop
from sayso_bot.rules.errors import Conflict
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Question, Wait

CANCELLED = "The case was cancelled."  # why its open questions are withdrawn


def new_wait(policy: Policy, now: datetime) -> Wait:
    return Wait(since=now, next_reminder=policy.next_open(now + policy.remind_every))


def start(case: Case, policy: Policy, route: str) -> None:
    routing.route_again(case, policy)
    began = events.Adopted if case.adopted else events.Started
    case.note(
        began(
            at=case.created_at,
            actor=case.requester,
            route=route,
            thread_id=case.thread_id,
            input=case.redactor(policy.redact)(case.input),
        )
    )
    set_running(case, policy, case.created_at)


def set_running(case: Case, policy: Policy, now: datetime) -> None:
    if case.status != "running" or case.wait is None:
        case.status, case.wait = "running", new_wait(policy, now)


def fail(case: Case, policy: Policy, error: str, now: datetime, *, retryable: bool = True) -> None:
    case.failure = _failure(case, error)
    case.status, case.error, case.retryable = "failed", error, retryable
    case.wait = new_wait(policy, now)
    case.note(events.Failed(at=now, error=error))


def _failure(case: Case, error: str) -> Failure:
    """Choose the card that shows a failure.

    An error that comes again stays on its card, even if another was decided meanwhile.
    """
    kind = fingerprint([word for word in error.split() if not re.search(r"\d", word)])  # no ids
    earlier = case.failure
    if earlier and (earlier.kind == kind or earlier.card == case.last_decided):
        return earlier.model_copy(update={"kind": kind})
    return Failure(card=case.last_decided, kind=kind)


def finish(case: Case, now: datetime) -> None:
    case.status = "done"
    case.wait = case.stop = case.error = None
    case.note(events.Done(at=now, executed=_executed(case)))


def retry(case: Case, policy: Policy, actor: Actor, now: datetime) -> None:
    if case.status != "failed":
        raise Conflict(f"Only a failed case can be retried, and {case.id} is {case.status}.")
    _check_not_stopping(case)
    if not case.retryable:
        raise Conflict(f"A retry is not safe here; cancel or restart the case. {case.error}")
    failure = case.failure or Failure(card=case.focus)  # the first release stored none
    tried = {"retries": failure.retries + 1, "retried_by": actor.id, "retried_at": now}
    case.failure = failure.model_copy(update=tried)
    case.error, case.retry = None, now.isoformat()
    case.note(events.Retried(at=now, actor=actor.id, route=actor.route))
    set_running(case, policy, now)


def check_epoch(case: Case, expected: int | None) -> None:
    if expected not in (None, case.epoch):
        raise Conflict(f"Case {case.id} is in epoch {case.epoch}, not {expected}.", "stale")


def check_not_erased(case: Case) -> None:
    if case.erased:
        raise Conflict(f"Case {case.id} has been erased. Start one with a new id.", "erased")


def _check_not_stopping(case: Case) -> None:
    if case.stop:
        raise Conflict(f"A {case.stop.kind} of {case.id} is under way. Wait for it.", "stopping")


def stop(case: Case, policy: Policy, request: Stop, now: datetime) -> None:
    """Cancel or restart: at once, or when what the last run did has been recorded."""
    if case.status == "done" or (case.status == "cancelled" and request.kind == "cancel"):
        raise Conflict(f"Case {case.id} is already {case.status}.", "ended")
    _check_not_stopping(case)
    reason = CANCELLED if request.kind == "cancel" else "The case was restarted."
    for question in case.open_questions:
        withdraw(case, question, reason, now)
    case.stop = request
    if case.may_lack_results:
        case.note(
            events.Stopping(at=now, actor=request.by, route=request.route, action=request.kind)
        )
    else:
        complete_stop(case, policy, now)


def complete_stop(case: Case, policy: Policy, now: datetime) -> None:
    assert case.stop
    request, case.stop, case.wait = case.stop, None, None
    case.handed_over = False
    if request.kind == "cancel":
        case.status, case.cancelled_by = "cancelled", request.by
        case.note(
            events.Cancelled(
                at=now, actor=request.by, route=request.route, executed=_executed(case)
            )
        )
        return
    case.epoch += 1
    case.thread_id, case.input = f"{case.id}:{case.epoch}", request.input
    case.error = case.cancelled_by = case.failure = None
    case.sent = []
    case.adopted = case.joined = case.begun = False
    case.turn, case.scope = 1, ""
    case.unsaved.state = {}
    shown = case.redactor(policy.redact)(case.input)
    case.note(events.Restarted(at=now, actor=request.by, route=request.route, input=shown))
    set_running(case, policy, now)


def new_version(case: Case, question: Question) -> None:
    """Give a question a new version.

    What a vote is for has changed, so a click on the earlier version must not count.
    """
    case.version += 1
    question.versions.append(case.version)
    question.wait.told_of_escalation = []  # they were told of the earlier version


def withdraw(case: Case, question: Question, reason: str, now: datetime) -> None:
    question.status, question.withdrawn_because = "withdrawn", reason
    case.note(events.Withdrawn(at=now, question=question.number, reason=reason))


def _executed(case: Case) -> list[dict[str, Any]]:
    effects = [effect for effect in case.executed if effect.epoch == case.epoch and effect.known]
    return [{"name": effect.name, "result": effect.result} for effect in effects]
