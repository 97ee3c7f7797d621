"""Sample nodes that use an answer in the ways that real projects do.

A node that hears a yes calls `act()`. One that wants text or a choice calls `use()` with what it
got. Each is listed in NODES, with the config that its owner would write.
"""

import enum
import re
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, TypedDict

from langchain.agents import create_agent
from langchain_core.messages import HumanMessage
from langchain_core.tools import BaseTool, tool
from langgraph import types
from langgraph.func import entrypoint, task
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, interrupt
from pydantic import BaseModel

from tests.graphs.samples import do
from tests.graphs.samples.agents import Scripted

ACTED = "acted"
NODES = {}


@dataclass
class Node:
    graph: object
    wants: str  # what the reader should find
    config: dict  # keys of the graph's section
    reply: str | None = None  # what a person types or picks; None for a yes or no question
    input: dict = field(default_factory=lambda: {"item": "lamp"})


class State(TypedDict, total=False):
    item: str
    decision: str
    approved: bool
    review: dict
    name: str
    reply: object
    messages: list


def act(state=None):
    do(ACTED)


def use(value):
    do(value)


def alone(function):
    return StateGraph(State).add_node("ask", function).add_edge(START, "ask")


def routed(router):
    def build(function):
        return alone(function).add_node("act", act).add_conditional_edges("ask", router)

    return build


def then(following):
    return lambda function: alone(function).add_node("next", following).add_edge("ask", "next")


def sample(wants, build=alone, reply=None, **keys):
    def register(function):
        NODES[function.__name__] = Node(build(function), wants, {"nodes": {"ask": keys}}, reply)
        return function

    return register


def says(approve, reject):
    return {"answers": {"approve": approve, "reject": reject}}


YES_NO = says("yes", "no")
TRUE_FALSE = says(True, False)


@sample("booleans", **TRUE_FALSE)
def truth(state):
    if interrupt("Send it?"):
        act()


@sample("booleans", **TRUE_FALSE)
async def early_return(state):
    sure = interrupt({"question": "Send it?", "item": state["item"]})
    if not sure:
        return {"decision": "dropped"}
    act()
    return {"decision": "sent"}


@sample("booleans", **TRUE_FALSE)
def is_true(state):
    if types.interrupt("Send it?") is True:
        act()


@sample("booleans", lambda f: alone(f).add_node("act", act), **TRUE_FALSE)
def goto_by_truth(state):
    return Command(goto="act" if interrupt("Send it?") else END)


@sample("booleans", routed(lambda state: "act" if state["approved"] else END), **TRUE_FALSE)
def flag_for_a_router(state):
    return {"approved": interrupt("Send it?")}


@sample("booleans", **TRUE_FALSE)
def flag_or_dict(state):
    answer = interrupt("Send it?")
    agreed = answer.get("approved") if isinstance(answer, dict) else bool(answer)
    if agreed:
        act()


@sample("booleans", **TRUE_FALSE)
def true_as_a_word(state):
    if str(interrupt("Send it?")).lower() in {"yes", "true", "1"}:
        act()


def _means_yes(answer):
    if isinstance(answer, bool):
        return answer
    return answer.strip().lower() in ("y", "yes")


@sample("booleans", **TRUE_FALSE)
def tolerant_helper(state):
    if _means_yes(interrupt("Send it?")):
        act()


@sample("answers", **YES_NO)
def equals_yes(state):
    if interrupt("Buy?") == "yes":
        act()


@sample("answers", **YES_NO)
def anything_but_no(state):
    if str(interrupt("Delete?")).lower() == "no":
        return {"decision": "kept"}
    act()
    return {"decision": "deleted"}


@sample("answers", **says("y", "n"))
def tidied(state):
    typed = interrupt("Buy? [y/N]")
    typed = (typed or "").strip().lower()
    if typed.startswith("y"):
        act()


AGREEMENT = frozenset({"ok", "go", "fine"})


@sample("answers", **says("ok", "no"))
def module_constant(state):
    if interrupt("Buy?") in AGREEMENT:
        act()


@sample("answers", **says("APPROVE", "REJECT"))
def upper_case(state):
    verdict = interrupt("Buy?")
    if verdict == "APPROVE":
        act()
    elif verdict != "REJECT":
        raise ValueError("Not a verdict")


@sample("answers", **says("승인", "거절"))
def korean(state):
    if interrupt("구매할까요?") == "승인":
        act()


