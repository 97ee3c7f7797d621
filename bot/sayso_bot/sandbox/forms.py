"""Fills in a modal's inputs, and checks them as Slack's client does before it submits."""

import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from .blockkit import DATE, NUMBER
from .errors import SandboxError
from .reading import Json, words

_STATE_KEYS = {
    "plain_text_input": "value",
    "number_input": "value",
    "datepicker": "selected_date",
    "users_select": "selected_user",
    "static_select": "selected_option",
    "radio_buttons": "selected_option",
    "multi_static_select": "selected_options",
    "checkboxes": "selected_options",
}


def inputs(blocks: list[Json]) -> list[Json]:
    return [block for block in blocks if block["type"] == "input"]


def initial(element: Json) -> Any:
    """Return what an untouched input shows: text, an option's text, a list of those, or None."""
    match _STATE_KEYS[element["type"]]:
        case "selected_options":
            return [words(option["text"]) for option in element.get("initial_options", ())]
        case "selected_option":
            return words(element["initial_option"]["text"]) if "initial_option" in element else None
    return _untouched(element)


def name(block: Json) -> str:
    """Return what an input is called: the part of its block id after a colon, or else its label."""
    return str(block["block_id"]).partition(":")[2] or words(block["label"])


def by_block_id(blocks: list[Json], by_name: Mapping[str, Any]) -> dict[str, Any]:
    """Find each input by its name or its label, in any letter case if none has it exactly."""
    names = [(name(block), block["block_id"]) for block in inputs(blocks)]
    labels = [(words(block["label"]), block["block_id"]) for block in inputs(blocks)]
    values = {}
    for wanted, value in by_name.items():
        found = [id for each, id in names + labels if each == wanted] or [
            id for each, id in names + labels if each.casefold() == wanted.casefold()
        ]
        if not found:
            raise SandboxError(f"No input is labelled {wanted!r}: {[each for each, _ in names]}")
        values[found[0]] = value
    return values


def fill(blocks: list[Json], values: Mapping[str, Any]) -> tuple[Json, dict[str, str]]:
    """Return a view's `state.values`, and the client's complaints by block id."""
    state, errors = {}, {}
    for block in inputs(blocks):
        id, element = block["block_id"], block["element"]
        value = _entered(element, values[id]) if id in values else _untouched(element)
        kind = element["type"]
        state[id] = {element["action_id"]: {"type": kind, _STATE_KEYS[kind]: value}}
        if not value or (isinstance(value, str) and value.isspace()):
            if not block.get("optional"):
                errors[id] = "Please complete this required field."
        elif complaint := _complaint(element, value):
            errors[id] = complaint
    return state, errors


def _untouched(element: Json) -> Any:
    if _STATE_KEYS[element["type"]] == "selected_options":
        return element.get("initial_options", [])
    keys = ("initial_value", "initial_date", "initial_user", "initial_option")
    return next((element[key] for key in keys if key in element), None)


def _entered(element: Json, value: Any) -> Any:
    key = _STATE_KEYS[element["type"]]
    if key == "selected_options":
        if isinstance(value, bool):  # ticks or clears every box, which is handy for a lone one
            return element["options"] if value else []
        chosen = value if isinstance(value, list | tuple | set) else [value] if value else []
        return [_option(element, each) for each in chosen]
    if value is None or value == "":
        return None
    return _option(element, value) if key == "selected_option" else str(value)


def _option(element: Json, wanted: object) -> Json:
    options: list[Json] = element["options"]
    for option in options:
        if wanted == option or str(wanted) == words(option["text"]):
            return option
    raise SandboxError(f"No option reads {wanted!r}: {[words(each['text']) for each in options]}")


def _complaint(element: Json, value: Any) -> str | None:
    match element["type"]:
        case "plain_text_input":
            if len(value) > (most := element.get("max_length", 3000)):
                return f"Enter at most {most} characters."
            if len(value) < (least := element.get("min_length", 0)):
                return f"Enter at least {least} characters."
        case "number_input":
            return _number_complaint(element, value)
        case "multi_static_select":
            if len(value) > (most := element.get("max_selected_items", 100)):
                return f"Select at most {most} items."
        case "datepicker":
            if not _is_date(value):
                return "Enter a valid date."
    return None


def _number_complaint(element: Json, value: str) -> str | None:
    if not re.fullmatch(NUMBER, value):
        return "Enter a number."
    if "." in value and not element["is_decimal_allowed"]:
        return "Enter a whole number."
    if "min_value" in element and Decimal(value) < Decimal(element["min_value"]):
        return f"Enter a number of at least {element['min_value']}."
    if "max_value" in element and Decimal(value) > Decimal(element["max_value"]):
        return f"Enter a number of at most {element['max_value']}."
    return None


def _is_date(value: str) -> bool:
    try:
        date.fromisoformat(value)
    except ValueError:
        return False
    return re.fullmatch(DATE, value) is not None
