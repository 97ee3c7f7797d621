"""`interrupt(value)`, with any value."""

from collections.abc import Sequence
from typing import Any

from sayso_bot.dialects.base import Raised, decision_on, titled
from sayso_bot.rules.answers import Answers
from sayso_bot.rules.question import Action, Prompt, Question


def read(raised: Raised) -> list[Prompt]:
    title, fields = titled(raised)
    reply: list[Action] = ["reply"] if raised.settings.reply else []
    prompt = Prompt(title=title, requested=fields, actions=["approve", "reject", *reply])
    prompt.reply_is_feedback = raised.settings.reply == "feedback"
    if reply and isinstance(word := (raised.settings.answers or Answers()).yes, str):
        prompt.approve_word = word
    return [prompt]


def answer(raised: Raised, questions: Sequence[Question]) -> Any:
    decision, answers = decision_on(questions[0]), raised.settings.answers or Answers()
    if decision.action == "reply":
        return decision.reply
    return answers.no if decision.action == "reject" else answers.yes
