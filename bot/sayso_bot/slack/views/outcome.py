"""The DM that tells a requester how their case has ended."""

from sayso_bot.rules.case import Case
from sayso_bot.rules.durations import counted
from sayso_bot.rules.question import Question
from sayso_bot.slack.views import changes, heading, results, story, subject
from sayso_bot.slack.views.blocks import (
    Block,
    Message,
    aside,
    context,
    divider,
    header,
    leaf,
    line,
    message,
    packed,
    plain_text,
    size,
)
from sayso_bot.slack.views.text import short

_ROOM = 7500  # characters of JSON for the decisions; the results and Slack's limit take the rest
_ROOM_FOR_REASONS = 6200


def outcome(case: Case) -> Message:
    first_line = f"{heading.of_case(case)}: {subject.case_headline(case)}"
    decided = [question for question in case.this_epoch if question.decision]
    told: list[Block] = []
    # The newest decisions matter most, so they are the ones that are sure of a place.
    for shown, question in enumerate(reversed(decided)):
        lines = _decision(question, titled=len(case.this_epoch) > 1)
        if told and size([lines, told]) > _ROOM:
            told.insert(
                0, aside(f"Not shown: {counted(len(decided) - shown, 'earlier decision')}.")
            )
            break
        told = [*lines, *told]
    if not decided and case.status == "done" and not case.parent:
        told = [line("Nobody had to decide.")]
    whose = f"A follow-up of your request {case.parent}" if case.parent else "Your request"
    happened = results.of_case(case)
    blocks = [
        header(short(first_line, 149)),
        *packed(told, 20_000),
        # Without the line, all that ran would seem to belong to the last decision.
        *([divider()] if len(decided) > 1 and happened else []),
        *packed(happened, 20_000),
        context(plain_text(f"{whose} · {case.id}")),
    ]
    return message(f"{first_line} ({case.id})", blocks)


def _decision(question: Question, *, titled: bool) -> list[Block]:
    title = [line(leaf(subject.headline(question), bold=True))] if titled else []
    return [*title, *changes.edits(question, 900), *story.so_far(question, _ROOM_FOR_REASONS)]
