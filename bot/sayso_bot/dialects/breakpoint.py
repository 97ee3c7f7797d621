"""Static `interrupt_before` and `interrupt_after`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sayso._plain import plain
from sayso_bot.dialects.base import Raised
from sayso_bot.rules import forms
from sayso_bot.rules.question import Prompt, Question, Schema, Values


@dataclass(frozen=True)
class Breakpoint:
    """Stands in for the payload, which a breakpoint does not have."""

    before: list[str]
    after: list[str]
    state: Values
    editable: dict[str, Schema]


def read(raised: Raised) -> list[Prompt] | None:
    gate = raised.value
    if not isinstance(gate, Breakpoint):
        return None
    run, after = ", ".join(gate.before), ", ".join(gate.after)
    prompt = Prompt(
        title=f"Run {run}?" if run else f"Carry on after {after}?",
        requested=plain(gate.state),
        actions=["approve", "edit"] if gate.editable else ["approve"],
        edit_form=forms.form_of(gate.editable) if gate.editable else None,
    )
    return [prompt]


def answer(raised: Raised, questions: Sequence[Question]) -> Any:
    """A breakpoint takes no resume value. What it takes is the edits to the state."""
    return questions[0].edits
