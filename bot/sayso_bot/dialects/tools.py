"""What both modes of LangChain's HumanInTheLoopMiddleware share."""

from collections.abc import Sequence

from sayso._plain import plain
from sayso_bot.dialects.base import decision_on, edited, form_like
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


def tool_decision(call: Values, question: Question) -> Values:
    decision = decision_on(question)
    if decision.action == "reject":
        return {"type": "reject", **({"message": decision.reason} if decision.reason else {})}
    if decision.action == "reply":
        return {"type": "respond", "message": decision.reply}
    if decision.action == "approve" and "approve" in question.prompt.actions:
        return {"type": "approve"}
    action = {"name": call["name"], "args": edited(call["args"], question)}
    return {"type": "edit", "edited_action": action}
