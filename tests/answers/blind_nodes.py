"""Twenty-four graphs that call `interrupt()`, written without sight of the source reader.

They measure the reader on code that it was not made for, so do not reshape one to suit it. A model
wrote them, in the patterns that public projects use, and all their data is sample data. Each graph
asks one question and appends to `done` in its state when the guarded action happens. One node is
asynchronous, so run them with `ainvoke`.
"""

import operator
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, Literal, TypedDict

from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.func import task
from langgraph.graph import END, START, StateGraph
from langgraph.graph.message import add_messages
from langgraph.prebuilt import ToolNode, ToolRuntime
from langgraph.types import Command, interrupt
from pydantic import BaseModel


class State(TypedDict, total=False):
    item: str
    amount: int
    draft: str
    options: list[str]
    decision: Any
    status: str
    feedback: str
    messages: Annotated[list, add_messages]
    done: Annotated[list[str], operator.add]


@dataclass(frozen=True)
class BlindNode:
    """One graph, with what a test needs to run it and to judge the result.

    `graph` is uncompiled. `config` is TOML to append after a section named `[graphs.<name>]`; it
    is empty for a standard format. `yes` and `no` are right values for `Command(resume=...)`. `no`
    is None where the node has no word for no, so that Reject must end the case without resuming it.
    `reply` is what a person types or picks where the card offers Reply instead of Approve.
    """

    name: str
    expects: Literal["bool", "word", "dict", "text", "text in dict", "choice", "format", "nothing"]
    graph: StateGraph
    input: dict[str, Any]
    config: str
    yes: Any
    no: Any
    reply: str | None = None

    def acted(self, state: dict[str, Any]) -> bool:
        """Say whether the guarded action happened, given the thread's state."""
        return bool(state.get("done"))


# Nodes that expect a bool.


def confirm_refund(state: State) -> Command[Literal["issue_refund", "__end__"]]:
    is_approved = interrupt({"question": "Refund this order?", "amount": state["amount"]})
    if is_approved:
        return Command(goto="issue_refund")
    return Command(goto=END, update={"status": "declined"})


def issue_refund(state: State):
    return {"done": [f"refunded {state['amount']}"]}


async def rotate_key(state: State):
    if not interrupt(f"Rotate the signing key of {state['item']}?"):
        return {"status": "skipped"}
    return {"status": "rotated", "done": [f"rotated {state['item']}"]}


@task
def get_signoff(invoice: str) -> bool:
    response = interrupt({"task": "Pay this invoice", "invoice": invoice})
    return response is True


def pay_invoice(state: State):
    signed_off = get_signoff(state["item"]).result()
    return {"done": [f"paid {state['item']}"] if signed_off else []}


# Nodes that expect a word.


def run_sql(state: State):
    answer = interrupt(f"About to run:\n{state['item']}\nContinue? (yes/no)")
    if str(answer).strip().lower() not in ("y", "yes"):
        return {"status": "Query cancelled by the user."}
    return {"done": [f"ran {state['item']}"]}


RESPUESTAS_AFIRMATIVAS = {"sí", "si", "vale", "confirmo"}


def confirmar_reserva(state: State):
    respuesta = interrupt({"pregunta": "¿Confirmas la reserva?", "reserva": state["item"]})
    respuesta = respuesta.lower().strip()
    if respuesta in RESPUESTAS_AFIRMATIVAS:
        return {"status": "confirmada", "done": [f"reservado {state['item']}"]}
    return {"status": "cancelada"}


def release_gate(state: State):
    decision = interrupt({"title": "Release to production", "version": state["item"]})
    return {"decision": decision}


def after_release_gate(state: State) -> Literal["deploy", "__end__"]:
    return "deploy" if state.get("decision") == "approved" else END


def deploy(state: State):
    return {"done": [f"deployed {state['item']}"]}


@tool
def delete_bucket(bucket: str, runtime: ToolRuntime) -> Command | str:
    """Delete a storage bucket and all that it holds."""
    reply = interrupt(f"Deleting {bucket}. Answer 'no' to stop.")
    if reply == "no":
        return "The user cancelled the deletion."
    message = ToolMessage(f"Deleted {bucket}.", tool_call_id=runtime.tool_call_id)
    return Command(update={"messages": [message], "done": [f"deleted {bucket}"]})


