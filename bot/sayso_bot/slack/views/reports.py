"""Private reports: a case inspected, the figures, the help, and the requester's DM."""

from datetime import datetime, timedelta

from sayso_bot.cases.reading import STATS_COVER, Inspection
from sayso_bot.rules import eligibility, reminders
from sayso_bot.rules.case import Case, Event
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
    when,
)
from sayso_bot.store.listings import Stats

TIMELINE_LENGTH = 15
_TOO_EASY = 0.95, 20  # this share approved unchanged, of at least this many

HELP = message(
    "How to use /approvals",
    [
        section(
            "`/approvals` what waits for you, oldest first\n"
            "`/approvals R-1042` or `/approvals inspect R-1042` one case, by its id or thread id\n"
            "`/approvals all` everything that waits, as far as you may see it\n"
            "`/approvals stats` waiting times and outcomes\n"
            "`/approvals help` this"
        )
    ],
)


def inspection(found: Inspection, policy: Policy) -> Message:
    case = found.case
    waits = reminders.chases(case)
    wanted = [name for q, _ in waits for name in eligibility.waiting_for(case, q, policy)]
    status = [f"*Case* `{case.id}` is *{case.status}* · epoch {case.epoch}"]
    status += [f"*Requested by* <@{case.requester}>"] if case.requester else []
    if wanted:
        status.append(f"*Waiting for* {mentions(list(dict.fromkeys(wanted)))}")
        status.append(f"*Next reminder* {when(min(chase.next_reminder for _, chase in waits))}")
    shown = (case.open_questions or case.questions)[-3:]
    record = fitting([part for q in shown for part in _record(q)], 3000, "…and more.")
    ended = case.ended or case.status == "failed"
    record += story.result(case) if ended else story.executed(case)
    record += story.executed_earlier(case, case.epoch)
    left_out = case.events - len(found.events)
    timeline = [f"_{counted(left_out, 'earlier event')}_"] if left_out > 0 else []
    timeline += map(_event, found.events)
    blocks = [
        section("\n".join(status)),
        rich(*record),
        section("\n".join(["*Timeline*", *timeline])),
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
    told = fitting(told, 5000, "…and more.") or [line("Nobody had to decide.")]
    state = {"done": "is done", "failed": "has failed"}.get(case.status, "was cancelled")
    verdict = f": {story.verdict(decided[-1])}" if decided else ""
    blocks = [section(f"Your request `{case.id}` {state}."), rich(*told, *story.result(case))]
    return message(f"Your request {case.id} {state}{verdict}", blocks)


def _title(question: Question) -> Block:
    title = leaf(fields.brief(question.prompt.title, 120), bold=True)
    return line(title, f" (version {question.version})")


def _record(question: Question) -> list[Block]:
    approved = "not yet" if question.status == "open" else "nothing"
    if question.approved is not None:
        approved = fields.brief(question.approved, 300)
    return [
        _title(question),
        story.labelled("Requested", fields.brief(question.prompt.requested, 300)),
        story.labelled("Approved", approved),
        *story.decided(question),
    ]


def _event(event: Event) -> str:
    """Only our own words and ids, since this is markup."""
    data = event.data
    version = data.get("version") or data.get("question")
    parts = [when(event.at), event.kind.replace("_", " ")]
    parts += [f"({data['action']})"] if "action" in data else []
    parts += [f"version {version}"] if version else []
    parts += [f"by <@{event.actor}>"] if event.actor else []
    return " ".join(parts)


def _position(found: Inspection) -> list[Block]:
    live, case = found.live, found.case
    lines = [story.labelled("Thread", f"{clip(case.thread_id, 210)} of {clip(case.graph, 100)}")]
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
