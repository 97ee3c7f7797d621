"""Who may see a case, and how much of it. This goes by the routing that is stored with it."""

from collections.abc import Collection

from sayso_bot.rules.appearance import CardConfig
from sayso_bot.rules.case import Case, Effect
from sayso_bot.rules.question import Question, Routing

# Among viewers, this stands for the section's own channel, and for everybody who has a say in the
# questions that take no route.
REGULARS = "regulars"
_HIDDEN_ERROR = "The cause is shown to those whom it concerns."
_HIDDEN_TITLE, _HIDDEN_EFFECT = "A private request", "a private step"


def viewers_of(case: Case) -> list[str] | None:
    """List who may see some of a case, or return None if that is just the regulars."""
    viewers = _of_routing(case.routing) if not case.questions else set()
    viewers = viewers.union(_trouble_covers(case), *map(_of_question, case.questions))
    return None if viewers == {REGULARS} else sorted(viewers)


def part_for(case: Case, names: Collection[str]) -> Case | None:
    """Return what someone who goes by these names may see of a case, if anything.

    The state and the results may repeat any question's values, so they are only for those who may
    see all the questions.
    """
    if set(viewers_of(case) or [REGULARS]).isdisjoint(names):
        return None
    handles_trouble = not _trouble_covers(case).isdisjoint(names)
    seen = [
        question
        for question in case.questions
        if not _of_question(question).isdisjoint(names)
        or (handles_trouble and question.number == case.focus)
    ]
    if len(seen) == len(case.questions):
        return case
    sees_trouble = handles_trouble or any(question.number == case.focus for question in seen)
    return with_only(case, seen, sees_trouble=sees_trouble)


def with_only(case: Case, seen: list[Question], *, sees_trouble: bool) -> Case:
    """Copy a case without its other questions, and without all that could repeat their values."""
    part = {"questions": seen, "executed": [], "follow_ups": [], "summary": None}
    error = case.error if sees_trouble else case.error and _HIDDEN_ERROR
    return case.model_copy(update={**part, "error": error, "is_partial": True})


def for_card(case: Case, question: Question | None) -> Case:
    """Return a case as this question's card may show it, or without one, as its own card may.

    A card also tells of its case: what that is about, and what has run. A private question that
    some of the card's readers may not see is therefore blanked, with all that could repeat it.
    """
    # A case's own card goes by the case's routing at first, and later by its last question's.
    routings = [question.routing] if question else [case.routing]
    routings += [last.routing for last in case.questions[-1:] if not question]
    readers = set().union(*map(_of_routing, routings))
    hidden = {q.number for q in case.questions if q.is_private and readers - _of_routing(q.routing)}
    if not hidden:
        return case
    part = {
        "questions": [_blanked(q) if q.number in hidden else q for q in case.questions],
        "executed": [_without_secrets(effect, hidden) for effect in case.executed],
        "follow_ups": [each.model_copy(update={"summary": None}) for each in case.follow_ups],
        "summary": None,
    }
    return case.model_copy(update=part)


def _blanked(question: Question) -> Question:
    blank = question.without_payload()
    nameless = {"title": _HIDDEN_TITLE, "tool": None, "card": CardConfig()}
    prompt = blank.prompt.model_copy(update=nameless)
    return blank.model_copy(update={"prompt": prompt, "shown_edits": {}, "proposal": None})


def _without_secrets(effect: Effect, hidden: set[int]) -> Effect:
    """Keep the fact that it has run, which whoever presses Retry must know."""
    if not hidden.isdisjoint(effect.questions):
        return effect.model_copy(update={"name": _HIDDEN_EFFECT, "result": None})
    return effect if effect.questions else effect.model_copy(update={"result": None})


def _of_question(question: Question) -> set[str]:
    covering = [vote.by for vote in question.votes if vote.on_behalf_of]
    return {*_of_routing(question.routing), *question.wait.covers.values(), *covering}


def _of_routing(routing: Routing | None) -> set[str]:
    return {REGULARS} if routing is None or routing.viewers is None else set(routing.viewers)


def _trouble_covers(case: Case) -> set[str]:
    return set(case.wait.covers.values()) if case.wait else set()
