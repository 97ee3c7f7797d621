"""The card: a question, or a case in trouble.

The graph's text stays above the line. Below it, Sayso says who is needed and what happened.
"""

from dataclasses import dataclass

from sayso_bot.rules import visibility
from sayso_bot.rules.case import Case
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Question
from sayso_bot.slack.views import buttons, fields, heading, needs, remarks, results, story, subject
from sayso_bot.slack.views.blocks import (
    Block,
    Message,
    context,
    divider,
    header,
    message,
    packed,
    plain_text,
    size,
    when,
)
from sayso_bot.slack.views.text import short


@dataclass(frozen=True)
class Fit:
    """How much of Block Kit a drawing may use."""

    # Of JSON. Slack's limit for a whole message is not documented, and reports put it near 11,000.
    room: int = 4200
    table: bool = False


FULL = Fit(table=True)
PLAIN = Fit()  # for Home, where tables may not be allowed, and for when Slack refuses one
SMALLEST = Fit(room=0)


def card(
    case: Case, number: int, policy: Policy, fit: Fit = FULL, *, requester: str | None = None
) -> Message:
    """Draw a card as a message. `requester` is the name of the person who asked, if it is known."""
    question = case.question(number)
    seen = visibility.for_card(case, question)
    about = subject.summary(question) if question else subject.case_headline(seen)
    notification = f"{heading.of_card(case, question)}: {about} ({case.id})"
    return message(notification, blocks(case, question, policy, fit, requester=requester))


def needs_a_click(case: Case, number: int) -> bool:
    question = case.question(number)
    return heading.shows_trouble(case, question) or bool(question and question.status == "open")


def blocks(
    case: Case, question: Question | None, policy: Policy, fit: Fit, *, requester: str | None
) -> list[Block]:
    case = visibility.for_card(case, question)
    about = subject.subject(question) if question else subject.case_subject(case)
    first_line = f"{heading.of_card(case, question)}: {short(about, subject.LONGEST_SUBJECT)}"
    above: list[Block] = []
    below = results.of_card(case, question)
    to_do: list[Block] = []
    if question:
        above = fields.details(question, table=fit.table, on_card=True)
        whole = size(above) <= fit.room
        above = above if whole else fields.preview(question, fit.room)
        below = [*story.so_far(question), *remarks.on_card(question), *below]
        if question.status == "open":
            to_do = [needs.of_question(case, question, policy)]
            whole = whole and not fields.hides_turns(question)
            to_do += buttons.of_question(case, question, whole=whole)
    if heading.shows_trouble(case, question):
        to_do = [needs.of_trouble(case, policy), buttons.of_trouble(case)]
    return [
        header(short(first_line, 149)),
        *packed(above, fit.room + 4000),
        *([divider()] if question else []),
        *packed(below, 20_000),
        *to_do,
        _footer(case, question, requester),
    ]


def _footer(case: Case, question: Question | None, requester: str | None) -> Block:
    """Make the line at the foot of a card.

    The requester is named and not mentioned, or every card would notify them.

    The block's id says which version of which case this is, for the test client.
    """
    who = f" · requested by {short(requester, 80)}" if requester else ""
    since = question.wait.since if question else case.created_at
    footer = context(plain_text(f"{case.id}{who} ·"), when(since))
    return {**footer, "block_id": f"card {question.version if question else 0} {case.id}"}
