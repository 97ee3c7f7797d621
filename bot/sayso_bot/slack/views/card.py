"""The card: a question, or a case in trouble."""

from sayso_bot.rules import eligibility
from sayso_bot.rules.case import OWN_CARD, Case
from sayso_bot.rules.durations import counted
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Action, Question
from sayso_bot.rules.seats import Seats, helps
from sayso_bot.slack.views import fields, modals, story
from sayso_bot.slack.views.blocks import (
    Block,
    Message,
    actions,
    button,
    clip,
    context,
    divider,
    escape,
    fitting,
    header,
    leaf,
    line,
    mentions,
    message,
    rich,
    section,
    short,
    size,
    when,
)
from sayso_bot.slack.views.target import Target

# Of JSON. Slack's limit for a whole message is not documented, and reports put it near 11,000.
ROOM_FOR_FIELDS = 4200
_ROOM_FOR_SEATS = 1000  # of a section's 3,000 characters; one more line and two notes follow


def card(case: Case, number: int, policy: Policy, room: int = ROOM_FOR_FIELDS) -> Message:
    question = case.question(number)
    heading = _heading(case, question)
    title = f": {question.prompt.title}" if question else ""
    facts, *state = body(case, question, policy, room)
    # Above the line is the graph's text, which could imitate what Sayso says below it.
    blocks = [header(heading), facts, *([divider()] if question else []), *state]
    return message(f"{heading}, {case.id}{title}", blocks)


def needs_a_click(case: Case, number: int) -> bool:
    question = case.question(number)
    return _shows_trouble(case, question) or bool(question and question.status == "open")


def body(case: Case, question: Question | None, policy: Policy, room: int) -> list[Block]:
    if question is None:
        facts = [story.labelled("Graph", clip(case.graph, 200)), *_aftermath(case, None)]
        return [rich(*facts), *_trouble(case, None, policy), _footer(case, None)]
    details = fields.details(question)
    whole = size(details) <= room
    shown = details if whole else _preview(question, room)
    earlier = story.executed_earlier(case, question.epoch)
    if question.status == "open":
        progress = [*earlier, *story.progress(question)]
        state = [rich(*progress)] if progress else []
        state += [_needed(case, question, policy), *_buttons(case, question, whole)]
    else:
        state = [rich(*earlier, *story.decided(question), *_aftermath(case, question))]
        state += _trouble(case, question, policy)
    return [rich(*shown), *state, _footer(case, question)]


