"""A thread's runs: what a resume inherits from them, and the receipts that Sayso leaves on them.

The server has no idempotency key and no compare-and-set. So each run of Sayso's carries a receipt
in its metadata: which pause it answers, how many answers to that pause came before it, and which
run was the thread's last when Sayso checked.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from sayso_bot.engines.server.client import UNDER_WAY, Json, Snapshot

_CASE, _GRAPH = "sayso_case", "sayso_graph"
_ANSWERS, _ATTEMPT, _AFTER = "sayso_answers", "sayso_attempt", "sayso_after"
# What a server adds to a run's `configurable`. A checkpoint's id would make a resume a fork.
_SERVERS_OWN = ("run_id", "thread_id", "graph_id", "assistant_id", "user-agent", "thread_ts")
_SERVERS_PREFIXES = ("__", "checkpoint_", "langgraph_", "langsmith-")


def under_way(runs: Sequence[Json]) -> Json | None:
    return next((run for run in runs if run["status"] in UNDER_WAY), None)


def that_paused(snapshot: Snapshot) -> Json | None:
    """Return the run that brought the thread to its checkpoint, or after an update, the last."""
    writer = (snapshot.state.get("metadata") or {}).get("run_id")
    if writer is None:
        return snapshot.runs[-1] if snapshot.runs else None
    return next((run for run in snapshot.runs if run["run_id"] == writer), None)


def is_marked(run: Json, marks: Mapping[str, str]) -> bool:
    own = {**_config(run).get("configurable", {}), "assistant_id": run["assistant_id"]}
    return all(own.get(key) == value for key, value in marks.items())


def case_of(run: Json) -> str | None:
    """Return the case for which Sayso made this run, or None if someone else made it."""
    return _metadata(run).get(_CASE)


def answering(runs: Sequence[Json], key: str, attempt: int = 0) -> list[Json]:
    """Return the runs in which Sayso has answered this pause, from this attempt on."""
    own = (run for run in runs if _metadata(run).get(_ANSWERS) == key)
    return [run for run in own if _metadata(run)[_ATTEMPT] >= attempt]


def next_attempt(runs: Sequence[Json], key: str) -> int:
    """Number the next answer to a pause. It is above 0 if the pause has refused an answer."""
    return max((_metadata(run)[_ATTEMPT] + 1 for run in answering(runs, key)), default=0)


def came_late(run: Json, runs: Sequence[Json]) -> bool:
    """Say whether another run came between Sayso's check of the thread and this run of its own."""
    earlier = runs[: runs.index(run)]
    return bool(earlier) and earlier[-1]["run_id"] != _metadata(run).get(_AFTER)


def context_of(run: Json) -> dict[str, Any]:
    context = run["kwargs"].get("context") or {}
    return {key: value for key, value in context.items() if key not in _SERVERS_OWN}


def next_run(
    snapshot: Snapshot, graph: str, case_id: str, key: str, attempt: int
) -> dict[str, Any]:
    """Return the settings of a run that carries on the one that paused, with Sayso's receipt.

    A resume inherits nothing by itself: it would run with any assistant, and an empty context.
    """
    paused = that_paused(snapshot)
    assert paused
    config, context = _config(paused), context_of(paused)
    configurable = {
        name: value
        for name, value in config.get("configurable", {}).items()
        if name not in _SERVERS_OWN and not name.startswith(_SERVERS_PREFIXES)
    }
    if not configurable.get("user_id"):  # the server's own is empty where it has no users
        configurable.pop("user_id", None)
    # The Python server copies each of the two into the other, and refuses a run that has both.
    if "langgraph_request_id" in config.get("configurable", {}) and context:
        context, configurable = {**configurable, **context}, {}
    tags = [tag for tag in config.get("tags") or () if tag.split(":")[0] != "sayso"]
    tags += ["sayso", f"sayso:graph:{graph}", f"sayso:case:{case_id}"]
    limits = {n: config[n] for n in ("recursion_limit", "max_concurrency") if n in config}
    receipt = {_ANSWERS: key, _ATTEMPT: attempt, _AFTER: snapshot.runs[-1]["run_id"]}
    return {
        "assistant_id": paused["assistant_id"],
        "config": {**limits, "tags": tags, "configurable": configurable},
        "context": context or None,
        "metadata": {**_metadata(paused), _CASE: case_id, _GRAPH: graph, **receipt},
        "interrupt_before": paused["kwargs"].get("interrupt_before"),
        "interrupt_after": paused["kwargs"].get("interrupt_after"),
        "durability": "sync",  # a step that has used the answer is saved before the next begins
    }


def _config(run: Json) -> Json:
    return run["kwargs"].get("config") or {}


def _metadata(run: Json) -> Json:
    return run.get("metadata") or {}
