"""What a run of the graph came to, and what that means for its case."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sayso_bot.rules import events, lifecycle
from sayso_bot.rules.calls import Call
from sayso_bot.rules.case import Case, Effect
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Pause, Prompt, Question

MAX_CRASHES = 3


@dataclass(frozen=True)
class Asked:
    pause: Pause
    node: str
    prompts: list[Prompt]  # several for a batch


@dataclass
class Outcome:
    """All of it is redacted already, except the input of follow-ups."""

    applied: bool = False  # the thread has taken the answer that the run set out to give
    void: str | None = None  # why that answer can never be given
    asks: list[Asked] | None = None  # empty at the graph's end; None if the run got to neither
    error: str | None = None
    retryable: bool = True
    rerouted: dict[str, list[str]] | None = None
    state: Any = None
    effects: list[Effect] = field(default_factory=list)
    follow_ups: dict[str, dict[str, Any]] = field(default_factory=dict)


def record(case: Case, policy: Policy, answered: list[int], run: Outcome, now: datetime) -> None:
    """`answered` holds the numbers of the questions whose answer the run set out to give."""
    case.open_runs = 0
    case.unsaved.state = run.state
    for question in case.questions:
        if question.number in answered:
            _record_answer(case, question, run, now)
    if run.rerouted:
        case.note(events.Rerouted(at=now, was=run.rerouted["was"], now=run.rerouted["now"]))
    _record_effects(case, run.effects, now)
    if run.asks is not None and not case.stop:
        _record_asks(case, policy, run.asks, now)

    if run.asks == [] and not run.error:
        lifecycle.finish(case, now)  # even if a cancel came too late: the record tells the truth
    elif case.stop:
        lifecycle.complete_stop(case, policy, now)
    elif run.error:
        lifecycle.fail(case, policy, run.error, now, retryable=run.retryable)
    elif run.asks and not case.ready:
        case.status, case.chase = "waiting", None


def _record_answer(case: Case, question: Question, run: Outcome, now: datetime) -> None:
    same_task = (asked for asked in run.asks or () if asked.pause.tasks == question.pause.tasks)
    asked_again = [p for asked in same_task for p in asked.prompts if p.replaces_last]
    if run.void or asked_again:
        lifecycle.withdraw(case, question, run.void or asked_again[0].note or "", now)
        question.applied = not run.void
    elif run.applied:
        question.applied = True
        case.note(events.Resumed(at=now, question=question.number))


def _record_effects(case: Case, effects: list[Effect], now: datetime) -> None:
    released_by = _releasing(case)
    for effect in effects:
        effect.epoch, effect.questions = case.epoch, released_by
        if any(effect == e.model_copy(update={"questions": released_by}) for e in case.executed):
            continue
        others = (e for e in case.executed if (e.epoch, e.name) != (effect.epoch, effect.name))
        case.executed = [*others, effect]
        facts = effect.model_dump(include={"name", "result", "confirmed_by", "questions"})
        case.note((events.Executed if effect.known else events.Attempted)(at=now, **facts))


def _releasing(case: Case) -> list[int]:
    """The answer that the graph took last, and earlier ones that have led to no effect so far."""
    taken = [q for q in case.this_epoch if q.applied and q.status == "decided"]
    last = [q.number for q in taken if q.pause.key == case.sent]
    not_rejected = [q.number for q in taken if q.decision and q.decision.action != "reject"]
    spent = {number for effect in case.executed if effect.known for number in effect.questions}
    # In a batch, what ran was not the rejected call.
    last = [number for number in last if number in not_rejected] or last
    return sorted({*last, *(number for number in not_rejected if number not in spent)})


def _approved_calls(case: Case) -> list[Call]:
    return [
        Call(q.prompt.tool, {**(q.prompt.unredacted or q.prompt.requested), **q.edits})
        for q in case.this_epoch
        if q.prompt.tool and q.approved is not None
    ]


def _record_asks(case: Case, policy: Policy, asks: list[Asked], now: datetime) -> None:
    current = {(asked.pause.key, asked.pause.fingerprint): asked for asked in asks}
    known = set()
    for question in case.this_epoch:
        identity = question.pause.key, question.pause.fingerprint
        if question.live and identity in current:
            known.add(identity)
        elif question.live:
            lifecycle.withdraw(case, question, "The graph no longer asks this.", now)
    for identity, asked in current.items():
        for prompt in () if identity in known else asked.prompts:
            prompt.calls += _approved_calls(case) if prompt.repeats else []
            case.version += 1
            question = Question(
                versions=[case.version],
                epoch=case.epoch,
                node=asked.node,
                pause=asked.pause,
                prompt=prompt,
                chase=lifecycle.new_chase(policy, now),
            )
            case.questions.append(question)
            case.note(
                events.Asked(
                    at=now,
                    question=question.number,
                    node=asked.node,
                    title=prompt.title,
                    requested=prompt.requested,
                )
            )
