"""HumanInTheLoopMiddleware in its "per_call" mode: one interrupt per tool call."""

from collections.abc import Sequence
from typing import Any

from sayso._plain import plain
from sayso_bot.dialects.base import Raised
from sayso_bot.dialects.tools import tool_decision, tool_prompt
from sayso_bot.rules import forms
from sayso_bot.rules.question import Prompt, Question, Schema


def read(raised: Raised) -> list[Prompt] | None:
    match raised.value, raised.schema:
        case {"type": "tool_approval", "name": str(), "args": dict()}, dict(schema):
            return [tool_prompt(raised.value, _allowed(schema), _arguments(schema))]
    return None


def answer(raised: Raised, questions: Sequence[Question]) -> Any:
    return tool_decision(raised.value, questions[0])


def _allowed(schema: Schema) -> list[str]:
    """List the decisions that a call allows.

    They are named only in the response schema, which is no union when there is just one.
    """
    if "discriminator" in schema:
        return list(schema["discriminator"]["mapping"])
    return [forms.resolve(schema, schema)["properties"]["type"]["const"]]


def _arguments(schema: Schema) -> Schema | None:
    """Return the tool's own schema."""
    action = schema.get("$defs", {}).get("EditedAction", {})
    arguments = forms.resolve(schema, action.get("properties", {}).get("args"))
    if not arguments.get("properties"):
        return None
    own = {key: arguments[key] for key in ("properties", "required") if key in arguments}
    form: Schema = plain({**own, "$defs": schema["$defs"]})
    return form
