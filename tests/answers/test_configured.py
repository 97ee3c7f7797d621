"""Each kind of answer that config can describe, from the card to the node."""

from typing import TypedDict

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import tool
from langgraph.graph import MessagesState
from langgraph.types import interrupt

from tests.answers import nodes
from tests.answers.nodes import CHAT, NODES, TRUE_FALSE, YES_NO, says
from tests.graphs.driving import ANY, Case
from tests.graphs.samples import chain, do
from tests.graphs.samples.agents import Scripted
from tests.graphs.samples.dialects import hearing
from tests.support import ANA, decide


class Order(TypedDict, total=False):
    amount: int
    plan: str
    token: str
    verdict: str
    why: str


def confirm(graph, **keys):
    return graph, {"nodes": {"confirm": keys}, "redact": ["token"]}


def gated(**keys):
    def settle(state):
        do((state.get("verdict"), state.get("why"), state["amount"]))

    graph = chain(Order, settle=settle).compile(interrupt_before=["settle"])
    return graph, {"nodes": {"settle": keys}}


def ships_on_two_words(state):
    if interrupt("Go on?") in ("yes", "ship"):
        do("shipped")


def sample(name):
    return NODES[name].graph, NODES[name].config


@tool
def transfer(payee: str, amount: int, memo: str = "none") -> str:
    """Pay someone."""
    return do(f"{payee} {amount} {memo}")


DRAFT = {"question": "Post it?", "draft": "Hello", "id": 7}
REVIEW = {
    "approve": {"ok": True, "by": "$who", "id": "$payload.id"},
    "reject": {"ok": False, "why": "$reason"},
    "edit": {"text": "$values.draft"},
}
OPTIONS = {"question": "Ship by?", "options": [{"label": "Post", "id": 1}, {"label": "Van"}]}
BY_TYPESCRIPT = {
    "actionRequests": [{"name": "pay", "args": {"amount": 5}}],
    "reviewConfigs": [{"actionName": "pay", "allowedDecisions": ["approve", "edit", "reject"]}],
}
PLANNER = chain(Order, confirm=lambda state: interrupt("Go on?") and {})
CHATTER = chain(MessagesState, confirm=lambda state: interrupt("Give me your reply") and {})
BOTH = create_agent(Scripted(turns=[[("buy", {}), ("archive", {})]]), [nodes.buy, nodes.archive])
PAYER = create_agent(
    Scripted(turns=[[("transfer", {"payee": "Kim", "amount": 5})]]),
    [transfer],
    middleware=[HumanInTheLoopMiddleware({"transfer": True})],
)
VERDICTS = {"on_approve": {"verdict": "yes"}, "on_reject": {"verdict": "no", "why": "$reason"}}
GRAPHS = {
    **ANY,
    "review": confirm(hearing(DRAFT), answers=REVIEW, editable=["draft"]),
    "text": confirm(hearing("Subject?"), ask="text", answers={"reply": {"data": "$text"}}),
    "choice": confirm(hearing(OPTIONS), ask="choice", choices="$payload.options"),
    "several": confirm(
        hearing("Which?"), choices=["a", "b", "c"], multiple=True, answers={"reject": []}
    ),
    "whole": (hearing("Go on?"), YES_NO),
    "verdict": gated(**VERDICTS, editable=["amount"]),
    "misspelt": gated(on_approve={"verdict": "$values.nothing"}, on_reject={"verdict": "no"}),
    "yes_only": gated(on_approve={"verdict": "$who"}),
    "shown": confirm(PLANNER, show=["plan", "token", "verdict"]),
    "chat": CHATTER,
    "quiet": confirm(CHATTER, show=[]),
    "both": (BOTH, {"nodes": {"tools": YES_NO}, "tools": {"archive": TRUE_FALSE}}),
    "deep": sample("subagents_tool"),
    "deep_by_node": (NODES["subagents_tool"].graph, {"nodes": {"tools/tools": YES_NO}}),
    "inbox": sample("lone_inbox_request"),
    "payer": PAYER,
    "worded": confirm(hearing("Go on?"), **says("Ship", "$reason")),
    "nested": confirm(hearing("Go on?"), **says({"a": ["ship"], "by": "$who"}, {"a": ["$reason"]})),
    "blank": confirm(hearing("Go on?"), **says("", "$reason")),
    "synonyms": confirm(chain(Order, confirm=ships_on_two_words), **says("yes", "$reason")),
    "judged": gated(on_approve={"verdict": "ship"}, on_reject={"verdict": "$reason"}),
    "history": confirm(CHATTER, show=["messages"], **says("yes", "no")),
    "feedback": confirm(hearing("Post it?"), **says("yes", "no"), reply="feedback"),
}


@pytest.mark.parametrize(
    ("graph", "label", "values", "heard"),
    [
        ("review", "Approve", None, {"ok": True, "by": ANA, "id": 7}),
        ("review", "Reject", {"Reason": "$who"}, {"ok": False, "why": "$who"}),
        ("review", "Edit", {"draft": "$payload"}, {"text": "$payload"}),
        ("text", "Reply", {"Reply": "$reason"}, {"data": "$reason"}),
        ("choice", "Reply", {"Choice": "Post"}, {"label": "Post", "id": 1}),
        ("several", "Reply", {"Choice": ["a", "c"]}, ["a", "c"]),
        ("several", "Reject", None, []),
        ("whole", "Reject", None, "no"),
        ("feedback", "Reply", {"Reply": "Shorter"}, "Shorter"),
    ],
)
def test_the_node_gets_the_configured_answer(bot, graph, label, values, heard):
    case = Case(bot, graph)
    case.press(label, values)
    assert (case["status"], case.done) == ("done", [repr(heard)])


