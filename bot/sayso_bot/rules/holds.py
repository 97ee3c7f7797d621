"""When a plain interrupt has no safe answer, so that its question is held.

A held question has a card, reminders and Reject, but no Approve, until config says how to answer.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from sayso._plain import plain
from sayso_bot.rules.question import Prompt
from sayso_bot.rules.readings import Reading


def that_asked(readings: Sequence[Reading], payload: Any) -> list[Reading]:
    """Narrow a node's `interrupt()` calls to those that can have made this payload."""
    if len(readings) < 2:
        return list(readings)
    return fitting(readings, payload) or list(readings)


def fitting(readings: Sequence[Reading], payload: Any) -> list[Reading]:
    """The calls whose fixed text is all in this payload. There may be none."""
    text = "\n".join(_texts(plain(payload)))
    return [r for r in readings if all(fixed in text for fixed in r.payload_texts)]


def rules_out_booleans(reading: Reading, *, assume_booleans: bool) -> bool:
    """Whether True and False may not be sent to this call, as long as it has no config."""
    if reading.standard:
        return False
    is_known_safe = reading.wants in ("booleans", "nothing")
    return reading.misreads_booleans or not (is_known_safe or assume_booleans)


def hold(prompt: Prompt, fix: str) -> None:
    """Take every way to say yes off a prompt. A Reply that config has asked for stays."""
    prompt.needs_setup, prompt.stop_on_reject, prompt.edit_form = fix, True, None
    prompt.actions = [action for action in prompt.actions if action in ("reply", "reject")]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
    elif isinstance(value, str):
        yield value
