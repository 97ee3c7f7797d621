"""From a config's reference to a graph that Sayso can run."""

import asyncio
import contextlib
import difflib
import inspect
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel
from langgraph.store.memory import InMemoryStore

from sayso_bot.config import GraphConfig, NodeConfig
from sayso_bot.engines.errors import describe
from sayso_bot.engines.hosted import internals
from sayso_bot.engines.hosted.importing import import_object
from sayso_bot.engines.hosted.internals import Graph
from sayso_bot.engines.hosted.serde import Serde, serde_for
from sayso_bot.engines.hosted.sources import Sources
from sayso_bot.rules.errors import SetupError


class LoadedGraph:
    """A compiled graph, a builder or a factory."""

    shape: Graph  # for schemas and inspection; a factory makes another for each run
    sources: Sources  # of the shape

    def __init__(self, name: str, config: GraphConfig, folder: Path) -> None:
        self.name, self.config, self._folder = name, config, folder
        with self._blame("graph"):
            source, module = import_object(config.graph, folder)
            self._source = source.compile() if isinstance(source, StateGraph) else source
        self._default_serde = Serde(module.partition(".")[0], config.allow_types)
        self.needs_invoke = config.invoke  # a run that finds `ainvoke()` refused sets it too

    async def prepare(self) -> None:
        """Build it once, and refuse what could not be honoured later."""
        with self._blame("graph"):
            runtime = internals.server_runtime(InMemoryStore(), None, running=False)
            async with self.open({"configurable": {}}, runtime) as graph:
                self.shape = graph
            self._check_breakpoints()
        self.sources = Sources(self.shape, self._folder)
        self._default_serde.learn(self.shape)
        self.serde = serde_for(self.shape, self._default_serde)
        for path, node in self.config.nodes.items():
            with self._blame(f"nodes.{path}"):
                self._check_node(path, node)
        with self._blame("executed"):
            self._check_keys(filter(None, [self.config.executed]))

    @contextlib.asynccontextmanager
    async def open(self, config: RunnableConfig, runtime: Any) -> AsyncIterator[Graph]:
        async with contextlib.AsyncExitStack() as stack:
            made: Any = self._source
            if callable(self._source):
                arguments = _factory_arguments(made, config, runtime)
                made = made(*arguments.args, **arguments.kwargs)
            if inspect.isawaitable(made):
                made = await made
            elif hasattr(made, "__aenter__"):
                made = await stack.enter_async_context(made)
            elif hasattr(made, "__enter__"):
                made = stack.enter_context(made)
            if isinstance(made, StateGraph):
                made = made.compile()
            if not isinstance(made, Pregel):
                raise SetupError(
                    f"{self.config.graph} is not a graph, but {type(made).__name__}. "
                    "Name a compiled graph, a StateGraph, or a function that returns one."
                )
            yield made

    def sources_of(self, made: Graph) -> Sources:
        """Return the sources of the graph that was made.

        A factory may give each run other nodes.
        """
        return self.sources if made is self.shape else Sources(made, self._folder)

    def _check_breakpoints(self) -> None:
        for path, sub in self.shape.get_subgraphs(recurse=True):
            if isinstance(sub, Pregel) and (
                sub.interrupt_before_nodes or sub.interrupt_after_nodes
            ):
                raise SetupError(
                    f"the subgraph in {path.replace('|', '/')} has a static breakpoint, which "
                    "cannot be told from a crash. Call interrupt() in its node instead."
                )
        if self.config.durability == "exit" and self.shape.interrupt_after_nodes:
            raise SetupError(
                'durability "exit" keeps no record of the node that ran last, so interrupt_after '
                'cannot be honoured. Use "sync", "async" or interrupt_before.'
            )

    def _check_node(self, path: str, table: NodeConfig) -> None:
        """Refuse a node that the graph lacks. A misspelt one would silently lose its settings."""
        graph: Any = self.shape
        for name in path.split("/"):
            if not isinstance(graph, Pregel):
                break  # a subgraph that a function calls cannot be seen from here
            if name not in graph.nodes:
                nodes = [node for node in graph.nodes if not node.startswith("__")]
                close = difflib.get_close_matches(name, nodes, n=1) or nodes
                raise SetupError(f"the graph has no node {name}. Did you mean {', '.join(close)}?")
            graph = graph.nodes[name].bound
        written = [*table.on_approve, *table.on_reject]
        if written:
            self._check_has_breakpoint(path)
        written += () if table.edits_payload else table.editable
        self._check_keys(iter(written))
        self._check_keys(iter(table.show or () if "/" not in path else ()))
        if written and self.config.durability == "exit":
            raise SetupError(
                'durability "exit" keeps no record of the node that ran last, so an edit at a '
                'breakpoint could lose the graph\'s route. Use "sync" or "async", or drop '
                f"{'editable' if table.editable else 'on_approve and on_reject'}."
            )

    def _check_has_breakpoint(self, node: str) -> None:
        named = [*self.shape.interrupt_before_nodes, *self.shape.interrupt_after_nodes]
        if node not in named and "*" not in named:
            where = f"It has one at {', '.join(named)}." if named else "Use answers instead."
            raise SetupError(
                "on_approve and on_reject are written at a static breakpoint, and the graph has "
                f"none at this node. {where}"
            )

    def _check_keys(self, keys: Iterator[str]) -> None:
        known = self.shape.stream_channels_asis
        for key in keys:
            if not isinstance(known, str) and key not in known:
                raise SetupError(f"the state has no key {key}. Its keys are {', '.join(known)}.")

    @contextlib.contextmanager
    def _blame(self, key: str) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            cause = str(error) if isinstance(error, SetupError) else describe(error)
            raise SetupError(f"graphs.{self.name}.{key}: {cause}") from None


class Graphs:
    """The configured graphs, and those of follow-ups, which load when first needed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._imported: dict[tuple[str, str], LoadedGraph] = {}

    def add(self, name: str, config: GraphConfig) -> LoadedGraph:
        """Import it. Blocks, and is best done before any event loop runs."""
        key = name, config.graph
        if key not in self._imported:
            self._imported[key] = LoadedGraph(name, config, self._folder)
        return self._imported[key]

    def ready(self, name: str, config: GraphConfig) -> LoadedGraph | None:
        graph = self._imported.get((name, config.graph))
        return graph if hasattr(graph, "shape") else None

    async def get(self, name: str, config: GraphConfig) -> LoadedGraph:
        if graph := self.ready(name, config):
            return graph
        graph = await asyncio.to_thread(self.add, name, config)
        try:
            await graph.prepare()
        except SetupError:
            self._imported.pop((name, config.graph), None)
            raise
        return graph


def _factory_arguments(
    factory: Any, config: RunnableConfig, runtime: Any
) -> inspect.BoundArguments:
    signature = inspect.signature(factory)
    bound = signature.bind_partial()
    for name, parameter in signature.parameters.items():
        hint = f"{name} {parameter.annotation}".lower()
        needed = parameter.default is parameter.empty and parameter.kind not in (
            parameter.VAR_POSITIONAL,
            parameter.VAR_KEYWORD,
        )
        if name == "runtime" or "serverruntime" in hint:
            bound.arguments[name] = runtime
        elif name == "config" or "runnableconfig" in hint or needed:
            bound.arguments[name] = config
    return bound
