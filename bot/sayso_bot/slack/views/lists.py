"""Lists of what waits: the queue, and the reminders."""

from collections.abc import Sequence
from datetime import datetime

from sayso_bot.cases.reading import Item, Page
from sayso_bot.rules.durations import counted, spoken
from sayso_bot.rules.reminders import SNOOZE
from sayso_bot.slack.gateway import Workspace
from sayso_bot.slack.views import fields
from sayso_bot.slack.views.blocks import (
    Block,
    Message,
    actions,
    button,
    context,
    fitting,
    leaf,
    line,
    link,
    mentions,
    message,
    rich,
    section,
)

_SNOOZE = actions(button(f"Snooze {spoken(SNOOZE)}", "snooze", "snooze"))
_SAY_NO = "If the answer is no, press *Reject*: silence decides nothing."


def queue(page: Page, whose: str, workspace: Workspace | None, now: datetime) -> Message:
    """`whose` is "mine" or "all"."""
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
    case, waited = item.case, spoken(now - item.since)
    chase = item.question.chase if item.question else case.chase
    if item.question:
        text, advice = f"has waited {waited} for a decision", _SAY_NO
    elif case.status == "failed":
        text, advice = f"failed {waited} ago", "Press *Retry* or *Cancel*."
    else:
        text, advice = f"has been running for {waited}", "If it is stuck, press *Cancel*."
    lead = "*Escalated*" if chase and chase.escalated else "*Reminder*"
    to = f" for {mentions(names, 60)}" if names else ""
    made = message(
        f"Case {case.id} {text}.",
        [section(f"{lead}{to}: case `{case.id}` {text}. {advice}"), _SNOOZE],
    )
    return {**made, "text": f"{lead.strip('*')}{to}: {made['text']} {advice.replace('*', '')}"}


def digest(
    items: Sequence[Item],
    more: int,
    names: Sequence[str],
    workspace: Workspace | None,
    now: datetime,
) -> Message:
    """`names` is for a digest in the channel, where nobody is addressed otherwise."""
    total = len(items) + more
    text = f"{counted(total, 'request')} {'waits' if total == 1 else 'wait'} for a decision"
    to = f" for {mentions(names)}" if names else ""
    rest = f"…and {more:,} more: `/approvals` lists them. " if more else ""
    blocks = [
        section(f"*Reminder*{to}: {text}, oldest first."),
        _rows(items, workspace, now),
        context(f"{rest}{_SAY_NO} You can also decide in this app's Home tab."),
        _SNOOZE,
    ]
    return message(f"Reminder: {text}", blocks)


def _rows(items: Sequence[Item], workspace: Workspace | None, now: datetime) -> Block:
    """One row a case, so that a large batch cannot crowd out the others."""
    by_case: dict[str, list[Item]] = {}
    for item in items:
        by_case.setdefault(item.case.id, []).append(item)
    rows = [_row(first, len(rest), workspace, now) for first, *rest in by_case.values()]
    return rich(*fitting(rows, 9000, "…and {} more."))


def _row(item: Item, others: int, workspace: Workspace | None, now: datetime) -> Block:
    case, card, question = item.case, item.card, item.question
    url = None
    if workspace and workspace.url and card and card.channel and card.ts:
        url = workspace.link(card.channel, card.ts)
    what = fields.brief(question.prompt.title, 80) if question else case.status
    notes = [spoken(now - item.since)]
    notes += [f"and {counted(others, 'more question')}"] if others else []
    notes += ["escalated"] if question and question.chase.escalated else []
    if not card or not card.ts or card.trouble:
        notes.append(f"undelivered ({card.trouble})" if card and card.trouble else "undelivered")
    return line(link(case.id, url), f"  {what}  ", leaf(" · ".join(notes), italic=True))
