"""Work that goes on after a graph's end."""

from contextvars import ContextVar
from typing import Any

from langgraph.config import get_config

from sayso._host import FOLLOW_UP_PREFIX, current_host
from sayso._plain import fingerprint, plain

# Each run of a node has a context of its own, so the count starts afresh on a re-run.
_calls: ContextVar[int] = ContextVar("sayso_follow_ups", default=0)


def follow_up(graph: str, input: Any) -> None:
    """Queue a second case: exactly one for this call, however often the node re-runs.

    `graph` is a name from sayso.toml, or "module:attr", which inherits this case's channel and
    policy. `input` is passed on as JSON data. Works in sync and async nodes.
    """
    host = current_host()
    if host is None:
        raise RuntimeError(
            "sayso.follow_up works only in a graph that runs in Sayso. From your application or "
            "an Agent Server, start the second case with POST /api/cases and an id of your own."
        )
    if not isinstance(graph, str):
        raise TypeError('sayso.follow_up takes a name from sayso.toml or "module:attr".')
    metadata = get_config()["metadata"]
    # Task ids can change in a crash; node names, the step and a Send's position do not.
    nodes = [part.partition(":")[0] for part in metadata["langgraph_checkpoint_ns"].split("|")]
    place = [nodes, metadata["langgraph_step"], metadata["langgraph_path"], _calls.get(), graph]
    _calls.set(_calls.get() + 1)
    # A subgraph counts its steps from zero on each visit, so there the visit is named too.
    visit = metadata["langgraph_checkpoint_ns"].rpartition("|")[0]
    key = FOLLOW_UP_PREFIX + fingerprint([place, visit])[:16]
    host.follow_ups.setdefault(key, {"graph": graph, "input": plain(input)})
