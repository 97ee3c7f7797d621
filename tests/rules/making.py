"""Cases for the pure rules, with no database."""

from datetime import UTC, datetime

from sayso_bot.rules import runs
from sayso_bot.rules.case import Case
from sayso_bot.rules.outcomes import Asked, Asks, Outcome
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Pause, Prompt
from tests.support import ANA, BEN, CHANNEL

MONDAY = datetime(2027, 1, 4, 9, tzinfo=UTC)


def policy(**keys):
    return Policy.model_validate({"channel": CHANNEL, "approvers": [ANA, BEN], **keys})


def payment(amount=500):
    form = {"type": "object", "properties": {"amount": {"type": "integer"}}}
    actions = ["approve", "edit", "reject"]
    return Prompt(title="Pay?", requested={"amount": amount}, actions=actions, edit_form=form)


def waiting_case(policy, prompt=None, now=MONDAY, **fields):
    fields = {"id": "C-1", "graph": "g", "section": "g", "request_digest": "", **fields}
    case = Case(**fields, thread_id=f"{fields['id']}:1", created_at=now)
    asked = Asked(Pause(key="k", checkpoint="c"), "node", [prompt or payment()])
    runs.record(case, policy, Outcome(Asks([asked])), now)
    return case
