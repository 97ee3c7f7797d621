"""Lengths of time, as people write and read them."""

import re
from datetime import timedelta

_UNITS = {
    604800: ("week", "w"),
    86400: ("day", "d"),
    3600: ("hour", "h", "hr"),
    60: ("minute", "m", "min"),
    1: ("second", "s", "sec"),
}
_SECONDS = {
    name + plural: seconds
    for seconds, names in _UNITS.items()
    for name in names
    for plural in ("", "s")
    if len(name) > 1 or not plural  # "ms" is not minutes
}
_YEAR = 366 * 86400  # a leap year, so that "1y" is never short of one
_SECONDS |= dict.fromkeys(("y", "year", "years"), _YEAR)
_PART = r"(\d{1,10}(?:\.\d+)?)\s*([a-z]+)\s*"


def parse_duration(text: object, most_years: int = 1) -> timedelta:
    words = str(text).strip().lower()
    parts = re.findall(_PART, words) if re.fullmatch(f"(?:{_PART})+", words) else []
    if not parts or any(unit not in _SECONDS for _, unit in parts):
        raise ValueError(f'{text!r} is no length of time. Write "30s", "90m", "2 hours" or "1d"')
    seconds = sum(float(count) * _SECONDS[unit] for count, unit in parts)
    if not 1 <= seconds <= most_years * _YEAR:
        raise ValueError(f"{text!r} must be between one second and {_years(most_years)}")
    return timedelta(seconds=seconds)


def _years(count: int) -> str:
    return "one year" if count == 1 else counted(count, "year")


def in_seconds(length: timedelta) -> str:
    """Write a length so that `parse_duration` reads it back."""
    return f"{length.total_seconds():.10g}s"


def spoken(length: timedelta) -> str:
    """Return the largest unit and the next: "1 day 4 hours"."""
    left = max(int(length.total_seconds()), 0)
    parts: list[tuple[int, str]] = []
    for seconds, (name, *_) in list(_UNITS.items())[1:]:
        count, left = divmod(left, seconds)
        if count or parts:
            parts.append((count, name))
    return " ".join(counted(*part) for part in parts[:2] if part[0]) or "0 seconds"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
