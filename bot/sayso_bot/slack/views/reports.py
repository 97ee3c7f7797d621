"""Private reports: a case inspected, the figures, the help, and the requester's DM."""

from datetime import datetime, timedelta

from sayso_bot.cases.reading import STATS_COVER, Inspection
from sayso_bot.rules import eligibility, reminders
from sayso_bot.rules.case import Case
from sayso_bot.rules.durations import counted, spoken
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Question
from sayso_bot.slack.views import fields, story
from sayso_bot.slack.views.blocks import (
    Block,
    Message,
    clip,
    context,
    fitting,
    leaf,
    line,
    mentions,
    message,
    preformatted,
    rich,
    section,
    short,
    when,
)
from sayso_bot.slack.views.timeline import timeline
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
            "You decide on a case's card, or in this app's Home tab."
        )
    ],
)


def inspection(found: Inspection, policy: Policy) -> Message:
    case = found.case
    waits = reminders.chases(case)
    wanted = [name for q, _ in waits for name in eligibility.waiting_for(case, q, policy)]
    epoch = f" · epoch {case.epoch}" if case.epoch > 1 else ""
    status = [f"*Case* `{case.id}` is *{case.status}*{epoch}"]
    status += [f"*Requested by* <@{case.requester}>"] if case.requester else []
    if wanted:
        status.append(f"*Waiting for* {mentions(list(dict.fromkeys(wanted)))}")
        status.append(f"*Next reminder* {when(min(chase.next_reminder for _, chase in waits))}")
    shown = case.open_questions[:3] or case.questions[-3:]
    record = fitting([part for q in shown for part in _record(q)], 3000, "…and more.")
    record += [*story.executed(case), *story.executed_earlier(case, case.epoch)]
    record += story.ending(case) if case.ended or case.status == "failed" else []
    record += _left_out(len(case.questions) - len(shown))
    blocks = [
        section("\n".join(status)),
        rich(*record),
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


def outcome(case: Case) -> Message:
    decided = [question for question in case.this_epoch if question.decision]
    told = [part for q in decided[-5:] for part in (_title(q), *story.decided(q))]
    told = [*fitting(told, 5000, "…and more."), *_left_out(len(decided) - 5)]
    if not decided and case.status == "done":
        told = [line("Nobody had to decide.")]
    how = _how_it_ended(case, decided)
    what = f"Your request `{case.id}`"
    what = f"The follow-up `{case.id}` of your request `{case.parent}`" if case.parent else what
    blocks = [section(f"{what} *{how}*."), rich(*told, *story.result(case))]
    return message(f"{what} {how}".replace("`", ""), blocks)


def _how_it_ended(case: Case, decided: list[Question]) -> str:
    """A plain "done" would mislead someone whose request was turned down."""
    verdicts = {story.verdict(question).lower() for question in decided}
    if case.status == "failed":
        return "has failed"
    if verdicts == {"rejected"}:
        return "was rejected"
    if case.status == "cancelled":
        return "was cancelled"
    if verdicts and verdicts <= {"approved", "approved with changes"}:
        return f"was {max(verdicts, key=len)}"
    return "has ended" if verdicts else "is done"


def _left_out(questions: int) -> list[Block]:
    note = f"Not shown: {counted(questions, 'other question')}."
    return [line(leaf(note, italic=True))] if questions > 0 else []


def _title(question: Question) -> Block:
    title = leaf(short(question.prompt.title, 120), bold=True)
    return line(title, f" (version {question.version})" if question.version > 1 else "")


def _record(question: Question) -> list[Block]:
    approved = "not yet" if question.status == "open" else "nothing"
    if question.approved is not None:
        approved = fields.brief(question.approved, 300)
    return [
        _title(question),
        *(story.progress(question) if question.status == "open" else story.decided(question)),
        story.labelled("Requested", fields.brief(question.prompt.requested, 300)),
        story.labelled("Approved", approved),
    ]


def _position(found: Inspection) -> list[Block]:
    live, case = found.live, found.case
    lines = [story.labelled("Thread", f"{clip(case.thread_id, 210)} ({clip(case.graph, 100)})")]
    if live and not live.exists:
        return [*lines, story.labelled("Position", "no checkpoint")]
    if live:
        place = live.broken or (f"at {', '.join(live.next)}" if live.next else "at its end")
        lines.append(story.labelled("Position", clip(place, 300)))
    return [
        *lines,
        line(leaf("State", bold=True)),
        preformatted(clip(fields.show("", found.state), 1000)),
    ]
