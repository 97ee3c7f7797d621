"""Sees through the runnables that LangChain wraps around a node."""

import contextlib
import inspect
from collections.abc import Iterator
from typing import Any

from langchain_core.runnables import Runnable, RunnableSequence
from langchain_core.tools import BaseTool
from langgraph.prebuilt import ToolNode
from langgraph.pregel import Pregel


def parts_of(code: Any) -> Iterator[Any]:
    """Yield what a runnable is made of, without wrappers such as `with_config`."""
    if not issubclass(type(code), Runnable) or isinstance(code, Pregel | ToolNode | BaseTool):
        yield code
        return
    held = vars(code)
    inner = code.steps if isinstance(code, RunnableSequence) else held.get("steps", [])
    inner = [*inner, *filter(None, map(held.get, ["bound", "runnable", "default"]))]
    inner += [*held.get("fallbacks", ()), *held.get("steps__", {}).values()]
    inner += [branch for _, branch in held.get("branches", ())]
    for part in inner:
        yield from parts_of(part)
    if not inner:
        yield code


def tool_node_in(code: Any) -> ToolNode | None:
    """Return the ToolNode that a node is, wraps, or calls from a function of its own."""
    for part in parts_of(code):
        function = getattr(part, "func", None) or getattr(part, "afunc", None)
        owner = getattr(function, "__self__", None)  # as in add_node("tools", tools.invoke)
        named = (inner for each in _named_by(function) for inner in parts_of(each))
        if found := next((x for x in (part, owner, *named) if isinstance(x, ToolNode)), None):
            return found
    return None


def _named_by(function: Any) -> list[Any]:
    if not inspect.isfunction(function):
        return []
    with contextlib.suppress(ValueError):  # a variable of its closure has no value yet
        found = inspect.getclosurevars(function)
        return [*found.nonlocals.values(), *found.globals.values()]
    return []
