"""A response schema as a form behind Reply."""

from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from typing import Annotated, Literal

import pytest
from langgraph.types import interrupt
from pydantic import BaseModel, Field

import sayso
from tests.graphs.driving import ANY
from tests.graphs.samples import chain, do
from tests.support import ANA, decide

GRAPHS = ANY


class Speed(Enum):
    SLOW = "slow"
    FAST = "fast"


class Address(BaseModel):
    city: str
    floor: int = Field(0, ge=0)


class Shipment(BaseModel):
    name: str = Field(min_length=2, max_length=10, description="As on the label.")
    boxes: int = Field(1, ge=1, le=9)
    price: Decimal = Field(gt=0, lt=10**15, multiple_of=Decimal("0.01"))
    weight: float | None = None
    fragile: bool = False
    speed: Speed = Speed.SLOW
    due: date
    extras: list[Literal["wrap", "card", "bow"]] = Field(["card"], max_length=2)
    address: Address | None = None
    code: str | None = Field(None, pattern="^[A-Z]+$")


NEEDED = {"name": "Kim", "price": "0.07", "due": "2027-01-04"}


def form(schema):
    return chain(ship=lambda state: do(interrupt("How?", response_schema=schema)) and {})


def test_a_form_shows_defaults_and_bounds_and_gives_the_graph_its_types(bot, run):
    case = run(form(Shipment))
    modal = bot.click(case.card(), "Reply", user=ANA).modal
    defaults = {"boxes": "1", "fragile": "No", "speed": "slow", "extras": ["card"]}
    assert modal.inputs == dict.fromkeys(Shipment.model_fields) | defaults
    inputs = [block for block in modal.blocks if block["type"] == "input"]
    assert [block["element"]["type"].removesuffix("_input") for block in inputs] == [
        *("plain_text", "number", "number", "number", "static_select", "static_select"),
        *("datepicker", "multi_static_select", "plain_text", "plain_text"),
    ]
    assert "As on the label. At least 2 characters long" in inputs[0]["hint"]["text"]
    assert inputs[2]["hint"]["text"] == "More than 0, a multiple of 0.01"
    assert set(bot.submit(user=ANA).errors) == set(NEEDED)

    typed = {"boxes": "3", "weight": "2.5", "fragile": "Yes", "speed": "fast", "code": "AB"}
    bot.submit({**NEEDED, **typed, "extras": ["bow"], "address": '{"city": "Seoul"}'}, user=ANA)
    expected = typed | {"extras": ["bow"], "address": {"city": "Seoul"}}
    assert case.done == [Shipment(**NEEDED, **expected)]
    assert case["questions"][0]["decision"]["reply"]["price"] == 0.07


def test_untouched_inputs_give_their_defaults_and_a_cleared_list_is_empty(run):
    case = run(form(Shipment))
    case.press("Reply", {**NEEDED, "extras": []})
    assert case.done == [Shipment(**NEEDED, extras=[])]


def test_each_error_is_shown_on_its_field(bot, run):
    case = run(form(Shipment))
    bot.click(case.card(), "Reply", user=ANA)
    for name, value, error in [
        ("name", "K", "Must be at least 2 characters long."),
        ("name", "K" * 11, "Must be at most 10 characters long."),
        ("name", "K\0m", "Holds a NUL character"),
        ("boxes", "10", "Must be at most 9."),
        ("price", "0", "Must be more than 0."),
        ("price", "0.071", "Must be a multiple of 0.01."),
        ("weight", "1" * 30, "Has too many digits."),
        ("extras", ["wrap", "card", "bow"], "Must have at most 2 items."),
        ("address", "Seoul", "Is not valid JSON"),
        ("address", '{"floor": NaN}', "Is not valid JSON"),
        ("address", "{}", "'city' is a required property."),
        ("address", '{"city": "Seoul", "floor": -1}', "floor: Must be at least 0."),
        ("code", "ab", 'Does not fit pattern: "^[A-Z]+$".'),
    ]:
        errors = bot.submit({**NEEDED, name: value}, user=ANA).errors
        assert list(errors) == [name], (name, value)
        assert errors[name].startswith(error)
    several = bot.submit({**NEEDED, "name": "K", "boxes": "0"}, user=ANA).errors
    assert list(several) == ["name", "boxes"]
    assert (case.asks, case.done) == (["How?"], [])


