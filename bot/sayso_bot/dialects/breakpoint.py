"""Static `interrupt_before` and `interrupt_after`."""

from collections.abc import Sequence
from typing import Any

from sayso._plain import plain
from sayso_bot.dialects.base import Raised
from sayso_bot.rules import forms
from sayso_bot.rules.breakpoints import Breakpoint
from sayso_bot.rules.question import Prompt, Question


def read(raised: Raised) -> list[Prompt] | None:
    stop = raised.value
    if not isinstance(stop, Breakpoint):
        return None
    run, after = ", ".join(stop.before), ", ".join(stop.after)
    prompt = Prompt(
        title=f"Run {run}?" if run else f"Carry on after {after}?",
        requested=plain(stop.state),
        actions=["approve", "edit"] if stop.editable else ["approve"],
        edit_form=forms.form_of(stop.editable) if stop.editable else None,
    )
    return [prompt]


def answer(raised: Raised, questions: Sequence[Question]) -> Any:
    """A breakpoint takes no resume value. What it takes is the edits to the state."""
    return questions[0].edits
