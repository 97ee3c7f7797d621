"""HumanInTheLoopMiddleware in its "batched" mode: one interrupt for several tool calls."""

from collections.abc import Sequence
from typing import Any

from sayso_bot.dialects.base import Raised, form_like
from sayso_bot.dialects.tools import tool_decision, tool_prompt
from sayso_bot.rules.question import Prompt, Question, Schema, Values


def read(raised: Raised) -> list[Prompt] | None:
    match raised.value:
        case {"action_requests": [*calls], "review_configs": [*reviews]}:
            allowed = {review["action_name"]: review["allowed_decisions"] for review in reviews}
            return [tool_prompt(call, allowed[call["name"]], _form(call, raised)) for call in calls]
    return None


def answer(raised: Raised, questions: Sequence[Question]) -> Any:
    pairs = zip(raised.value["action_requests"], questions, strict=True)
    return {"decisions": [tool_decision(call, question) for call, question in pairs]}


def _form(call: Values, raised: Raised) -> Schema:
    """A model writes 50 for 50.0, so only the tool knows whether a number may have a fraction."""
    form = form_like(call["args"])
    declared = getattr(raised.tools.get(call["name"]), "args", {})
    for name, field in form["properties"].items():
        own = declared.get(name, {})
        kinds = [branch.get("type") for branch in own.get("anyOf", [own])]
        if field.get("type") == "integer" and "number" in kinds:
            field["type"] = "number"
    return form
