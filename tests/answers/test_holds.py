"""A question with no safe answer is held until config has one."""

import tomllib

import pytest
from langgraph.types import interrupt

from sayso_bot.testing import Client
from tests.answers.nodes import NODES, YES_NO, alone, says
from tests.graphs.driving import ANY, Case, sections
from tests.graphs.samples import chain
from tests.graphs.samples.dialects import agent_inbox, hearing
from tests.support import ANA, decide, kinds

GRAPHS = {
    **ANY,
    "unsure": (hearing("Go on?"), {"assume_booleans": False}),
    "sure": (NODES["truth"].graph, {"assume_booleans": False}),
    "inbox": (agent_inbox("pay"), {"assume_booleans": False}),
    "unfit": (hearing({"choices": ["a"]}), {"choices": "$payload.options"}),
    "replying": (NODES["equals_yes"].graph, {"nodes": {"ask": {"reply": True}}}),
}


def needs_setup(case):
    return case["questions"][-1]["needs_setup"]


@pytest.mark.faults
def test_a_held_question_says_so_everywhere_and_its_card_works_after_the_fix(
    sayso_database, caplog
):
    config = sections({"shop": NODES["equals_yes"].graph})
    with Client(config, sayso_database) as bot:
        assert "[graphs.shop.nodes.ask]" in caplog.text  # before any case has started
        caplog.clear()
        case = Case(bot, "shop", {})
        card, fix = case.card(), needs_setup(case)
        assert "must finish its set-up" in card.text and fix in caplog.text
        assert {"Approve", "Edit"}.isdisjoint(card.buttons)
        assert "Approve" not in bot.home(ANA).buttons
        for action, body in ("approve", {}), ("edit", {"values": {"value": "x"}}):
            assert "set-up" in decide(bot, case.id, action, **body).json()["message"]
        assert "sayso_held_questions 1.0" in bot.api("GET", "/metrics").text
        bot.advance_clock("4h")
        assert "reminded" in kinds(bot, case.id)

        config["graphs"]["shop"] |= tomllib.loads(fix)["graphs"]["shop"]
        bot.restart_bot(config)
        bot.settle()
        assert "sayso_held_questions 0.0" in bot.api("GET", "/metrics").text
        bot.click(card, "Approve", user=ANA)
        assert (case["status"], case.done, len(bot.cards(case.id))) == ("done", ["acted"], 1)
    assert bot.slack.violations == []


@pytest.mark.parametrize("name", ["anything_but_no", "name", "ignores", "lone_inbox_request"])
def test_reject_ends_the_case_where_the_node_would_not_hear_a_no(run, name):
    case = run(NODES[name].graph, {})
    assert (needs_setup(case) is None) == (name == "ignores")
    case.press("Reject")
    assert (case["status"], case.done) == ("cancelled", [])


@pytest.mark.parametrize(
    ("graph", "actions", "fix"),
    [
        ("unsure", ["reject"], "# [graphs.unsure.nodes.confirm]"),
        ("sure", ["approve", "reject"], None),
        ("inbox", ["approve", "edit", "reply", "reject"], None),
        ("unfit", ["reject"], "The payload's fields are: choices."),
        ("replying", ["reply", "reject"], "# Add this to the table [graphs.replying.nodes.ask]"),
    ],
)
def test_what_is_held_and_what_it_still_offers(bot, graph, actions, fix):
    [question] = Case(bot, graph, {})["questions"]
    assert question["actions"] == actions
    assert fix in question["needs_setup"] if fix else question["needs_setup"] is None


def test_only_the_call_that_would_misread_is_held(run):
    def ask(state):
        if interrupt("Is it in stock?"):
            return {"approved": interrupt("Buy it?") == "yes"}
        return {}

    case = run(alone(ask), {})
    case.press("Approve")
    assert [bool(question["needs_setup"]) for question in case["questions"]] == [False, True]


def test_a_deploy_that_changes_what_the_node_takes_voids_the_answer(run):
    case = run(chain(ask=lambda state: {"log": ["yes" if interrupt("Buy?") else "no"]}))
    run(chain(ask=lambda state: {"log": ["yes" if interrupt("Buy?") == "ok" else "no"]}))
    case.press("Approve")
    assert case["status"] == "waiting" and needs_setup(case)


def test_after_a_failure_on_true_a_retry_asks_again_with_the_new_answers(start_bot):
    unreadable = eval('lambda state: {"approved": interrupt("Send?")["approved"]}')
    graph = alone(unreadable)
    bot = start_bot(sections({"g": graph}))
    case = Case(bot, "g", {})
    case.press("Approve")
    assert "set answers in [graphs.g.nodes.ask]" in case["error"]
    bot.restart_bot(sections({"g": (graph, {"nodes": {"ask": says({"approved": "so"}, {})}})}))
    case.press("Retry")
    case.press("Approve")
    assert (case["status"], case["values"]["approved"]) == ("done", "so")


def test_a_node_that_would_fail_on_its_format_is_held_until_the_fix(start_bot):
    config = sections({"g": NODES["lone_inbox_request"].graph})
    bot = start_bot(config)
    case = Case(bot, "g", {})
    card = case.card()
    assert case["questions"][0]["actions"] == ["reject"]
    config["graphs"]["g"] |= tomllib.loads(needs_setup(case))["graphs"]["g"]
    bot.restart_bot(config)
    bot.settle()
    bot.click(card, "Approve", user=ANA)
    assert (case["status"], case.done) == ("done", ["acted"])


@pytest.mark.faults
def test_a_graph_that_runs_elsewhere_is_held_until_it_has_answers(start_bot):
    section = {"runs_in": "app", "channel": "C0APPROVALS", "approvers": [ANA]}
    bot = start_bot({"graphs": {"g": section}})
    report = {"interrupts": [{"id": "i1", "value": "Buy?"}]}
    case = bot.api("PUT", "/api/graphs/g/threads/T-1", report).json()["case"]
    assert case["questions"][0]["actions"] == ["reject"]
    fix = case["questions"][0]["needs_setup"]
    assert "[graphs.g]" in fix and "answers" in fix
    bot.restart_bot({"graphs": {"g": section | YES_NO}})
    bot.settle()
    bot.click(bot.card(case["id"]), "Approve", user=ANA)
    assert bot.api("POST", "/api/graphs/g/answers/claim", {}).json()["resume"] == "yes"
