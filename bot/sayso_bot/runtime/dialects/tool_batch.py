"""HumanInTheLoopMiddleware in its "batched" mode: one interrupt for several tool calls."""

from collections.abc import Sequence
from typing import Any

from sayso_bot.rules.question import Prompt, Question
from sayso_bot.runtime.dialects.base import Raised
from sayso_bot.runtime.dialects.tools import tool_decision, tool_prompt


def read(raised: Raised) -> list[Prompt] | None:
    match raised.value:
        case {"action_requests": [*calls], "review_configs": [*reviews]}:
            allowed = {review["action_name"]: review["allowed_decisions"] for review in reviews}
            return [tool_prompt(call, allowed[call["name"]]) for call in calls]
    return None


def answer(raised: Raised, questions: Sequence[Question]) -> Any:
    pairs = zip(raised.value["action_requests"], questions, strict=True)
    return {"decisions": [tool_decision(call, question) for call, question in pairs]}
