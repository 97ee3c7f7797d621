"""Finds the functions of a loaded graph, for the reader of source: nodes, routers and tools."""

import contextlib
import logging
import typing
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool
from langgraph.prebuilt import ToolNode
from langgraph.pregel import Pregel

from sayso_bot.engines.hosted import internals
from sayso_bot.engines.hosted.internals import Graph
from sayso_bot.engines.hosted.wrappers import parts_of
from sayso_bot.rules import holds
from sayso_bot.rules.readings import Reading, Survey
from sayso_bot.setup import reader

log = logging.getLogger(__name__)

_DEEPEST = 8  # graphs and tools inside each other


class Sources:
    """What the source of one graph shows. Each node of the root graph is read when first needed."""

    def __init__(self, graph: Graph, folder: Path) -> None:
        self._graph, self._folder = graph, folder
        stops = [*graph.interrupt_before_nodes, *graph.interrupt_after_nodes]
        self._found = Survey(breakpoints=list(graph.nodes) if "*" in stops else stops)
        self._read_already: set[str] = set()
        self._tool_nodes: dict[tuple[str, ...], ToolNode] = {}  # by the path of the calling node

    def survey(self) -> Survey:
        for name in self._graph.nodes:
            self._read_node(name)
        return self._found

    def readings_in(self, node: str) -> list[Reading]:
        """Return the `interrupt()` calls of the node "parent/child", with those of its tools."""
        self._read_node(node.partition("/")[0])
        return [reading for reading in self._found.readings if reading.node == node]

    def tool_node_of(self, node: str) -> ToolNode | None:
        """Return the ToolNode that the node "parent/child" is, or that its code calls or builds."""
        self._read_node(node.partition("/")[0])
        return self._tool_nodes.get(tuple(node.split("/")))

    def asks_outside_its_tools(self, node: str, payload: Any) -> bool:
        """Say whether this payload can only have come from the node's own `interrupt()` calls."""
        asking = holds.fitting(self.readings_in(node), payload)
        return bool(asking) and all(reading.tool is None for reading in asking)

    def _read_node(self, name: str) -> None:
        if name in self._read_already or name not in self._graph.nodes:
            return
        try:
            self._visit_node(self._graph, name, _Place())
        except Exception as error:  # what was not read counts as "cannot tell"
            log.warning("Could not read the source of node %s: %s", name, type(error).__name__)
        self._read_already.add(name)

    def _visit_node(self, graph: Graph, name: str, place: "_Place") -> None:
        if not name.startswith("__"):
            inside = _Place((*place.path, name), (*place.graphs, graph), None, place.depth)
            self._found.nodes.append("/".join(inside.path))
            self._visit(graph.nodes[name].bound, inside, _surroundings(inside.graphs, name))

    def _visit(self, code: Any, place: "_Place", around: reader.Surroundings) -> None:
        if place.depth > _DEEPEST or any(code is graph for graph in place.graphs):
            return
        place = place._replace(depth=place.depth + 1)
        for part in parts_of(code):
            if isinstance(part, Pregel):
                for name in part.nodes:
                    self._visit_node(part, name, place)
            elif isinstance(part, ToolNode):
                self._tool_nodes[place.path] = part
                for tool in part.tools_by_name.values():
                    self._visit(tool, place, around)
            elif isinstance(part, BaseTool):
                self._found.tools.append(part.name)
                self._read(internals.function_of_tool(part), place._replace(tool=part.name), around)
            else:
                self._read(_function_in(part), place, around)

    def _read(self, function: Any, place: "_Place", around: reader.Surroundings) -> None:
        found = reader.read(function, around)
        for reading in found.readings:
            line = reading.line and reading.line._replace(file=self._short(reading.line.file))
            node = "/".join(place.path)
            placed = replace(reading, line=line, node=node, tool=place.tool)
            if placed not in self._found.readings:
                self._found.readings.append(placed)
        for mentioned in found.mentioned:
            if mentioned is ToolNode:  # it is built on each run, so an empty one stands for it
                self._tool_nodes.setdefault(place.path, ToolNode([]))
            for each in mentioned if type(mentioned) in (list, tuple) else [mentioned]:
                if any(isinstance(p, Pregel | ToolNode | BaseTool) for p in parts_of(each)):
                    self._visit(each, place, around)

    def _short(self, file: str) -> str:
        path = Path(file)
        return str(path.relative_to(self._folder) if path.is_relative_to(self._folder) else path)


class _Place(typing.NamedTuple):
    path: tuple[str, ...] = ()
    graphs: tuple[Graph, ...] = ()  # the root graph first
    tool: str | None = None
    depth: int = 0


def _function_in(code: Any) -> Any:
    """Return the function that LangGraph or LangChain has wrapped as a runnable."""
    if not isinstance(code, Runnable):
        return code
    return getattr(code, "func", None) or getattr(code, "afunc", None)


def _surroundings(graphs: Sequence[Graph], node: str) -> reader.Surroundings:
    """Collect the code that may read what a node stores, in its own graph and in those above."""
    routers: list[Any] = []
    others: list[Any] = []
    types: dict[str, Any] = {}
    for graph in graphs:
        builder = getattr(graph, "builder", None)
        for source, branches in getattr(builder, "branches", {}).items():
            is_own = graph is graphs[-1] and source == node
            functions = (_function_in(branch.path) for branch in branches.values())
            (routers if is_own else others).extend(functions)
        others += [_function_in(each.bound) for each in graph.nodes.values()]
        for schema in getattr(builder, "schemas", ()):
            with contextlib.suppress(Exception):  # an annotation may name what is not there
                types |= typing.get_type_hints(schema)
    return reader.Surroundings(routers, others, types)
