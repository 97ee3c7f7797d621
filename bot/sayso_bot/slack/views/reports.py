"""Private reports: a case inspected, the figures and the help."""

from datetime import datetime, timedelta

from sayso_bot.cases.reading import STATS_COVER, Inspection
from sayso_bot.rules import reminders
from sayso_bot.rules.durations import counted, spoken
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Question
from sayso_bot.slack.views import changes, needs, results, story, subject
from sayso_bot.slack.views.blocks import (
    Block,
    Message,
    context,
    fitting,
    labelled,
    leaf,
    line,
    link,
    message,
    packed,
    preformatted,
    rich,
    section,
    when,
)
from sayso_bot.slack.views.text import clip, short
from sayso_bot.slack.views.timeline import timeline
from sayso_bot.slack.views.values import as_json, brief
from sayso_bot.store.listings import Stats

_TOO_EASY = 0.95, 20  # this share approved unchanged, of at least this many

HELP = message(
    "How to use /approvals",
    [
        section(
            "`/approvals` lists what waits for you, oldest first.\n"
            "`/approvals R-1042` or `/approvals inspect R-1042` shows one case. "
            "A thread id works too.\n"
            "`/approvals all` lists everything that waits, as far as you may see it.\n"
            "`/approvals stats` gives waiting times and outcomes.\n"
            "`/approvals away until 2027-01-12 @bo` stops your reminders, and names a cover if "
            "you like. `/approvals back` ends that.\n"
            "You decide on a case's card, or in this app's Home tab."
        )
    ],
)


def inspection(found: Inspection, policy: Policy, url: str | None = None) -> Message:
    """Draw what `inspect` has found about a case.

    `url` leads to the card that most needs attention.
    """
    case = found.case
    waits = reminders.waits_of(case)
    needed = [needs.of_question(case, question, policy) for question in case.open_questions[:1]]
    needed += [needs.of_trouble(case, policy)] if case.in_trouble else []
    epoch = f" · epoch {case.epoch}" if case.epoch > 1 else ""
    status = [f"*Case* `{case.id}` is *{case.status}*{epoch}"]
    status += [f"*Requested by* <@{case.requester}>"] if case.requester else []
    if needed:
        status.append(f"*Next reminder* {when(min(wait.next_reminder for _, wait in waits))}")
    shown = case.open_questions[:3] or case.questions[-3:]
    record = fitting([part for q in shown for part in _record(q)], 3000, "…and more.")
    record += [*results.of_case(case, in_full=True), *results.earlier(case)]
    record += _left_out(len(case.questions) - len(shown))
    record += [line(link("Open the card", url))] if url else []
    blocks = [
        section("\n".join(status)),
        *needed,
        *packed(record, 20_000),
        timeline(case, found.events),
        rich(*_position(found)),
        context(f"`sayso show {case.id}` prints everything in full."),
    ]
    return message(f"Case {case.id} is {case.status}", blocks)


def stats(figures: Stats, now: datetime) -> Message:
    lines = [f"*Waiting* {counted(figures.waiting, 'case')}"]
    if figures.oldest:
        lines.append(f"*Oldest* `{figures.oldest[0]}`, for {spoken(now - figures.oldest[1])}")
    lines.append(f"*Decided* in the last {spoken(STATS_COVER)}: {figures.decided:,}")
    if figures.median_seconds is not None and figures.p90_seconds is not None:
        median, p90 = (timedelta(seconds=s) for s in (figures.median_seconds, figures.p90_seconds))
        counts = figures.by_action
        share = counts.get("approve", 0) / figures.decided
        lines.append(f"*Time to decide* median {spoken(median)}, p90 {spoken(p90)}")
        lines.append(
            f"*Approved unchanged* {share:.0%} · edited {counts.get('edit', 0):,} · "
            f"rejected {counts.get('reject', 0):,} · replied {counts.get('reply', 0):,}"
        )
        if share >= _TOO_EASY[0] and figures.decided >= _TOO_EASY[1]:
            lines.append(
                "Nearly all pass unchanged. The threshold may be too low, which clogs the queue."
            )
    return message("Waiting times and outcomes", [section("\n".join(lines))])


def _left_out(questions: int) -> list[Block]:
    note = f"Not shown: {counted(questions, 'other question')}."
    return [line(leaf(note, italic=True))] if questions > 0 else []


def _record(question: Question) -> list[Block]:
    approved = "not yet" if question.status == "open" else "nothing"
    if question.approved is not None:
        approved = brief(question.approved, 300, question.prompt.card)
    title = leaf(short(subject.subject(question), 120), bold=True)
    return [
        line(title, f" (version {question.version})" if question.version > 1 else ""),
        *changes.edits(question, 500),
        *story.so_far(question, 500),
        labelled("Requested", brief(question.prompt.requested, 300, question.prompt.card)),
        labelled("Approved", approved),
    ]


def _position(found: Inspection) -> list[Block]:
    live, case = found.live, found.case
    lines = [labelled("Thread", f"{clip(case.thread_id, 210)} ({clip(case.graph, 100)})")]
    if live and not live.exists:
        return [*lines, labelled("Position", "no checkpoint")]
    if live:
        place = live.obstacle or (f"at {', '.join(live.next)}" if live.next else "at its end")
        lines.append(labelled("Position", clip(place, 300)))
    if case.is_partial:
        return [*lines, labelled("Not shown", "the state, and the questions that are for others")]
    return [
        *lines,
        line(leaf("State", bold=True)),
        preformatted(clip(as_json(found.state), 1000)),
    ]
