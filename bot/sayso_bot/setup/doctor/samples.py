"""A sample of each kind of message, before and after a decision. No database is involved."""

import secrets
from datetime import datetime
from typing import NamedTuple

from sayso_bot.cases.reading import Item
from sayso_bot.rules import lifecycle
from sayso_bot.rules.appearance import CardConfig
from sayso_bot.rules.case import Case
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Decision, Pause, Prompt, Question, Values, Vote
from sayso_bot.slack.views import card, lists, outcome
from sayso_bot.slack.views.blocks import Message

_SENTENCE = "This is sample text from sayso doctor. "
_REFUND: Values = {"amount": 49.99, "currency": "USD", "order": "0000"}
_PAYLOADS: dict[str, Values] = {
    "a card with values": _REFUND,
    "a card with prose and code": {"body": f"Hello,\n\n{_SENTENCE}", "sql": "SELECT 1;"},
    "a card with lists": {"to": ["one, first", "two, second"], "lines": [{"item": "Sample"}]},
    "a card with a table": {"lines": [{"item": "Sample", "quantity": n} for n in (1, 2, 3)]},
    "a card with a link and a diff": {"order": "0000", "before": "A sample", "after": "A test"},
    "a card that is full": {"body": _SENTENCE * 95},
    "a card that leads to Review": {"body": _SENTENCE * 200},
}
_SETTINGS = {"links": {"Order": "https://example.com/{order}"}, "diff": ["before", "after"]}


class Sample(NamedTuple):
    name: str
    posted: Message
    updated: Message


def samples(approver: str, now: datetime) -> list[Sample]:
    """Make the sample messages. `approver` is the only one whom the samples mention."""
    policy = Policy(channel="C0SAMPLE", approvers=(approver,))

    def drawn(case: Case) -> Message:
        return card.card(case, 1, policy, requester="sayso doctor")

    made = []
    for name, payload in _PAYLOADS.items():
        case = _waiting(payload, policy, now)
        reason = _SENTENCE * 75 if name == "a card that is full" else _SENTENCE
        made.append(Sample(name, drawn(case), drawn(_approved(case, approver, reason, now))))
    waiting = _waiting(_REFUND, policy, now)
    done = _approved(waiting, approver, _SENTENCE, now)
    failed = done.model_copy(deep=True)
    lifecycle.fail(failed, policy, "A sample error.", now)
    digest = lists.digest([Item(waiting, waiting.questions[0])], 0, None, None, now)
    return [
        *made,
        Sample("a card of a failed case", drawn(failed), drawn(done)),
        Sample("a reminder, and a requester's message", digest, outcome.outcome(done)),
    ]


def _waiting(payload: Values, policy: Policy, now: datetime) -> Case:
    prompt = Prompt(
        title="A sample from sayso doctor",
        requested=payload,
        actions=["approve", "reject"],
        card=CardConfig.model_validate(_SETTINGS if "before" in payload else {}),
    )
    question = Question(
        versions=[1],
        epoch=1,
        node="sample",
        pause=Pause(key="sample", checkpoint=""),
        prompt=prompt,
        wait=lifecycle.new_wait(policy, now),
    )
    case_id = f"SAMPLE-{secrets.token_hex(4)}"  # so that its buttons can reach no real case
    return Case(
        id=case_id,
        graph="sample",
        section="sample",
        thread_id=case_id,
        created_at=now,
        request_digest="",
        status="waiting",
        questions=[question],
    )


def _approved(waiting: Case, by: str, reason: str, now: datetime) -> Case:
    case = waiting.model_copy(deep=True)
    [question] = case.questions
    if "amount" in question.current:
        question.edits = question.shown_edits = {"amount": 19.99}
    question.decision = Decision(action="edit" if question.edits else "approve", by=[by], at=now)
    action = question.decision.action
    question.votes = [Vote(by=by, action=action, at=now, route="sample", names=[], reason=reason)]
    question.status, question.applied, case.status = "decided", True, "done"
    return case
