"""Input is checked against the graph's schema, and users' types survive the allow-list."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from enum import Enum
from typing import Annotated, Generic, NamedTuple, TypedDict, TypeVar
from uuid import UUID

import pytest
from langchain_core.documents import Document
from langchain_core.messages import AIMessage
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.func import entrypoint
from langgraph.graph import MessagesState, StateGraph
from langgraph.types import CachePolicy, interrupt
from pydantic import BaseModel, Field, SecretStr

from sayso.workflows import refund
from sayso_bot.engines.hosted.schemas import sample_input
from tests.graphs.driving import Case, sections
from tests.graphs.samples import State, chain, do, shapes

T = TypeVar("T")


class Tier(Enum):
    GOLD = "gold"


@dataclass(frozen=True)
class Line:
    sku: str
    price: Decimal


class Point(NamedTuple):
    x: int


class Customer(BaseModel):
    class Contact(BaseModel):
        mail: str

    name: str
    tier: Tier
    lines: list[Line] = []


class Box(BaseModel, Generic[T]):
    item: T


class Typed(BaseModel):
    customer: Customer
    due: date
    count: Annotated[int, Field(gt=0)] = 1


@dataclass
class Plain:
    line: Line
    tier: Tier = Tier.GOLD


class Loose(TypedDict, total=False):
    tier: Tier
    kept: object


@dataclass
class Shop:
    tier: Tier


def echo(schema, **options):
    """Records the state as a node sees it after a pause."""

    def node(state, runtime):
        interrupt("Go on?")
        do(runtime.context or state)

    return StateGraph(schema, **options).add_node(node).set_entry_point("node")


@entrypoint()
def functional(line: Line):
    interrupt("Go on?")
    do(line)


LINE = Line("A", Decimal("1.5"))
KIM = Customer(name="Kim", tier=Tier.GOLD, lines=[LINE])
KIM_JSON = {"name": "Kim", "tier": "gold", "lines": [{"sku": "A", "price": "1.5"}]}
UNDECLARED = [
    *(KIM, LINE, Tier.GOLD, Point(1), SecretStr("s"), Document("text"), AIMessage("hello")),
    *(Decimal("0.1"), UUID(int=1), datetime(2027, 1, 4, tzinfo=UTC), timedelta(1), {1, 2}),
]
kept = []
keeper = chain(
    Loose,
    keep=lambda state: {"kept": kept[0]},
    ask=lambda state: interrupt("Go on?") and do([state["kept"]]) and {},
)
GRAPHS = {
    "pydantic": echo(Typed),
    "dataclass": echo(Plain),
    "typed_dict": echo(Loose),
    "messages": echo(MessagesState),
    "reducer": shapes.pydantic_state(),
    "narrow": echo(State, input_schema=shapes.Log),
    "context": echo(Loose, context_schema=Shop),
    "functional": functional,
    "keeper": keeper,
}


@pytest.mark.parametrize(
    ("graph", "given", "seen"),
    [
        (
            "pydantic",
            {"customer": KIM_JSON, "due": "2027-01-04"},
            Typed(customer=KIM, due=date(2027, 1, 4)),
        ),
        ("dataclass", {"line": KIM_JSON["lines"][0]}, Plain(LINE)),
        ("typed_dict", {"tier": "gold"}, {"tier": Tier.GOLD}),
        ("functional", KIM_JSON["lines"][0], LINE),
    ],
)
def test_json_input_reaches_the_nodes_in_their_own_types(bot, graph, given, seen):
    case = Case(bot, graph, given)
    case.press("Approve")
    assert case.done == [seen], case["error"]


def test_so_does_context(bot):
    case = Case(bot, "context", {}, context={"tier": "gold"})
    case.press("Approve")
    assert case.done == [Shop(Tier.GOLD)]


@pytest.mark.parametrize(
    ("graph", "body", "message"),
    [
        ("pydantic", {"input": {"customer": KIM_JSON}}, "input.due: Field required."),
        ("pydantic", {"input": {"customer": {"name": 1}}}, "input.customer.name: Input should"),
        ("dataclass", {"input": {}}, "input.line: Field required."),
        ("typed_dict", {"input": {"tier": "tin"}}, "input.tier: Input should be 'gold'."),
        ("typed_dict", {"input": {"teir": 1}}, "input.teir: the graph has no such key."),
        ("typed_dict", {"input": [1]}, "input must be an object, with keys from: tier, kept."),
        ("typed_dict", {"input": {"kept": "a\0"}}, "input.kept: Holds a NUL"),
        ("typed_dict", {}, "input is missing."),
        ("messages", {"input": {"messages": [{"role": "user"}]}}, "input.messages: the graph's"),
        ("reducer", {"input": {"amount": 1, "log": "text"}}, "input.log: the graph's reducer"),
        ("narrow", {"input": {"amount": 1}}, "input.amount: the graph has no such key."),
        ("functional", {"input": {"sku": "A"}}, "input.price: Field required."),
        ("context", {"input": {}, "context": {"tier": 1}}, "context.tier: Input should be"),
    ],
)
def test_input_that_does_not_fit_gets_a_422(bot, graph, body, message):
    response = bot.api("POST", "/api/cases", {"graph": graph, "id": "unfit", **body})
    assert (response.status_code, response.json()["message"][: len(message)]) == (422, message)
    assert bot.api("GET", "/api/cases/unfit").status_code == 404


def test_the_projects_own_types_need_no_declaring(bot):
    kept[:] = [UNDECLARED]
    case = Case(bot, "keeper", {})
    case.press("Approve")
    assert repr(case.done) == repr([[UNDECLARED]]), case["error"]


@pytest.mark.parametrize("value", [Customer.Contact(mail="m"), Box[int](item=1)], ids=repr)
def test_a_type_that_langgraph_cannot_find_again_comes_back_as_it_would_elsewhere(bot, value):
    kept[:] = [value]
    case = Case(bot, "keeper", {})
    case.press("Approve")
    serde = JsonPlusSerializer(allowed_msgpack_modules=True)
    assert case.done == [[serde.loads_typed(serde.dumps_typed(value))]], case["error"]


def test_a_librarys_type_is_refused_by_name_until_it_is_allowed(start_bot):
    kept[:] = [CachePolicy(key_func=None, ttl=3)]
    bot = start_bot(sections({"g": keeper}))
    case = Case(bot, "g", {})
    assert case["status"] == "failed"
    assert "langgraph.types:CachePolicy, which is not allowed" in case.card().text

    bot.restart_bot(sections({"g": (keeper, {"allow_types": ["langgraph.types:CachePolicy"]})}))
    case.press("Retry")
    case.press("Approve")
    assert case.done == [kept]


def test_the_sandboxs_blank_input_leaves_defaults_alone():
    assert sample_input(refund.graph) == {"order": "", "amount": 0}
