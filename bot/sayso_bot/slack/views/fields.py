"""A payload's values, as people read them."""

import json
import re
from collections.abc import Collection
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from sayso_bot.rules.durations import counted
from sayso_bot.rules.question import Question, Values
from sayso_bot.slack.views.blocks import Block, clip, leaf, line, preformatted, visible

_MONEY = re.compile(
    r"(?i)amount|price|total|cost|paid|fee|balance|refund|budget|salary|^requested$|^approved$"
)
_NOT_MONEY = re.compile(r"(?i)(^|_)(id|no|number|code|year)$")
_VERBATIM = re.compile(r"(?i)(^|_)(sql|query|statement|body|code|script|command|diff|html)$")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d{1,6})?(Z|[+-]\d\d:\d\d)?)?")
_LONGEST_INLINE = 200
_CHUNK = 2500
_LAST_TURNS = 3


def show(name: str, value: Any, siblings: Values | None = None) -> str:
    """Formatting never drops a digit."""
    match value:
        case bool() | None:
            return json.dumps(value)
        case int() | float() if _MONEY.search(name) and not _NOT_MONEY.search(name):
            currency = (siblings or {}).get("currency")
            unit = f" {currency}" if re.fullmatch("[A-Z]{3}", str(currency)) else ""
            exact = Decimal(str(value))
            cents = exact.as_tuple().exponent == -1
            return f"{exact:,.2f}{unit}" if cents else f"{exact:,f}{unit}"
        case str():
            return _moment(value) if _MOMENT.fullmatch(value) else value
    return json.dumps(value, ensure_ascii=False)


def details(question: Question, without: Collection[str] = ()) -> list[Block]:
    """All that a question shows, as rich text elements."""
    prompt, values = question.prompt, question.current
    elements = [line(leaf(part, bold=True)) for part in _chunks(prompt.title)]
    elements += [line(leaf(part, italic=True)) for part in _chunks(prompt.note or "")]
    is_title = next((n for n, v in values.items() if v == prompt.title and not prompt.tool), None)
    for name, value in values.items():
        if name not in without and (name != is_title or prompt.dialect == "ask"):
            elements += field(name, value, values)
    return elements


def field(name: str, value: Any, siblings: Values) -> list[Block]:
    label = leaf(f"{visible(name, one_line=True)}: ", bold=True)
    if _is_conversation(value):
        earlier = len(value) - _LAST_TURNS
        note = f"the last {_LAST_TURNS}, after {counted(earlier, 'earlier turn')}"
        texts = [_turn(message) for message in value[-_LAST_TURNS:]]
        turns = [preformatted(part) for text in texts for part in _chunks(text)]
        return [line(label, leaf(note, italic=True) if earlier > 0 else ""), *turns]
    text = show(name, value, siblings)
    if not text.strip():
        return [line(label, leaf(json.dumps(text) if text else "empty", italic=True))]
    nested = isinstance(value, dict | list) and len(text) > 60
    verbatim = isinstance(value, str) and _VERBATIM.search(name)
    # On lines of its own, text with line breaks could pass for further fields.
    if not (nested or verbatim or "\n" in text or len(text) > _LONGEST_INLINE):
        return [line(label, text)]
    if nested:
        indented = json.dumps(value, ensure_ascii=False, indent=1)
        text = indented if len(indented) < 3 * len(text) else text
    return [line(label), *map(preformatted, _chunks(text))]


def brief(values: Any, most: int) -> str:
    """On one line."""
    if not isinstance(values, dict):
        return clip(show("", values), most).replace("\n", "⏎")
    pairs = ", ".join(f"{name}: {show(name, value)}" for name, value in values.items())
    return clip(pairs, most).replace("\n", "⏎") or "no fields"


def changes(question: Question) -> list[Block]:
    before = question.prompt.requested

    def short(name: str, value: Any) -> str:
        return clip(show(name, value), 80).replace("\n", "⏎") or "empty"

    return [
        line(
            leaf("Changed ", bold=True),
            f"{short('', name)}: {short(name, before.get(name))} → {short(name, value)}",
        )
        for name, value in question.shown_edits.items()
    ]


def _chunks(text: str) -> list[str]:
    shown = visible(text)
    return [shown[start : start + _CHUNK] for start in range(0, len(shown), _CHUNK)]


def _moment(text: str) -> str:
    try:
        day = date.fromisoformat(text[:10])
        datetime.fromisoformat(text)
    except ValueError:
        return text
    clock = re.sub(r"(?=[+-]\d\d:\d\d$)", " ", re.sub(r"(Z|\+00:00)$", " UTC", text[11:]))
    return f"{day:%a} {day.day} {day:%b %Y}" + (f", {clock}" if clock else "")


def _is_conversation(value: Any) -> bool:
    def is_turn(item: Any) -> bool:
        roles = ("human", "ai", "system", "tool", "user", "assistant", "developer")
        return isinstance(item, dict) and "content" in item and _role(item) in roles

    return isinstance(value, list) and bool(value) and all(map(is_turn, value))


def _role(message: Values) -> Any:
    return message.get("role", message.get("type"))


def _turn(message: Values) -> str:
    calls = message.get("tool_calls")
    said = show("", message["content"])
    return f"{_role(message)}: {said}" + (f"\ncalls: {show('', calls)}" if calls else "")
