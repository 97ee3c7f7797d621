"""The question that `sayso.once` raises about an attempt with no result."""

from collections.abc import Sequence
from typing import Any

from sayso._host import TAG, UNKNOWN_OUTCOME
from sayso_bot.dialects.base import Raised, decision_on
from sayso_bot.rules.question import Prompt, Question

_RAISED = "An attempt left no result, so nobody knows whether it happened. Check, then answer."
_CUT_OFF = (
    "An attempt was cut off from Sayso, and may still be running. Nobody knows whether it has "
    "happened or is about to. Give it time to end, check, then answer."
)


def read(raised: Raised) -> list[Prompt] | None:
    payload = raised.value
    if not isinstance(payload, dict) or payload.get(TAG) != UNKNOWN_OUTCOME:
        return None
    # Running it again is the risky answer, so that is the one which needs every seat.
    prompt = Prompt(
        title=f"Run {payload['effect']} again?",
        note=_RAISED if payload.get("error") else _CUT_OFF,
        requested={k: v for k, v in payload.items() if k != TAG and v is not None},
        actions=["approve", "reply"],
        labels={"approve": "Run it again", "reply": "It happened"},
        reply_is_a_click=True,
        reply_is_feedback=True,
        repeats=True,
    )
    return [prompt]


def answer(raised: Raised, questions: Sequence[Question]) -> Any:
    decision = decision_on(questions[0])
    outcome = "run_again" if decision.action == "approve" else "happened"
    return {"outcome": outcome, "who": decision.by}
