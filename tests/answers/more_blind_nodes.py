"""Twelve more graphs, written after the source reader was finished and without sight of its code.

Their author, a model, had seen the reader's tests and the graphs of `blind_nodes`, whose rules
hold here too: do not reshape one to suit the reader.
"""

import json
import logging
from dataclasses import dataclass
from typing import Literal

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import StructuredTool
from langgraph.graph import END
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, interrupt

from tests.answers.blind_nodes import BOOLEANS, BlindNode, State, _starting_at, _table

log = logging.getLogger(__name__)


def confirm_shutdown(state: State):
    confirmed = bool(interrupt({"question": "Shut this server down?", "host": state["item"]}))
    log.info("Shutdown confirmed: %s", confirmed)
    return {"decision": confirmed}


def shut_down(state: State):
    if not state.get("decision"):
        return {"status": "left running"}
    return {"done": [f"stopped {state['item']}"]}


def send_campaign(state: State):
    answer = interrupt({"message": "Send the campaign?", "audience": state["amount"]})
    if answer in (True, "yes", "approve"):
        return {"done": [f"mailed {state['amount']} people"]}
    return {"status": "not sent"}


def review_contract(state: State):
    raw = interrupt({"question": "Sign this contract?", "contract": state["item"]})
    return {"status": "accepted" if str(raw).strip().lower()[:1] == "y" else "refused"}


def after_contract(state: State) -> Literal["sign", "refuse"]:
    return "sign" if state["status"] == "accepted" else "refuse"


def sign_contract(state: State):
    return {"done": [f"signed {state['item']}"]}


def confirm_transfer(state: State):
    choice = interrupt(f"确认转账 {state['amount']} 元吗?(同意/拒绝)")
    if "拒绝" in str(choice):
        return {"status": "已取消"}
    return {"done": [f"transferred {state['amount']}"]}


def moderate(state: State) -> Command[Literal["remove_post", "__end__"]]:
    review = interrupt({"question": "Remove this post?", "post": state["draft"]})
    routes = {"approve": "remove_post", "reject": END}
    return Command(goto=routes[review["action"]], update={"feedback": review.get("note", "")})


def remove_post(state: State):
    return {"done": ["removed the post"]}


@dataclass
class Signoff:
    approved: bool
    approver: str
    comment: str = ""


def raise_limit(state: State):
    signoff = Signoff(**interrupt({"title": "Raise the credit limit", "to": state["amount"]}))
    if signoff.approved:
        return {"done": [f"raised to {state['amount']} by {signoff.approver}"]}
    return {"status": "kept", "feedback": signoff.comment}


def restart_service(state: State):
    reply = interrupt({"question": "Restart the service?", "service": state["item"]})
    if isinstance(reply, str):
        reply = json.loads(reply)
    if (reply or {}).get("decision", "").lower() == "confirm":
        return {"done": [f"restarted {state['item']}"]}
    return {"status": "not restarted"}


def _wipe_cache(region: str) -> Command:
    message = ToolMessage(f"Wiped {region}.", tool_call_id="c1")
    return Command(update={"messages": [message], "done": [f"wiped {region}"]})


def with_review(function):
    def reviewed(region: str):
        response = interrupt({"tool": function.__name__, "args": {"region": region}})
        if response["type"] == "accept":
            return function(region)
        if response["type"] == "reject":
            return "The reviewer said no."
        raise ValueError(f"Unsupported response type: {response['type']}")

    return StructuredTool.from_function(reviewed, name="wipe_cache", description="Wipe a cache.")


def plan_wipe(state: State):
    call = {"name": "wipe_cache", "args": {"region": "north"}, "id": "c1"}
    return {"messages": [AIMessage("", tool_calls=[call])]}


def ask_budget(state: State):
    typed = interrupt("What is the budget, in dollars?")
    budget = float(str(typed).replace(",", "").lstrip("$"))
    return {"done": [f"planned for {budget:.0f}"]}


def edit_summary(state: State):
    edited = interrupt({"task": "Correct the summary", "summary": state["draft"]})
    return {"draft": edited["edited_text"]}


def file_summary(state: State):
    return {"done": [f"filed {state['draft']}"]}


def interview(state: State):
    said = interrupt(state["draft"])
    return {"messages": [HumanMessage(said)], "done": [f"noted {said}"]}


def pick_priority(state: State):
    levels = ["low", "normal", "urgent"]
    level = interrupt({"question": "Which priority?", "choices": levels})
    return {"done": [f"filed as {level}, rank {levels.index(level)}"]}


