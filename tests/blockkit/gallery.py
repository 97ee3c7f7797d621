"""Each kind of message in each of its states, as the real bot sends them. All data is sample."""

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

import sayso
from sayso_bot import demo
from sayso_bot.sandbox import Person
from tests.policy.support import FINANCE, OVER_A_MILLION, SUPPORT
from tests.support import ANA, BEN, CHANNEL, CHO, DANA, REFUND, answer, reference

GROUPS = {SUPPORT: [ANA, BEN], FINANCE: [CHO]}
NAMES = {ANA: "Ana", BEN: "Ben", CHO: "Cho", DANA: "Dana", SUPPORT: "support", FINANCE: "finance"}
DRAFT = (
    "The harbour will be closed from Monday to Wednesday while the east pier is repaired. "
    "Boats that are moored there must be moved by Sunday evening.\n\n"
) * 4 + "Questions go to the harbour office."
ROWS = [
    {"sku": f"A-{100 + n}", "item": item, "quantity": n + 1, "price": 12.5 * (n + 1)}
    for n, item in enumerate(["Rope", "Anchor", "Fender", "Lamp", "Chart", "Flare"])
]
PAYLOADS = {
    "sentence": "Delete the 14 drafts that nobody has opened for a year?",
    "rows": {"question": "Order these parts?", "currency": "USD", "total": 1137.5, "lines": ROWS},
    "sql": {"question": "Run this on production?", "sql": "DELETE FROM carts\nWHERE age > 90;"},
    "mail": {
        "to": "sample@example.com",
        "subject": "Harbour closed",
        "body": DRAFT.partition("\n")[0],
    },
    "too-long": {"title": "Publish the handbook?", "author": "Sample", "text": DRAFT * 12},
}
OWN_CARD = {
    "title": "Change the price of {sku} to {price_cents}",
    "labels": {"sku": "Item"},
    "money": {"price_cents": {"currency": "USD", "minor_units": True}},
    "links": {"Item": "https://admin.example.com/items/{sku}"},
    "diff": ["before", "after"],
}
PRICE = {"sku": "A-101", "price_cents": 4999, "before": "A light anchor", "after": "A steel anchor"}


def confirm(state):
    return {"confirmed": interrupt(state["payload"])}


def publish(state):
    decision = sayso.ask("Publish the notice", {"text": DRAFT}, editable=["text"], reply=True)
    return {"published": bool(decision)}


def pay(state):
    def refuse(key):
        raise RuntimeError("The payment service did not answer.")

    if interrupt({"question": "Pay invoice 7731?", "amount": 840, "currency": "EUR"}):
        sayso.once("payment", refuse)


def fetch(state):
    raise RuntimeError("The order system did not answer.")


def name_it(state):
    return {"subject": interrupt("What should the subject line say?")}


def pick(state):
    return {"carrier": interrupt({"question": "Which carrier?", "options": ["Post", "Courier"]})}


def buy(state):
    return {"bought": interrupt("Buy the tickets?") == "yes"}


def one_node(node):
    return StateGraph(dict).add_node(node).add_edge(START, node.__name__).compile()


def section(graph, **keys):
    return {"graph": reference(graph), "channel": CHANNEL, "approvers": [SUPPORT], **keys}


CONFIG = {
    "graphs": {
        "refund": section(REFUND, rules=[OVER_A_MILLION], escalate_after="4h", escalate_to=[CHO]),
        "any": section(one_node(confirm)),
        "own": section(one_node(confirm), card=OWN_CARD),
        "notice": section(one_node(publish)),
        "invoice": section(one_node(pay)),
        "fetch_orders": section(one_node(fetch)),
        "text": section(one_node(name_it), ask="text"),
        "choice": section(one_node(pick), ask="choice", choices="$payload.options"),
        "held": section(one_node(buy)),
        "agent": section("sayso_bot.demo.agent:graph"),
    }
}


