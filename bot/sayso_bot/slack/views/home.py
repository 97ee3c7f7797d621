"""Draws a person's Home tab."""

import json
from collections.abc import Callable, Mapping, Sequence

from sayso_bot.cases.reading import Item, Page
from sayso_bot.rules.case import Case
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Question
from sayso_bot.slack.views import card, heading, subject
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
)

MOST_WAITING = 8
MOST_LISTED = 10
# Slack's limits for a view are 100 blocks and 250 kB. The headings take the rest.
_MOST_BLOCKS, _MOST_BYTES = 95, 240_000


def home(
    waiting: Page,
    requests: Sequence[Case],
    decisions: Sequence[tuple[Case, int]],
    policy_of: Callable[[Case], Policy],
    names: Mapping[str | None, str],
    away: Sequence[Block] = (),
) -> Block:
    """Draw a person's Home tab.

    `names` holds those of the requesters, by id. `away` shows that setting.
    """
    decided = [_decision(case, q) for case, number in decisions if (q := case.question(number))]
    history = [
        *away,
        header("Your requests"),
        rich(*map(_request, requests)) if requests else section("You have made none."),
        header("Recent decisions"),
        rich(*decided) if decided else section("None yet."),
    ]
    cards: list[Block] = []
    shown = 0
    for item in waiting.items[:MOST_WAITING]:
        one = _card(item, policy_of(item.case), names.get(item.case.requester))
        together = [*cards, *one, *history]
        if len(together) > _MOST_BLOCKS or len(json.dumps(together)) > _MOST_BYTES:
            break
        cards, shown = [*cards, *one], shown + 1
    if not waiting.items:
        cards.append(section("Nothing waits for you."))
    elif waiting.next or len(waiting.items) > shown:
        cards.append(context("More appear as you decide these. `/approvals` lists them all."))
    return {"type": "home", "blocks": [header("Waiting for you"), divider(), *cards, *history]}


def _card(item: Item, policy: Policy, requester: str | None) -> list[Block]:
    question = item.case.question(item.number)
    *shown, footer = card.blocks(item.case, question, policy, card.PLAIN, requester=requester)
    # One card can be listed twice: for its question, and for its case's failure.
    del footer["block_id"]
    return [*shown, footer, divider()]


def _request(case: Case) -> Block:
    state = leaf(f"{heading.of_case(case)}: ", bold=True)
    return line(state, f"{subject.case_headline(case)} · {case.id}")


def _decision(case: Case, question: Question) -> Block:
    assert question.decision
    state = leaf(f"{heading.of_card(case, question)}: ", bold=True)
    about = f"{subject.headline(question)} · {case.id} · decided by "
    return line(state, about, *people(question.decision.by, 3))
