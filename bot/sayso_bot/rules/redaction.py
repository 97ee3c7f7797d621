"""Keeping the fields named in `redact` out of Slack, the API, the record and the logs."""

import json
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any

MASK = "[redacted]"
_SHORTEST_SECRET = 4  # anything shorter would match all over ordinary text


class Redactor:
    """Masks fields by name, and the values found under those names wherever text repeats them."""

    def __init__(self, patterns: Sequence[str], *sources: Any) -> None:
        self._patterns = [pattern.casefold() for pattern in patterns]
        found = {s for source in sources for s in self._secrets(source)} if patterns else set()
        # Quoted is how a value gets into an exception, a tool's result or a call's description.
        found |= {quoted(secret)[1:-1] for secret in found for quoted in (repr, json.dumps)}
        longest_first = sorted(found, key=len, reverse=True)
        self._repeats = re.compile("|".join(map(_repeat_of, longest_first))) if found else None

    def hides(self, *path: str) -> bool:
        """A pattern with dots, such as "card.number", is for the end of the path."""
        return any(
            fnmatchcase(".".join(path[-length:]).casefold(), pattern)
            for pattern in self._patterns
            for length in range(1, pattern.count(".") + 2)
        )

    def __call__(self, value: Any, *path: str) -> Any:
        if not self._patterns:
            return value
        match value:
            case dict():
                return {
                    k: MASK if self.hides(*path, k) else self(v, *path, k) for k, v in value.items()
                }
            case list():
                return [self(item, *path) for item in value]
            case str() if self._repeats:
                return self._repeats.sub(MASK, value)
            case int() if self._repeats and _is_long(value) and self._repeats.fullmatch(str(value)):
                return MASK
        return value

    def _secrets(self, value: Any, *path: str, hidden: bool = False) -> Iterator[str]:
        match value:
            case dict():
                for name, item in value.items():
                    inner = *path, name
                    yield from self._secrets(item, *inner, hidden=hidden or self.hides(*inner))
            case list():
                for item in value:
                    yield from self._secrets(item, *path, hidden=hidden)
            case str() if hidden and len(value) >= _SHORTEST_SECRET:
                yield value
            case int() if hidden and _is_long(value):
                yield str(value)


def _repeat_of(secret: str) -> str:
    """A PIN of 0000 must not blank out part of an amount."""
    is_short_number = secret.isdecimal() and not _is_long(secret)
    return rf"(?<!\d){secret}(?!\d)" if is_short_number else re.escape(secret)


def _is_long(number: int | str) -> bool:
    """A count such as max_tokens = 1000 must not blank out the same digits in an amount."""
    return len(str(number)) >= 9
