"""What a check has to say."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "warning", "fault"]
    check: str
    message: str  # unless all is well, the cause and then the fix
    entry: str | None = None  # text for sayso.toml, which is printed as it is


def some(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
