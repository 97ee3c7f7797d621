"""Errors as an approver reads them. Inspect and the API have them as they were recorded."""

import re

from sayso_bot.rules.question import Values

# These say no more than that something went wrong, and the message says the rest.
_PLAIN_CLASS = re.compile(r"^(RuntimeError|ValueError|Exception): (?=\S)")
_PLACE = re.compile(r" \([\w.-]+\.py, line \d+\)")
_FRACTION = re.compile(r"(?<=:\d\d)\.\d+")


def in_words(error: str) -> str:
    """Leave out what only a programmer can use: a class that says nothing, the file and line."""
    return _PLACE.sub("", _PLAIN_CLASS.sub("", error))


def of_attempt(values: Values) -> Values:
    """Tidy what `once` says of an attempt. The effect's name is in the question's title."""
    shown = {name: value for name, value in values.items() if name != "effect"}
    if shown.get("attempt") == 1:
        del shown["attempt"]
    if isinstance(started := shown.get("started"), str):
        shown["started"] = _FRACTION.sub("", started)
    if isinstance(error := shown.get("error"), str):
        shown["error"] = in_words(error)
    return shown
