"""The reader of source, on loaded graphs. No bot runs here."""

import contextlib
import functools
import json
from pathlib import Path

import pytest
from langchain_core.messages import AIMessage
from langgraph.types import Command, interrupt

from sayso_bot.engines.hosted.sources import Sources
from sayso_bot.rules.answers import AnswerSettings
from tests.answers import nodes
from tests.answers.nodes import NODES, act, alone, says, use


def readings(graph):
    compiled = graph.compile() if hasattr(graph, "compile") else graph
    return Sources(compiled, Path.cwd()).survey().readings


def reading(function):
    [found] = readings(alone(function))
    return found


@pytest.mark.parametrize("name", NODES)
def test_it_finds_what_a_node_wants(name):
    found = readings(NODES[name].graph)
    assert NODES[name].wants in [each.wants for each in found]
    for each in found:
        assert each.misreads_booleans == (each.wants not in ("booleans", "nothing"))
        assert each.objection(AnswerSettings(**each.settings)) is None or not each.settings


def test_it_names_the_file_and_the_line_that_shows_it():
    line = reading(nodes.upper_case).line
    assert (line.file, line.code) == ("tests/answers/nodes.py", 'if verdict == "APPROVE":')
    assert Path(line.file).read_text().splitlines()[line.number - 1].strip() == line.code


def test_it_names_the_node_and_the_tool_at_any_depth():
    [found] = readings(NODES["subagents_tool"].graph)
    assert (found.node, found.tool) == ("tools/tools", "buy")


@pytest.mark.parametrize(
    ("function", "settings"),
    [
        (nodes.equals_yes, {"answers": {"approve": "yes"}, "stop_on_reject": True}),
        (nodes.anything_but_no, says("yes", "no")),
        (nodes.match_dicts, says({"type": "accept"}, {"type": "reject", "why": "$reason"})),
        (nodes.cancel_is_the_yes, {"answers": {"approve": "cancel"}, "stop_on_reject": True}),
        (nodes.text_or_cancel, {"ask": "text", "answers": {"reject": "cancel"}}),
        (nodes.unlisted_language, {}),
    ],
)
def test_it_suggests_only_what_the_source_names(function, settings):
    assert reading(function).settings == settings


def stored(state):
    return {"decision": interrupt("Pay?")}


def returned(state):
    return interrupt("Pay?")


def quoted(state):
    use(f"The person said {interrupt('Pay?')}")


def judged_by_a_model(state):
    if state["model"].invoke(interrupt("Pay?")) == "yes":
        act()


def compared_with_the_state(state):
    if interrupt("Pay?") == state["item"]:
        act()


def unwrapped_if_need_be(state):
    answer = interrupt("Pay?")
    return {"reply": answer["value"] if isinstance(answer, dict) else answer}


@pytest.mark.parametrize(
    "function",
    [stored, returned, quoted, judged_by_a_model, compared_with_the_state, unwrapped_if_need_be],
)
def test_an_unknown_use_is_no_evidence(function):
    assert (reading(function).wants, reading(function).misreads_booleans) == ("unknown", False)


def flag_in_a_message(state):
    ok = interrupt("Send the mail")
    if ok:
        act()
    return {"messages": [AIMessage(f"Sent: {ok}")]}


def flag_for_an_open_question(state):
    approved = interrupt("Your refund needs a sign-off")
    if approved:
        act()
    return {"reply": approved}


def flag_named_like_text(state):
    user_input = interrupt("Send it?")
    if user_input:
        act()
    return {"reply": user_input}


def flag_as_a_number(state):
    if int(interrupt("Send it?")):
        act()


@pytest.mark.parametrize(
    "function",
    [flag_in_a_message, flag_for_an_open_question, flag_named_like_text, flag_as_a_number],
)
def test_a_hint_of_text_does_not_hold_a_node_that_works_with_booleans(function):
    assert (reading(function).misreads_booleans, reading(function).settings) == (False, {})


def another_round(state):
    while interrupt("Run another round?"):
        act()


def raises_on_a_yes(state):
    if interrupt("Abort the batch?"):
        raise RuntimeError("Aborted")


def parsed_if_it_can_be(state):
    answer = interrupt("Send it?")
    with contextlib.suppress(TypeError):
        answer = json.loads(answer)
    if answer:
        act()


def named_like_text_and_routed(state):
    user_input = interrupt("Send it?")
    return Command(goto="send" if user_input else "drop", update={"reply": user_input})


def named_like_feedback(state):
    feedback = interrupt("Is this correct?")
    if feedback:
        act()
    return {"reply": feedback}


def word_turned_into_a_flag(state):
    answer = interrupt("Send it?")
    if isinstance(answer, str):
        answer = answer.lower() == "yes"
    return {"reply": answer}


def number_or_word(state):
    answer = interrupt("Send it?")
    if answer if isinstance(answer, int) else answer == "yes":
        act()


_verdict = None


def kept_in_a_global(state):
    global _verdict
    _verdict = interrupt("Send it?")


