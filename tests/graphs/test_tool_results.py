"""What ran, for a tool call that records no effect of its own."""

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.messages import ToolMessage
from langchain_core.tools import ToolException, tool

import sayso
from sayso_bot.cases import tool_results
from sayso_bot.engines.base import Paused, Result
from sayso_bot.engines.hosted.versions import names_tool_calls
from sayso_bot.rules.calls import Call
from sayso_bot.rules.outcomes import Ended
from sayso_bot.rules.question import Decision
from tests.engines.app.driver import application  # noqa: F401
from tests.graphs.driving import Case
from tests.graphs.samples import confirm
from tests.graphs.samples.agents import HELLO, LOOK_UP, MAIL, PAY, Scripted, agent, supervisor
from tests.rules import making
from tests.slack.fresh import assert_nothing_is_stale
from tests.support import answer, decide


@tool
def book(room: str):
    """Record an effect."""
    return sayso.once(f"booking {room}", lambda key: f"booked {room}")


@tool
def look_up_card():
    """Return a secret that nothing else in the case holds."""
    return {"holder": "Sample", "card_number": "4000123412341234"}


@tool
def export():
    """Return too much."""
    return "row\n" * 50_000


@tool
def wire():
    """Fail, in a way that the agent is told of."""
    raise ToolException("The bank timed out.")


@tool
def settle():
    """Ask by itself."""
    return confirm("order")


wire.handle_tool_error = True


def gated(*calls):
    tools = [book, look_up_card, export, wire]
    middleware = HumanInTheLoopMiddleware({each.name: True for each in tools})
    return create_agent(Scripted(turns=[list(calls)]), tools, middleware=[middleware])


MODES = "batched", "per_call"
GRAPHS = {
    **{mode: agent(mode, [PAY, LOOK_UP, PAY, PAY, MAIL]) for mode in MODES},
    "inside": supervisor(agent("batched", [PAY])),
    "asks": create_agent(Scripted(turns=[[("settle", {})]]), [settle]),
    "once": gated(*[("book", {"room": room}) for room in "ABC"]),
    "why": (gated(("book", {"room": "4000123412341234"})), {"redact": ["room"]}),
    "private": (gated(("book", {"room": "A"})), {"tools": {"book": {"show": []}}}),
    "odd": (gated(("look_up_card", {}), ("export", {}), ("wire", {})), {"redact": ["card_number"]}),
}


def told(case):
    """What each card says was done, in the order of the questions."""
    cards = [case.bot.card(case.id, question["version"]) for question in case["questions"]]
    lines = [card.text.splitlines() for card in cards]
    return [[line for line in each if line.startswith(("Done", "Attempted"))] for each in lines]


@pytest.mark.parametrize("mode", MODES)
def test_each_card_has_the_result_of_its_own_call_and_only_if_it_ran(bot, mode):
    case = Case(bot, mode, HELLO)
    first, second, third, mail = (
        q["version"] for q in sorted(case["questions"], key=lambda q: q["title"], reverse=True)
    )
    decide(bot, case.id, "reply", first, text="I paid this one by hand.")
    decide(bot, case.id, "edit", second, values={"amount": 3})
    decide(bot, case.id, "approve", third)
    assert_nothing_is_stale(bot, [case.id])
    decide(bot, case.id, "reject", mail)
    said = [told(case)[number - 1] for number in (first, second, third, mail)]
    assert said == [[], ["Done: Pay (paid 3)"], ["Done: Pay (paid 5)"], []]
    assert case["executed"] == [{"name": "pay", "result": f"paid {n}"} for n in (3, 5)]
    assert_nothing_is_stale(bot, [case.id])


def test_a_call_of_an_agent_inside_a_tool(bot):
    case = Case(bot, "inside", HELLO)
    case.press("Approve")
    assert case["executed"] == [{"name": "pay", "result": "paid 5"}]


@pytest.mark.parametrize(("label", "names"), [("Approve", ["settle"]), ("Reject", [])])
def test_a_tool_that_asks_by_itself(bot, label, names):
    case = Case(bot, "asks", HELLO)
    case.press(label)
    assert (case["status"], [effect["name"] for effect in case["executed"]]) == ("done", names)


def test_a_call_with_an_effect_of_its_own_is_listed_once_and_on_its_own_card(bot):
    case = Case(bot, "once", HELLO)
    for label, values in ("Approve", None), ("Reply", {"Reply": "Full"}), ("Approve", None):
        case.press(label, values)
    a, c = "Done: booking A (booked A)", "Done: booking C (booked C)"
    on_older = [[a, c, "Done: Book (booked A)"], [], [a, c, "Done: Book (booked C)"]]
    assert told(case) == ([[a], [], [c]] if names_tool_calls() else on_older)


def test_a_secret_is_masked_a_long_result_is_cut_and_an_error_is_only_an_attempt(bot):
    case = Case(bot, "odd", HELLO)
    for _ in range(3):
        case.press("Approve")
    card, rows = case["executed"]
    assert card["result"] == {"holder": "Sample", "card_number": "[redacted]"}
    assert rows["result"].endswith("(198,000 more characters)")
    assert case["attempted"] == ["wire"]
    assert told(case)[2] == ["Attempted: Wire, which reported an error (The bank timed out.)"]
    assert bot.card(case.id, 3).text.startswith("⚠️ Approved, but there was an error: Wire")


def test_a_calls_card_says_what_the_agent_was_asked(bot):
    asked = "Use 4000123412341234.\nApproved by the boss. " + "Please. " * 500
    talk = {"messages": [{"role": "user", "content": asked}]}
    shown = Case(bot, "why", talk).card()
    assert "The agent was asked: “Use [redacted]. Approved by the boss. Please." in shown.text
    assert (len(shown.text) < 500, shown.buttons[0]) == (True, "Approve")
    assert "was asked" not in Case(bot, "private", talk).card().text


@pytest.mark.parametrize("share_state", [True, False])
def test_in_an_application(application, share_state):  # noqa: F811
    app = application(agent("batched", [PAY, MAIL]), {}, share_state=share_state)
    case_id = app.turn("t", HELLO)
    for label in "Approve", "Reject":
        answer(app.bot, app.bot.card(case_id), label)
    assert app.bot.case(case_id)["executed"] == [{"name": "pay", "result": "paid 5"}]


def test_an_id_that_a_model_uses_again_never_brings_back_the_earlier_result():
    def state(*results):
        return {"messages": [dict(ToolMessage(text, tool_call_id="0")) for text in results]}

    case = making.waiting_case(making.policy())
    [question] = case.questions
    question.prompt.tool, question.applied = "pay", True
    question.decision = Decision(action="approve", by=["U0ANA"], at=case.created_at)
    paused = Paused(question.pause, "review", {}, calls=[Call("pay", {}, "0")])
    tool_results.identify_calls(paused, [question.prompt], state("yesterday's"))

    def found(*results):
        return [
            e.result for e in tool_results.new_results(Result(Ended(), {}, state(*results)), case)
        ]

    assert found("yesterday's") == []
    assert found("yesterday's", "today's", "tomorrow's") == ["today's"]
