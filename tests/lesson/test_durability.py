"""What each mode writes, and that a click answers once in all of them."""

import operator
from typing import Annotated, TypedDict

import pytest
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from sayso_bot.rules.errors import SetupError
from tests.lesson import steps
from tests.lesson.support import LESSON, lesson, package
from tests.support import decide, sql

MODES = "sync", "async", "exit"


class State(TypedDict, total=False):
    log: Annotated[list, operator.add]


def chain(*nodes, **options):
    return StateGraph(State).add_sequence(nodes).add_edge(START, nodes[0][0]).compile(**options)


def asks(*questions):
    return lambda state: {"log": [f"{q}={interrupt(q)}" for q in questions]}


def does(name):
    return lambda state: {"log": [name]}


@pytest.mark.parametrize(
    ("keys", "counts"),
    [({}, [2, 5, 6]), ({"durability": "async"}, [2, 5, 6]), ({"durability": "exit"}, [1, 2, 3])],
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