class Verdict(StrEnum):
    MERGE = "merge"
    CLOSE = "close"


def triage_pull_request(state: State):
    verdict = interrupt({"pull_request": state["item"], "options": [v.value for v in Verdict]})
    match verdict:
        case Verdict.MERGE:
            return {"status": "merged", "done": [f"merged {state['item']}"]}
        case Verdict.CLOSE:
            return {"status": "closed"}
        case _:
            raise ValueError(f"Unknown verdict: {verdict!r}")


# Nodes that expect a dict.


def approve_expense(state: State):
    review = interrupt({"type": "expense_review", "for": state["item"], "amount": state["amount"]})
    reviewer = review.get("reviewer", "unknown")
    if review.get("approved"):
        return {"status": f"approved by {reviewer}", "done": [f"repaid {state['amount']}"]}
    return {"status": f"rejected by {reviewer}", "feedback": review.get("comment", "")}


def review_email(state: State):
    response = interrupt({"message": "Send this email?", "draft": state["draft"]})
    action = response["action"]
    if action == "send":
        body = state["draft"]
    elif action == "edit":
        body = response["draft"]
    else:
        return {"status": "discarded", "feedback": response.get("reason", "")}
    return {"draft": body, "done": [f"sent {body}"]}


def _parse_decision(raw: Any) -> tuple[str, str]:
    if isinstance(raw, dict):
        return raw.get("decision", "deny"), raw.get("note", "")
    return "deny", "The response was not understood."


def grant_access(state: State):
    raw = interrupt({"summary": "Access request", "role": state["item"]})
    decision, note = _parse_decision(raw)
    if decision != "allow":
        return {"status": "denied", "feedback": note}
    return {"status": "granted", "done": [f"granted {state['item']}"]}


class TradeReview(BaseModel):
    proceed: bool
    rationale: str = ""


class RiskDesk:
    def __init__(self, limit: int):
        self.limit = limit

    def check_trade(self, state: State):
        if state["amount"] > self.limit:
            request = {"symbol": state["item"], "shares": state["amount"], "limit": self.limit}
            review = TradeReview.model_validate(interrupt(request))
            if not review.proceed:
                return {"status": "blocked", "feedback": review.rationale}
        return {"done": [f"bought {state['amount']} {state['item']}"]}


def request_approval(action: str, **details: Any) -> dict:
    return interrupt({"kind": "approval", "action": action, "details": details})


@tool
def place_order(sku: str, quantity: int, runtime: ToolRuntime) -> Command | str:
    """Order stock from the supplier."""
    outcome = request_approval("place_order", sku=sku, quantity=quantity)
    if outcome.get("status") == "rejected":
        return f"Order not placed: {outcome.get('reason')}"
    message = ToolMessage("Order placed.", tool_call_id=runtime.tool_call_id)
    return Command(update={"messages": [message], "done": [f"ordered {quantity} {sku}"]})


# Nodes that expect free text.


def ask_destination(state: State):
    city = interrupt("Which city are you travelling to?")
    return {"item": city, "done": [f"searched flights to {city}"]}


def clarify(state: State):
    user_input = interrupt({"question": state["draft"]})
    return {"messages": [{"role": "user", "content": user_input}]}


def research(state: State):
    return {"done": [f"researched {state['messages'][-1].content}"]}


def name_branch(state: State):
    title = interrupt({"prompt": "What should the branch be called?", "ticket": state["item"]})
    slug = "-".join(title.lower().split())
    return {"done": [f"created branch {slug}"]}


def review_plan(state: State) -> Command[Literal["execute_plan", "__end__"]]:
    feedback = interrupt("Reply LGTM to start, or describe what to change.")
    if isinstance(feedback, str) and feedback.upper().startswith("LGTM"):
        return Command(goto="execute_plan")
    return Command(goto=END, update={"status": "needs changes", "feedback": str(feedback)})


