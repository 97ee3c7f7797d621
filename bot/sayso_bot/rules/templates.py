"""Templates in configured answers, such as `{ by = "$who", text = "$values.draft" }`.

A template is always a whole string, and what it stands for is never expanded again. So nothing
that a person types or a model writes can act as a template.
"""

import difflib
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

_NAMES = "who", "reason", "text", "choice", "values", "payload"
_WITH_FIELDS = "values", "payload"
_TEMPLATE = re.compile(r"\$([A-Za-z]+)((?:\.[^.]+)*)")


class MissingField(Exception):
    """A template names a field that this question's payload does not have."""


def check(answer: Any, allowed: Collection[str], key: str) -> None:
    """Raise `ValueError` for a misspelt template, or one that means nothing under `key`."""
    for text in strings_in(answer):
        tidied = re.sub(r"^\$\{(.*)\}$", r"$\1", text.strip())  # "${who}" is a shell's spelling
        if not (found := _TEMPLATE.fullmatch(tidied)):
            continue
        name, fields = found.groups()
        close = difflib.get_close_matches(name.lower(), _NAMES, n=1, cutoff=0.8)
        if not close:
            continue  # ordinary text, such as "$USD"
        if name != close[0] or text != tidied:
            raise ValueError(f'{key} has "{text}". Did you mean "${close[0]}{fields}"?')
        if name not in allowed:
            usable = ", ".join(f"${each}" for each in allowed)
            raise ValueError(f"{key} cannot use ${name}. It can use {usable}")
        if fields and name not in _WITH_FIELDS:
            raise ValueError(f"{key} has {text}, but only $values and $payload have fields")


def expand(answer: Any, meanings: Mapping[str, Any]) -> Any:
    """Put what each template stands for in its place, at any depth."""
    if isinstance(answer, dict):
        return {key: expand(value, meanings) for key, value in answer.items()}
    if isinstance(answer, list | tuple):
        return [expand(item, meanings) for item in answer]
    found = _TEMPLATE.fullmatch(answer) if isinstance(answer, str) else None
    if not found or found[1] not in meanings:
        return answer
    value = meanings[found[1]]
    for field in found[2].split(".")[1:]:
        if isinstance(value, Mapping) and field in value:
            value = value[field]
        elif isinstance(value, list | tuple) and field.isdecimal() and int(field) < len(value):
            value = value[int(field)]
        else:
            raise MissingField(f"{answer} names a field that the payload does not have")
    return value


def uses(answer: Any, name: str) -> bool:
    """Say whether the answer holds the template `$name`, with or without a field."""
    return any(text.partition(".")[0] == f"${name}" for text in strings_in(answer))


def is_template(value: Any) -> bool:
    """Say whether this value is itself a template, such as "$who"."""
    found = _TEMPLATE.fullmatch(value) if isinstance(value, str) else None
    return found is not None and found[1] in _NAMES


def strings_in(value: Any) -> Iterator[str]:
    """Yield each text in a value, at any depth. The keys of a dict are left out."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings_in(inner)
