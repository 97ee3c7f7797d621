"""Sees through the runnables that LangChain wraps around a node."""

from collections.abc import Iterator
from typing import Any

from langchain_core.runnables import Runnable, RunnableSequence
from langchain_core.tools import BaseTool
from langgraph.prebuilt import ToolNode
from langgraph.pregel import Pregel


def parts_of(code: Any) -> Iterator[Any]:
    """What a runnable is made of, without wrappers such as `with_config` and `with_fallbacks`."""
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