@sample("answers", **says("ja", "nein"))
def german(state):
    if str(interrupt("Kaufen?")).casefold() != "nein":
        act()


@sample("not booleans", **says("kyllä", "ei"))
def unlisted_language(state):
    if interrupt("Ostetaanko?") == "kyllä":
        act()


@sample("answers", **says("cancel", "keep"))
def cancel_is_the_yes(state):
    if interrupt("Cancel the subscription?") == "cancel":
        act()


@sample("answers", **says("DELETE", "no"))
def typed_confirmation(state):
    if interrupt(f"Type DELETE to confirm the removal of {state['item']}") == "DELETE":
        act()


@sample("answers", **says("approve", "deny"))
def match_words(state):
    match interrupt("Buy?"):
        case "approve" | "ok":
            act()
        case "deny":
            return {"decision": "denied"}
        case _:
            raise ValueError("Not a verdict")
    return {}


@sample("answers", **says({"type": "accept"}, {"type": "reject", "why": "$reason"}))
def match_dicts(state):
    match interrupt("Buy?"):
        case {"type": "accept"}:
            act()
        case {"type": "reject", "why": why}:
            return {"decision": why}
    return {}


@sample("answers", **YES_NO)
def substring(state):
    text = str(interrupt("Buy?")).lower()
    if any(word in text for word in ("yes", "sure")):
        act()


@sample("answers", **YES_NO)
def pattern(state):
    if re.match(r"(yes|y)\b", str(interrupt("Buy?")), re.IGNORECASE):
        act()


@sample("answers", **YES_NO)
def asks_until_valid(state):
    while True:
        answer = interrupt("Buy? yes or no")
        if answer in ("yes", "no"):
            break
    if answer == "yes":
        act()


NEXT = {"approve": "act", "reject": END}


@sample("answers", lambda f: alone(f).add_node("act", act), **says("approve", "reject"))
def table_of_routes(state):
    return Command(goto=NEXT.get(interrupt("Buy?"), END))


class Verdict(enum.StrEnum):
    YES = "approved"
    NO = "rejected"


@sample("answers", **says("approved", "rejected"))
def enum_member(state):
    if Verdict(interrupt("Buy?")) is Verdict.YES:
        act()


@sample("answers", **says({"approved": True}, {"approved": False}))
def key(state):
    if interrupt("Send?")["approved"]:
        act()


@sample(
    "answers", **says({"ok": True, "by": "$who"}, {"ok": False, "by": "$who", "why": "$reason"})
)
def keys_for_person_and_reason(state):
    review = interrupt("Send?")
    person = review["by"]
    if not review["ok"]:
        return {"decision": f"{person}: {review['why']}"}
    act()
    return {"decision": person}


@sample("answers", **says({"action": "continue"}, {"action": "abort"}))
def guarded_get(state):
    review = interrupt("Send?")
    action = review.get("action") if isinstance(review, dict) else None
    if action == "continue":
        act()


@sample("answers", **says({"rejected": False}, {"rejected": True}))
def negative_flag(state):
    review = interrupt("Send?")
    if isinstance(review, dict) and review.get("rejected"):
        return
    act()


@sample("answers", **says({"approved": True}, {"approved": False}))
def swallowed_error(state):
    review = interrupt("Send?")
    try:
        agreed = review["approved"]
    except (TypeError, KeyError):
        agreed = False
    if agreed:
        act()


class Review(BaseModel):
    verdict: Literal["approve", "reject"]
    comment: str = ""


@sample("answers", **says({"verdict": "approve"}, {"verdict": "reject"}))
def pydantic_model(state):
    if Review.model_validate(interrupt("Send?")).verdict == "approve":
        act()


@sample("answers", **says({"type": "accept"}, {"type": "ignore"}))
def lone_inbox_request(state):
    request = {"action_request": {"action": "send", "args": {}}, "config": {"allow_accept": True}}
    if interrupt(request)["type"] == "accept":
        act()


def _confirm(question):
    return interrupt({"question": question})


@sample("answers", **YES_NO)
def wrapper(state):
    if _confirm("Buy?") == "yes":
        act()


class Reviewer:
    word = "approve"

    def ask(self, state, prefix):
        if self._agrees(interrupt(f"{prefix}: buy?")):
            act()

    def _agrees(self, answer):
        return answer == self.word


