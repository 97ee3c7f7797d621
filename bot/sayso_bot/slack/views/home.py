"""App Home."""

from collections.abc import Callable, Sequence

from sayso_bot.cases.reading import Page
from sayso_bot.rules.case import Case
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Question
from sayso_bot.slack.views import card, fields, story
from sayso_bot.slack.views.blocks import (
    Block,
    context,
    divider,
    header,
    leaf,
    line,
    people,
    rich,
    section,
    short,
)

MOST_WAITING = 8  # of Slack's 100 blocks, each takes up to seven
MOST_LISTED = 10


def home(
    waiting: Page,
    requests: Sequence[Case],
    decisions: Sequence[tuple[Case, int]],
    policy_of: Callable[[Case], Policy],
) -> Block:
    blocks = [header("Waiting for you")]
    for item in waiting.items[:MOST_WAITING]:
        question = item.case.question(item.number)
        blocks += card.body(item.case, question, policy_of(item.case), card.ROOM_FOR_FIELDS)
        blocks.append(divider())
    if not waiting.items:
        blocks.append(section("Nothing waits for you."))
    elif waiting.next or len(waiting.items) > MOST_WAITING:
        blocks.append(context("More appear as you decide these. `/approvals` lists them all."))
    blocks.append(header("Your requests"))
    blocks.append(rich(*map(_request, requests)) if requests else section("You have made none."))
    blocks.append(header("Recent decisions"))
    decided = [_decision(case, q) for case, number in decisions if (q := case.question(number))]
    blocks.append(rich(*decided) if decided else section("None yet."))
    return {"type": "home", "blocks": blocks}


def _request(case: Case) -> Block:
    last = next(reversed(case.this_epoch), None)
    what = fields.headline(last) if last else short(case.graph, 80)
    state = story.verdict(last) if last and case.status == "done" else case.status.capitalize()
    return line(leaf(case.id, bold=True), f"  {what}  ", leaf(state, italic=True))


def _decision(case: Case, question: Question) -> Block:
    assert question.decision
    what = f"  {fields.headline(question)}  "
    verdict = leaf(f"{story.verdict(question)} by ", italic=True)
    return line(leaf(case.id, bold=True), what, verdict, *people(question.decision.by, 3))
