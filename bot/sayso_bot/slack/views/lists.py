"""Lists of what waits: the queue, and the reminders."""

import re
from collections.abc import Sequence
from datetime import datetime

from sayso_bot.cases.reading import Item, Page
from sayso_bot.rules.durations import counted, spoken
from sayso_bot.rules.ids import is_person
from sayso_bot.rules.names import DM
from sayso_bot.rules.reminders import SNOOZE
from sayso_bot.slack.gateway import Workspace
from sayso_bot.slack.views import heading, subject
from sayso_bot.slack.views.blocks import (
    Block,
    Message,
    actions,
    button,
    context,
    escape,
    fitting,
    leaf,
    line,
    link,
    mentions,
    message,
    rich,
    section,
)
from sayso_bot.store.cards import Card

_SNOOZE = actions(button(f"Snooze {spoken(SNOOZE)}", "snooze", "snooze"))
_SAY_NO = "If the answer is no, press *Reject* on the card: silence decides nothing."


def queue(page: Page, whose: str, workspace: Workspace | None, now: datetime) -> Message:
    """Draw a page of what waits. `whose` is "mine" or "all"."""
    if not page.items:
        text = (
            "Nothing waits for you." if whose == "mine" else "Nothing that you can see is waiting."
        )
        return message(text, [section(text)])
    title = "Waiting for you" if whose == "mine" else "Waiting"
    blocks = [section(f"*{title}*, oldest first"), _rows(page.items, workspace, now)]
    if page.next:
        since, ordinal = page.next
        blocks.append(
            actions(button("Next page", "page", f"{whose} {since.isoformat()} {ordinal}"))
        )
    return message(title, blocks)


def nudge(item: Item, names: Sequence[str], now: datetime) -> Message:
    case, waited = item.case, spoken(now - item.wait.since)
    if item.question:
        text, advice = f"has waited {waited} for a decision", _SAY_NO
    elif case.status == "failed":
        retry = "*Retry* or " if case.retryable else ""
        text, advice = f"failed {waited} ago", f"Press {retry}*Cancel* on the card."
    elif case.handed_over:
        step = "pick up" if case.unclaimed else "report on"
        text = f"has waited {waited} for the application to {step} its answer"
        advice = "Ask its owners whether it is running, or press *Cancel* on the card."
    else:
        text, advice = (
            f"has been running for {waited}",
            "If it is stuck, press *Cancel* on the card.",
        )
    text += ", and is escalated" if item.wait.escalated else ""
    to = f" for {mentions(names, 60)}" if names else ""
    words = f"*Reminder*{to}: case `{case.id}` {text}. {advice}"
    snooze = [_SNOOZE] if any(map(is_person, names)) else []
    # The mentions stay in the fallback text too, which is what a notification shows.
    about = subject.waiting_headline(case, item.question)
    return {
        "text": f"{re.sub('[*`]', '', words)} ({escape(about)})",
        "blocks": [section(words), *snooze],
    }


def digest(
    items: Sequence[Item],
    more: int,
    names: Sequence[str] | None,
    workspace: Workspace | None,
    now: datetime,
) -> Message:
    """Draw a digest for one person, or for a channel with the `names` of the groups to address."""
    total = len(items) + more
    text = f"{counted(total, 'request')} {'waits' if total == 1 else 'wait'} for a decision"
    to = f" for {mentions(names)}" if names else ""
    escalated = sum(item.wait.escalated for item in items)
    kind = "Escalated" if escalated == total else "Reminder"
    text += f", {escalated:,} of them escalated" if 0 < escalated < total else ""
    # A thread or a DM with the app takes no commands, and this message has no Reject.
    advice = "Open a request by its link, or decide in this app's Home tab."
    advice += " Silence decides nothing." if any(item.question for item in items) else ""
    blocks = [
        section(f"*{kind}*{to}: {text}{', oldest first' if total > 1 else ''}."),
        _rows(items, workspace, now),
        *([section(f"…and {more:,} more.")] if more else []),
        context(advice),
        *([_SNOOZE] if names is None else []),
    ]
    about = subject.waiting_headline(items[0].case, items[0].question)
    return message(f"{kind}: {text}: {about}{' and more' if total > 1 else ''}", blocks)


def _rows(items: Sequence[Item], workspace: Workspace | None, now: datetime) -> Block:
    """Make one row for each case, so that a large batch cannot crowd out the others."""
    by_case: dict[str, list[Item]] = {}
    for item in items:
        by_case.setdefault(item.case.id, []).append(item)
    rows = [_row(first, len(rest), workspace, now) for first, *rest in by_case.values()]
    return rich(*fitting(rows, 9000, "…and {} more."))


def _row(item: Item, others: int, workspace: Workspace | None, now: datetime) -> Block:
    case, card, question = item.case, item.card, item.question
    trouble = f"{heading.of_case(case).words}: {subject.waiting_headline(case, None)}"
    what = subject.headline(question) if question else trouble
    notes = [spoken(now - item.wait.since)]
    notes += [f"and {counted(others, 'more question')}"] if others else []
    notes += ["escalated"] if item.wait.escalated else []
    if not card or not (card.ts or card.sent_to == DM) or card.trouble:
        notes.append(f"undelivered ({card.trouble})" if card and card.trouble else "undelivered")
    url = card_url(card, workspace)
    return line(link(case.id, url), f"  {what}  ", leaf(" · ".join(notes), italic=True))


def card_url(card: Card | None, workspace: Workspace | None) -> str | None:
    if workspace and workspace.url and card and card.channel and card.ts:
        return workspace.link(card.channel, card.ts)
    return None
