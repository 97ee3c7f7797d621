"""A card's buttons."""

from sayso_bot.rules.case import Case
from sayso_bot.rules.question import Action, Question
from sayso_bot.slack.views import modals, remarks, subject
from sayso_bot.slack.views.blocks import Block, actions, button, section
from sayso_bot.slack.views.target import Target
from sayso_bot.slack.views.text import short


def of_question(case: Case, question: Question, *, whole: bool) -> list[Block]:
    """Make a question's buttons.

    `whole` says that the card shows all of the question. If not, it is approved in Review.
    """
    prompt, target = question.prompt, str(Target.of_question(case.id, question))
    offered: list[Action] = [
        a for a in question.actions if whole or a == "reject" or modals.fits(case.id, question, a)
    ]
    buttons = []
    for action in offered:
        if action == "reject":
            buttons += _before_reject(case, question, target, whole=whole)
        label, style = prompt.labels.get(action, action.capitalize()), _style(question, action)
        if action == "approve" and not whole:
            buttons.append(button("Review", "open:approve", target, style))
        elif action == "approve" or (action == "reply" and prompt.reply_is_a_click and whole):
            confirm = short(subject.summary(question), 280)
            buttons.append(button(label, f"vote:{action}", target, style, confirm))
        else:
            buttons.append(button(label, f"open:{action}", target, style))
    if offered == question.actions:
        return [actions(*buttons)]
    hint = (
        f"This is more than Slack can show. Read it with `sayso show {case.id}`, "
        f"and answer with `sayso decide {case.id} {question.actions[0]} "
        f"--version {question.version}`."
    )
    return [section(hint), actions(*buttons)]


def of_trouble(case: Case) -> Block:
    target = str(Target.of_trouble(case))
    warning = f"{subject.case_headline(case)} will go no further. What was already done stays done."
    cancel = button("Cancel", "cancel", target, "danger", warning)
    cancel["confirm"]["confirm"]["text"] = "End the case"
    can_retry = case.status == "failed" and case.retryable and not case.stop
    # Retry is not green, because the step that failed may have done part of its work.
    return actions(*([button("Retry", "retry", target)] if can_retry else []), cancel)


def _before_reject(case: Case, question: Question, target: str, *, whole: bool) -> list[Block]:
    buttons = []
    if question.proposal and "approve" in question.prompt.actions and whole:
        confirm = "The proposed reply is dropped, and so are the votes for it."
        buttons.append(button("Approve without reply", "vote:edit", target, confirm=confirm))
    return [*buttons, remarks.ask_button(case, question)] if case.requester else buttons


def _style(question: Question, action: Action) -> str:
    """Choose a button's colour. The button that may do harm twice is never the green one."""
    if action == "approve" and not question.prompt.repeats:
        return "primary"
    return "danger" if action == "reject" else ""
