"""What runs in plain LangGraph runs here, at a cost in step with its size."""

import re
import threading
import time

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, wrap_model_call
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.encrypted import EncryptedSerializer
from langgraph.graph import END
from langgraph.types import interrupt

import sayso
from sayso_bot.cases import advancing, deciding
from sayso_bot.slack import drawing
from tests.graphs.driving import ANY, Case
from tests.graphs.samples import agents, asking, chain, confirm, do, failing, fan, shapes
from tests.support import ANA, CHANNEL, config, kinds, sql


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
    "invoked": (ANY["any"], {"invoke": True}),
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


def approve_together(bot, database, case):
    hold = "insert into sayso.leases values (%s, %s, 'answer', -1, now(), now() + '1 hour')"
    sql(database, hold, [case.id, case["graph"]])  # as if a run were under way meanwhile
    for question in case["questions"]:
        body = {"action": "approve", "expected_version": question["version"]}
        assert bot.api("POST", f"/api/cases/{case.id}/decision", body, user=ANA).is_success
    sql(database, "update sayso.leases set token = null, until = now()")
    bot.settle()


@pytest.mark.parametrize("section", ["any", "exit", "invoked"])
def test_a_branch_that_raises_does_not_cut_off_one_that_pays(bot, run, database, section):
    raise_once, has_raised = failing(), threading.Event()

    def raises(state):
        answer = confirm("a")
        has_raised.set()
        raise_once()
        return {"log": [do(answer)]}

    def pays(state):
        answer = confirm("b")
        has_raised.wait(10)
        time.sleep(0.2)  # long enough for LangGraph to cancel it
        return {"log": [do(answer)]}

    case = run(fan(a=raises, b=pays), section=section)
    approve_together(bot, database, case)
    assert (case["status"], case.done) == ("failed", ["b paid 5"])
    assert kinds(bot, case.id).count("resumed") == 2
    case.post("retry")
    assert (case["status"], case.done) == ("done", ["b paid 5", "a paid 5"])


def test_a_node_may_give_a_stored_item_a_time_to_live(run, database):
    case = run(chain(keep=lambda state, runtime: runtime.store.put(("shop",), "k", {}, ttl=5)))
    assert case["status"] == "done"
    assert sql(database, "select ttl_minutes from public.store where prefix = 'shop'") == [(5,)]


@pytest.mark.faults
def test_answers_that_are_ready_go_to_the_graph_together(bot, run, database):
    entered = []

    def branch(name):
        return lambda state: entered.append(name) or asking(name)(state)

    case = run(fan(**{f"n{number}": branch(f"n{number}") for number in range(20)}))
    approve_together(bot, database, case)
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


@pytest.mark.parametrize("where", ["a click", "a job"])
def test_a_fault_in_a_click_or_a_job_is_logged_with_its_frames(run, monkeypatch, caplog, where):
    case, raise_once = run(chain(ask=asking("a"))), [ValueError(f"card {4000_1234_1234}")]
    module, name = (deciding, "decide") if where == "a click" else (drawing._Drawing, "all_copies")
    real = getattr(module, name)

    def raising(*args, **kwargs):
        if raise_once:
            raise raise_once.pop()
        return real(*args, **kwargs)

    monkeypatch.setattr(module, name, raising)
    response = case.press("Approve")
    [record] = [record for record in caplog.records if hasattr(record, "traceback")]
    assert "in raising" in record.traceback
    assert "400012341234" not in record.traceback + caplog.text
    if where == "a click":
        assert re.search(r"\b[0-9a-f]{8}\b", record.getMessage())[0] in response.private[0].text
    else:
        case.bot.advance_clock("1m")
        assert case.card().buttons == []


def test_a_follow_up_cannot_be_a_graph_that_runs_in_an_application(start_bot):
    settings = config(chain(hand_on=lambda state: sayso.follow_up("chat", {"amount": 5})))
    settings["graphs"]["chat"] = {"runs_in": "app", "channel": CHANNEL, "approvers": [ANA]}
    bot = start_bot(settings)
    [follow_up] = Case(bot, "g")["follow_ups"]
    assert "cannot be a follow-up" in bot.case(follow_up["id"])["error"]


def test_a_handled_error_is_kept_alive_until_the_run_ends(run):
    """LangGraph knows it by its `id()`, and loses a later interrupt that gets the same one."""
    case = run(shapes.watching_a_handled_error())
    case.press("Approve")
    assert case.done == ["alive"]
