"""The dialects and shapes of the hosted engine's table, run in an application."""

import asyncio

import pytest
from langgraph.checkpoint.memory import InMemorySaver

from sayso_bot.testing import Client
from tests.engines.app.driver import at, in_app
from tests.graphs import samples
from tests.graphs.table import TABLE
from tests.support import answer, eventually

pytestmark = pytest.mark.faults

# Static breakpoints are refused here, and the application has its own durability and serializer.
ROWS = {
    name: row
    for name, row in TABLE.items()
    if not name.startswith(("static_", "plain_unstorable")) and "durability" not in row.keys
}
ASKED_ANEW = ("functional_futures", "functional_parallel_tasks")


def section(name):
    booleans = {"answers": {"approve": True, "reject": False}} if name.startswith("plain_") else {}
    return in_app(**booleans | ROWS[name].keys)["graphs"]["g"]


@pytest.fixture(scope="module")
def bot(sayso_cluster):
    config = {"graphs": {name: section(name) for name in ROWS}}
    with Client(config, sayso_cluster.ensure_database("table_in_app")) as client:
        yield client
    assert client.slack.violations == []


def press(bot, case_id, title, label, values):
    bot.settle()
    questions = bot.case(case_id)["questions"]
    [version] = [q["version"] for q in questions if (q["title"], q["status"]) == (title, "open")]
    assert answer(bot, bot.card(case_id, version), label, values).errors == {}
    eventually(lambda: bot.case(case_id)["status"] != "running")


@pytest.mark.parametrize(("number", "name"), list(enumerate(ROWS)))
async def test_every_dialect_and_shape_takes_its_answers_once(bot, number, name):
    samples.forget()
    row = ROWS[name]
    button, way = list(row.ways.items())[number % len(row.ways)]  # the rows take turns
    graph = row.graph.compile() if hasattr(row.graph, "compile") else row.graph
    graph = graph.copy({"checkpointer": InMemorySaver()})
    approvals = bot.connect(name, graph, listen=False)
    async with asyncio.TaskGroup() as tasks:
        listener = tasks.create_task(approvals.listen())
        async with approvals.turn(at(name)):
            await graph.ainvoke(row.input or {"amount": 5}, at(name))
        for step in (row.title, button, way.values), *way.then:
            await asyncio.to_thread(press, bot, name, *step)
        listener.cancel()

    ended = bot.case(name)
    assert (ended["status"], ended["error"]) == (way.status, None)
    assert sorted(samples.done(ended), key=str) == sorted(way.effects, key=str)
    expected = ["decided"] * (1 + len(way.then)) + ["withdrawn"] * (name in ASKED_ANEW)
    assert sorted(question["status"] for question in ended["questions"]) == expected