@pytest.mark.parametrize("graph", ["text", "choice"])
def test_text_and_a_choice_have_no_approve_and_reject_ends_the_case(bot, graph):
    case = Case(bot, graph)
    assert case["questions"][0]["actions"] == ["reply", "reject"]
    assert decide(bot, case.id, "approve").status_code == 422
    case.press("Reject")
    assert (case["status"], case.done) == ("cancelled", [])


def test_a_choice_can_be_typed_but_must_be_on_the_menu(bot):
    case = Case(bot, "choice")
    assert decide(bot, case.id, "reply", text="Drone").status_code == 422
    assert decide(bot, case.id, "reply", text=" van ").is_success
    assert case.done == [repr({"label": "Van"})]


@pytest.mark.parametrize(
    ("graph", "label", "values", "seen"),
    [
        ("verdict", "Edit", {"amount": "3"}, [("yes", None, 3)]),
        ("verdict", "Reject", {"Reason": "Too much"}, [("no", "Too much", 5)]),
        ("yes_only", "Approve", None, [(ANA, None, 5)]),
        ("yes_only", "Reject", None, []),
    ],
)
def test_a_verdict_is_written_at_a_breakpoint(bot, graph, label, values, seen):
    case = Case(bot, graph)
    case.press(label, values)
    assert (case["status"], case.done) == ("done" if seen else "cancelled", seen)


def test_state_keys_are_shown_beside_the_payload_and_are_masked(bot):
    text = (
        Case(bot, "shown", {"plan": "Sell the van", "token": "hunter22", "why": "x9"}).card().text
    )
    assert "Sell the van" in text and "[redacted]" in text
    assert "hunter22" not in text and "x9" not in text


@pytest.mark.parametrize(("graph", "is_shown"), [("chat", True), ("quiet", False)])
def test_a_payload_of_a_few_words_gets_the_last_turns(bot, graph, is_shown):
    turns = [("system", "Be brief"), ("user", "Plan a trip"), ("ai", "First Busan, then Jeju")]
    text = Case(bot, graph, {"messages": turns}).card().text
    assert ("First Busan, then Jeju" in text, "Be brief" in text) == (is_shown, False)


def test_each_of_two_tools_in_one_node_has_its_own_answers(bot):
    case = Case(bot, "both", CHAT)
    case.press("Reject", on="Archive?")
    case.press("Approve", on="Buy?")
    assert (case["status"], case.done) == ("done", ["acted"])
    assert "buy: Bought." in case["values"]["messages"][-1]["content"]


@pytest.mark.parametrize("graph", ["deep", "deep_by_node", "inbox"])
def test_config_reaches_a_subagents_tool_and_wins_over_a_format(bot, graph):
    case = Case(bot, graph, {} if graph == "inbox" else CHAT)
    case.press("Approve")
    assert (case["status"], case.done) == ("done", ["acted"])


def test_typescripts_middleware_is_answered_in_its_own_spelling(run):
    case = run(hearing(BY_TYPESCRIPT))
    case.press("Edit", {"amount": "3"})
    edit = {"type": "edit", "editedAction": {"name": "pay", "args": {"amount": 3}}}
    assert case.done == [repr({"decisions": [edit]})]


def test_the_form_of_a_batched_call_follows_the_tools_schema(bot):
    case = Case(bot, "payer", CHAT)
    assert decide(bot, case.id, "edit", values={"payee": " "}).status_code == 422
    case.press("Edit", {"memo": "Rent"})
    assert case.done == ["Kim 5 Rent"]


@pytest.mark.parametrize(
    ("field", "typed", "heard"),
    [
        ({"type": "string", "format": "date", "default": "today"}, "2027-01-04", "2027-01-04"),
        ({"type": "integer", "default": "many"}, "3", 3),
        ({"enum": ["a", "b"], "default": "c"}, "a", "a"),
    ],
)
def test_a_form_opens_whatever_its_defaults(run, field, typed, heard):
    schema = {"type": "object", "properties": {"when": field}}
    case = run(hearing("When?", response_schema=schema))
    case.press("Reply", {"when": typed})
    assert case.done == [repr({"when": heard})]


@pytest.mark.parametrize(
    ("graph", "reason"),
    [
        *(("worded", " sHIP "), ("worded", "OK"), ("nested", "ship"), ("blank", " ")),
        *(("synonyms", "ship"), ("judged", "ship")),
    ],
)
def test_a_reject_is_refused_if_its_reason_would_be_a_yes(bot, graph, reason):
    case = Case(bot, graph, {"amount": 1})
    bot.click(bot.card(case.id), "Reject", user=ANA)
    assert "for an approval" in str(bot.submit({"Reason": reason}, user=ANA).errors)
    reply = decide(bot, case.id, "reject", reason=reason)
    assert (reply.status_code, "for an approval" in reply.text) == (422, True)
    assert decide(bot, case.id, "reject", reason="Too late").status_code == 200


def test_a_reason_beside_a_verdict_may_be_any_word(bot):
    assert decide(bot, Case(bot, "review").id, "reject", reason="yes").status_code == 200


def test_messages_from_the_state_are_cut_to_their_last_turns(bot):
    case = Case(bot, "history", {"messages": [["user", f"turn {n}"] for n in range(5)]})
    card = bot.card(case.id)
    assert ("after 2 earlier turns" in card.text, "Approve" in card.buttons) == (True, True)


def test_reject_ends_a_held_breakpoint_that_has_a_verdict_for_no(bot):
    case = Case(bot, "misspelt")
    assert case.card().buttons == ["Reject"]
    case.press("Reject")
    assert case["status"] == "cancelled"