NODES["method"] = Node(
    alone(partial(Reviewer().ask, prefix="Shop")),
    "answers",
    {"nodes": {"ask": says("approve", "reject")}},
)


def _by_decision(state):
    return "act" if state.get("decision") == "approved" else END


@sample("answers", routed(_by_decision), **says("approved", "rejected"))
def word_for_a_router(state):
    state["decision"] = interrupt("Buy?")
    return state


def _after_review(state):
    if state["review"]["status"] != "rejected":
        act()


@sample("answers", then(_after_review), **says({"status": "approved"}, {"status": "rejected"}))
def dict_for_the_next_node(state):
    return {"review": interrupt("Buy?")}


@sample("answers", **says("approve", "reject"))
def word_or_feedback(state):
    answer = interrupt("Approve the draft, or say what to change")
    if answer == "approve":
        act()
        return {}
    return {"reply": answer}


@sample("nothing", stop_on_reject=True)
def ignores(state):
    interrupt("Go on?")
    act()


@sample("nothing", stop_on_reject=True)
def only_prints(state):
    answer = interrupt("Go on?")
    print(f"Resumed with {answer}")
    act()


@sample("text", reply="Sample Name", ask="text")
def name(state):
    name = interrupt("Your name?")
    use(name)
    return {"name": name}


@sample("text", reply="42", ask="text")
def number(state):
    use(str(int(interrupt("Age?"))))


@sample("text", reply="Make it blue", ask="text")
def message(state):
    turn = HumanMessage(content=str(interrupt("Anything else?")))
    use(turn.content)
    return {"messages": [turn]}


@sample("text", reply="Seoul", ask="text", answers={"reply": {"data": "$text"}})
def text_in_a_dict(state):
    use(interrupt({"query": "I need help"})["data"])


@sample("text", reply="Sample Title", ask="text")
def text_or_cancel(state):
    title = interrupt("What is the new title?")
    if title == "cancel":
        return
    use(title)


@sample("answers", reply="courier", ask="choice", choices="$payload.options")
def options_in_the_payload(state):
    use(interrupt({"question": "Ship by?", "options": ["post", "courier"]}))


@sample("answers", reply="fast", ask="choice", choices=["fast", "cheap"])
def options_in_prose(state):
    way = interrupt("Ship it fast or cheap?")
    if way == "fast":
        use("fast")
    elif way == "cheap":
        use("cheap")


@task
def _ask_in_a_task(item):
    return interrupt(f"Buy {item}?")


@entrypoint()
def functional(request):
    if _ask_in_a_task(request["item"]).result() == "yes":
        act()


NODES["task"] = Node(functional, "answers", {"nodes": {"functional": YES_NO}})
NODES["subgraph"] = Node(
    StateGraph(State).add_node("shop", alone(equals_yes).compile()).add_edge(START, "shop"),
    "answers",
    {"nodes": {"shop/ask": YES_NO}},
)


@tool
def buy() -> str:
    """Buy the item."""
    if interrupt("Buy?") != "yes":
        return "Not bought."
    act()
    return "Bought."


@tool
def archive() -> str:
    """Archive the item."""
    if interrupt("Archive?"):
        act()
    return "Over."


class Purge(BaseTool):
    name: str = "purge"
    description: str = "Purge the item."

    def _run(self):
        if interrupt("Purge?").get("type") == "accept":
            act()
        return "Over."


def agent(wanted, *tools):
    return create_agent(Scripted(turns=[[(wanted, {})]]), list(tools))


_buyer = agent("buy", buy)


@tool
def delegate() -> str:
    """Have a subagent buy the item."""
    return _buyer.invoke({"messages": ["Buy it"]})["messages"][-1].text


CHAT = {"messages": [{"role": "user", "content": "Go ahead"}]}
_TOOLS = {"tools": {"buy": YES_NO, "archive": TRUE_FALSE}}
NODES["tool"] = Node(agent("buy", archive, buy), "answers", _TOOLS, input=CHAT)
NODES["second_tool"] = Node(agent("archive", archive, buy), "booleans", _TOOLS, input=CHAT)
NODES["tool_class"] = Node(
    agent("purge", Purge()),
    "answers",
    {"tools": {"purge": says({"type": "accept"}, {"type": "ignore"})}},
    input=CHAT,
)
NODES["subagents_tool"] = Node(
    agent("delegate", delegate), "answers", {"tools": {"buy": YES_NO}}, input=CHAT
)
