"""Threads that something else touches: adoption, and the world moving behind a card."""

import pytest
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.types import Command, interrupt

from tests.graphs.driving import ANY, Case, deploy, sections
from tests.graphs.samples import agents, asking, chain, dialects, do, fan, shapes
from tests.support import ANA, kinds


def three_questions(state):
    do([interrupt(name) for name in "abc"])


GRAPHS = {
    **ANY,
    "two_nodes": shapes.two_nodes(),
    "parallel": shapes.parallel(),
    "subgraph": shapes.subgraph(),
    "three": chain(three=three_questions),
    "nested_three": chain(child=chain(three=three_questions).compile()),
    "gated": dialects.gated(interrupt_before=["settle"]),
    "agent": agents.agent("batched", [agents.PAY]),
}
ACCEPT = Command(resume=[{"type": "accept"}])


@pytest.fixture
def saver(bot, database):
    with PostgresSaver.from_conn_string(database) as own:
        yield own


@pytest.fixture
def own(saver):
    """`own(name, thread_id)` is that graph as the user's own process runs it."""

    def graph(name, thread_id):
        made = GRAPHS[name].compile() if hasattr(GRAPHS[name], "compile") else GRAPHS[name]
        return made.copy({"checkpointer": saver}).with_config(thread_id=thread_id)

    return graph


def on(thread_id):
    return {"configurable": {"thread_id": thread_id}}


def adopt(bot, graph, thread_id, **body):
    return bot.api("POST", "/api/cases", {"graph": graph, "thread_id": thread_id, **body})


@pytest.mark.parametrize(
    ("graph", "clicks", "effects"),
    [
        ("two_nodes", 2, ["a paid 5", "b paid 5"]),
        ("parallel", 2, ["a paid 5", "b paid 5"]),
        ("subgraph", 2, ["a paid 5", "b paid 5"]),
        ("gated", 1, ["assessed", "paid 5 after ['assessed']"]),
        ("agent", 1, ["paid 5"]),
    ],
)
def test_a_thread_is_adopted_on_its_first_turn(bot, own, graph, clicks, effects):
    thread = f"first-{graph}"
    own(graph, thread).invoke(agents.HELLO if graph == "agent" else {"amount": 5})
    case = Case(bot, graph, thread_id=thread)
    assert (case.id, case["thread_id"], kinds(bot, case.id)[0]) == (thread, thread, "adopted")
    for _ in range(clicks):
        case.press("Approve")
    assert (case["status"], sorted(case.done)) == ("done", effects)
    assert own(graph, thread).get_state(on(thread)).tasks == ()


def test_a_thread_is_adopted_on_its_tenth_turn(bot, own):
    graph = own("two_nodes", "tenth")
    for step in [{"amount": 5}, ACCEPT, ACCEPT] * 9 + [{"amount": 5}, ACCEPT]:
        graph.invoke(step)
    case = Case(bot, "two_nodes", thread_id="tenth")
    assert (case.asks, len(case.done)) == (["b"], 19)
    case.press("Reject")
    assert (case["status"], case.done[19:]) == ("done", ["b refused"])
    assert len(case["values"]["log"]) == 20


@pytest.mark.parametrize("graph", ["three", "nested_three"])
def test_an_answer_that_the_users_process_gave_is_not_used_again(bot, own, graph):
    own(graph, graph).invoke({})
    own(graph, graph).invoke(Command(resume="mine"))
    case = Case(bot, graph, thread_id=graph)
    case.press("Approve", on="b")
    case.press("Reject", on="c")
    assert case.done == [["mine", True, False]]


def test_what_cannot_be_adopted_says_why(bot, own):
    def refusal(*arguments, **body):
        response = adopt(bot, *arguments, **body)
        return response.status_code, response.json().get("error")

    for step in {}, ACCEPT, ACCEPT:
        own("two_nodes", "ended").invoke(step)
    own("two_nodes", "user:7").invoke({})
    assert refusal("two_nodes", "unknown") == (404, "not_found")
    assert refusal("two_nodes", "ended") == (409, "not_paused")
    assert refusal("gated", "user:7", id="T-7") == (409, "not_paused")
    assert refusal("two_nodes", "user:7", id="T-7") == (201, None)
    assert refusal("two_nodes", "user:7", id="T-7") == (200, None)
    assert refusal("two_nodes", "user:7", id="T-8") == (409, "thread_taken")
    assert refusal("two_nodes", "user:7", input={}) == (409, "thread_taken")


def test_an_adopted_case_restarts_only_with_input_and_on_a_new_thread(bot, own):
    own("two_nodes", "again").invoke({})
    case = Case(bot, "two_nodes", thread_id="again")
    assert case.post("restart").status_code == 422
    case.post("restart", {"input": {"amount": 1}})
    assert (case["thread_id"], case.asks) == ("again:2", ["a"])


