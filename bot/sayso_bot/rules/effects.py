"""Recording what a graph has done, and on whose answer it did so."""

from datetime import datetime

from sayso_bot.rules import events
from sayso_bot.rules.case import Case, Effect
from sayso_bot.rules.outcomes import Outcome
from sayso_bot.rules.question import Question

_FACTS = {"name", "result", "known", "confirmed_by"}


def record(case: Case, outcome: Outcome, now: datetime) -> None:
    """Add what is new. An engine reports all the effects of `once` after every run."""
    released_by = _releasing(case)
    for effect in outcome.effects:
        stored = _stored(case, effect.name)
        if stored is None or stored.model_dump(include=_FACTS) != effect.model_dump(include=_FACTS):
            case.executed = [other for other in case.executed if other is not stored]
            questions = _about_its_call(effect, released_by)
            stored = effect.model_copy(update={"questions": questions, "skipped": 0})
            _add(case, stored, now)
        if effect.skipped > stored.skipped:
            questions = [q.number for q in released_by if q.number not in stored.questions]
            stored.skipped, stored.skipped_after = effect.skipped, stored.skipped_after + questions
            case.note(events.Skipped(at=now, name=effect.name, questions=questions))
    for effect in outcome.tool_results:
        _add(case, effect, now)


def _stored(case: Case, name: str) -> Effect | None:
    of_once = (e for e in case.executed if e.epoch == case.epoch and not e.is_tool_result)
    return next((effect for effect in of_once if effect.name == name), None)


def _add(case: Case, effect: Effect, now: datetime) -> None:
    effect.epoch = case.epoch
    case.executed.append(effect)
    facts = effect.model_dump(include={"name", "result", "confirmed_by", "questions"})
    case.note((events.Executed if effect.known else events.Attempted)(at=now, **facts))


def _releasing(case: Case) -> list[Question]:
    """Find the answer that the graph took last, and earlier ones that have had no effect yet."""
    taken = [q for q in case.this_epoch if q.applied and q.status == "decided"]
    last = [q for q in taken if q.pause.key in case.sent]
    spent = {number for effect in case.executed if effect.known for number in effect.questions}
    spent |= {number for effect in case.executed for number in effect.skipped_after}
    # In a batch, what ran was not the call that was turned down.
    last = list(filter(_says_yes, last)) or last
    numbers = {question.number for question in last}
    return [q for q in taken if q.number in numbers or (_says_yes(q) and q.number not in spent)]


def _says_yes(question: Question) -> bool:
    """Say whether a question's answer may have meant yes.

    A Reply may mean yes, except to a tool call, where it takes the place of the result.
    """
    action = question.decision and question.decision.action
    return action != "reject" and not (action == "reply" and question.prompt.tool)


def _about_its_call(effect: Effect, questions: list[Question]) -> list[int]:
    """Narrow the questions to those that an effect belongs to.

    If an effect ran in a tool call that was asked about, the other calls have no part in it.
    """
    ids = {q.number: q.prompt.call and q.prompt.call.id for q in questions}
    if effect.tool_call_id and effect.tool_call_id in ids.values():
        return [number for number, id in ids.items() if id in (None, effect.tool_call_id)]
    return list(ids)
