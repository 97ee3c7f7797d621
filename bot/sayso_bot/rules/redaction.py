"""Keeping secrets out of Slack, the API, the record and the logs.

A secret is the value of a field that `redact` names, or a credential that an error quotes.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any

MASK = "[redacted]"
_SHORTEST_SECRET = 4  # anything shorter would match all over ordinary text

_CREDENTIALS = re.compile(
    r"""
      \b(?:xox[a-z]|xapp)-[\w-]+                        # Slack's tokens
    | \b(?:sk|rk|gh[opsu]|whsec|lsv2)[-_][\w+/=-]{16,}  # keys that their prefix gives away
    | (?<=://)[^/\s:@]*:[^/\s]+(?=@)                    # the user and password of an address
    | (?P<label>\b(?:Bearer|Basic)\ )(?=[a-zA-Z]*[^a-zA-Z\s]|\w+[A-Z])[\w.~+/=-]{8,}
    | (?P<name>(?i:password|passwd|secret|token|ticket|api[-_]?key)(?:=|["']:\ ?))
      (?:'[^']*'|"[^"]*"|[^\s&]+)                       # name=value, or a member of a dict
    """,
    re.VERBOSE,
)


def without_credentials(text: str) -> str:
    """Mask the tokens and passwords that libraries quote in their errors."""
    return _CREDENTIALS.sub(lambda found: (found["label"] or found["name"] or "") + MASK, text)


class Redactor:
    """Masks fields by name, and the values found under those names wherever text repeats them.

    It looks for those values in `sources`. `known` adds the secrets that an earlier one found.
    """

    def __init__(self, patterns: Sequence[str], *sources: Any, known: Iterable[str] = ()) -> None:
        self._patterns = [pattern.casefold() for pattern in patterns]
        self._longest_path = max((pattern.count(".") + 1 for pattern in patterns), default=0)
        self._hidden: dict[tuple[str, ...], bool] = {}
        self.secrets: set[str] = set()
        if patterns:
            self.secrets.update(known, *map(self._secrets_in, sources))
        # Quoted is how a value gets into an exception, a tool's result or a call's description.
        quoted = {quote(secret)[1:-1] for secret in self.secrets for quote in (repr, json.dumps)}
        self._repeats = _Repeats(self.secrets | quoted) if self.secrets else None

    def hides(self, *path: str) -> bool:
        """Say whether a field is masked. "card.number" is a pattern for the end of its path."""
        end = path[-self._longest_path :]
        if end not in self._hidden:
            self._hidden[end] = any(
                fnmatchcase(".".join(end[-length:]).casefold(), pattern)
                for pattern in self._patterns
                for length in range(1, pattern.count(".") + 2)
            )
        return self._hidden[end]

    def __call__(self, value: Any, *path: str) -> Any:
        if not self._patterns:
            return value
        match value:
            case dict():
                return self._masked_fields(value, path)
            case list():
                return [self(item, *path) for item in value]
            case str() if self._repeats:
                return self._repeats.masked(value)
            case int() if _is_long(value) and str(value) in self.secrets:
                return MASK
        return value

    def field(self, name: str, value: Any, *path: str) -> Any:
        """Mask a value as that of a field with this name."""
        return MASK if self.hides(*path, name) else self(value, *path, name)

    def _masked_fields(self, fields: dict[str, Any], path: tuple[str, ...]) -> dict[str, Any]:
        """Mask values and names. Names that differed only in a secret get a number each."""
        masked = {}
        uses: Counter[str] = Counter()
        for name, value in fields.items():
            shown = stem = self(name)
            while shown != name and (shown in masked or shown in fields):
                uses[stem] += 1
                shown = f"{stem} ({uses[stem] + 1})"
            masked[shown] = self.field(name, value, *path)
        return masked

    def _secrets_in(self, value: Any, *path: str, hidden: bool = False) -> Iterator[str]:
        match value:
            case dict():
                for name, item in value.items():
                    inner = *path, name
                    yield from self._secrets_in(item, *inner, hidden=hidden or self.hides(*inner))
            case list():
                for item in value:
                    yield from self._secrets_in(item, *path, hidden=hidden)
            case str() if hidden and len(value) >= _SHORTEST_SECRET and value != MASK:
                yield value
            case int() if hidden and _is_long(value):
                yield str(value)


class _Repeats:
    """Finds secrets in text, at a cost that does not grow with their number.

    One regular expression of all secrets would try each of them at every character. Here an
    expression only finds where one could begin, and a set says whether one does.
    """

    def __init__(self, secrets: Collection[str]) -> None:
        self._secrets = frozenset(secrets)
        lengths: dict[str, set[int]] = defaultdict(set)
        for secret in secrets:
            lengths[secret[:_SHORTEST_SECRET]].add(len(secret))
        self._lengths = {start: sorted(found, reverse=True) for start, found in lengths.items()}
        columns = ("".join(sorted(set(column))) for column in zip(*lengths, strict=True))
        self._beginning = re.compile("".join(f"[{re.escape(column)}]" for column in columns))

    def masked(self, text: str) -> str:
        pieces, done, place = [], 0, 0
        while found := self._beginning.search(text, place):
            start = found.start()
            ends = (start + length for length in self._lengths.get(found[0], ()))
            if end := next((end for end in ends if self._is_secret(text, start, end)), None):
                pieces += [text[done:start], MASK]
                done = place = end
            else:
                place = start + 1
        return "".join([*pieces, text[done:]])

    def _is_secret(self, text: str, start: int, end: int) -> bool:
        if end > len(text) or (candidate := text[start:end]) not in self._secrets:
            return False
        # A PIN of 0000 must not blank out part of an amount.
        among_digits = text[start - 1 : start].isdecimal() or text[end : end + 1].isdecimal()
        return not (among_digits and candidate.isdecimal() and not _is_long(candidate))


def _is_long(number: int | str) -> bool:
    """Say whether a number is long enough to be masked wherever it appears.

    A count such as max_tokens = 1000 must not blank out the same digits in an amount.
    """
    return len(str(number)) >= 9
