"""What docs/durability.md says of changing a graph while a case waits."""

import pytest

import sayso
from tests.lesson.support import asks, chain, does
from tests.support import ANA, config, decide

ASK, PAY = ("ask", asks("Pay?")), ("pay", does("paid"))


def typed(title):
    return "ask", lambda state: {"log": [f"{title}={bool(sayso.ask(title, {}))}"]}


@pytest.fixture
def approved_after(serve):
    def deploy(old, new, before="sync", after="sync"):
        bot = serve(old, durability=before)
        bot.start("g", {"log": []}, id="D-1")
        bot.restart_bot(config(new, durability=after))
        decide(bot, "D-1", "approve")
        return bot, bot.case("D-1")

    return deploy


@pytest.mark.parametrize(("before", "after"), [("sync", "exit"), ("exit", "sync")])
def test_nodes_and_the_mode_change_around_the_question(approved_after, before, after):
    old = chain(("gone", does("gone")), ASK, PAY)
    new = chain(("check", does("check")), ASK, ("send", does("sent")))
    _, case = approved_after(old, new, before, after)
    assert (case["status"], case["values"]["log"]) == ("done", ["gone", "Pay?=True", "sent"])


def test_a_plain_interrupt_cannot_tell_that_it_now_asks_something_else(approved_after):
    _, case = approved_after(chain(ASK), chain(("ask", asks("Delete?", "Pay?"))))
    assert [(q["title"], q["status"]) for q in case["questions"]] == [
        ("Pay?", "decided"),
        ("Pay?", "open"),
    ]


def test_ask_can(approved_after):
    _, case = approved_after(chain(typed("Pay?"), PAY), chain(typed("Delete?"), PAY))
    assert [(q["title"], q["status"]) for q in case["questions"]] == [
        ("Pay?", "withdrawn"),
        ("Delete?", "open"),
    ]
    assert case["values"]["log"] == []


def test_a_removed_breakpoint_fails_the_case_until_someone_retries(approved_after):
    nodes = ("draft", does("draft")), PAY
    bot, case = approved_after(chain(*nodes, interrupt_before=["pay"]), chain(*nodes))
    assert (case["status"], case["values"]["log"]) == ("failed", ["draft"])
    bot.click(bot.card("D-1"), "Retry", user=ANA)
    assert bot.case("D-1")["values"]["log"] == ["draft", "paid"]