@pytest.mark.parametrize(
    "function",
    [
        *(another_round, raises_on_a_yes, parsed_if_it_can_be, named_like_text_and_routed),
        *(named_like_feedback, word_turned_into_a_flag, number_or_word, kept_in_a_global),
    ],
)
def test_a_node_that_works_with_booleans_goes_on_getting_both(function):
    found = reading(function)
    assert not found.misreads_booleans and found.wants != "nothing"
    assert found.objection(AnswerSettings()) is None


def _confirmed():
    return interrupt("Go on?") == "yes"


def guarded(function):
    @functools.wraps(function)
    def guard(*args, **kwargs):
        return function(*args, **kwargs) if _confirmed() else {}

    return guard


def timed(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


guarded_act = guarded(act)


@pytest.mark.parametrize(
    "function",
    [guarded_act, timed(guarded_act), lambda state: guarded_act(), timed(nodes.equals_yes)],
)
def test_it_reads_a_decorator_that_asks_and_sees_through_one_that_does_not(function):
    assert reading(function).settings["answers"] == {"approve": "yes"}


@pytest.mark.parametrize(
    ("key", "question", "yes"),
    [
        ("should_send", "Send it?", True),
        ("is_rejected", "Send it?", False),
        ("cancel", "Send it?", False),
        ("cancel", "Cancel the order?", True),
        *((key, "Send it?", None) for key in ("should_skip", "should_revise", "needs_approval")),
        *((key, "Send it?", None) for key in ("confirm_cancel", "no_changes", "go_back")),
    ],
)
def test_it_suggests_a_flag_only_where_its_name_says_which_value_is_the_yes(key, question, yes):
    settings = reading(lambda state: interrupt(question)[key] and act()).settings
    assert settings.get("answers", {}).get("approve", {}).get(key) is yes


def true_once_it_is_text(state):
    if str(interrupt("Send it?")).strip():
        act()


def named_as_a_refusal(state):
    rejected = interrupt("Send it?")
    if not rejected:
        act()


def empty_is_the_yes(state):
    if said := interrupt("Any changes?"):
        return {"reply": said}
    return act()


def any_answer_is_a_yes(state):
    if interrupt("Send it?") is not None:
        act()


def feedback_or_nothing(state):
    feedback = interrupt("Any changes?")
    if feedback:
        act()
    return {"reply": feedback}


def code_named_like_a_flag(state):
    if confirmation_code := interrupt("Enter the code"):
        use(confirmation_code)


@pytest.mark.parametrize(
    ("function", "wants"),
    [
        (empty_is_the_yes, "unknown"),
        (true_once_it_is_text, "not booleans"),
        (named_as_a_refusal, "unknown"),
        (any_answer_is_a_yes, "not booleans"),
        (feedback_or_nothing, "text"),
        (code_named_like_a_flag, "text"),
    ],
)
def test_booleans_are_not_called_safe_where_false_may_be_no_refusal(function, wants):
    assert reading(function).wants == wants


def test_it_runs_nothing():
    ran = []

    class Shop:
        @property
        def word(self):
            ran.append("property")

        def __getattr__(self, name):
            ran.append(name)

    shop = Shop()

    def ask(state):
        ran.append("node")
        if interrupt("Buy?") in (shop.word, shop.other):
            shop.buy()

    graph = alone(ask).compile()
    ran.clear()  # LangGraph looks at what a node names as it compiles
    assert ([found.wants for found in readings(graph)], ran) == (["unknown"], [])


def test_a_node_without_source_has_no_reading():
    made = {"interrupt": interrupt}
    exec("def ask(state):\n    return {'approved': interrupt('Buy?') == 'yes'}", made)
    assert readings(alone(made["ask"])) == []


def test_lambdas_on_one_line_are_told_apart():
    one, two = lambda s: interrupt("A?") == "yes" and act(), lambda s: interrupt("B?") and act()
    assert (reading(one).wants, reading(two).wants) == ("answers", "booleans")


@pytest.mark.parametrize(
    ("function", "settings", "objection"),
    [
        (nodes.truth, says("yes", "no"), "the answer for Reject as a yes"),
        (nodes.equals_yes, says("approve", "reject"), "the answer for Approve as a no"),
        (nodes.anything_but_no, says("yes", "reject"), "the answer for Reject as a yes"),
        (nodes.anything_but_no, {**says("yes", "no"), "reply": True}, "a Reply for a yes"),
        (nodes.equals_yes, says("yes", "$reason"), 'a Reject with the reason "yes" as a yes'),
        (
            lambda state: interrupt({"draft": state["item"]}) and act(),
            {"answers": {"edit": "$values"}, "editable": ["drat"]},
            'no field "drat" to edit. The fields are: draft',
        ),
        (nodes.truth, {"reply": True}, "a Reply for a yes"),
        (nodes.truth, {"ask": "text"}, "any reply for a yes"),
        (nodes.key, says("yes", "no"), "not accept the answer for Approve"),
        (nodes.ignores, {"stop_on_reject": False}, "carry on after a Reject"),
    ],
)
def test_it_objects_to_config_that_the_node_would_misread(function, settings, objection):
    assert objection in reading(function).objection(AnswerSettings(**settings))
