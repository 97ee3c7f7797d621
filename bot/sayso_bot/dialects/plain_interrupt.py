"""`interrupt(value)`, with any value. Config says how it is asked and what is sent back."""

from collections.abc import Sequence
from typing import Any

from sayso_bot.dialects import choices
from sayso_bot.dialects.base import Raised, Unanswerable, decision_on, edited, form_like, titled
from sayso_bot.rules import holds, templates, yes_words
from sayso_bot.rules.answers import Answers
from sayso_bot.rules.calls import Call
from sayso_bot.rules.entries import comment
from sayso_bot.rules.question import Prompt, Question, Values


def read(raised: Raised) -> list[Prompt]:
    title, fields = titled(raised)
    return [_configured(Prompt(title=title, requested=fields, actions=[]), raised)]


def in_place_of(detected: list[Prompt], raised: Raised) -> list[Prompt]:
    """Ask as config says, where the payload is in a standard format. A lone call keeps its card."""
    first = detected[0]
    if len(detected) == 1 and first.tool is not None:
        shown = first.model_dump(include={"title", "note", "tool", "requested"})
        return [_configured(Prompt(**shown, actions=[]), raised)]
    [prompt] = read(raised)
    prompt.calls = [Call(each.tool, each.requested) for each in detected if each.tool]
    return [prompt]


def answer(raised: Raised, questions: Sequence[Question]) -> Any:
    question, settings = questions[0], raised.settings
    decision, answers = decision_on(question), settings.answers or Answers()
    meanings = {
        "who": decision.by[-1],
        "reason": decision.reason or "",
        "payload": raised.data,
        "values": edited(_values(raised, question.prompt), question),
    }
    if settings.takes == "choice" and decision.action == "reply":
        meanings["choice"] = choices.chosen(raised, question)
    elif decision.action == "reply":
        meanings["text"] = decision.reply
    as_given = "$choice" if settings.takes == "choice" else "$text"
    by_action = {
        "approve": answers.yes,
        "edit": answers.edit,
        "reject": answers.no,
        "reply": as_given if answers.reply is None else answers.reply,
    }
    return templates.expand(by_action[decision.action], meanings)


def _configured(prompt: Prompt, raised: Raised) -> Prompt:
    """Give a prompt the actions that config calls for. Hold it if that config does not fit it."""
    settings = raised.settings
    answers, values = settings.answers or Answers(), _values(raised, prompt)
    try:
        # A template that names a missing field is found now, and not after someone has decided.
        templates.expand(answers.model_dump(), {"payload": raised.data, "values": values})
        prompt.reply_form = choices.menu(raised) if settings.takes == "choice" else None
    except (templates.MissingField, Unanswerable) as error:
        fix = f"The config of node {raised.node} does not fit this question: {error}."
        fields = f"The payload's fields are: {', '.join(map(str, values)) or 'none'}."
        holds.hold(prompt, f"{comment(fix)}\n{comment(fields)}\n")
        return prompt
    prompt.reply_is_feedback = settings.reply == "feedback"
    if settings.takes != "approval":
        prompt.actions = ["reply"] if answers.reject is None else ["reply", "reject"]
        return prompt
    prompt.actions = ["approve", "reject"]
    prompt.reasons_meaning_yes = yes_words.in_place_of("$reason", answers.no, answers.yes)
    editable = {name: values[name] for name in settings.editable if name in values}
    if editable and answers.edit is not None:
        prompt.actions.append("edit")
        prompt.edit_form = form_like(editable)
    if settings.reply or answers.reply is not None:
        prompt.actions.append("reply")
        reply = "$text" if answers.reply is None else answers.reply
        prompt.approve_word = next(iter(yes_words.in_place_of("$text", reply, answers.yes)), None)
    return prompt


def _values(raised: Raised, prompt: Prompt) -> Values:
    """Return what `$values` stands for before any edit.

    That is the payload's fields, or a call's arguments.
    """
    data = raised.data
    if prompt.tool is None:
        return dict(data) if isinstance(data, dict) else {} if data is None else {"value": data}
    match data[0] if isinstance(data, list | tuple) else data:
        case {"action_request": {"args": dict(arguments)}}:
            return arguments
        case {"action_requests": [{"args": dict(arguments)}]} | {
            "actionRequests": [{"args": dict(arguments)}]
        }:
            return arguments
    return {}
