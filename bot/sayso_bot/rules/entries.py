"""Entries for sayso.toml, made from what the reader of source has found."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sayso_bot.rules.answers import AnswerSettings
from sayso_bot.rules.readings import Reading

_LONGEST_QUOTE = 160
_TO_FILL_IN = (
    'answers = { approve = "yes", reject = "no" }   # what interrupt() should return',
    "answers = { approve = true, reject = false }   # or this, if it does take booleans",
    'ask = "text"                                   # or this, if it takes a typed reply',
)


@dataclass(frozen=True)
class Entry:
    """The table of one node or tool, with the `interrupt()` calls that it would govern."""

    graph: str
    kind: Literal["nodes", "tools"]
    name: str
    readings: Sequence[Reading]

    @property
    def key(self) -> str:
        return f"graphs.{toml_key(self.graph)}.{self.kind}.{toml_key(self.name)}"

    @property
    def settings(self) -> Mapping[str, Any] | None:
        """Return the keys that suit every call, or None if the source shows no such keys."""
        heeding = [r for r in self.readings if r.wants != "nothing"] or self.readings
        for candidate in heeding:
            if candidate.settings and all(_suits(r, candidate.settings) for r in heeding):
                return candidate.settings
        return None

    def toml(self, *, has_table: bool = False) -> str:
        """Return text to append to sayso.toml.

        What needs a person's hand is written as comments.
        """
        lines = [line for reading in self.readings for line in _quoted(reading)]
        known = [f"{key} = {toml_value(value)}" for key, value in (self.settings or {}).items()]
        if known and not has_table:
            return "\n".join([*map(comment, lines), f"[{self.key}]", *known, ""])
        if len({repr(reading.settings) for reading in self.readings}) > 1 and not known:
            lines.append(
                "These calls share one table. Have them take the same answers, or part them."
            )
        if has_table:
            lines.append(f"Add {'this' if known else 'one of these'} to the table [{self.key}]:")
        else:
            lines += ["Fill in one of these, and take the # off it and the table:", f"[{self.key}]"]
        return "\n".join([*map(comment, [*lines, *(known or _TO_FILL_IN)]), ""])

    def toml_for_elsewhere(self) -> str:
        """Say what to fill in for a graph that runs elsewhere, whose source Sayso lacks."""
        whole = f"graphs.{toml_key(self.graph)}"
        lines = (
            "This graph runs elsewhere, so Sayso cannot read what its interrupt() takes.",
            f"Put one of these in [{self.key}], or in [{whole}] for all its plain interrupts:",
            *_TO_FILL_IN,
        )
        return "\n".join([*map(comment, lines), ""])


def entries_of(graph: str, readings: Iterable[Reading]) -> list[Entry]:
    """Group readings by the table that would govern them: their tool's, or else their node's."""
    groups: dict[tuple[Literal["nodes", "tools"], str], list[Reading]] = {}
    for reading in readings:
        if reading.tool:
            groups.setdefault(("tools", reading.tool), []).append(reading)
        else:
            groups.setdefault(("nodes", reading.node), []).append(reading)
    return [Entry(graph, kind, name, found) for (kind, name), found in groups.items()]


def toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_value(name)


def toml_value(value: Any) -> str:
    if isinstance(value, Mapping):
        pairs = (f"{toml_key(key)} = {toml_value(item)}" for key, item in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def comment(text: str) -> str:
    """Make one line of TOML comment, whatever the text holds."""
    return "# " + "".join(c if c.isprintable() else " " for c in text)


def _suits(reading: Reading, settings: Mapping[str, Any]) -> bool:
    if reading.settings == settings:
        return True
    yes, own_yes = (each.get("answers", {}).get("approve") for each in (settings, reading.settings))
    return yes is not None and yes == own_yes and not reading.objection(AnswerSettings(**settings))


def _quoted(reading: Reading) -> list[str]:
    lines = [f"{reading.summary[0].upper()}{reading.summary[1:]}{':' if reading.line else '.'}"]
    if reading.line:
        code = reading.line.code
        lines.append(f"    {code[:_LONGEST_QUOTE]}{'…' if code[_LONGEST_QUOTE:] else ''}")
    if reading.words and not reading.settings:
        lines.append(f"It looks for {', '.join(map(toml_value, reading.words))}.")
    return lines
