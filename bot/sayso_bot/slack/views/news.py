"""Short messages beside a card: that it needs someone now, and that it has moved."""

import re
from collections.abc import Sequence

from sayso_bot.rules.case import Case
from sayso_bot.rules.question import Question
from sayso_bot.slack.views import subject
from sayso_bot.slack.views.blocks import Message, escape, mentions, message, section


def needed(
    case: Case, question: Question | None, names: Sequence[str], *, is_changed: bool
) -> Message:
    """Tell people that a card needs them.

    `is_changed` says that the card has shown an earlier version.
    """
    if question is None:
        retry = "*Retry* or " if case.retryable else ""
        news = f"has failed. Press {retry}*Cancel* on the card."
    elif is_changed and question.proposal:
        news = "has a proposed reply, which needs your approval."
    elif is_changed and question.version != question.number:
        news = "was changed, and needs your decision on what it says now."
    elif set(names) <= set(question.wait.covers.values()):
        news = "needs your decision, as cover for someone who is away."
    else:
        news = "needs your decision now."
    words = f"{mentions(names, len(names))}: case `{case.id}` {news}"
    about = subject.waiting_headline(case, question)
    # The mentions stay in the fallback text too, which is what a notification shows.
    return {"text": f"{re.sub('[*`]', '', words)} ({escape(about)})", "blocks": [section(words)]}


def moved(case: Case, channels: Sequence[str]) -> Message:
    """Say where a case has moved.

    This replaces a card, and shows none of its values, since its new place may be private.
    """
    place = f"<#{channels[-1]}>" if channels else "its approvers' direct messages and Home"
    return message(
        f"Case {case.id} has moved", [section(f"Case `{case.id}` has moved to {place}.")]
    )
