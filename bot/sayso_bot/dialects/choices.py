"""A question whose Reply is a menu."""

import json
from typing import Any

from sayso._plain import plain
from sayso_bot.dialects.base import Raised, Unanswerable, decision_on
from sayso_bot.rules import forms, templates
from sayso_bot.rules.answers import MOST_CHOICES
from sayso_bot.rules.question import CHOICE, Question, Schema

_LABEL_KEYS = "label", "name", "title", "text", "value", "id"


def menu(raised: Raised) -> Schema:
    one = {"enum": forms.distinct([_label(item) for item in plain(_items(raised))])}
    several = {"type": "array", "items": one, "minItems": 1, "uniqueItems": True}
    return forms.form_of({CHOICE: several if raised.settings.multiple else one}, required=True)


def chosen(raised: Raised, question: Question) -> Any:
    """Return the items themselves, found by their place: the menu's labels may have been masked."""
    [field] = forms.inputs(question.prompt.reply_form or {})
    items, reply = _items(raised), decision_on(question).reply[CHOICE]

    def item(label: Any) -> Any:
        return next(i for i, o in zip(items, field.options, strict=True) if forms.same(o, label))

    return [item(label) for label in reply] if raised.settings.multiple else item(reply)


def _items(raised: Raised) -> list[Any]:
    configured = raised.settings.choices
    if not isinstance(configured, str):
        return list(configured)
    found = templates.expand(configured, {"payload": raised.data})
    if not isinstance(found, list | tuple | dict) or not 0 < len(found) <= MOST_CHOICES:
        raise Unanswerable(f"{configured} is not a list of 1 to {MOST_CHOICES} items")
    return list(found)


def _label(item: Any) -> Any:
    if isinstance(item, dict):
        named = (item[key] for key in _LABEL_KEYS if isinstance(item.get(key), str))
        item = next(filter(str.strip, named), item)
    is_readable = isinstance(item, int | float) or (isinstance(item, str) and item.strip())
    return item if is_readable else json.dumps(item, ensure_ascii=False)
