"""From a line of config to a graph."""

import contextlib
import sys

import pytest
from langchain_core.runnables import RunnableConfig
from langgraph.store.memory import InMemoryStore
from langgraph_sdk.runtime import ServerRuntime

from sayso_bot.config import parse_config
from sayso_bot.engines.hosted.loading import Graphs
from sayso_bot.rules.errors import SetupError
from tests.graphs.driving import Case, sections
from tests.graphs.samples import asking, chain, dialects, do, shapes

SOURCE = """
from tests.graphs.samples import asking, chain
graph = chain({name}=asking("a"))
"""
entered = []


def builder():
    return chain(ask=asking("a"))


def with_config(config):
    entered.append(config["configurable"].get("thread_id"))
    return builder().compile()


def with_runtime(rt: ServerRuntime):
    entered.append(rt.execution_runtime and rt.execution_runtime.context)
    return builder()


async def with_both(runtime: ServerRuntime, settings: RunnableConfig, retries=3):
    assert (runtime.store is not None, "configurable" in settings, retries) == (True, True, 3)
    return builder()


@contextlib.contextmanager
def managed():
    yield builder()


@contextlib.asynccontextmanager
async def async_managed(config):
    entered.append("open")
    yield chain(ask=lambda state: entered.append("node") or asking("a")(state))
    entered.append("closed")


def remembering(state, runtime):
    earlier = runtime.store.get(("shop",), "last")
    runtime.store.put(("shop",), "last", {"amount": state["amount"]})
    do(earlier and earlier.value)


OWN_STORE = InMemoryStore()
SOURCES = {
    "compiled": builder().compile(),
    "builder": builder(),
    "configured": builder().compile().with_config(recursion_limit=5),
    **{f.__name__: f for f in (with_config, with_runtime, with_both, managed, async_managed)},
    "no_arguments": builder,
}
GRAPHS = {
    **SOURCES,
    "store": chain(remember=remembering),
    "own_store": chain(remember=remembering).compile(store=OWN_STORE),
}


@pytest.mark.parametrize("source", SOURCES)
def test_graphs_builders_and_factories_run(bot, source):
    entered.clear()
    case = Case(bot, source, context={"shop": 1})
    case.press("Approve")
    assert (case["status"], case.done) == ("done", ["a paid 5"])
    each_run = {
        "with_config": [case["thread_id"]],
        "with_runtime": [{"shop": 1}],
        "async_managed": ["open", "node", "closed"],
    }
    assert entered == each_run.get(source, []) * 2


def test_a_graph_gets_a_store_that_lasts_unless_it_brings_its_own(bot):
    seen = [
        Case(bot, graph, {"amount": n}).done for n, graph in enumerate(["store", "own_store"] * 2)
    ]
    assert seen == [[None], [None], [{"amount": 0}], [{"amount": 1}]]
    assert OWN_STORE.get(("shop",), "last").value == {"amount": 3}


@pytest.fixture
def load(tmp_path, monkeypatch):
    """`load(graph, files, **keys)`, in a project folder whose modules are forgotten afterwards."""
    monkeypatch.setattr(sys, "path", list(sys.path))

    async def loading(graph, files=None, **keys):
        for name, text in (files or {}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        section = parse_config(sections({"g": (graph, keys)}), tmp_path).graphs["g"]
        return (await Graphs(tmp_path).get("g", section)).shape

    yield loading
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


async def test_files_and_modules_load_under_the_names_that_the_user_gives_them(load):
    files = {
        "flow.py": SOURCE.format(name="top"),
        "other/flow.py": SOURCE.format(name="namesake"),
        "email.py": SOURCE.format(name="shadow"),
        "src/shop/__init__.py": "",
        "src/shop/parts.py": SOURCE.format(name="packaged"),
        "src/shop/agent.py": "from .parts import graph",
        "src/bare/parts.py": SOURCE.format(name="without_init"),
        "src/bare/flow.py": "from .parts import graph",
    }
    for reference, node in [
        ("./flow.py:graph", "top"),
        ("flow:graph", "top"),
        ("other/flow.py:graph", "namesake"),
        ("./email.py:graph", "shadow"),
        ("./src/shop/agent.py:graph", "packaged"),
        ("./src/bare/flow.py:graph", "without_init"),
    ]:
        assert node in (await load(reference, files)).nodes
    assert "shop.agent" in sys.modules
    assert not hasattr(sys.modules["email"], "graph")


@pytest.mark.parametrize(
    ("reference", "text", "message"),
    [
        ("./bad.py:graph", "\nimport absent", r"No module named 'absent' \(bad.py, line 2\)"),
        ("bad:graph", "\n\n1 / 0", r"importing bad failed: ZeroDivision.* \(bad.py, line 3\)"),
        ("./bad.py:graph", "\ndef (", r"SyntaxError: .* \(bad.py, line 2\)"),
        ("./bad.py:graph", "import sys\nsys.exit(1)", r"SystemExit: 1 \(bad.py, line 2\)"),
        ("./bad.py:graph", "def graph():\n  {}['key']", r"KeyError: 'key' \(bad.py, line 2\)"),
        ("./bad.py:graph", "def graph():\n  raise SystemExit", r"SystemExit \(bad.py, line 2\)"),
        ("./bad.py:graph", "graph = 3", "is not a graph, but int"),
        ("./bad.py:grahp", "graph = 3", "has no grahp"),
        ("./bad.py", "", 'must be "./file.py:attr" or "module:attr"'),
        ("./absent.py:graph", "", "does not exist. The path is relative to"),
        ("absent:graph", "", "No module named 'absent'"),
    ],
)
async def test_what_cannot_be_loaded_names_the_cause(load, reference, text, message):
    with pytest.raises(SetupError, match=rf"^graphs\.g\.graph: .*{message}"):
        await load(reference, {"bad.py": text})


@pytest.mark.parametrize(
    ("graph", "keys", "message"),
    [
        (chain(child=dialects.gated(interrupt_before=["settle"])), {}, "in child has a static"),
        (dialects.gated(interrupt_after=["assess"]), {"durability": "exit"}, "cannot be honoured"),
        (
            builder(),
            {"nodes": {"aks": {}}},
            "nodes.aks: the graph has no node aks. Did you mean ask",
        ),
        (shapes.subgraph(), {"nodes": {"child/c": {}}}, "has no node c"),
        (builder(), {"nodes": {"ask": {"editable": ["sum"]}}}, "the state has no key sum"),
        (
            builder(),
            {"durability": "exit", "nodes": {"ask": {"editable": "amount"}}},
            "drop editable",
        ),
        (builder(), {"executed": "paid"}, "executed: the state has no key paid"),
    ],
)
async def test_what_could_not_be_honoured_is_refused_at_the_start(load, graph, keys, message):
    with pytest.raises(SetupError, match=message):
        await load(graph, **keys)
