"""A long conversation that is gated on each turn: what is stored of it, and what a click reads."""

import json
import operator
import random
import re
import threading
from typing import Annotated, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.types import interrupt

import sayso as library
from sayso_bot.rules.question import Question
from sayso_bot.rules.redaction import Redactor
from tests.audit.traces import tables_with
from tests.graphs.driving import Case
from tests.graphs.samples import chain
from tests.support import ANA, answer, config, decide, sql
from tests.webhooks import test_webhooks

receiver = test_webhooks.receiver
TURNS, TURN_SIZE = 7, 2000
RECORD_SIZE = """select (select sum(length(data::text)) from sayso.audit_events)
    + (select sum(length(pieces::text)) from sayso.audit_values)
    + (select sum(length(content)) from sayso.audit_parts)"""


class Talk(TypedDict):
    said: Annotated[list[str], operator.add]


def words(turn):
    return f"turn{turn}-{random.Random(turn).randbytes(TURN_SIZE // 2).hex()}"


def conversation():
    graph = StateGraph(Talk).add_node("speak", lambda state: {"said": [words(len(state["said"]))]})
    graph.add_node("gate", lambda state: interrupt({"said": state["said"]}) and {})
    graph.add_edge(START, "speak").add_edge("speak", "gate")
    return graph.add_conditional_edges("gate", lambda s: "speak" if len(s["said"]) < TURNS else END)


def test_a_click_reads_only_what_is_live_and_the_record_grows_in_step(
    serve, sayso, sayso_database, monkeypatch
):
    bot = serve(conversation(), answers={"approve": True, "reject": False})
    case = Case(bot, "g", {"said": []})
    for version in range(1, TURNS - 1):
        replied = decide(bot, case.id, "approve", version).json()["questions"]
    assert [len(q["requested"]["said"]) for q in replied] == list(range(1, TURNS - 1))

    card, read, parse = case.card(), [], Question.model_validate_json
    with monkeypatch.context() as patch:
        patch.setattr(Question, "model_validate_json", lambda t: read.append(t) or parse(t))
        answer(bot, card, "Review")
    # The question that was answered, the next one, and the first, which gives the case its subject.
    assert {len(re.findall(r"turn\d-", text)) for text in read} == {0, 1, TURNS - 1, TURNS}

    case.press("Review")
    assert case["status"] == "done"
    assert [len(q["approved"]["said"]) for q in case["questions"]] == list(range(1, TURNS + 1))
    assert all("turn0-" in card.text for card in bot.cards(case.id))
    [(stored,)] = sql(sayso_database, RECORD_SIZE)
    assert stored < 4 * TURNS * TURN_SIZE  # with a copy in each event, it would be 16 times

    monkeypatch.setenv("DATABASE_URL", sayso_database)
    assert sayso("erase", "--case", case.id, "--yes").code == 0
    assert tables_with(sayso_database, words(1)[:40]) == set()


def test_a_webhook_and_a_repeated_effect_see_the_earlier_payloads(start_bot, receiver):
    def pay(state):
        library.ask("Begin?", {})
        library.ask("Pay?", {"memo": words(1) * 3})
        library.once("pay", lambda key: 1 / 0)

    hook = {"url": receiver.url, "secret_env": "HOOK_SECRET", "events": ["case.failed"]}
    bot = start_bot({**config(chain(dict, pay=pay)), "webhooks": [hook]})
    case = Case(bot, "g")
    case.press("Approve")
    case.press("Review")
    case.post("retry")
    assert words(1) in json.dumps(case["questions"][2]["requested"])
    assert words(1) in json.dumps([each.body for each in receiver.heard])


def test_a_large_input_is_masked_off_the_loop_that_acks(serve, monkeypatch):
    bot = serve(chain(dict, show=lambda state: {"yes": interrupt(state)}), redact=["token"])
    threads, begin = set(), Redactor.__init__

    async def the_loops_thread():
        return threading.get_ident()

    def noting(*args, **kwargs):
        threads.add(threading.get_ident())
        begin(*args, **kwargs)

    monkeypatch.setattr(Redactor, "__init__", noting)
    case = Case(bot, "g", {"rows": [{"token": f"sample-{n:08}"} for n in range(900)]})
    assert decide(bot, case.id, "approve").is_success
    assert "sample-0" not in bot.command(case.id, user=ANA).text
    assert threads and bot.run(the_loops_thread()) not in threads