def test_a_new_case_never_runs_on_a_thread_that_was_there_before(bot, own):
    own("two_nodes", "taken:1").invoke({})
    case = Case(bot, "two_nodes", id="taken")
    assert (case["status"], case["values"], case.card().buttons) == ("failed", {}, ["Cancel"])
    assert "not this case's" in case["error"]


CHANGES = {
    "update": lambda graph, thread: graph.update_state(on(thread), {"amount": 9}),
    "new input": lambda graph, thread: graph.invoke({"amount": 9}),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("graph", ["two_nodes", "subgraph", "gated"])
def test_a_thread_that_was_changed_asks_anew(bot, own, graph, change):
    case = Case(bot, graph)
    card = case.card()
    CHANGES[change](own(graph, case["thread_id"]), case["thread_id"])
    before = case.done
    case.press("Approve")

    assert "changed or answered outside Sayso" in card.text
    if change == "update" and graph != "gated":  # an update erases an interrupt
        assert (case["status"], case.done) == ("failed", before)
        case.press("Retry")
    assert (case.done, card.buttons) == (before, [])
    assert (case["status"], case["values"]["amount"]) == ("waiting", 9)
    case.press("Approve")
    assert len(case.done) == len(before) + 1


def test_an_answer_from_outside_does_not_move_the_click_to_the_next_question(bot, own):
    case = Case(bot, "three")
    own("three", case["thread_id"]).invoke(Command(resume="mine"))
    case.press("Approve")
    assert [(q["title"], q["status"]) for q in case["questions"]] == [
        ("a", "withdrawn"),
        ("b", "open"),
    ]


def test_a_thread_that_was_finished_outside_fails_visibly(bot, own):
    case = Case(bot, "gated")
    own("gated", case["thread_id"]).invoke(None)
    case.press("Approve")
    assert (case["status"], len(case.done)) == ("failed", 2)
    assert "It asks nothing now" in case.card().text
    case.press("Retry")
    assert (case["status"], len(case.done)) == ("done", 2)


@pytest.mark.parametrize("graph", ["two_nodes", "gated"])
def test_a_deleted_thread_fails_and_never_starts_again_by_itself(bot, saver, graph):
    case = Case(bot, graph)
    before = case.done
    saver.delete_thread(case["thread_id"])
    for button in "Approve", "Retry":
        case.press(button)
        assert (case["status"], case.done) == ("failed", before)
        assert "have been deleted" in case.card().text
    case.post("restart")
    assert case["status"] == "waiting"


def paying(state):
    return {"log": [do("PAID")]}


def hidden(child):
    graphs = {"child": child}
    return lambda state: graphs["child"].invoke(state)


def hidden_async(child):
    graphs = {"child": child}

    async def call(state):
        return await graphs["child"].ainvoke(state)

    return call


def inner(name):
    return chain(**{name: asking("a")}).compile()


RENAMED = {
    "root": lambda name: chain(**{name: asking("a")}, pay=paying),
    "parallel": lambda name: fan(**{name: asking("a")}, other=lambda state: {}),
    "subgraph": lambda name: chain(child=inner(name), pay=paying),
    "called": lambda name: chain(child=hidden(inner(name)), pay=paying),
    "awaited": lambda name: chain(child=hidden_async(inner(name)), pay=paying),
    "gate": lambda name: chain(**{name: paying}).compile(interrupt_before=[name]),
}


@pytest.mark.parametrize("durability", ["any", "exit"])
@pytest.mark.parametrize("place", RENAMED)
def test_a_renamed_node_fails_and_asks_anew_once_it_is_back(run, place, durability):
    case = run(RENAMED[place]("review"), section=durability)
    deploy(RENAMED[place]("check"))
    case.press("Approve")
    assert (case["status"], case.done) == ("failed", [])
    assert "stands at node review" in case.card().text

    deploy(RENAMED[place]("review"))
    case.press("Retry")
    assert (case["status"], case.done) == ("waiting", [])
    case.press("Approve")
    assert case["status"] == "done"


@pytest.mark.parametrize("durability", ["any", "async", "exit"])
@pytest.mark.parametrize("nested", [False, True])
def test_a_node_that_no_longer_asks_does_not_carry_a_rejected_case_on(run, nested, durability):
    def graph(node):
        return chain(review=chain(ask=node).compile() if nested else node, pay=paying)

    case = run(graph(asking("a")), section=durability)
    deploy(graph(lambda state: {}))
    case.press("Reject")
    assert (case["status"], case.done) == ("failed", [])
    assert "without taking the answer" in case["error"]


def test_a_deploy_that_changes_what_the_buttons_mean_asks_anew(start_bot):
    graph = dialects.hearing("Go on?")
    bot = start_bot(sections({"g": graph}))
    case = Case(bot, "g")
    answers = {"approve": "yes", "reject": "no"}
    bot.restart_bot(sections({"g": (graph, {"nodes": {"confirm": {"answers": answers}}})}))
    bot.click(case.card(), "Approve", user=ANA)
    assert (case.done, [q["status"] for q in case["questions"]]) == ([], ["withdrawn", "open"])
    case.press("Approve")
    assert case.done == ["'yes'"]
