"""HumanInTheLoopMiddleware in its "batched" mode: one interrupt for several tool calls.

LangChain for TypeScript raises the same payload with its keys in camel case.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sayso_bot.dialects.base import Raised
from sayso_bot.dialects.tools import tool_decision, tool_form, tool_prompt
from sayso_bot.rules.question import Prompt, Question


class _Spelling(NamedTuple):
    calls: str
    reviews: str
    name: str
    allowed: str
    schema: str
    edited: str


_SPELLINGS = (
    _Spelling(
        *("action_requests", "review_configs", "action_name"),
        *("allowed_decisions", "args_schema", "edited_action"),
    ),
    _Spelling(
        *("actionRequests", "reviewConfigs", "actionName"),
        *("allowedDecisions", "argsSchema", "editedAction"),
    ),
)


def read(raised: Raised) -> list[Prompt] | None:
    if not (keys := _spelling(raised.value)):
        return None
    reviews = {review[keys.name]: review for review in raised.value[keys.reviews]}
    prompts = []
    for call in raised.value[keys.calls]:
        review = reviews[call["name"]]
        form = tool_form(call["args"], raised.tools.get(call["name"]), review.get(keys.schema))
        prompts.append(tool_prompt(call, review[keys.allowed], form))
    return prompts


def answer(raised: Raised, questions: Sequence[Question]) -> Any:
    keys = _spelling(raised.value)
    assert keys
    pairs = zip(raised.value[keys.calls], questions, strict=True)
    return {"decisions": [tool_decision(call, question, keys.edited) for call, question in pairs]}


def _spelling(payload: Any) -> _Spelling | None:
    for keys in _SPELLINGS if isinstance(payload, dict) else ():
        if all(isinstance(payload.get(key), list | tuple) for key in (keys.calls, keys.reviews)):
            return keys
    return None
