"""What each mode writes, and that a click answers once in all of them."""

import pytest

from sayso_bot.rules.errors import SetupError
from tests.lesson import steps
from tests.lesson.support import LESSON, MODES, asks, chain, does, lesson, package
from tests.support import config, decide, sql


@pytest.mark.parametrize(
    ("keys", "counts"),
    [({}, [2, 5, 6]), ({"durability": "async"}, [2, 5, 6]), ({"durability": "exit"}, [1, 3, 4])],
    ids=MODES,
)
def test_checkpoints_after_each_run(serve, sayso_database, tmp_path, keys, counts):
    def written():
        return len(sql(sayso_database, "select 1 from checkpoints where thread_id = 'S-1:1'"))

    bot = serve(steps.graph, **keys)
    bot.start("g", {"log": str(tmp_path / "log")}, id="S-1")
    seen = [written()]
    for version in 1, 2:
        decide(bot, "S-1", "approve", version)
        seen.append(written())
    assert (seen, bot.case("S-1")["status"]) == (counts, "done")


@pytest.mark.parametrize("mode", ["async", "exit"])
def test_a_lesson_goes_through_rounds_to_delivery(serve, mode):
    bot = serve(LESSON, durability=mode)
    lesson(bot)
    decide(bot, "L-1", "reply", text="title: Leaves")
    assert decide(bot, "L-1", "approve", 1).status_code == 409
    decide(bot, "L-1", "approve", 2)
    assert package(bot, "L-1").parent.name.startswith("leaves-")


def test_exit_is_refused_with_interrupt_after(serve):
    with pytest.raises(SetupError, match="interrupt_after cannot be honoured"):
        serve(chain(("a", does("a")), ("b", does("b")), interrupt_after=["a"]), durability="exit")


def test_exit_is_refused_with_an_editable_breakpoint(serve):
    graph = chain(("a", does("a")), ("b", does("b")), interrupt_before=["b"])
    with pytest.raises(SetupError, match="could lose the graph's route"):
        serve(graph, durability="exit", nodes={"b": {"editable": ["log"]}})


@pytest.mark.parametrize("mode", MODES)
def test_nothing_runs_past_an_answer_that_was_not_taken(serve, mode):
    paid = []
    pay = "pay", paid.append
    bot = serve(chain(("ask", asks("Pay?")), pay), durability=mode)
    bot.start("g", {"log": []}, id="S-1")
    bot.restart_bot(config(chain(("ask", does("nothing")), pay), durability=mode))
    decide(bot, "S-1", "reject")
    assert (bot.case("S-1")["status"], paid) == ("failed", [])
    assert "without taking the answer" in bot.card("S-1").text


@pytest.mark.parametrize("mode", MODES)
def test_an_answer_does_not_pass_the_breakpoint_behind_it(serve, mode):
    graph = chain(("ask", asks("Go?")), ("pay", does("paid")), interrupt_before=["pay"])
    bot = serve(graph, durability=mode)
    bot.start("g", {"log": []}, id="S-1")
    decide(bot, "S-1", "approve", 1)
    assert bot.case("S-1")["values"]["log"] == ["Go?=True"]
    decide(bot, "S-1", "approve", 2)
    assert bot.case("S-1")["values"]["log"] == ["Go?=True", "paid"]
