"""Reads and answers the questions that `sayso.ask` raises."""

from collections.abc import Sequence
from typing import Any

from sayso._host import ASK, TAG
from sayso._plain import plain
from sayso_bot.dialects.base import Raised, decision_on
from sayso_bot.rules import forms
from sayso_bot.rules.question import Prompt, Question


def read(raised: Raised) -> list[Prompt] | None:
    payload = raised.value
    if not isinstance(payload, dict) or payload.get(TAG) != ASK:
        return None
    prompt = Prompt(
        title=str(payload["title"]),
        requested=payload["fields"],
        actions=["approve", "reject"],
        reply_is_feedback=True,
        note=payload["problem"],
        replaces_last=bool(payload["problem"]),
    )
    if payload["editable"]:
        prompt.edit_form = forms.form_of(plain(payload["editable"]))
        prompt.actions.append("edit")
    if payload["reply"]:
        prompt.actions.append("reply")
    return [prompt]


def answer(raised: Raised, questions: Sequence[Question]) -> Any:
    decision = decision_on(questions[0])
    return {
        "fingerprint": raised.value["fingerprint"],
        "action": decision.action,
        "values": questions[0].edits if decision.action == "edit" else {},
        "reason": decision.reply if decision.action == "reply" else decision.reason,
        "who": decision.by,
    }
