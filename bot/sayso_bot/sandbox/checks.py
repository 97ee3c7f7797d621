"""Accepts or refuses a whole message or view, by the rules that span more than one element."""

import json
import secrets
from collections.abc import Iterable
from typing import Any

from . import blockkit
from .errors import Violation
from .reading import Json, walk
from .shapes import Misshapen

MESSAGE_CHARACTERS = 11_000  # undocumented; refusals have been reported from 11,341
UPDATE_TEXT_BYTES = 4_000
VIEW_BYTES = 250_000


def message(payload: Json) -> tuple[str, list[Json]]:
    """Return the text and blocks of a message, as Slack would store them."""
    text = payload.get("text") or ""
    blocks = _decoded(payload.get("blocks") or [], "invalid_blocks_format")
    if not isinstance(text, str):
        raise Violation("invalid_arguments", "text must be a string")
    try:
        blockkit.MESSAGE_BLOCKS(blocks, "blocks")
        _check_blocks(blocks, "message")
    except Misshapen as problem:
        raise Violation("invalid_blocks", str(problem)) from None
    if not text and not blocks:
        raise Violation("no_text", "a message needs text or blocks")
    size = sum(len(node["text"]) for node in walk(blocks) if isinstance(node.get("text"), str))
    if size > MESSAGE_CHARACTERS:
        raise Violation(
            "msg_blocks_too_long", f"{size} characters, over the limit of {MESSAGE_CHARACTERS}"
        )
    return text, _with_ids(blocks)


def update(payload: Json, before: list[Json]) -> tuple[str, list[Json]]:
    text, blocks = message(payload)
    size = len(text.encode(errors="replace"))
    if size > UPDATE_TEXT_BYTES:
        raise Violation(
            "msg_too_long", f"text has {size} bytes, over the limit of {UPDATE_TEXT_BYTES}"
        )
    kinds = {block["type"] for block in blocks}
    if {block["type"] for block in before} == {"rich_text"} and kinds and "rich_text" not in kinds:
        raise Violation("block_mismatch", "a message of only rich_text must keep some")
    return text, blocks


def view(payload: object, surface: str) -> Json:
    """Return a `modal` or `home` view, as Slack would store it."""
    found: Json = _decoded(payload, "invalid_arguments")
    try:
        (blockkit.MODAL if surface == "modal" else blockkit.HOME)(found, "view")
        _check_blocks(found["blocks"], surface)
        has_input = any(block["type"] == "input" for block in found["blocks"])
        if surface == "modal" and has_input and "submit" not in found:
            raise Misshapen("view", "has an input block but no submit")
    except Misshapen as problem:
        raise Violation("invalid_arguments", str(problem)) from None
    size = len(json.dumps(found, ensure_ascii=False).encode(errors="replace"))
    if size > VIEW_BYTES:
        raise Violation("view_too_large", f"{size} bytes, over the limit of {VIEW_BYTES}")
    _with_ids(found["blocks"])
    return found


def _decoded(value: object, error: str) -> Any:
    """Parse a structure that a form-encoded call has carried as a JSON string."""
    if not isinstance(value, str):
        return value
    try:
        return json.loads(value)
    except ValueError:
        raise Violation(error, "not valid JSON") from None


def _check_blocks(blocks: list[Json], surface: str) -> None:
    _check_unique(blocks, "block_id", "blocks")
    # Reports differ on whether Home takes a table, so the sandbox takes the stricter side.
    if sum(block["type"] == "table" for block in blocks) > (1 if surface == "message" else 0):
        raise Misshapen("blocks", "has too many tables: a message may have one, and a view none")
    for index, block in enumerate(blocks):
        path = f"blocks[{index}]"
        if block["type"] == "section" and not block.keys() & {"text", "fields"}:
            raise Misshapen(path, "needs text or fields")
        if block["type"] == "actions":
            _check_unique(block["elements"], "action_id", path)
        if block["type"] == "input":
            _check_input(block["element"], surface, f"{path}.element")


def _check_input(element: Json, surface: str, path: str) -> None:
    if element["type"] == "number_input" and surface != "modal":
        raise Misshapen(path, "is a number_input, which only modals allow")
    options = element.get("options", [])
    _check_unique(options, "value", f"{path}.options")
    for chosen in (element.get("initial_option"), *element.get("initial_options", ())):
        if chosen and chosen not in options:
            raise Misshapen(path, "has an initial option that is not among its options")
    for low, high in (("min_length", "max_length"), ("min_value", "max_value")):
        if low in element and high in element and float(element[low]) > float(element[high]):
            raise Misshapen(path, f"has {low} above {high}")
    if element.get("is_decimal_allowed") is False and "." in element.get("initial_value", ""):
        raise Misshapen(path, "has a decimal initial_value but does not allow decimals")


def _check_unique(items: Iterable[Json], key: str, path: str) -> None:
    seen = set()
    for value in (item[key] for item in items if key in item):
        if value in seen:
            raise Misshapen(path, f"repeats the {key} {value!r}")
        seen.add(value)


def _with_ids(blocks: list[Json]) -> list[Json]:
    """Make up the ids that an app has left out, as Slack does."""
    for block in blocks:
        block.setdefault("block_id", secrets.token_urlsafe(6))
        controls = block["elements"] if block["type"] == "actions" else ()
        for control in (*controls, block.get("accessory"), block.get("element")):
            if control:
                control.setdefault("action_id", secrets.token_urlsafe(6))
    return blocks
