"""What runs in plain LangGraph runs here, at a cost in step with its size."""

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, wrap_model_call
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.encrypted import EncryptedSerializer
from langgraph.graph import END
from langgraph.types import interrupt

from sayso_bot.cases import advancing
from tests.graphs.driving import ANY, Case
from tests.graphs.samples import agents, asking, chain, do, failing, fan
from tests.support import ANA, sql


@wrap_model_call
def sync_only(request, handler):
    return handler(request)


class Reversing:
    """A sample cipher, which is enough to show that the graph's own serializer is used."""

    def encrypt(self, plaintext):
        return "reversed", plaintext[::-1]

    def decrypt(self, ciphername, ciphertext):
        return ciphertext[::-1]


CHILD = chain(pay=asking("a")).compile()


async def invokes_a_subgraph(state):
    return CHILD.invoke({})


GRAPHS = {
    **ANY,
    "sync_middleware": create_agent(
        agents.Scripted(turns=[[agents.PAY]]),
        [agents.pay],
        middleware=[sync_only, HumanInTheLoopMiddleware({"pay": True})],
    ),
    "encrypted": chain(pay=asking("a")).compile(
        InMemorySaver(serde=EncryptedSerializer(Reversing()))
    ),
}


def test_an_agent_with_sync_middleware_runs(bot):
    case = Case(bot, "sync_middleware", agents.HELLO)
    case.press("Approve")
    assert (case["status"], case.done) == ("done", ["paid 5"])


def test_an_async_node_may_invoke_a_subgraph(run):
    case = run(chain(outer=invokes_a_subgraph))
    case.press("Approve")
    assert (case["status"], case.done) == ("done", ["a paid 5"])


def test_a_graphs_own_serializer_is_used(bot, database):
    case = Case(bot, "encrypted")
    case.press("Approve")
    assert (case["status"], case["values"]["log"]) == ("done", ["a paid 5"])
    for table in "checkpoint_blobs", "checkpoint_writes":
        query = f"select type from public.{table} where thread_id = %s and channel = 'log'"
        types = {type for (type,) in sql(database, query, [case["thread_id"]])}
        assert types - {"empty"} == {"msgpack+reversed"}


@pytest.mark.parametrize("durability", ["any", "async", "exit"])
def test_retry_after_an_edge_raised_does_not_skip_the_work(run, durability):
    raise_once = failing()
    graph = chain(ask=lambda state: {"log": [str(bool(interrupt("Go ahead?")))]})
    graph.add_node("pay", lambda state: {"log": [do("paid")]})
    graph.add_conditional_edges("ask", lambda state: raise_once() or "pay", ["pay", END])
    case = run(graph, section=durability)
    case.press("Approve")
    assert case["status"] == "failed"
    case.press("Retry")
    assert (case["status"], case["values"]["log"]) == ("done", ["True", "paid"])


def test_answers_that_are_ready_go_to_the_graph_together(bot, run, database):
    entered = []

    def branch(name):
        return lambda state: entered.append(name) or asking(name)(state)

    case = run(fan(**{f"n{number}": branch(f"n{number}") for number in range(20)}))
    hold = "insert into sayso.leases values (%s, 'any', 'answer', -1, now(), now() + '1 hour')"
    sql(database, hold, [case.id])  # as if a run were under way while the answers come in
    for question in case["questions"]:
        body = {"action": "approve", "expected_version": question["version"]}
        assert bot.api("POST", f"/api/cases/{case.id}/decision", body, user=ANA).is_success
    sql(database, "update sayso.leases set token = null, until = now()")
    bot.settle()
    assert (case["status"], len(case.done), len(entered)) == ("done", 20, 40)


def test_a_loop_redraws_each_card_only_a_few_times(bot, run):
    graph = chain(ask=asking("a"))
    graph.add_conditional_edges("ask", lambda state: END if len(state["log"]) == 12 else "ask")
    case, before = run(graph), len(bot.slack.calls)
    for _ in range(12):
        case.press("Approve")
    updates = [call for call in bot.slack.calls[before:] if call.method == "chat.update"]
    assert case["status"] == "done"
    assert len(updates) <= 12 * 2


def test_a_fault_of_saysos_own_is_logged_under_a_reference(run, monkeypatch, caplog):
    def raising(*_):
        raise ValueError(f"the card number is {4000_1234_1234}")

    monkeypatch.setattr(advancing, "outcome_of", raising)
    case = run(chain(ask=asking("a")))
    reference = case["error"].split()[-1].rstrip(".")
    [record] = [record for record in caplog.records if reference in record.getMessage()]
    assert "in raising" in record.traceback
    assert "400012341234" not in record.traceback + caplog.text + case.card().text
