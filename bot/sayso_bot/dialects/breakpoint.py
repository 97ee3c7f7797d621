"""Static `interrupt_before` and `interrupt_after`."""

from collections.abc import Sequence
from typing import Any

from sayso._plain import plain
from sayso_bot.dialects.base import Raised, decision_on
from sayso_bot.rules import forms, holds, templates, yes_words
from sayso_bot.rules.breakpoints import SENT, Breakpoint
from sayso_bot.rules.entries import comment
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
    settings = raised.settings
    prompt.actions += ["reject"] if settings.on_reject else []
    prompt.reasons_meaning_yes = yes_words.in_place_of(
        "$reason", settings.on_reject, settings.on_approve
    )
    try:
        templates.expand([settings.on_approve, settings.on_reject], {"values": prompt.requested})
    except templates.MissingField as error:
        holds.hold(prompt, comment(f"The verdict for node {raised.node} cannot be made: {error}."))
    if SENT in stop.state and (settings.on_approve or settings.on_reject):
        fix = "A verdict cannot reach input that a Send carries. Drop on_approve and on_reject."
        holds.hold(prompt, comment(fix))
    return [prompt]


def answer(raised: Raised, questions: Sequence[Question]) -> Any:
    """Return the edits and the verdict for the state, since a breakpoint takes no resume value."""
    question, settings = questions[0], raised.settings
    decision = decision_on(question)
    edits = {} if decision.action == "reject" else question.edits
    meanings = {
        "who": decision.by[-1],
        "reason": decision.reason or "",
        "values": {**raised.value.state, **edits},
    }
    verdict = settings.on_reject if decision.action == "reject" else settings.on_approve
    return {**edits, **templates.expand(verdict, meanings)}
