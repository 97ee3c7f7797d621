"""The modals behind Review, Edit, Reject and Reply, and reading what comes back."""

import dataclasses
import json
from typing import Any

from sayso_bot.rules import forms
from sayso_bot.rules.errors import BadValues
from sayso_bot.rules.forms import Input
from sayso_bot.rules.question import Action, Question, Values
from sayso_bot.rules.voting import Ballot
from sayso_bot.slack.views import changes, fields, inputs, subject
from sayso_bot.slack.views.blocks import (
    Block,
    context,
    divider,
    fitting,
    header,
    notice,
    packed,
    plain_text,
)
from sayso_bot.slack.views.labels import labels_of
from sayso_bot.slack.views.target import Target
from sayso_bot.slack.views.text import short, visible

CALLBACK = "answer"
_MOST_BLOCKS, _MOST_BYTES = 100, 230_000
_MOST_INPUTS = 50
_SHORT_REQUEST = 6  # lines
_ABOUT_THE_REASON = "Your own. It is shown on the card, and sent to whoever made the request."
_TITLES: dict[Action, tuple[str, str]] = {
    "approve": ("Review", "Approve"),
    "edit": ("Edit", "Approve with changes"),
    "reject": ("Reject", "Reject"),
    "reply": ("Reply", "Send"),
}


def modal(case_id: str, question: Question, action: Action, route: str = "modal") -> Block:
    entries = _entries(question, action)
    shown = fields.details(question, without=_edited(entries, action))
    if action == "reject":  # saying no needs no reading
        shown = fitting(shown, 3000, "The card has the rest.")
    if action == "edit":
        shown += changes.edits(question)
    reading, writing = packed(shown), _inputs(question, action, entries)
    # Review is for reading first. Whoever opens another form has come to write, so a long request
    # must not push the inputs out of sight.
    blocks = [header(short(subject.subject(question), subject.LONGEST_SUBJECT))]
    only_lines = all(part["type"] == "rich_text_section" for part in shown)
    if action == "approve" or (only_lines and len(shown) <= _SHORT_REQUEST):
        blocks += [*reading, *writing]
    else:
        blocks += [*writing, divider(), *reading]
    blocks.append(context(" · ".join(_notes(case_id, question, action, len(entries)))))
    title, submit = _TITLES[action]
    return {
        "type": "modal",
        "callback_id": CALLBACK,
        "private_metadata": f"{action} {route} {Target.of_question(case_id, question)}",
        "title": plain_text(title),
        "submit": plain_text(question.prompt.labels.get(action, submit)),
        "close": plain_text("Go back"),
        "blocks": blocks,
    }


def fits(case_id: str, question: Question, action: Action) -> bool:
    view = modal(case_id, question, action)
    return len(view["blocks"]) <= _MOST_BLOCKS and len(json.dumps(view)) <= _MOST_BYTES


def refusal(text: str) -> Block:
    title, close = plain_text("Not recorded"), plain_text("Close")
    return {"type": "modal", "title": title, "close": close, "blocks": notice(text)["blocks"]}


def opened_for(view: Block) -> tuple[Any, str, Target]:
    """Return the action, the route and the target that a form was opened for."""
    action, route, target = view["private_metadata"].split(" ", 2)
    return action, route, Target.parse(target)


def ballot(view: Block, question: Question | None) -> Ballot:
    """Read a submitted form as a ballot.

    Without the question, the inputs of its form are not read.
    """
    action, _, target = opened_for(view)
    state = {_key(block_id): inner["value"] for block_id, inner in view["state"]["values"].items()}
    values: Values = {}
    problems: dict[str, str] = {}
    entries = _entries(question, action) if question else {}
    for key, field in entries.items():
        assert question
        before = _before(question, action, field)
        try:
            value = inputs.read(field, state.get(key, {}), before)
        except ValueError as error:
            problems[field.name] = str(error)
            continue
        if value is not inputs.BLANK:
            values[field.name] = value
        elif action == "edit" and before is not None:
            values[field.name] = "" if field.kind == "text" and not field.nullable else None
    if problems:
        raise BadValues(problems)
    reason, text = (state.get(name, {}).get("value") for name in ("reason", "text"))
    given = values if entries or action == "edit" else None
    return Ballot(action, target.version, given, reason, text, target.seal)


