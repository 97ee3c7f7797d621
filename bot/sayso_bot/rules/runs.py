"""What a run of the graph came to, and what that means for its case."""

from datetime import datetime

from sayso_bot.rules import effects, events, lifecycle, repeating, routing
from sayso_bot.rules.case import Case
from sayso_bot.rules.outcomes import (
    Asked,
    Asks,
    Ended,
    Failed,
    Fate,
    HandedOver,
    Outcome,
    Stand,
    Stopped,
    Taken,
    Unsure,
    Void,
)
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Question

MAX_CRASHES = 3
_UNSURE = "Sayso is unsure whether the answer was applied."


def is_unsure(case: Case) -> bool:
    """Say whether a case has failed because nobody can tell what became of an answer."""
    return (case.error or "").startswith(_UNSURE)


def note_attempt(case: Case, before: Case, outcome: Outcome) -> None:
    """Note that a run has come back, and which answers its thread may now have seen.

    `before` is the case as that run found it. After an incomplete outcome, a cancel or a restart
    first looks at the thread. That look is tried only once, or a lasting fault would keep the case
    from stopping.
    """
    case.begun, case.open_runs = True, 0
    case.incomplete = outcome.incomplete and not before.stop
    waiting = [batch[0].pause.key for batch in before.ready]
    # A run that crashed may have sent any of the answers that were waiting.
    maybe_sent = [key for key in waiting if before.open_runs or key in before.sent]
    case.sent = list(dict.fromkeys([*outcome.fates, *maybe_sent])) or case.sent


def record(case: Case, policy: Policy, outcome: Outcome, now: datetime) -> None:
    """Bring a case up to date with what a run of its graph came to."""
    case.unsaved.state = outcome.state
    case.secrets = sorted(outcome.secrets.union(case.secrets))
    for question in case.this_epoch:
        if question.live and question.decision and question.pause.key in outcome.fates:
            _record_fate(case, question, outcome.fates[question.pause.key], outcome.stand, now)
        elif question.applied and isinstance(fate := outcome.fates.get(question.pause.key), Void):
            question.applied = False  # the engine has taken the answer back
            lifecycle.withdraw(case, question, fate.reason, now)
    if rerouted := outcome.rerouted:
        case.note(events.Rerouted(at=now, was=rerouted["was"], now=rerouted["now"]))
    effects.record(case, outcome, now)

    stand = outcome.stand
    if doubts := [fate.known for fate in outcome.fates.values() if isinstance(fate, Unsure)]:
        stand = Failed(f"{_UNSURE} {doubts[0]}")
    case.handed_over = isinstance(stand, HandedOver)
    if not isinstance(stand, Stopped):
        case.retry = None
    if isinstance(stand, Ended | Asks):
        case.failure = None
    if isinstance(stand, Ended):
        _record_asks(case, policy, [], now)
        case.summary = outcome.summary
        lifecycle.finish(case, now)  # even if a cancel came too late: the record tells the truth
    elif case.stop:
        if not case.incomplete:
            lifecycle.complete_stop(case, policy, now)
    elif isinstance(stand, Failed):
        lifecycle.fail(case, policy, stand.error, now, retryable=stand.retryable)
    elif isinstance(stand, Asks):
        _record_asks(case, policy, stand.asked, now)
        if not case.ready:
            case.status, case.wait = "waiting", None


def review_hold(
    case: Case, policy: Policy, question: Question, asked: Asked, now: datetime
) -> None:
    """Bring a held question up to date with the present config. It keeps its card."""
    if len(asked.prompts) > 1:  # it has become several questions, which the next run asks
        lifecycle.withdraw(case, question, "Its set-up has changed, so it is asked again.", now)
        lifecycle.set_running(case, policy, now)
    elif (question.pause, question.prompt) != (asked.pause, asked.prompts[0]):
        question.pause, question.prompt = asked.pause, asked.prompts[0]
        if question.proposal:  # it was a reply to the question as it used to be asked
            question.proposal, question.votes = None, []
            lifecycle.new_version(case, question)
        is_held = question.prompt.needs_setup is not None
        case.note(events.SetupChanged(at=now, question=question.number, held=is_held))


def _record_fate(case: Case, question: Question, fate: Fate, stand: Stand, now: datetime) -> None:
    match fate:
        case Void(reason):
            lifecycle.withdraw(case, question, reason, now)
        case Unsure(known):
            lifecycle.withdraw(case, question, f"This answer is not sent again. {known}", now)
        case Taken():
            question.applied = True
            complaint = _complaint(question, stand)
            if complaint is None:
                case.note(events.Resumed(at=now, question=question.number))
            else:
                lifecycle.withdraw(case, question, complaint, now)


def _complaint(question: Question, stand: Stand) -> str | None:
    """Return why the node refused the answer, if it asks the same question again."""
    for asked in stand.asked if isinstance(stand, Asks) else ():
        for prompt in asked.prompts:
            if prompt.replaces_last and asked.pause.tasks == question.pause.tasks:
                return prompt.note or ""
    return None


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
            if prompt.repeats:
                repeating.add_facts(prompt, case, policy, case.unsaved.state)
            case.version += 1
            question = Question(
                versions=[case.version],
                epoch=case.epoch,
                node=asked.node,
                pause=asked.pause,
                prompt=prompt,
                wait=lifecycle.new_wait(policy, now),
            )
            question.routing = routing.routing_of(case, question, policy)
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
