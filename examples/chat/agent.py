"""A support agent that needs a person's approval for each refund. It uses no model."""

import re
from decimal import Decimal
from typing import Annotated

from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph
from pydantic import Field

import sayso

REQUEST = re.compile(r"refund \$?(?P<amount>\d+(\.\d\d)?) (on|for) order (?P<order>\w+)", re.I)


async def support(state: MessagesState) -> MessagesState:
    request = REQUEST.search(state["messages"][-1].text)
    if request is None:
        return says('I can help with refunds. Try "refund 40 on order 1001".')
    order, amount = request["order"], Decimal(request["amount"])
    decision = sayso.ask(
        f"Refund order {order}?",
        {"order": order, "amount": amount, "currency": "USD"},
        editable={"amount": Annotated[Decimal, Field(gt=0, le=amount, decimal_places=2)]},
    )
    if not decision:
        return says(f"Sorry, we cannot refund order {order}. {decision.reason or ''}".strip())
    approved = decision.values["amount"]
    await sayso.aonce("refund", lambda key: pay(order, approved, key))
    return says(f"We have refunded ${approved} on order {order}.")


async def pay(order: str, amount: Decimal, idempotency_key: str) -> dict[str, object]:
    """Call your payment provider here, and pass it the key. This sample pays nobody."""
    return {"order": order, "amount": amount, "dry_run": True}


def says(text: str) -> MessagesState:
    return {"messages": [AIMessage(text)]}


builder = StateGraph(MessagesState).add_node(support).add_edge(START, "support")
