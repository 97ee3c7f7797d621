"""Ask and Answer: the buttons, the form, the requester's DM and the messages in a card's thread."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from sayso_bot.rules.case import Case
from sayso_bot.rules.durations import counted, spoken
from sayso_bot.rules.question import Question
from sayso_bot.rules.remarks import LONGEST
from sayso_bot.slack.views import inputs, subject
from sayso_bot.slack.views.blocks import (
    Block,
    Message,
    actions,
    aside,
    button,
    context,
    header,
    leaf,
    line,
    message,
    people,
    plain_text,
    quote,
    rich,
)
from sayso_bot.slack.views.text import clip, short

ACTION = "remark"
_ON_A_CARD = 200  # characters of each remark; the thread has them whole

Names = Mapping[str | None, str]  # people's names by id, for where a mention would notify them


class About(NamedTuple):
    """What an Ask or an Answer button points at."""

    case_id: str
    number: int
    place: int | None = None  # of the remark to answer; None to ask

    @classmethod
    def parse(cls, text: str) -> "About":
        number, place, case_id = text.split(" ")
        return cls(case_id, int(number), None if place == "-" else int(place))

    def __str__(self) -> str:
        return f"{self.number} {'-' if self.place is None else self.place} {self.case_id}"


def ask_button(case: Case, question: Question) -> Block:
    return button("Ask", ACTION, str(About(case.id, question.number)))


def form(about: About, question: Question) -> Block:
    blocks = [header(short(subject.subject(question), subject.LONGEST_SUBJECT))]
    if about.place is None:
        title, label = "Ask the requester", "Question"
        note = "This decides nothing. The question and its answer appear in the card's thread."
    else:
        title, label = "Answer", "Answer"
        note = "Your answer appears in the request's thread, and in its record."
        blocks.append(rich(_quoted(question, about.place)))
    return {
        "type": "modal",
        "callback_id": ACTION,
        "private_metadata": str(about),
        "title": plain_text(title),
        "submit": plain_text("Send"),
        "close": plain_text("Go back"),
        "blocks": [
            *blocks,
            inputs.block("text", label, inputs.text_box(), optional=False),
            context(f"`{about.case_id}` · {note}"),
        ],
    }


def text_of(view: Block) -> str:
    return str(view["state"]["values"]["text"]["value"].get("value") or "")


def for_requester(case: Case, question: Question, place: int, names: Names) -> Message:
    """Return the DM that puts an approver's question. It goes on to show what became of that."""
    remark, about = question.remarks[place], subject.headline(question)
    asks = line(*people([remark.by]), " asks about your request ", leaf(about, bold=True))
    answer = next((n for n, each in enumerate(question.remarks) if each.answers == place), None)
    if answer is not None:
        ending = rich(line(leaf("You answered", bold=True)), _quoted(question, answer))
    elif question.status == "open":
        ending = _answer_button(case, question, place)
    else:
        ending = rich(aside("This no longer needs an answer."))
    blocks = [rich(asks, _quoted(question, place)), ending, context(plain_text(case.id))]
    return message(f"{names[remark.by]} asks about {about}: {remark.text}", blocks)


def reminder(case: Case, question: Question, now: datetime) -> Message:
    place, *others = question.unanswered
    remark, about = question.remarks[place], subject.headline(question)
    waited = f" has waited {spoken(now - remark.at)} for your answer about {about}"
    parts = [line(leaf("Reminder: ", bold=True), *people([remark.by]), waited)]
    parts.append(_quoted(question, place))
    parts += [aside(f"…and {counted(len(others), 'later question')}.")] if others else []
    blocks = [rich(*parts), _answer_button(case, question, place), context(plain_text(case.id))]
    return message(f"Reminder: an approver{waited}", blocks)


def in_thread(
    case: Case, question: Question, place: int, names: Names, *, with_button: bool
) -> Message:
    """Write a question to the requester, or its answer, for the card's thread.

    An answer mentions whoever asked. `with_button` is for a requester whom no DM reaches.
    """
    remark = question.remarks[place]
    speaker = short(names[remark.by], 80)
    if remark.answers is not None:
        verb, listener = "answers", people([question.remarks[remark.answers].by])
    elif with_button and case.requester:
        verb, listener = "asks", people([case.requester])
    else:
        verb, listener = "asks", [leaf(short(names[case.requester], 80))]
    blocks = [
        rich(line(leaf(speaker, bold=True), f" {verb} ", *listener), _quoted(question, place))
    ]
    blocks += [_answer_button(case, question, place)] if with_button else []
    return message(f"{speaker} {verb}: {remark.text}", blocks)


def on_card(question: Question) -> list[Block]:
    """Return the last exchange, for those who decide in Home and have no thread there."""
    if question.status != "open" or not question.remarks:
        return []
    last = question.remarks[-1]
    asked = last if last.answers is None else question.remarks[last.answers]
    lines = [quote(leaf("Asked: ", bold=True), clip(asked.text, _ON_A_CARD))]
    if asked is not last:
        lines.append(quote(leaf("The requester: ", bold=True), clip(last.text, _ON_A_CARD)))
    if question.unanswered:
        lines.append(
            aside(f"The requester has {counted(len(question.unanswered), 'question')} to answer.")
        )
    return lines


def _quoted(question: Question, place: int) -> Block:
    return quote(clip(question.remarks[place].text, LONGEST))


def _answer_button(case: Case, question: Question, place: int) -> Block:
    return actions(button("Answer", ACTION, str(About(case.id, question.number, place)), "primary"))
