"""An edit changes what was edited, and nothing else."""

import json
from datetime import date
from decimal import Decimal

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware

import sayso
from tests.graphs.driving import ANY
from tests.graphs.samples import chain, do
from tests.graphs.samples.agents import HELLO, Scripted

GRAPHS = ANY


def editing(value):
    def node(state):
        do(sayso.ask("Send?", {"field": value}, editable=["field"]).values["field"])

    return chain(node=node)


def test_joiners_that_the_modal_spells_out_come_back(run):
    case = run(editing("👩\u200d💻 owes 10"))
    case.press("Edit", {"field": "👩⟨U+200D⟩💻 owes 20 ⟨U+202E⟩"})
    assert case.done == ["👩\u200d💻 owes 20 ⟨U+202E⟩"]


def test_the_parts_of_an_object_keep_their_types(run):
    invoice = {"due": date(2027, 1, 1), "lines": [Decimal("10.10")], 7: "a"}
    case = run(editing(invoice))
    edit = {"due": "2027-01-01", "lines": [10.1, 0.3], "7": "b"}
    case.press("Edit", {"field": json.dumps(edit)})
    assert repr(case.done) == repr(
        [{**invoice, "lines": [Decimal("10.10"), Decimal("0.3")], 7: "b"}]
    )


def test_ask_shows_all_of_a_list_that_looks_like_a_chat(run):
    outbox = [{"role": "user", "content": f"mail {n}", "name": f"to-{n}"} for n in range(5)]
    text = run(editing(outbox)).card().text
    assert "mail 0" in text and "to-4" in text


@pytest.mark.parametrize("mode", ["batched", "per_call"])
def test_a_whole_number_takes_a_fraction_where_the_tool_does(run, mode):
    def pay(amount: float, boxes: int):
        """Pay."""
        return do(f"{amount} for {boxes}")

    model = Scripted(turns=[[("pay", {"amount": 50, "boxes": 1})]])
    gate = HumanInTheLoopMiddleware({"pay": True}, interrupt_mode=mode)
    case = run(create_agent(model, [pay], middleware=[gate]), HELLO)
    assert "whole number" in case.press("Edit", {"boxes": "1.5"}).text
    case.press("Edit", {"amount": "49.99"})
    assert case.done == ["49.99 for 1"]
