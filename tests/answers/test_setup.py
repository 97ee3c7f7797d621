"""What `sayso init` writes about answers, and what `sayso doctor` finds."""

import tomllib
from pathlib import Path

import pytest
from langgraph.prebuilt.interrupt import ActionRequest, HumanInterrupt
from langgraph.types import interrupt

from sayso_bot.config import load_config, parse_config
from sayso_bot.engines.hosted.sources import Sources
from sayso_bot.rules.errors import SetupError
from sayso_bot.setup.doctor.answers import check_answers
from tests.answers.nodes import NODES, TRUE_FALSE, YES_NO, act, alone
from tests.graphs.samples.dialects import agent_inbox, hearing
from tests.support import config, reference


def findings(graph, **keys):
    compiled = graph.compile() if hasattr(graph, "compile") else graph
    section = parse_config(config(graph, **keys), Path.cwd()).graphs["g"]
    return list(check_answers("g", section, Sources(compiled, Path.cwd()).survey()))


def ask(**keys):
    return {"nodes": {"ask": keys}}


@pytest.mark.parametrize(
    ("name", "keys", "words"),
    [
        ("tool", {"nodes": {"tools": YES_NO}}, "take the answer for Reject as a yes"),
        ("anything_but_no", ask(**YES_NO, reply=True), "take a Reply for a yes"),
        ("truth", ask(reply="feedback"), "take a Reply for a yes"),
        ("truth", ask(ask="text"), "take any reply for a yes"),
        ("equals_yes", ask(**TRUE_FALSE), "take the answer for Approve as a no"),
        ("ignores", ask(stop_on_reject=False), "carry on after a Reject"),
        ("truth", {"tools": {"buy": YES_NO}}, "It sees no tool"),
        ("tool", {"tools": {"by": YES_NO}, **TRUE_FALSE}, "The tools are: archive, buy"),
        ("subagents_tool", {"nodes": {"tools": YES_NO}}, 'nodes."tools/tools", tools.buy'),
        ("truth", ask(editable=["item"]), "without answers.edit"),
        ("tool", {"tools": {"buy": {"on_approve": {"item": "x"}}}}, "Use answers here"),
    ],
)
def test_config_that_contradicts_the_source_or_matches_nothing(name, keys, words):
    warnings = [f.message for f in findings(NODES[name].graph, **keys) if f.level == "warning"]
    assert any(words in warning for warning in warnings), warnings


def test_answers_for_a_breakpoint_are_reported():
    [finding] = findings(alone(act).compile(interrupt_before=["ask"]), **ask(**YES_NO))
    assert "write a verdict with on_approve" in finding.message


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"ask": "text", "answers": {"reply": {"data": "text"}}}, "would drop the text"),
        ({"choices": ["a"], "answers": {"reply": "choice"}}, "would drop the choice"),
        ({"answers": {"reject": {"why": "${reason}"}}}, 'Did you mean "$reason"?'),
        ({"choices": "$payload.options "}, 'Did you mean "$payload.options"?'),
    ],
)
def test_a_template_that_was_meant_and_missed_stops_the_start(keys, words):
    with pytest.raises(SetupError) as refusal:
        findings(NODES["truth"].graph, **ask(**keys))
    assert words in str(refusal.value) and "?." not in str(refusal.value)


@pytest.mark.parametrize("name", NODES)
def test_the_right_config_draws_no_finding_about_its_answers(name):
    found = [f.message for f in findings(NODES[name].graph, **NODES[name].config)]
    assert [message for message in found if "matches no tool" not in message] == []


def built_by_classes(state):
    request = HumanInterrupt(action_request=ActionRequest(action="pay", args={}), config={})
    if interrupt([request])[0]["type"] == "accept":
        act()


def taken_from_the_state(state):
    response = interrupt([state["review"]])[0]
    if response["type"] == "accept":
        act()
    elif response["type"] not in ("ignore", "edit", "response"):
        raise ValueError("Not a response")


@pytest.mark.parametrize(
    "graph", [agent_inbox("pay"), alone(built_by_classes), alone(taken_from_the_state)]
)
def test_a_standard_format_needs_no_entry(graph):
    assert findings(graph) == []


def test_init_writes_what_it_found_and_lists_the_rest(sayso, tmp_path):
    named = [NODES[name].graph for name in ("equals_yes", "name", "truth")]
    ran = sayso("init", *map(reference, [*named, hearing("Go on?")]), "no_such_module:graph")
    text = (tmp_path / "sayso.toml").read_text()
    word, typed, flag, unknown, missing = load_config(tmp_path / "sayso.toml").graphs.values()
    assert (word.nodes["ask"].answers.approve, word.nodes["ask"].stop_on_reject) == ("yes", True)
    assert '#     if interrupt("Buy?") == "yes":' in text
    assert (typed.nodes["ask"].ask, flag.nodes, unknown.nodes) == ("text", {}, {})
    assert not (unknown.assume_booleans or missing.assume_booleans)
    assert (ran.code, "Fill in" in ran.out, "no_such_module" in ran.out) == (0, True, True)


@pytest.mark.faults
def test_doctor_prints_entries_that_can_be_appended(sayso, tmp_path, sayso_database):
    graph, path = reference(NODES["korean"].graph), tmp_path / "sayso.toml"
    path.write_text(f'[graphs.g]\ngraph = "{graph}"\nchannel = "C0A"\napprovers = ["U0A"]\n')
    ran = sayso("doctor", "--sandbox", DATABASE_URL=sayso_database)
    entries = ran.out.partition("sayso.toml:\n")[2]
    assert ran.code == 1
    assert tomllib.loads(entries)["graphs"]["g"]["nodes"]["ask"]["answers"]["approve"] == "승인"
    path.write_text(path.read_text() + entries)
    assert sayso("doctor", "--sandbox", DATABASE_URL=sayso_database).code == 0
