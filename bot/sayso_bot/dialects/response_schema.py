"""Reads and answers `interrupt(value, response_schema=...)`."""

from collections.abc import Sequence
from typing import Any

from sayso._plain import plain
from sayso_bot.dialects.base import Raised, decision_on, titled
from sayso_bot.rules import forms
from sayso_bot.rules.question import Prompt, Question, Schema

_WHOLE = "answer"  # the one input of a form whose answer is not an object with fields
_MOST_INPUTS = 50


def read(raised: Raised) -> list[Prompt] | None:
    if raised.schema is None:
        return None
    title, fields = titled(raised)
    if _is_boolean(raised.schema):
        return [Prompt(title=title, requested=fields, actions=["approve", "reject"])]
    schema = plain(raised.schema)
    forms.check_form(schema)
    form = _fields_of(schema) or forms.form_of({_WHOLE: schema}, required=True)
    forms.check_form(form)  # a reference may not have survived the wrapping
    prompt = Prompt(
        title=title, requested=fields, actions=["reply"], reply_form=form, reply_is_feedback=False
    )
    return [prompt]


def answer(raised: Raised, questions: Sequence[Question]) -> Any:
    assert raised.schema is not None
    decision = decision_on(questions[0])
    if _is_boolean(raised.schema):
        return decision.action == "approve"
    return decision.reply if _fields_of(raised.schema) else decision.reply[_WHOLE]


def _is_boolean(schema: Schema) -> bool:
    return schema.get("type") == "boolean"


def _fields_of(schema: Schema) -> Schema | None:
    form = forms.resolve(schema, schema)
    return form if 0 < len(form.get("properties", ())) <= _MOST_INPUTS else None
