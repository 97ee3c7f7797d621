"""What an application's graphs ask, and what happens to its threads behind Sayso's back."""

import pytest
from langgraph.types import Command, interrupt

import sayso
from tests.engines.app.driver import at, in_app
from tests.graphs import samples
from tests.graphs.samples import agents, chain, shapes
from tests.support import ANA, CHO, answer, eventually

FIVE = {"amounts": [5]}
RULES = {"rules": [{"when": {"tool": "pay", "field": "amount", "over": 3}, "approvers": [CHO]}]}


def statuses(app, case_id="t"):
    return [question["status"] for question in app.bot.case(case_id)["questions"]]


@pytest.mark.parametrize(("mode", "nested"), [("per_call", False), ("batched", True)])
def test_tool_approvals_obey_rules_and_report_what_ran(application, mode, nested):
    samples.forget()
    agent = agents.agent(mode, [agents.PAY, agents.MAIL])
    app = application(agents.supervisor(agent) if nested else agent, RULES)
    cards = app.bot.cards(app.turn("t", agents.HELLO))
    pay, mail = sorted(cards, key=lambda card: "customer@example.com" in card.text)
    answer(app.bot, mail, "Reject")
    answer(app.bot, pay, "Edit", {"amount": "4"})
    assert samples.done({"thread_id": "t"}) == []
    answer(app.bot, pay, "Approve", user=CHO)
    case = app.bot.case("t")
    assert (case["status"], samples.done(case)) == ("done", ["paid 4"])
    assert [effect["name"] for effect in case["executed"]] == ["pay"]
    assert "paid 4" in pay.text and "paid 4" not in mail.text


def test_tool_approvals_from_typescript_obey_rules_too(start_bot):
    bot = start_bot(in_app(**RULES))
    asked = {
        "actionRequests": [{"name": "pay", "args": {"amount": 5}}],
        "reviewConfigs": [{"actionName": "pay", "allowedDecisions": ["approve", "reject"]}],
    }
    bot.api("PUT", "/api/graphs/g/threads/t", {"interrupts": [{"id": "i", "value": asked}]})
    bot.settle()
    assert "actionRequests" not in bot.card("t").text
    claims = []
    for user in ANA, CHO:
        answer(bot, bot.card("t"), "Approve", user=user)
        claims.append(bot.api("POST", "/api/graphs/g/answers/claim"))
    assert claims[0].status_code == 204
    assert claims[1].json()["resume"] == {"decisions": [{"type": "approve"}]}


def test_ask_asks_again_if_its_fields_have_changed(application):
    price, paid = [2], []

    def buy(state):
        if decision := sayso.ask("Buy?", {"price": price[0]}):
            paid.append(decision.values["price"])

    app = application(chain(buy=buy), {})
    app.turn("t", {})
    price[0] = 3
    app.press("t", "Approve")
    assert (paid, app.status("t")) == ([], "waiting")
    app.press("t", "Approve")
    assert (paid, app.status("t")) == ([3], "done")


def test_a_node_that_raises_after_its_answer_is_retried_with_it(application):
    stumble = samples.failing()

    def pay(state):
        said = interrupt("Pay?")
        stumble()
        return {"log": [said]}

    app = application(chain(pay=pay))
    app.press(app.turn("t", {}), "Approve")
    assert "the bank is down" in app.bot.card("t").text
    app.press("t", "Retry")
    assert (app.log("t"), statuses(app)) == (["yes"], ["decided"])


@pytest.mark.parametrize(
    ("move", "status", "questions"),
    [
        ({"amounts": [9]}, "waiting", ["withdrawn", "open"]),
        (Command(resume="no"), "done", ["withdrawn"]),
    ],
)
def test_a_dead_card_is_withdrawn_at_its_next_reminder(app, move, status, questions):
    app.turn("t", FIVE)
    app.turn("untouched", FIVE)
    app.graph.invoke(move, at("t"))  # outside any turn
    app.bot.advance_clock("4h")
    eventually(lambda: statuses(app) == questions)
    assert app.status("t") == status
    app.press("untouched", "Approve")
    assert (app.log("untouched"), statuses(app, "untouched")) == (["paid 5"], ["decided"])


def test_a_thread_that_is_missing_fails_its_case_and_can_be_brought_back(app):
    app.turn("t", FIVE)
    storage = app.graph.checkpointer.storage
    backup = storage.pop("t")
    app.bot.advance_clock("4h")  # a look that finds no thread changes nothing
    app.press("t", "Approve")
    assert app.status("t") == "failed"
    assert "does not have this thread" in app.bot.card("t").text
    storage["t"] = backup
    app.press("t", "Retry")
    assert (app.status("t"), app.log("t")) == ("done", ["paid 5"])


def test_a_handled_error_is_kept_alive_until_the_resume_ends(application):
    """LangGraph knows it by its `id()`, and loses a later interrupt that gets the same one."""
    samples.forget()
    app = application(shapes.watching_a_handled_error(), {})
    app.press(app.turn("t", {"amount": 5}), "Approve")
    assert samples.done({"thread_id": "t"}) == ["alive"]