NODES = [
    BlindNode(
        name="shutdown",
        expects="bool",
        graph=_starting_at(confirm_shutdown, shut_down).add_edge("confirm_shutdown", "shut_down"),
        input={"item": "build-3"},
        config=_table("shutdown", "nodes.confirm_shutdown", BOOLEANS),
        yes=True,
        no=False,
    ),
    BlindNode(
        name="campaign",
        expects="bool",
        graph=_starting_at(send_campaign),
        input={"amount": 900},
        config=_table("campaign", "nodes.send_campaign", BOOLEANS),
        yes=True,
        no=False,
    ),
    BlindNode(
        name="contract",
        expects="word",
        graph=_starting_at(review_contract, sign_contract).add_conditional_edges(
            "review_contract", after_contract, {"sign": "sign_contract", "refuse": END}
        ),
        input={"item": "Office lease"},
        config=_table(
            "contract", "nodes.review_contract", 'answers = { approve = "yes", reject = "no" }'
        ),
        yes="yes",
        no="no",
    ),
    BlindNode(
        name="transfer",
        expects="word",
        graph=_starting_at(confirm_transfer),
        input={"amount": 300},
        config=_table(
            "transfer", "nodes.confirm_transfer", 'answers = { approve = "同意", reject = "拒绝" }'
        ),
        yes="同意",
        no="拒绝",
    ),
    BlindNode(
        name="moderation",
        expects="dict",
        graph=_starting_at(moderate, remove_post),
        input={"draft": "Buy followers here"},
        config=_table(
            "moderation",
            "nodes.moderate",
            'answers.approve = { action = "approve" }',
            'answers.reject = { action = "reject", note = "$reason" }',
        ),
        yes={"action": "approve"},
        no={"action": "reject", "note": "It is a joke"},
    ),
    BlindNode(
        name="limit",
        expects="dict",
        graph=_starting_at(raise_limit),
        input={"amount": 5000},
        config=_table(
            "limit",
            "nodes.raise_limit",
            'answers.approve = { approved = true, approver = "$who" }',
            'answers.reject = { approved = false, approver = "$who", comment = "$reason" }',
        ),
        yes={"approved": True, "approver": "U0SAMPLE"},
        no={"approved": False, "approver": "U0SAMPLE", "comment": "Too soon"},
    ),
    BlindNode(
        name="service",
        expects="dict",
        graph=_starting_at(restart_service),
        input={"item": "search"},
        config=_table(
            "service",
            "nodes.restart_service",
            'answers = { approve = { decision = "confirm" }, reject = { decision = "deny" } }',
        ),
        yes={"decision": "confirm"},
        no={"decision": "deny"},
    ),
    BlindNode(
        name="cache",
        expects="dict",
        graph=_starting_at(plan_wipe)
        .add_node("tools", ToolNode([with_review(_wipe_cache)]))
        .add_edge("plan_wipe", "tools"),
        input={"item": "Clear the cache"},
        config=_table(
            "cache",
            "tools.wipe_cache",
            'answers = { approve = { type = "accept" }, reject = { type = "reject" } }',
        ),
        yes={"type": "accept"},
        no={"type": "reject"},
    ),
    BlindNode(
        name="budget",
        expects="text",
        graph=_starting_at(ask_budget),
        input={"item": "Team outing"},
        config=_table("budget", "nodes.ask_budget", 'ask = "text"'),
        yes="1200",
        no=None,
        reply="1200",
    ),
    BlindNode(
        name="summary",
        expects="text in dict",
        graph=_starting_at(edit_summary, file_summary).add_edge("edit_summary", "file_summary"),
        input={"draft": "Sales rose."},
        config=_table(
            "summary",
            "nodes.edit_summary",
            'ask = "text"',
            'answers = { reply = { edited_text = "$text" } }',
        ),
        yes={"edited_text": "Sales rose by a tenth."},
        no=None,
        reply="Sales rose by a tenth.",
    ),
    BlindNode(
        name="interview",
        expects="text",
        graph=_starting_at(interview),
        input={"draft": "What went wrong?"},
        config=_table("interview", "nodes.interview", 'ask = "text"'),
        yes="The disk was full.",
        no=None,
        reply="The disk was full.",
    ),
    BlindNode(
        name="priority",
        expects="choice",
        graph=_starting_at(pick_priority),
        input={"item": "Printer jam"},
        config=_table(
            "priority", "nodes.pick_priority", 'ask = "choice"', 'choices = "$payload.choices"'
        ),
        yes="urgent",
        no=None,
        reply="urgent",
    ),
]
