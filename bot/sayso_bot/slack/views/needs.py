"""Whom a card needs, and why. This is markup, so that those whom it names are notified."""

from sayso_bot.rules import eligibility
from sayso_bot.rules.case import Case
from sayso_bot.rules.durations import counted
from sayso_bot.rules.ids import ANYONE, is_group
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Question, Wait
from sayso_bot.rules.seats import Seats
from sayso_bot.rules.tally import Tally
from sayso_bot.slack.views.blocks import Block, escape, mentions, section, when
from sayso_bot.slack.views.text import short

_ROOM_FOR_SEATS = 1000  # of a section's 3,000 characters; one more line and two notes follow
_MOST_COVERS = 4
_HELD = (
    "*This cannot be approved yet.* The owner of this workflow must finish its set-up first, "
    "or a yes could be misunderstood. You can reject it now, which ends the case."
)


def of_question(case: Case, question: Question, policy: Policy) -> Block:
    wanted = eligibility.waiting_for(case, question, policy)
    tally = Tally(case, question, policy)
    rows, only_reply = _open_seats(tally), {"approve", "edit"}.isdisjoint(question.actions)
    if only_reply and not question.prompt.reply_may_mean_yes:  # one person's answer decides
        rows = [Seats(tuple(dict.fromkeys(name for row in rows for name in row.approvers)), 1)]
    lines: list[str] = []
    for row in rows:
        if sum(map(len, lines)) > _ROOM_FOR_SEATS:
            lines.append(f"and the approvers of {counted(len(rows) - len(lines), 'more rule')}")
            break
        names = [name for name in row.approvers if name in wanted] or list(row.approvers)
        why = f", because {escape(short(row.why.replace('_', ' '), 100))}" if row.why else ""
        lines.append(f"{'and' if lines else '*Needs*'} {_some_of(names, row.count)}{why}")
    if question.prompt.needs_setup:
        lines.insert(0, _HELD)
    if only_reply and sum(row.count for row in rows) > 1:
        lines.append("One of them replies, and the others approve that reply.")
    if void := [vote.by for vote in question.votes if vote not in tally.votes]:
        lines.append(f"After a change, the vote of {mentions(void, 3)} no longer counts.")
    lines += _covers(question.wait)
    if question.wait.all_away:
        lines.append("*Those who could decide this are away*, and nobody covers for them.")
    elif question.wait.unfillable:
        own = (
            " The requester does not count." if case.requester and not policy.self_approval else ""
        )
        fix = "Someone must be added to the approvers."
        lines.append(f"*Too few of them can decide this.*{own} {fix}")
    if question.wait.escalated:
        lines.append(
            f"*Escalated* to {mentions(policy.escalate_to)}, who can stand in for an approver"
        )
    return section("\n".join(lines))


def of_trouble(case: Case, policy: Policy) -> Block:
    assert case.wait
    who = _some_of(eligibility.waiting_for(case, None, policy), 1)
    if case.status == "failed":
        return section(f"*Needs* {who}")
    return section(f"*Needs* {who} to look: it has been running since {when(case.wait.since)}")


def _covers(wait: Wait) -> list[str]:
    pairs = [f"<@{cover}> covers for <@{absent}>" for absent, cover in wait.covers.items()]
    more = f", and {len(pairs) - _MOST_COVERS} more cover" if len(pairs) > _MOST_COVERS else ""
    return [f"*Away:* {', '.join(pairs[:_MOST_COVERS])}{more}"] if pairs else []


def _some_of(names: list[str], count: int) -> str:
    if count > 1:
        return f"{count} of {mentions(names, last=' or ')}"
    of_a_group = any(map(is_group, names)) and ANYONE not in names
    return ("one of " if of_a_group else "") + mentions(names, last=" or ")


def _open_seats(tally: Tally) -> list[Seats]:
    seats, missing = tally.seats, tally.missing
    # A voter who is in two lists can move over, so a row that looks full may be open too.
    helpful = tuple(name for name in tally.listed if tally.has_room_for(frozenset([name])))
    if {name for row in missing for name in row.approvers}.issuperset(helpful):
        return missing or seats[:1]
    whys = " and ".join(dict.fromkeys(row.why for row in seats if row.why))
    return [Seats(helpful, sum(row.count for row in missing), whys)]