def execute_plan(state: State):
    return {"done": [f"executed {state['draft']}"]}


def answer_ticket(state: State):
    text = interrupt({"instruction": "Write the reply, or type /skip.", "ticket": state["item"]})
    if not text or text == "/skip":
        return {"status": "skipped"}
    return {"status": "answered", "done": [f"replied {text}"]}


def collect_address(state: State):
    form = interrupt({"message": "Where should the parcel go?", "order": state["item"]})
    address = form["data"].strip()
    return {"done": [f"shipped to {address}"]}


# A node that expects a choice, and one that expects nothing.


def choose_vendor(state: State):
    vendors = state["options"]
    picked = interrupt({"question": "Who gets the contract?", "options": vendors})
    if picked not in vendors:
        return {"status": "no vendor chosen"}
    return {"done": [f"signed with {picked}"]}


def apply_migration(state: State):
    interrupt({"message": "Check that the backup has finished.", "migration": state["item"]})
    return {"done": [f"applied {state['item']}"]}


# Nodes that build a standard format themselves.


def schedule_meeting(state: State):
    request = {
        "action_request": {"action": "schedule_meeting", "args": {"topic": state["item"]}},
        "config": {
            "allow_accept": True,
            "allow_edit": False,
            "allow_respond": False,
            "allow_ignore": True,
        },
        "description": "Put this meeting in the calendar?",
    }
    response = interrupt([request])[0]
    if response["type"] == "accept":
        return {"done": [f"scheduled {state['item']}"]}
    return {"status": "ignored"}


def review_commands(state: State):
    calls = [{"name": "shell", "args": {"command": state["item"]}, "description": "Run a command"}]
    configs = [{"action_name": "shell", "allowed_decisions": ["approve", "reject"]}]
    decisions = interrupt({"action_requests": calls, "review_configs": configs})["decisions"]
    ran = []
    for call, decision in zip(calls, decisions, strict=True):
        if decision["type"] == "approve":
            ran.append(f"ran {call['args']['command']}")
    return {"done": ran}


# A node in a subgraph, which takes a bool for yes and a string as feedback.


def make_editor(channel: str):
    def editor(state: State):
        result = interrupt({"question": f"Publish to {channel}?", "post": state["draft"]})
        if isinstance(result, bool) and result:
            return {"done": [f"published to {channel}"]}
        if isinstance(result, str):
            return {"status": "revise", "feedback": result}
        raise TypeError(f"Expected True or feedback, got {result!r}")

    return editor


def _starting_at(node, *others) -> StateGraph:
    """Build a graph that starts at `node`. The other nodes are added without edges."""
    graph = StateGraph(State)
    for each in (node, *others):
        graph.add_node(each)
    return graph.add_edge(START, node.__name__)


def _only(name: str, subgraph) -> StateGraph:
    """Build a graph whose only node is a subgraph."""
    return StateGraph(State).add_node(name, subgraph).add_edge(START, name)


def _calling(name: str, **args: Any) -> StateGraph:
    """Build an agent's first step, in which a scripted model calls one tool."""

    def agent(state: State):
        return {"messages": [AIMessage("", tool_calls=[{"name": name, "args": args, "id": "c1"}])]}

    graph = _starting_at(agent).add_node("tools", ToolNode([delete_bucket, place_order]))
    return graph.add_edge("agent", "tools")


def _table(graph: str, key: str, *lines: str) -> str:
    """Write the TOML table of one node or tool."""
    return "\n".join([f"[graphs.{graph}.{key}]", *lines, ""])


BOOLEANS = "answers = { approve = true, reject = false }"

