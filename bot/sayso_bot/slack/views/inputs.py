"""Draws a form's inputs in a modal, and reads what was entered in them."""

import json
from decimal import Decimal
from typing import Any

from sayso_bot.rules import forms
from sayso_bot.rules.forms import Input
from sayso_bot.slack.views.blocks import Block, plain_text
from sayso_bot.slack.views.text import unspelt, visible

LONGEST_INPUT = 3000
BLANK = object()  # an input left empty


def block(block_id: str, label: str, element: Block, optional: bool, hint: str = "") -> Block:
    made = {
        "type": "input",
        "block_id": block_id,
        "label": plain_text(visible(label, one_line=True)[:200].strip() or "(no name)"),
        "element": {**element, "action_id": "value"},
        "optional": optional,
    }
    return {**made, "hint": plain_text(visible(hint)[:500])} if hint.strip() else made


def text_box(initial: str = "", *, multiline: bool = True) -> Block:
    box = {"type": "plain_text_input", "multiline": multiline, "max_length": LONGEST_INPUT}
    return {**box, "initial_value": initial} if initial else box


def element(field: Input, value: Any) -> Block:
    text = as_text(field, value)
    match field.kind:
        case "number" | "integer":
            box = {"type": "number_input", "is_decimal_allowed": field.kind == "number"}
            return {**box, "initial_value": text} if text else box
        case "date":
            return {"type": "datepicker", **({"initial_date": text} if text else {})}
        case "choice" | "choices":
            options = [_option(place, option) for place, option in enumerate(field.options)]
            wanted = value if field.kind == "choices" and isinstance(value, list) else [value]
            pairs = zip(options, field.options, strict=True)
            chosen = [shown for shown, o in pairs if any(forms.same(o, one) for one in wanted)]
            if field.kind == "choice":
                initial = {"initial_option": chosen[0]} if chosen else {}
                return {"type": "static_select", "options": options, **initial}
            several = {"initial_options": chosen} if chosen else {}
            return {"type": "multi_static_select", "options": options, **several}
    return text_box(text, multiline=field.kind == "json" or "\n" in text or len(text) > 60)


def hint(field: Input) -> str:
    parts = [str(field.schema.get("description", "")).rstrip(".")]
    parts += [forms.advice(field), "Written as JSON" if field.kind == "json" else ""]
    return ". ".join(filter(None, parts))


def as_text(field: Input, value: Any) -> str:
    if value is None:
        return ""
    if field.kind == "json":
        return visible(json.dumps(value, ensure_ascii=False, indent=1))
    return f"{Decimal(str(value)):f}" if isinstance(value, float) else visible(str(value))


def read(field: Input, state: Block, before: Any) -> Any:
    """Return what was entered. An input left as it was gives `before` back exactly."""
    if field.kind == "choices":
        chosen = [field.options[int(o["value"])] for o in state.get("selected_options") or ()]
        same = isinstance(before, list) and sorted(map(str, before)) == sorted(map(str, chosen))
        return before if same else chosen if chosen or before else BLANK
    if field.kind == "choice":
        option = state.get("selected_option")
        return field.options[int(option["value"])] if option else BLANK
    text = str(state.get("selected_date") or state.get("value") or "").replace("\r\n", "\n")
    # Slack may trim what it sends back.
    if before is not None and text.strip() == as_text(field, before).strip():
        return before
    if not text.strip():
        return None if field.nullable and before is not None else BLANK
    text = unspelt(
        text, json.dumps(before, ensure_ascii=False) if field.kind == "json" else str(before)
    )
    if field.kind != "json":
        return text
    try:
        return forms.read_json(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"Is not valid JSON: {error}. Text needs double quotes.") from None


def _option(place: int, value: Any) -> Block:
    text = ("Yes" if value else "No") if isinstance(value, bool) else visible(str(value))
    shown = text if len(text) <= 75 else f"{text[:50]}…{text[-24:]}"
    return {"text": plain_text(shown.strip() or "(empty)"), "value": str(place)}