def errors(view: Block, question: Question | None, problem: BadValues) -> dict[str, str]:
    """Map each problem to its input's block id. What concerns no input goes on the first."""
    action = opened_for(view)[0]
    present = {_key(block_id): block_id for block_id in view["state"]["values"]}
    keys = {f.name: key for key, f in (_entries(question, action) if question else {}).items()}
    first = next(iter(present.values()))
    return {present.get(keys.get(name, name), first): text for name, text in problem.fields.items()}


def _entries(question: Question, action: Action) -> dict[str, Input]:
    """Return the fields that get an input, by the key that begins its block id."""
    form = {"edit": question.prompt.edit_form, "reply": question.prompt.reply_form}.get(action)
    usable = [
        _able_to_hold(field, _before(question, action, field))
        for field in (forms.inputs(form) if form else ())
        if len(inputs.as_text(field, _before(question, action, field))) <= inputs.LONGEST_INPUT
    ]
    return {f"field{place}": field for place, field in enumerate(usable[:_MOST_INPUTS])}


def _able_to_hold(field: Input, value: Any) -> Input:
    """Choose an input that can hold a field's present value.

    A model may write "tomorrow" for a date, and Slack refuses a form that begins with that.
    """
    if forms.fits(field, value):
        return field
    return dataclasses.replace(field, kind="text" if isinstance(value, str) else "json")


def _edited(entries: dict[str, Input], action: Action) -> list[str]:
    return [field.name for field in entries.values()] if action == "edit" else []


def _inputs(question: Question, action: Action, entries: dict[str, Input]) -> list[Block]:
    # An input holds a sum as the graph does, so its label must go on saying "cents".
    card = question.prompt.card.model_copy(update={"money": {}})
    labels = labels_of((field.name for field in entries.values()), card)
    blocks = []
    for key, field in entries.items():
        value = _before(question, action, field)
        optional = not field.required if action == "reply" else _may_be_empty(field, value)
        # The field's name follows the key, so that the test client can find the input by it.
        block_id = f"{key}:{visible(field.name, one_line=True)[:200].strip()}"
        label = labels[field.name] + _unit(question, field.name)
        element = inputs.element(field, value)
        blocks.append(inputs.block(block_id, label, element, optional, inputs.hint(field)))
    if action == "reply" and not entries and not question.prompt.reply_is_a_click:
        blocks.append(inputs.block("text", "Reply", inputs.text_box(), optional=False))
    elif action != "reply":
        taken = any(label.casefold() == "reason" for label in (*labels, *labels.values()))
        label = "Your reason" if taken else "Reason"
        blocks.append(inputs.block("reason", label, inputs.text_box(), True, _ABOUT_THE_REASON))
    return blocks


def _unit(question: Question, name: str) -> str:
    """Return what a sum is to be entered in. The card may show 49.99 where the input holds 4999."""
    group = subject.group_of(question)
    if name not in group.values or not group.is_money(name):
        return ""
    currency, money = group.currency_of(name), group.card.money.get(name)
    if money and money.minor_units:
        return f" (in minor units: {group.values[name]} is {group.text(name)})"
    return f" ({currency})" if currency else ""


def _before(question: Question, action: Action, field: Input) -> Any:
    if action == "edit":
        return question.current.get(field.name)
    default = field.schema.get("default")
    return default if len(inputs.as_text(field, default)) <= inputs.LONGEST_INPUT else None


def _may_be_empty(field: Input, value: Any) -> bool:
    return value is None or field.nullable or field.kind in ("text", "choices")


def _notes(case_id: str, question: Question, action: Action, count: int) -> list[str]:
    notes = [f"`{case_id}`"]
    form = question.prompt.edit_form
    if action == "edit" and form and count < len(form["properties"]):
        notes.append("Some fields are too large to edit here; `sayso decide` can.")
    if action == "edit" and question.votes:
        notes.append("An edit clears the votes so far.")
    if action == "reply" and question.votes and question.prompt.reply_may_mean_yes:
        notes.append("A new reply clears the votes so far.")
    if action == "reject" and question.prompt.stop_on_reject:
        notes.append("Rejecting this ends the case.")
    return notes


def _key(block_id: str) -> str:
    return block_id.partition(":")[0]