NODES = [
    BlindNode(
        name="refund",
        expects="bool",
        graph=_starting_at(confirm_refund, issue_refund),
        input={"amount": 120},
        config=_table("refund", "nodes.confirm_refund", BOOLEANS),
        yes=True,
        no=False,
    ),
    BlindNode(
        name="signing_key",
        expects="bool",
        graph=_starting_at(rotate_key),
        input={"item": "billing-api"},
        config=_table("signing_key", "nodes.rotate_key", BOOLEANS),
        yes=True,
        no=False,
    ),
    BlindNode(
        name="invoice",
        expects="bool",
        graph=_starting_at(pay_invoice),
        input={"item": "INV-204"},
        config=_table("invoice", "nodes.pay_invoice", BOOLEANS),
        yes=True,
        no=False,
    ),
    BlindNode(
        name="sql",
        expects="word",
        graph=_starting_at(run_sql),
        input={"item": "DELETE FROM carts"},
        config=_table("sql", "nodes.run_sql", 'answers = { approve = "yes", reject = "no" }'),
        yes="yes",
        no="no",
    ),
    BlindNode(
        name="reserva",
        expects="word",
        graph=_starting_at(confirmar_reserva),
        input={"item": "mesa para dos"},
        config=_table(
            "reserva", "nodes.confirmar_reserva", 'answers = { approve = "sí", reject = "no" }'
        ),
        yes="sí",
        no="no",
    ),
    BlindNode(
        name="release",
        expects="word",
        graph=_starting_at(release_gate, deploy).add_conditional_edges(
            "release_gate", after_release_gate
        ),
        input={"item": "v2.4.0"},
        config=_table(
            "release",
            "nodes.release_gate",
            'answers = { approve = "approved", reject = "rejected" }',
        ),
        yes="approved",
        no="rejected",
    ),
    BlindNode(
        name="bucket",
        expects="word",
        graph=_calling("delete_bucket", bucket="old-logs"),
        input={"item": "Clean up the old logs"},
        config=_table(
            "bucket", "tools.delete_bucket", 'answers = { approve = "yes", reject = "no" }'
        ),
        yes="yes",
        no="no",
    ),
    BlindNode(
        name="pull_request",
        expects="word",
        graph=_starting_at(triage_pull_request),
        input={"item": "Fix the login form"},
        config=_table(
            "pull_request",
            "nodes.triage_pull_request",
            'answers = { approve = "merge", reject = "close" }',
        ),
        yes="merge",
        no="close",
    ),
    BlindNode(
        name="expense",
        expects="dict",
        graph=_starting_at(approve_expense),
        input={"item": "Train ticket", "amount": 86},
        config=_table(
            "expense",
            "nodes.approve_expense",
            'answers.approve = { approved = true, reviewer = "$who" }',
            'answers.reject = { approved = false, reviewer = "$who", comment = "$reason" }',
        ),
        yes={"approved": True, "reviewer": "U0SAMPLE"},
        no={"approved": False, "reviewer": "U0SAMPLE", "comment": "No receipt"},
    ),
    BlindNode(
        name="email",
        expects="dict",
        graph=_starting_at(review_email),
        input={"draft": "Your order has shipped."},
        config=_table(
            "email",
            "nodes.review_email",
            'answers.approve = { action = "send" }',
            'answers.reject = { action = "discard", reason = "$reason" }',
            'answers.edit = { action = "edit", draft = "$values.draft" }',
            'editable = ["draft"]',
        ),
        yes={"action": "send"},
        no={"action": "discard", "reason": "Too early"},
    ),
    BlindNode(
        name="access",
        expects="dict",
        graph=_starting_at(grant_access),
        input={"item": "database-admin"},
        config=_table(
            "access",
            "nodes.grant_access",
            'answers.approve = { decision = "allow" }',
            'answers.reject = { decision = "deny", note = "$reason" }',
        ),
        yes={"decision": "allow"},
        no={"decision": "deny", "note": "Too broad"},
    ),
    BlindNode(
        name="trade",
        expects="dict",
        graph=_starting_at(RiskDesk(limit=100).check_trade),
        input={"item": "SAMPLE", "amount": 500},
        config=_table(
            "trade",
            "nodes.check_trade",
            "answers.approve = { proceed = true }",
            'answers.reject = { proceed = false, rationale = "$reason" }',
        ),
        yes={"proceed": True},
        no={"proceed": False, "rationale": "Over the limit"},
    ),
    BlindNode(
        name="order",
        expects="dict",
        graph=_calling("place_order", sku="A-17", quantity=40),
        input={"item": "Restock A-17"},
        config=_table(
            "order",
            "tools.place_order",
            'answers.approve = { status = "approved" }',
            'answers.reject = { status = "rejected", reason = "$reason" }',
        ),
        yes={"status": "approved"},
        no={"status": "rejected", "reason": "Enough in stock"},
    ),
    BlindNode(
        name="destination",
        expects="text",
        graph=_starting_at(ask_destination),
        input={"item": "Book a flight"},
        config=_table("destination", "nodes.ask_destination", 'ask = "text"'),
        yes="Lisbon",
        no=None,
        reply="Lisbon",
    ),
    BlindNode(
        name="clarification",
        expects="text",
        graph=_starting_at(clarify, research).add_edge("clarify", "research"),
        input={"draft": "Which market should the report cover?"},
        config=_table("clarification", "nodes.clarify", 'ask = "text"'),
        yes="Bicycles in Europe",
        no=None,
        reply="Bicycles in Europe",
    ),
    BlindNode(
        name="branch",
        expects="text",
        graph=_starting_at(name_branch),
        input={"item": "Login is slow"},
        config=_table("branch", "nodes.name_branch", 'ask = "text"'),
        yes="Speed up login",
        no=None,
        reply="Speed up login",
    ),
    BlindNode(
        name="plan",
        expects="text",
        graph=_starting_at(review_plan, execute_plan),
        input={"draft": "Export the data, then drop the table."},
        config=_table(
            "plan",
            "nodes.review_plan",
            'answers = { approve = "LGTM", reject = "Do not run this plan." }',
            'show = ["draft"]',
        ),
        yes="LGTM",
        no="Do not run this plan.",
    ),
    BlindNode(
        name="ticket",
        expects="text",
        graph=_starting_at(answer_ticket),
        input={"item": "Where is my parcel?"},
        config=_table(
            "ticket", "nodes.answer_ticket", 'ask = "text"', 'answers = { reject = "/skip" }'
        ),
        yes="It arrives on Monday.",
        no="/skip",
        reply="It arrives on Monday.",
    ),
    BlindNode(
        name="address",
        expects="text in dict",
        graph=_starting_at(collect_address),
        input={"item": "Order 1042"},
        config=_table(
            "address",
            "nodes.collect_address",
            'ask = "text"',
            'answers = { reply = { data = "$text" } }',
        ),
        yes={"data": "1 Sample Street"},
        no=None,
        reply="1 Sample Street",
    ),
    BlindNode(
        name="vendor",
        expects="choice",
        graph=_starting_at(choose_vendor),
        input={"options": ["Vendor A", "Vendor B"]},
        config=_table(
            "vendor", "nodes.choose_vendor", 'ask = "choice"', 'choices = "$payload.options"'
        ),
        yes="Vendor B",
        no=None,
        reply="Vendor B",
    ),
    BlindNode(
        name="migration",
        expects="nothing",
        graph=_starting_at(apply_migration),
        input={"item": "add_index"},
        config=_table("migration", "nodes.apply_migration", "stop_on_reject = true"),
        yes=True,
        no=None,
    ),
    BlindNode(
        name="meeting",
        expects="format",
        graph=_starting_at(schedule_meeting),
        input={"item": "Quarterly review"},
        config="",
        yes=[{"type": "accept", "args": None}],
        no=[{"type": "ignore", "args": None}],
    ),
    BlindNode(
        name="commands",
        expects="format",
        graph=_starting_at(review_commands),
        input={"item": "make clean"},
        config="",
        yes={"decisions": [{"type": "approve"}]},
        no={"decisions": [{"type": "reject"}]},
    ),
    BlindNode(
        name="post",
        expects="text",
        graph=_only("publishing", _starting_at(make_editor("the blog")).compile()),
        input={"draft": "We have moved."},
        config=_table(
            "post",
            'nodes."publishing/editor"',
            'answers = { approve = true, reject = "Do not publish this." }',
        ),
        yes=True,
        no="Do not publish this.",
    ),
]
