"""A payload's values, as people read them."""

import json
import re
from collections.abc import Collection
from datetime import date, datetime
from decimal import Decimal
from itertools import islice
from typing import Any

from sayso_bot.rules.durations import counted
from sayso_bot.rules.question import Question, Values
from sayso_bot.slack.views.blocks import Block, clip, leaf, line, preformatted, short, visible

_MONEY = {"amount", "price", "total", "subtotal", "cost", "paid", "fee", "balance", "refund"}
_MONEY |= {"budget", "salary", "requested", "approved"}
_NOT_A_QUANTITY = {"id", "no", "number", "code", "year"}
_VERBATIM = re.compile(r"(?i)(^|_)(sql|query|statement|body|code|script|command|diff|html)$")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d{1,6})?(Z|[+-]\d\d:\d\d)?)?")
_LONGEST_INLINE = 200
# Up to 2,500 characters, ending with a line or a word where there is one to end with.
_CHUNK = re.compile(r"(?s).{1,2500}\Z|.{2000,2499}\n|.{2000,2499} |.{2500}")
_LAST_TURNS = 3
_ROLES = ("human", "ai", "system", "tool", "user", "assistant", "developer")
# What a chat message has beside the parts that `_turn` shows. Any other key makes it plain data.
_BOOKKEEPING = {"role", "type", "id", "name", "tool_call_id", "status", "artifact"}
_BOOKKEEPING |= {"additional_kwargs", "response_metadata", "usage_metadata", "invalid_tool_calls"}


def show(name: str, value: Any, siblings: Values | None = None) -> str:
    """Formatting never drops a digit."""
    match value:
        case bool() | None:
            return json.dumps(value)
        case int() | float() if _is_quantity(name):
            unit = _unit(name, siblings or {})
            exact = Decimal(str(value))
            cents = exact.as_tuple().exponent == -1
            return f"{exact:,.2f}{unit}" if cents else f"{exact:,f}{unit}"
        case str():
            return _moment(value) if _MOMENT.fullmatch(value) else value
    return json.dumps(value, ensure_ascii=False)


def details(question: Question, without: Collection[str] = ()) -> list[Block]:
    """All that a question shows, as rich text elements."""
    prompt = question.prompt
    elements = [line(leaf(part, bold=True)) for part in _chunks(prompt.title)]
    elements += [line(leaf(part, italic=True)) for part in _chunks(prompt.note or "")]
    values = _listed(question)
    for name, value in values.items():
        if name not in without:
            # What a tool will send, or `ask` has picked out, is no history to be shortened.
            picked = prompt.tool or (prompt.dialect == "ask" and name != "messages")
            elements += _field(name, value, values, may_be_chat=not picked)
    return elements


def preview(question: Question) -> list[Block]:
    """The beginning of each field, for a card that cannot show them whole."""
    lines = [line(leaf(short(question.prompt.title, 150), bold=True))]
    values = _listed(question)
    for name, value in values.items():
        text = _turn(value[-1]) if _is_conversation(value) else show(name, value, values)
        lines.append(line(leaf(f"{short(name, 60)}: ", bold=True), short(text, 160)))
    return lines


def headline(question: Question) -> str:
    """For a list: the title, and the first sum of money."""
    values = question.current
    sums = (
        show(name, value, values)
        for name, value in values.items()
        if type(value) in (int, float) and _is_money(name)
    )
    return " · ".join([short(question.prompt.title, 80), *(short(s, 40) for s in islice(sums, 1))])


def _listed(question: Question) -> Values:
    """Without the field that the title was taken from."""
    prompt, values = question.prompt, question.current
    if not prompt.tool and prompt.dialect != "ask":
        source = next((name for name, value in values.items() if value == prompt.title), None)
        return {name: value for name, value in values.items() if name != source}
    return values


def _field(name: str, value: Any, siblings: Values, *, may_be_chat: bool) -> list[Block]:
    label = leaf(f"{visible(name, one_line=True)}: ", bold=True)
    if may_be_chat and _is_conversation(value):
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

    def side(name: str, value: Any) -> str:
        return short(show(name, value), 80) or "empty"

    return [
        line(
            leaf("Changed ", bold=True),
            f"{short(name, 80)}: {side(name, before.get(name))} → {side(name, value)}",
        )
        for name, value in question.shown_edits.items()
    ]


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[^\W_]", name)] or [""]


def _is_quantity(name: str) -> bool:
    words = _words(name)
    return not _MONEY.isdisjoint(words) and words[-1] not in _NOT_A_QUANTITY


def _is_money(name: str) -> bool:
    """Not amount_cents or total_items, which a currency would turn into something else."""
    return _words(name)[-1] in _MONEY


def _unit(name: str, siblings: Values) -> str:
    currency = siblings.get("currency")
    return f" {currency}" if _is_money(name) and re.fullmatch("[A-Z]{3}", str(currency)) else ""


def _chunks(text: str) -> list[str]:
    return _CHUNK.findall(visible(text))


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
        if not isinstance(item, dict) or "content" not in item or _role(item) not in _ROLES:
            return False
        return item.keys() <= {"content", "tool_calls", *_BOOKKEEPING}

    return isinstance(value, list) and bool(value) and all(map(is_turn, value))


def _role(message: Values) -> Any:
    return message.get("role", message.get("type"))


def _turn(message: Values) -> str:
    calls = message.get("tool_calls")
    said = show("", message["content"])
    return f"{_role(message)}: {said}" + (f"\ncalls: {show('', calls)}" if calls else "")