def test_the_api_is_held_to_the_same_form(bot, run):
    case = run(form(Shipment))
    for values, message in [
        ({"name": "Kim"}, "price: Is required. due: Is required."),
        ({**NEEDED, "due": "4 January"}, "due: Must be a date, such as 2027-01-31."),
        ({**NEEDED, "speed": "warp"}, 'speed: Must be one of "slow", "fast".'),
        ({**NEEDED, "boxes": True}, "boxes: Must be a whole number."),
        ({**NEEDED, "colour": "red"}, "colour: Cannot be set here."),
    ]:
        response = decide(bot, case.id, "reply", values=values)
        assert (response.status_code, response.json()["message"][: len(message)]) == (422, message)
    assert decide(bot, case.id, "approve").status_code == 422
    decide(bot, case.id, "reply", values=NEEDED)
    assert case.done == [Shipment(**NEEDED)]


class Tree(BaseModel):
    name: str
    twigs: list["Tree"] = []


class Nullable(BaseModel):
    note: str | None
    sizes: list[Literal["S", "M"]]
    tag: str | None = "new"


class Stamp(BaseModel):
    at: datetime


OLD_DRAFT = {
    "type": "array",
    "items": {"$ref": "#/definitions/Size"},
    "definitions": {"Size": {"enum": ["S", "M"]}},
}


@pytest.mark.parametrize(
    ("schema", "typed", "heard"),
    [
        (Tree, {"name": "a", "twigs": '[{"name": "b"}]'}, Tree(name="a", twigs=[Tree(name="b")])),
        (OLD_DRAFT, {"answer": ["M"]}, ["M"]),
        (Annotated[str, Field(pattern=r"^\p{Hangul}+$")], {"answer": "김"}, "김"),
        ({"properties": {"n": {"type": "integer", "default": 2}}}, {"n": ""}, {"n": 2}),
        ({"oneOf": [{"const": 1}, {"const": True}]}, {"answer": "Yes"}, True),
        (str | None, {}, None),
        (int | str, {"answer": '"7"'}, "7"),
        (Nullable, {"tag": ""}, Nullable(note=None, sizes=[], tag=None)),
        (Literal[tuple(f"c{n}" for n in range(101))], {"answer": "c100"}, "c100"),
    ],
    ids=[
        "recursive",
        "draft 7",
        "pattern",
        "default",
        "consts",
        "none",
        "union",
        "null",
        "many choices",
    ],
)
def test_less_usual_schemas(run, schema, typed, heard):
    case = run(chain(ship=lambda state: do([interrupt("How?", response_schema=schema)]) and {}))
    assert case.press("Reply", typed).errors == {}
    assert repr(case.done) == repr([[heard]])


def test_a_time_that_cannot_be_read_is_an_error_on_its_field(run):
    case = run(form(Stamp))
    assert list(case.press("Reply", {"at": "noon"}).errors) == ["at"]
    case.press("Reply", {"at": "2027-01-04T12:00:00Z"})
    assert case.done == [Stamp(at="2027-01-04T12:00:00Z")]


def test_an_edit_changes_only_what_was_touched(run):
    fields = {
        "amount": Decimal("0.10"),
        "text": " two\n lines\u200b ",
        "due": date(2027, 1, 4),
        "speed": Speed.SLOW,
        "rows": [{"n": 1}],
        "nothing": None,
        "long": "x" * 3001,
    }
    case = run(chain(pay=lambda state: do(sayso.ask("Pay?", fields, fields.keys()).values) and {}))
    case.press("Edit", {"due": "2027-02-01", "speed": "fast"})
    assert case["questions"][0]["edits"] == {"due": "2027-02-01", "speed": "fast"}
    assert repr(case.done) == repr([fields | {"due": date(2027, 2, 1), "speed": Speed.FAST}])
