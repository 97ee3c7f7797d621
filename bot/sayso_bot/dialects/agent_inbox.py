"""Agent Inbox's `HumanInterrupt`, alone or in a list."""

from collections.abc import Sequence
from typing import Any

from sayso._plain import plain
from sayso_bot.dialects.base import Raised, decision_on, edited, form_like
from sayso_bot.rules.question import Action, Prompt, Question, Values

_FLAGS: dict[Action, str] = {
    "approve": "allow_accept",
    "edit": "allow_edit",
    "reply": "allow_respond",
    "reject": "allow_ignore",
}


def read(raised: Raised) -> list[Prompt] | None:
    prompts = []
    for request in _requests(raised):
        match request:
            case {"action_request": {"action": str(name), "args": dict(args)}, "config": dict(may)}:
                prompt = Prompt(
                    title=name or f"Approve {raised.node}?",
                    note=str(request.get("description") or "") or None,
                    tool=name,
                    reply_is_feedback=True,
                    requested=plain(args),
                    actions=[action for action, flag in _FLAGS.items() if may.get(flag)],
                    edit_form=form_like(args) if may.get("allow_edit") else None,
                )
                prompts.append(prompt)
            case _:
                return None
    return prompts


def answer(raised: Raised, questions: Sequence[Question]) -> Any:
    """Return a list even for a lone request, as Agent Inbox itself does."""
    pairs = zip(_requests(raised), questions, strict=True)
    return [_response(request["action_request"], question) for request, question in pairs]


def _requests(raised: Raised) -> Sequence[Any]:
    return raised.value if isinstance(raised.value, list | tuple) else [raised.value]


def _response(request: Values, question: Question) -> Values:
    decision = decision_on(question)
    if decision.action == "reject":
        return {"type": "ignore", "args": None}
    if decision.action == "reply":
        return {"type": "response", "args": decision.reply}
    if decision.action == "approve" and "approve" in question.prompt.actions:
        return {"type": "accept", "args": None}
    action = {"action": request["action"], "args": edited(request["args"], question)}
    return {"type": "edit", "args": action}