def scenes(bot):
    """Return lists of messages and views by name. Each is a copy, as it was at its moment."""
    for person in bot.slack.people.keys() | {DANA}:
        bot.slack.people[person] = Person(person, NAMES.get(person, person))
    kinds = refunds, payloads, drafts, questions, calls, failures, lists
    return {kind.__name__: [shown.copy() for shown in kind(bot)] for kind in kinds}


def start(bot, graph, data, case_id):
    bot.start(graph, data, id=case_id, requester=DANA)
    return bot.card(case_id)


def refunds(bot):
    def refund(number, amount, reason):
        data = {"order": str(87000 + number), "amount": amount, "reason": reason}
        return start(bot, "refund", data, f"R-{number}")

    yield (large := refund(1041, 2_400_000, "Charged twice"))
    answer(bot, large, "Approve")
    yield large
    edited = refund(1042, 500_000, "Arrived damaged")
    yield bot.click(edited, "Edit", user=ANA).modal
    answer(bot, edited, "Edit", {"amount": "50000", "Reason": "Only one of ten was damaged"})
    yield from (edited, bot.slack.dms(DANA)[-1])
    rejected = refund(1043, 180_000, "Never delivered")
    answer(bot, rejected, "Reject", {"Reason": "Tracking shows it delivered"}, user=BEN)
    yield from (rejected, bot.slack.dms(DANA)[-1])
    cancelled = refund(1044, 180_000, "Wrong size")
    bot.api("POST", "/api/cases/R-1044/cancel", {})
    bot.settle()
    yield cancelled


def payloads(bot):
    cards = [start(bot, "any", {"payload": payload}, name) for name, payload in PAYLOADS.items()]
    cards.append(start(bot, "own", {"payload": PRICE}, "own"))
    yield from cards
    for card in cards:
        answer(bot, card, "Reject" if card is cards[2] else card.buttons[0])
    yield from cards[:3]


def drafts(bot):
    yield (edited := start(bot, "notice", {}, "N-1"))
    answer(bot, edited, "Edit", {"text": DRAFT.replace("harbour office", "town hall")})
    yield edited
    sent_back = start(bot, "notice", {}, "N-2")
    yield bot.click(sent_back, "Reply", user=ANA).modal
    answer(bot, sent_back, "Reply", {"Reply": "Say it once, and give the dates."})
    yield sent_back


def questions(bot):
    talk = [
        {"role": "user", "content": "Tell the boat owners about the repairs."},
        {"role": "assistant", "content": "I have drafted the mail, and need a subject."},
    ]
    yield (text := start(bot, "text", {"messages": talk}, "Q-1"))
    answer(bot, text, "Reply", {"Reply": "East pier closed next week"})
    yield text
    yield (choice := start(bot, "choice", {}, "Q-2"))
    yield bot.click(choice, "Reply", user=ANA).modal
    bot.submit({"Choice": "Courier"}, user=ANA)
    yield choice
    yield start(bot, "held", {}, "Q-3")


def calls(bot):
    start(bot, "agent", demo.INPUTS["agent"], "A-7")
    sql, mail = bot.card("A-7", 1), bot.card("A-7", 2)
    yield from (sql, mail)
    answer(bot, sql, "Approve")
    yield sql
    answer(bot, mail, "Reject", {"Reason": "They asked not to be written to"})
    yield from (sql, mail, bot.slack.dms(DANA)[-1])


def failures(bot):
    invoice = start(bot, "invoice", {}, "I-1")
    answer(bot, invoice, "Approve")
    yield invoice
    answer(bot, invoice, "Retry", user=BEN)
    yield from (invoice, bot.card("I-1"))
    yield (orders := start(bot, "fetch_orders", {}, "F-1"))
    answer(bot, orders, "Retry", user=BEN)
    yield orders
    yield from bot.command("all", user=ANA).private
    answer(bot, orders, "Cancel")
    yield orders


def lists(bot):
    yield bot.home(ANA)
    yield bot.home(DANA)
    yield from bot.command("all", user=ANA).private
    yield from bot.command("R-1041", user=ANA).private
    bot.advance_clock("4h")
    yield from bot.slack.replies(bot.card("I-1"))
    yield from bot.slack.dms(CHO)
