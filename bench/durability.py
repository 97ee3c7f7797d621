"""What each durability mode costs: checkpoints written, and time per run.

The real bot runs a chain of nodes that do nothing, with a question in its middle, so a case is two
runs. Slack, jobs and the API are outside what is timed.
"""

import argparse
import os
import platform
import time
from collections import defaultdict
from statistics import median, quantiles
from typing import Any, TypedDict, get_args
from unittest.mock import patch

import psycopg
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from sayso_bot.config import Durability
from sayso_bot.engines.hosted.engine import HostedEngine
from sayso_bot.postgres import throwaway_cluster
from sayso_bot.testing import Client

MODES = get_args(Durability)
SHAPES = {"short": (4, 100), "long": (40, 100), "heavy": (40, 100_000)}  # nodes, bytes of state
_APPROVER = "U0BENCH"
_WARM_UP = 3
_STORED = """select count(*) filter (where is_checkpoint), sum(bytes) from (
    select thread_id, true is_checkpoint, pg_column_size(t.*) bytes from checkpoints t
    union all select thread_id, false, pg_column_size(t.*) from checkpoint_blobs t
    union all select thread_id, false, pg_column_size(t.*) from checkpoint_writes t
) stored where thread_id = %(thread)s"""


class State(TypedDict, total=False):
    data: bytes
    approved: bool


def _chain(nodes: int, size: int) -> Any:
    async def work(state: State) -> State:
        return {"data": os.urandom(size)}  # which Postgres cannot compress

    async def ask(state: State) -> State:
        return {"approved": interrupt("Go on?")}

    steps = [(f"n{n}", ask if n == nodes // 2 else work) for n in range(nodes)]
    return StateGraph(State).add_sequence(steps).add_edge(START, "n0")


short, long, heavy = (_chain(*shape) for shape in SHAPES.values())


def measure(url: str, cases: int) -> None:
    seconds: dict[str, list[float]] = defaultdict(list)
    run = HostedEngine.run

    async def timed(engine: Any, *args: Any) -> Any:
        began = time.perf_counter()
        outcome = await run(engine, *args)
        seconds[engine._loaded.name].append(time.perf_counter() - began)
        return outcome

    policy = {"channel": "C0BENCH", "approvers": [_APPROVER]}
    sections = {
        f"{shape}-{mode}": {"graph": f"bench.durability:{shape}", "durability": mode, **policy}
        for shape in SHAPES
        for mode in MODES
    }
    print(f"{'nodes':>5} {'state, B':>9}  mode   checkpoints  stored, kB  ms a run  quartiles")
    with patch.object(HostedEngine, "run", timed), Client({"graphs": sections}, url) as bot:
        for shape, (nodes, size) in SHAPES.items():
            # In turns, so that a change in the machine's load falls on every mode.
            for number in range(_WARM_UP + cases):
                for mode in MODES:
                    _one_case(bot, f"{shape}-{mode}", f"{shape}-{mode}-{number}")
            for mode in MODES:
                runs = seconds[f"{shape}-{mode}"][2 * _WARM_UP :]
                each = [500 * (a + b) for a, b in zip(runs[::2], runs[1::2], strict=True)]
                low, _, high = quantiles(each)
                with psycopg.connect(url) as conn:
                    [(count, stored)] = conn.execute(_STORED, {"thread": f"{shape}-{mode}-0:1"})
                print(
                    f"{nodes:>5} {size:>9,}  {mode:<6} {count:>11} {stored / 1000:>11,.0f} "
                    f"{median(each):>9.1f}  {low:.1f}-{high:.1f}",
                    flush=True,
                )


def _one_case(bot: Client, graph: str, case_id: str) -> None:
    bot.start(graph, {}, id=case_id)
    decision = {"action": "approve", "expected_version": 1}
    bot.api("POST", f"/api/cases/{case_id}/decision", decision, user=_APPROVER).raise_for_status()
    bot.settle()
    if (case := bot.case(case_id))["status"] != "done":
        raise SystemExit(f"{case_id} is {case['status']}: {case['error']}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.durability", description=__doc__)
    parser.add_argument("--cases", type=int, default=20, help="of each graph in each mode")
    cases = parser.parse_args().cases
    if cases < 2:
        parser.error("--cases must be at least 2")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with throwaway_cluster(print, durable=True) as cluster:
        measure(cluster.ensure_database("durability"), cases)


if __name__ == "__main__":
    main()
