"""What both modes of LangChain's HumanInTheLoopMiddleware share."""

from collections.abc import Sequence
from typing import Any

from sayso._plain import plain
from sayso_bot.dialects.base import decision_on, edited, form_like
from sayso_bot.rules import forms
from sayso_bot.rules.question import Action, Prompt, Question, Schema, Values

_ACTIONS: dict[str, Action] = {
    "approve": "approve",
    "edit": "edit",
    "reject": "reject",
    "respond": "reply",
}


def tool_prompt(call: Values, allowed: Sequence[str], form: Schema | None = None) -> Prompt:
    name, arguments = call["name"], call["args"]
    # The default description only repeats the call, secrets and all.
    note = str(call.get("description") or "").partition(f"\n\nTool: {name}\nArgs: ")[0]
    return Prompt(
        title=f"Run {name}?",
        note=None if note in ("", "Tool execution requires approval") else note,
        tool=name,
        reply_is_feedback=True,
        requested=plain(arguments),
        actions=[_ACTIONS[decision] for decision in allowed if decision in _ACTIONS],
        edit_form=(form or form_like(arguments)) if "edit" in allowed else None,
    )


def tool_form(arguments: Values, tool: Any, sent_schema: Any) -> Schema:
    """Return a form from the tool's own schema, where the tool or the payload gives one.

    The call alone does not show which arguments were left out, which are required, or whether
    a 50 may become 50.5.
    """
    form = form_like(arguments)
    try:
        schema = sent_schema or tool.tool_call_schema
        schema = plain(schema if isinstance(schema, dict) else schema.model_json_schema())
        forms.check_form(schema)
    except Exception:  # there is no such tool, or it has types that JSON Schema cannot express
        return form
    own = {key: schema[key] for key in ("required", "$defs", "definitions") if key in schema}
    declared = schema.get("properties", {})
    typed = {name: part for name, part in declared.items() if _has_a_type(part)}
    properties = {**declared, **form["properties"], **typed}
    in_order = {name: properties[name] for name in {**arguments, **declared}}
    return {**form, **own, "properties": in_order}


def _has_a_type(part: Any) -> bool:
    return isinstance(part, dict) and bool(part.keys() - {"title", "description", "default"})


def tool_decision(call: Values, question: Question, edited_key: str = "edited_action") -> Values:
    decision = decision_on(question)
    if decision.action == "reject":
        return {"type": "reject", **({"message": decision.reason} if decision.reason else {})}
    if decision.action == "reply":
        return {"type": "respond", "message": decision.reply}
    if decision.action == "approve" and "approve" in question.prompt.actions:
        return {"type": "approve"}
    action = {"name": call["name"], "args": edited(call["args"], question)}
    return {"type": "edit", edited_key: action}
