"""One small graph for each way of asking."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from langgraph.prebuilt import interrupt as inbox
from langgraph.types import interrupt
from pydantic import BaseModel, Field

import sayso
from tests.graphs.samples import chain, do


class Shipping(BaseModel):
    carrier: Literal["post", "courier"]
    boxes: int = Field(1, ge=1, le=9)


@dataclass
class Order:
    title: str
    total: Decimal
    due: date


def hearing(payload, **options):
    """A node that records the very value that `interrupt()` returns."""

    def confirm(state):
        do(repr(interrupt(payload, **options)))

    return chain(confirm=confirm)


def deaf():
    """A node that carries on whatever the answer."""

    def confirm(state):
        interrupt("Go on?")
        do("went on")

    return chain(confirm=confirm)


def with_ask():
    def confirm(state):
        fields = {"amount": Decimal("5.50"), "order": "1"}
        decision = sayso.ask("Pay?", fields, ["amount"], reply=True)
        do(f"{bool(decision)} {decision.values['amount']!r} {decision.reason} {decision.who}")

    return chain(confirm=confirm)


def agent_inbox(*names, listed=True, **allowed):
    flags = {f"allow_{flag}": allowed.get(flag, True) for flag in ("accept", "edit", "respond")}
    config = inbox.HumanInterruptConfig(**flags, allow_ignore=allowed.get("ignore", True))
    requests = [
        inbox.HumanInterrupt(
            action_request=inbox.ActionRequest(action=name, args={"amount": 5, "to": "Kim"}),
            config=config,
            description="Check the amount.",
        )
        for name in names
    ]

    def confirm(state):
        for response in interrupt(requests if listed else requests[0]):
            do((response["type"], response["args"]))

    return chain(confirm=confirm)


def gated(**options):
    """With no checkpointer, unless `options` gives one."""
    return chain(
        assess=lambda state: {"log": [do("assessed")]},
        settle=lambda state: {"log": [do(f"paid {state['amount']!r} after {state['log']}")]},
    ).compile(**options)
