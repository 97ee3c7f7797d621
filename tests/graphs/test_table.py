import pytest

from tests.graphs.driving import Case
from tests.graphs.table import TABLE

GRAPHS = {name: (row.graph, row.keys) for name, row in TABLE.items()}


# `make test` presses each row's first button, and `make test-faults` the others.
WAYS = [
    pytest.param(name, button, marks=[pytest.mark.faults] if place else [])
    for name, row in TABLE.items()
    for place, button in enumerate(row.ways)
]


@pytest.mark.parametrize(("name", "button"), WAYS)
def test_every_dialect_and_shape_takes_every_answer_once(bot, name, button):
    row, way = TABLE[name], TABLE[name].ways[button]
    case = Case(bot, name, row.input)
    assert case["status"] == "waiting", case["error"]
    assert sorted(case.card(row.title).buttons) == sorted(row.ways)
    assert case.done == list(row.before)

    for title, label, values in (row.title, button, way.values), *way.then:
        assert case.press(label, values, on=title).errors == {}

    ended = bot.case(case.id)
    assert (ended["status"], ended["error"]) == (way.status, None)
    assert sorted(case.done, key=str) == sorted(way.effects, key=str)
    asked = 1 + len(way.then)
    assert [question["status"] for question in ended["questions"]] == ["decided"] * asked
    assert [card.buttons for card in bot.cards(case.id)] == [[]] * asked
    if way.told:
        assert way.told in ended["values"]["messages"][-1]["content"]
