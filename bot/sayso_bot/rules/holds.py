"""When a plain interrupt has no safe answer, so that its question is held.

A held question has a card, reminders and Reject, but no Approve, until config says how to answer.
"""

from collections.abc import Sequence
from typing import Any

from sayso._plain import plain
from sayso_bot.rules.question import Prompt
from sayso_bot.rules.readings import Reading
from sayso_bot.rules.templates import strings_in


def that_asked(readings: Sequence[Reading], payload: Any) -> list[Reading]:
    """Narrow a node's `interrupt()` calls to those that can have made this payload."""
    if len(readings) < 2:
        return list(readings)
    return fitting(readings, payload) or list(readings)


def fitting(readings: Sequence[Reading], payload: Any) -> list[Reading]:
    """Return the calls whose fixed text is all in this payload. There may be none."""
    text = "\n".join(strings_in(plain(payload)))
    return [r for r in readings if all(fixed in text for fixed in r.payload_texts)]


def rules_out_booleans(reading: Reading, *, assume_booleans: bool) -> bool:
    """Say whether True and False may not be sent to this call, as long as it has no config."""
    if reading.standard:
        return False
    is_known_safe = reading.wants in ("booleans", "nothing")
    return reading.misreads_booleans or not (is_known_safe or assume_booleans)


def hold(prompt: Prompt, fix: str) -> None:
    """Take every way to say yes off a prompt. A Reply that config has asked for stays."""
    prompt.needs_setup, prompt.stop_on_reject, prompt.edit_form = fix, True, None
    prompt.actions = [action for action in prompt.actions if action in ("reply", "reject")]