def _preview(question: Question, room: int) -> list[Block]:
    title, *lines = fields.preview(question)
    shown = fitting(lines, room // 2, "…and {} more.")
    return [title, *shown, line(leaf("This card cannot show it all.", italic=True))]


def _heading(case: Case, question: Question | None) -> str:
    trouble = _shows_trouble(case, question)
    state = "still running" if case.status == "running" and trouble else case.status
    if question is None:
        return f"Case {state}"
    if question.status == "open":
        return "Approval needed" if "approve" in question.prompt.actions else "Answer needed"
    verdict = "Withdrawn" if question.status == "withdrawn" else story.verdict(question)
    return f"{verdict}, but {state}" if trouble else verdict


def _shows_trouble(case: Case, question: Question | None) -> bool:
    return case.in_trouble and case.focus == (question.number if question else OWN_CARD)


def _needed(case: Case, question: Question, policy: Policy) -> Block:
    """Whom it needs, and why."""
    wanted = eligibility.waiting_for(case, question, policy)
    rows = _open_seats(question, policy)
    if {"approve", "edit"}.isdisjoint(question.prompt.actions):  # one Reply decides
        rows = [Seats(tuple(dict.fromkeys(name for row in rows for name in row.approvers)), 1)]
    lines: list[str] = []
    for row in rows:
        if sum(map(len, lines)) > _ROOM_FOR_SEATS:
            lines.append(f"…and the approvers of {counted(len(rows) - len(lines), 'more rule')}")
            break
        names = [name for name in row.approvers if name in wanted] or list(row.approvers)
        why = f", because {escape(short(row.why, 100))}" if row.why else ""
        count = f"{row.count} of " if row.count > 1 or len(rows) > 1 else ""
        lines.append(f"*Waiting for* {count}{mentions(names, last=' or ')}{why}")
    if question.chase.unfillable:
        own = (
            " The requester does not count." if case.requester and not policy.self_approval else ""
        )
        fix = "Someone must be added to the approvers."
        lines.append(f"*Too few of them can decide this.*{own} {fix}")
    if question.chase.escalated:
        lines.append(
            f"*Escalated* to {mentions(policy.escalate_to)}, who can stand in for an approver"
        )
    return section("\n".join(lines))


def _open_seats(question: Question, policy: Policy) -> list[Seats]:
    seats, missing = eligibility.seats_of(question, policy), eligibility.missing(question, policy)
    voters = [vote.names for vote in question.votes]
    # A voter who is in two lists can move over, so a row that looks full may be open too.
    listed = dict.fromkeys(name for row in seats for name in row.approvers)
    helpful = tuple(name for name in listed if helps(seats, voters, [name]))
    if {name for row in missing for name in row.approvers}.issuperset(helpful):
        return missing or seats[:1]
    whys = " and ".join(dict.fromkeys(row.why for row in seats if row.why))
    return [Seats(helpful, sum(row.count for row in missing), whys)]


def _buttons(case: Case, question: Question, whole: bool) -> list[Block]:
    prompt, target = question.prompt, str(Target.of_question(case.id, question))
    offered: list[Action] = [
        a for a in prompt.actions if whole or a == "reject" or modals.fits(case.id, question, a)
    ]
    buttons = []
    for action in offered:
        label = prompt.labels.get(action, action.capitalize())
        style = {"approve": "primary", "reject": "danger"}.get(action, "")
        if action == "approve" and not whole:
            buttons.append(button("Review", "open:approve", target, style))
        elif action == "approve" or (action == "reply" and prompt.reply_is_a_click and whole):
            confirm = f"This answers version {question.version} of case {case.id}, as shown."
            buttons.append(button(label, f"vote:{action}", target, style, confirm))
        else:
            buttons.append(button(label, f"open:{action}", target, style))
    if offered == prompt.actions:
        return [actions(*buttons)]
    hint = (
        f"This is more than Slack can show. Read it with `sayso show {case.id}`, "
        f"and answer with `sayso decide {case.id} {prompt.actions[0]} "
        f"--version {question.version}`."
    )
    return [section(hint), actions(*buttons)]


def _aftermath(case: Case, question: Question | None) -> list[Block]:
    if question and question.epoch < case.epoch:
        return [line(f"The case was restarted, and is now in epoch {case.epoch}.")]
    if case.ended or (case.status == "failed" and _shows_trouble(case, question)):
        # Whoever may press Retry sees all that has run.
        return story.result(case, question if case.ended else None)
    if case.stop and _shows_trouble(case, question):
        return [line(f"A {case.stop.kind} waits for the running node to finish.")]
    if question is None:
        return [line(f"The case is {case.status}.")]
    if question.status == "withdrawn":
        return []
    if question.applied:
        return [line("The graph has the answer.")]
    batch = any(other.pause.key == question.pause.key for other in case.open_questions)
    waits = "It takes effect when the rest of its batch is decided."
    return [line(waits if batch else "The answer is on its way to the graph.")]


def _trouble(case: Case, question: Question | None, policy: Policy) -> list[Block]:
    if not _shows_trouble(case, question):
        return []
    assert case.chase
    target = str(Target.of_trouble(case))
    who = mentions(eligibility.waiting_for(case, None, policy), last=" or ")
    cancel = button("Cancel", "cancel", target, "danger", f"This ends case {case.id}.")
    cancel["confirm"]["confirm"]["text"] = "End the case"
    if case.status != "failed":
        return [
            section(f"*Running since* {when(case.chase.since)}. {who}, please look."),
            actions(cancel),
        ]
    retry = [button("Retry", "retry", target, "primary")] if case.retryable else []
    return [section(f"*Waiting for* {who}"), actions(*retry, cancel)]


def _footer(case: Case, question: Question | None) -> Block:
    parts = [f"Case `{case.id}`"]
    parts += [f"version {question.version}"] if question else []
    parts += [f"epoch {question.epoch}"] if question and question.epoch > 1 else []
    parts += [f"requested by <@{case.requester}>"] if case.requester else []
    parts.append(when(question.chase.since if question else case.created_at))
    return context(" · ".join(parts))
