"""LangChain's tool approvals, beyond the table."""

import pytest

from tests.graphs.driving import Case
from tests.graphs.samples.agents import HELLO, LOOK_UP, PAY, agent
from tests.support import decide

MODES = "batched", "per_call"
PAY_MORE = "pay", {"amount": 900, "urgent": False}
GRAPHS = {
    **{f"{mode}-three": agent(mode, [PAY, LOOK_UP, PAY_MORE]) for mode in MODES},
    **{f"{mode}-insists": agent(mode, [PAY], [PAY]) for mode in MODES},
    **{f"{mode}-secret": (agent(mode, [PAY]), {"redact": ["amount"]}) for mode in MODES},
}


def test_a_batch_resumes_when_all_are_decided_and_in_request_order(bot):
    case = Case(bot, "batched-three", HELLO)
    assert [question["requested"]["amount"] for question in case["questions"]] == [5, 900]
    decide(bot, case.id, "reject", version=2)
    assert (case["status"], case.done) == ("waiting", [])
    assert "when the rest of its batch is decided" in bot.card(case.id, 2).text
    decide(bot, case.id, "approve", version=1)
    assert (case["status"], sorted(case.done)) == ("done", ["looked up", "paid 5"])


def test_per_call_runs_each_call_as_soon_as_it_is_decided(bot):
    case = Case(bot, "per_call-three", HELLO)
    version = {q["requested"]["amount"]: q["version"] for q in case["questions"]}
    decide(bot, case.id, "approve", version=version[900])
    assert (case["status"], case.done) == ("waiting", ["looked up", "paid 900"])
    decide(bot, case.id, "reject", version=version[5])
    assert (case["status"], case.done) == ("done", ["looked up", "paid 900"])


@pytest.mark.parametrize("mode", MODES)
def test_a_rejection_sticks_when_the_model_repeats_its_call(bot, mode):
    case = Case(bot, f"{mode}-insists", HELLO)
    case.press("Reject", {"Reason": "Paid last week"})
    assert (case["status"], case.asks, case.done) == ("waiting", ["Run pay?"], [])
    assert "Paid last week" in case["values"]["messages"][2]["content"]
    case.press("Approve")
    assert (case["status"], case.done) == ("done", ["paid 5"])


@pytest.mark.parametrize("mode", MODES)
def test_an_edit_keeps_the_types_and_cannot_switch_tools(bot, mode):
    case = Case(bot, f"{mode}-insists", HELLO)
    for values in {"name": "mail"}, {"amount": "lots"}, {"amount": 1.5}, {"urgent": "yes"}:
        response = decide(bot, case.id, "edit", values=values)
        assert response.status_code == 422
        assert response.json()["message"].startswith(*values)
    decide(bot, case.id, "edit", values={"amount": "1,000"})
    assert case.done == ["paid 1000"]


def test_per_call_holds_an_edit_to_the_tools_own_bounds(bot):
    case = Case(bot, "per_call-insists", HELLO)
    assert case.press("Edit", {"amount": "0"}).errors == {"amount": "Must be more than 0."}


@pytest.mark.parametrize("mode", MODES)
def test_a_redacted_argument_survives_the_edit_of_another(bot, mode):
    case = Case(bot, f"{mode}-secret", HELLO)
    assert case["questions"][0]["editable"] == ["urgent"]
    case.press("Edit", {"urgent": "Yes"})
    assert case.done == ["paid 5 urgently"]
