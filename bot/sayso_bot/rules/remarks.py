"""Ask: an approver's question to the requester, and its answer. Neither decides anything."""

from datetime import datetime

from sayso_bot.rules import eligibility, events, forms
from sayso_bot.rules.case import Actor, Case
from sayso_bot.rules.errors import BadValues, Conflict, Invalid, NotAllowed
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Question, Remark

LONGEST = 3000  # characters
MOST_ASKED = 20  # about one question


def check_asker(case: Case, policy: Policy, actor: Actor, number: int) -> Question:
    """Return the question, if this person may ask about it.

    Whoever could reject a question may ask about it, whichever version they have seen.
    """
    found = case.question(number)
    version = found.version if found else number
    question = eligibility.check_voter(case, policy, actor, version, "reject")
    if case.requester in (None, actor.id):
        raise Invalid("There is nobody to ask: nobody else made this request.")
    if sum(remark.answers is None for remark in question.remarks) >= MOST_ASKED:
        raise Conflict(f"The requester has been asked {MOST_ASKED} times. Talk to them directly.")
    return question


def ask(case: Case, policy: Policy, actor: Actor, number: int, text: str, now: datetime) -> None:
    question = check_asker(case, policy, actor, number)
    assert actor.id
    remark = Remark(by=actor.id, at=now, text=_checked(case, question, policy, text))
    waiting = (question.remarks[place] for place in question.unanswered)
    if any((each.by, each.text) == (remark.by, remark.text) for each in waiting):
        return  # the form was sent twice
    question.remarks.append(remark)
    case.note(
        events.RequesterAsked(at=now, actor=actor.id, question=question.number, text=remark.text)
    )


def check_answerer(case: Case, actor: Actor, number: int, place: int) -> Question:
    question = case.question(number)
    if actor.id is None or actor.id != case.requester:
        raise NotAllowed("Only the person who made the request can answer this.")
    if question is None or place >= len(question.remarks):
        raise Conflict("This case has no such question.", "stale")
    if place not in question.unanswered:
        raise Conflict("You have answered this already.", "already_answered")
    eligibility.check_open(question)
    return question


def answer(
    case: Case, policy: Policy, actor: Actor, number: int, place: int, text: str, now: datetime
) -> None:
    """Answer the remark at this place."""
    question = check_answerer(case, actor, number, place)
    assert actor.id
    shown, asker = _checked(case, question, policy, text), question.remarks[place].by
    question.remarks.append(Remark(by=actor.id, at=now, text=shown, answers=place))
    case.note(
        events.RequesterAnswered(
            at=now, actor=actor.id, question=question.number, to=[asker], text=shown
        )
    )


def _checked(case: Case, question: Question, policy: Policy, text: str) -> str:
    if not text.strip():
        raise BadValues({"text": "Write something first."})
    if len(text) > LONGEST:
        raise BadValues({"text": f"May have at most {LONGEST:,} characters."})
    forms.check_storable({"text": text})
    masked: str = case.redactor(policy.redact, question.prompt.unredacted)(text.strip())
    return masked
