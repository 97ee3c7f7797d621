"""A refund: assess, ask a person about a large one, settle."""

import os
from decimal import Decimal
from typing import Annotated, Any, Literal, Self, TypedDict

import httpx
from langgraph.graph import END, START, StateGraph
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

import sayso
from sayso._money import decimals
from sayso._plain import plain

Money = Annotated[Decimal, Field(gt=0, lt=10**15)]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    order: Annotated[str, Field(min_length=1)]
    amount: Money
    currency: Annotated[str, StringConstraints(pattern="^[A-Za-z]{3}$", to_upper=True)] = "KRW"
    customer: str | None = None
    reason: str | None = None

    @model_validator(mode="after")
    def _payable(self) -> Self:
        places = decimals(self.currency)
        if self.amount != round(self.amount, places):
            raise ValueError(f"amount: {self.currency} has {places or 'no'} decimals")
        return self


class Refund(TypedDict, total=False):
    order: str
    amount: Decimal
    currency: str
    customer: str | None
    reason: str | None
    requested: Decimal
    approved: Decimal
    paid: Decimal
    outcome: Literal["auto", "approved", "edited", "rejected"]
    sayso_summary: str  # what happened, for the card


def needs_approval(amount: Decimal, currency: str = "KRW") -> bool:
    """Say whether a refund needs people.

    The threshold is in won, and nothing here knows a rate, so another currency always asks.
    """
    return currency != "KRW" or amount > 100_000


def assess(state: Request) -> dict[str, Any]:
    return {**state.model_dump(), "requested": state.amount}


def route(state: Refund) -> Literal["approve", "settle"]:
    # By what was requested: cutting a large refund to a small one is still a person's decision.
    return "approve" if needs_approval(state["requested"], state["currency"]) else "settle"


def approve(state: Refund) -> Refund:
    fields = {
        "order": state["order"],
        "amount": state["requested"],
        "currency": state["currency"],
        "customer": state["customer"],
        "reason": state["reason"],
    }
    decision = sayso.ask(
        f"Refund order {state['order']}",
        {name: value for name, value in fields.items() if value is not None},
        editable={"amount": Money},
    )
    if not decision:
        return {"outcome": "rejected"}
    outcome: Literal["approved", "edited"] = "edited" if decision.action == "edit" else "approved"
    return {"approved": decision.values["amount"], "outcome": outcome}


def settle(state: Refund) -> Refund:
    outcome = state.get("outcome", "auto")
    if outcome == "rejected":
        return {"paid": Decimal(0), "sayso_summary": "Nothing was paid."}
    amount = state["requested"] if outcome == "auto" else state["approved"]
    payment = {"order": state["order"], "amount": amount, "currency": state["currency"]}
    url = payment_url()  # before the attempt, or a mistyped address would be an unknown outcome
    # Not repeatable: nothing tells us that the endpoint honours the key.
    receipt = sayso.once("payout", lambda key: pay(url, payment, key))
    paid = receipt["amount"] if receipt else amount
    written = f"{paid:,.{decimals(state['currency'])}f} {state['currency']}"
    summary = f"Paid {written}."
    if receipt and receipt.get("dry_run"):
        summary = f"Dry run: {written} would have been paid, but no payment service is set up."
    return {"paid": paid, "outcome": outcome, "sayso_summary": summary}


def payment_url() -> str:
    url = os.environ.get("SAYSO_REFUND_URL", "").strip()
    if url and not url.lower().startswith(("http://", "https://")):
        raise ValueError("SAYSO_REFUND_URL must begin with https:// or http://.")
    return url


def pay(url: str, payment: dict[str, Any], key: str) -> dict[str, Any]:
    receipt = {"amount": payment["amount"], "currency": payment["currency"]}
    if not url:
        return {**receipt, "dry_run": True, "note": "Dry run: SAYSO_REFUND_URL is not set."}
    response = httpx.post(url, json=plain(payment), headers={"Idempotency-Key": key}, timeout=30)
    if not response.is_success:  # httpx's own message quotes the address, which may hold a secret
        raise RuntimeError(f"SAYSO_REFUND_URL answered {response.status_code}.")
    return receipt


builder = StateGraph(Refund, input_schema=Request)
builder.add_node("assess", assess, input_schema=Request)
builder.add_node("approve", approve)
builder.add_node("settle", settle)
builder.add_edge(START, "assess")
builder.add_conditional_edges("assess", route)
builder.add_edge("approve", "settle")
builder.add_edge("settle", END)
graph = builder.compile(name="refund")
payment_url()  # so that the service does not start with it wrong
