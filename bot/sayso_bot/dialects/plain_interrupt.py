"""`interrupt(value)`, with any value."""

from collections.abc import Sequence
from typing import Any

from sayso_bot.dialects.base import Raised, decision_on, titled
from sayso_bot.rules.question import Action, Prompt, Question


def read(raised: Raised) -> list[Prompt]:
    title, fields = titled(raised)
    reply: list[Action] = ["reply"] if raised.settings.reply else []
    prompt = Prompt(title=title, requested=fields, actions=["approve", "reject", *reply])
    if reply and isinstance(word := raised.settings.answers.approve, str):
        prompt.approve_word = word
    return [prompt]


def answer(raised: Raised, questions: Sequence[Question]) -> Any:
    decision, answers = decision_on(questions[0]), raised.settings.answers
    if decision.action == "reply":
        return decision.reply
    return answers.reject if decision.action == "reject" else answers.approve
