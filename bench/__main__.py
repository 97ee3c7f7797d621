"""Sayso and the direct handler, side by side."""

import argparse
import asyncio
import itertools
import os
import platform
from statistics import median, quantiles

import uvloop

from bench import scale
from bench.agents import RATE, THINKS, crowd, steady
from bench.sides import AT_ONCE, Side, Timings, side
from sayso_bot.postgres import Cluster, throwaway_cluster

_WARM_UP = 100
_WATCHED = 100  # seconds


def row(name: str, *cells: str) -> None:
    print(f"{name:<34}" + "".join(f"{cell:>14}" for cell in cells), flush=True)


async def agents(cluster: Cluster, options: argparse.Namespace) -> None:
    results = []
    for name in "direct", "sayso":
        async with side(name, cluster) as bot:
            await bot.under_load(_WARM_UP)
            results.append(await steady(bot))
    (their_rate, their_time), (rate, time) = results
    print(f"\n{RATE} cases a second, each {THINKS} s in a model call")
    row("", "direct", "Sayso", "ratio", "goal")
    row("cases a second", f"{their_rate:.2f}", f"{rate:.2f}", f"{rate / their_rate:.2f}", "≥ 0.95")
    times = f"{1000 * their_time:.1f}", f"{1000 * time:.1f}", f"{time / their_time:.2f}"
    row("click to effect elsewhere, ms", *times, "≤ 4")


async def waiting(cluster: Cluster, options: argparse.Namespace) -> None:
    print("\n1,000 runs waiting at once; the goal is at most 25 connections and 400 MB")
    row("", "runs", "connections", "MB")
    for label, graph in ("async nodes", "bench"), ("sync nodes", "sync"):
        async with side("sayso", cluster) as sayso:
            runs, connections, resident = await crowd(sayso, graph, 1000, thinks=60)
        row(label, str(runs), str(connections), f"{resident:.0f}")


async def one_round(bot: Side, cases: int) -> dict[str, float]:
    loaded, idle = await bot.under_load(cases), await bot.idle(40)
    return {
        "rate": cases / loaded.seconds,
        "ack": 1000 * quantiles(loaded.acks, n=100)[98],
        "effect": 1000 * median(idle.effects),
    }


async def speed(cluster: Cluster, options: argparse.Namespace) -> None:
    async with (
        side("direct", cluster) as direct,
        side("sayso", cluster) as sayso,
        side("skeleton", cluster) as skeleton,
    ):
        bots = {"direct": direct, "sayso": sayso, "skeleton": skeleton}
        for bot in bots.values():
            await bot.under_load(_WARM_UP)
        rounds = []
        for _ in range(options.rounds):
            # In turns, so that a change in the machine's load falls on all.
            rounds.append({who: await one_round(bot, options.cases) for who, bot in bots.items()})
    print(f"\n{AT_ONCE} at a time; the median of {options.rounds} rounds of {options.cases} cases")
    row("", "direct", "Sayso", "ratio", "goal", "ratio's range")
    compared = [
        ("cases a second", "≥ 0.4", "sayso", "rate"),
        ("ack at p99, ms", "< 500 ms", "sayso", "ack"),
        ("idle click to effect, ms", "≤ 4", "sayso", "effect"),
        ("cases a second of the skeleton", "", "skeleton", "rate"),
    ]
    for name, goal, who, figure in compared:
        pairs = [(results["direct"][figure], results[who][figure]) for results in rounds]
        theirs, ours = map(median, zip(*pairs, strict=True))
        ratios = [own / other for other, own in pairs]
        spread = f"{min(ratios):.2f}-{max(ratios):.2f}"
        row(name, f"{theirs:.1f}", f"{ours:.1f}", f"{ours / theirs:.2f}", goal, spread)
    total = _WARM_UP + options.rounds * (options.cases + 40)
    for method, goal in ("chat.postMessage", "1"), ("chat.update", "≤ 2"):
        each = (f"{bot.slack.calls[method] / total:.2f}" for bot in (direct, sayso))
        row(f"{method} a case", *each, "", goal)


async def burst(cluster: Cluster, options: argparse.Namespace) -> None:
    async with side("sayso", cluster) as sayso:
        sayso.slack.limits_posts = True
        requested = []
        for _ in range(500):
            requested.append(await sayso.request_case())
            await asyncio.sleep(0.05)  # so that the graphs ask in this order too
        before = len(sayso.slack.posted)
        await asyncio.sleep(_WATCHED)
        posted = [requested.index(case_id) for case_id in sayso.slack.posted[before:]]
    overtaken = sum(later < earlier for earlier, later in itertools.pairwise(posted))
    print(f"\n500 cards at Slack's one post a second, watched for {_WATCHED} s")
    row("", "Sayso", "goal")
    row("cards a second", f"{len(posted) / _WATCHED:.2f}", "≥ 0.9")
    row("cards that came after a younger one", str(overtaken), "0")


async def backlog(cluster: Cluster, options: argparse.Namespace) -> None:
    async with side("sayso", cluster) as sayso:
        await sayso.under_load(_WARM_UP)
        original, results, made = await sayso.start_case(), [], 1
        await asyncio.sleep(1)  # until the card's place is stored
        for size in 1000, 100_000:
            await asyncio.to_thread(scale.copy_case, sayso.database_url, original, made + 1, size)
            made = size
            results.append(await scale.actions(sayso))
    print("\nMedian ms, by the number of cases waiting")
    row("", "1,000", "100,000", "ratio", "goal")
    for name, few in results[0].items():
        many = results[1][name]
        row(name, f"{1000 * few:.2f}", f"{1000 * many:.2f}", f"{many / few:.2f}", "≤ 2")


async def memory(cluster: Cluster, options: argparse.Namespace) -> None:
    print("\nResident MB; the goal is under 250, and flat")
    async with side("sayso", cluster) as sayso:
        for done in range(2000, 10_001, 2000):
            await sayso.under_load(2000)
            row(f"after {done:,} cases", f"{sayso.resident_mb():.0f}")


async def large(cluster: Cluster, options: argparse.Namespace) -> None:
    print("\nResident MB, for cases with 5 MB of state, one at a time; the goal is flat")
    async with side("sayso", cluster) as sayso:
        for done in range(1, 61):
            await sayso.finish_case(await sayso.start_case(weighs=5_000_000), Timings())
            if done % 15 == 0:
                row(f"after {done} cases", f"{sayso.resident_mb():.0f}")


def main() -> None:
    in_order = agents, waiting, speed, burst, backlog, memory, large
    parts = {part.__name__: part for part in in_order}
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--cases", type=int, default=600, help="in each round")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in [options.only] if options.only else parts:
        with throwaway_cluster(print, durable=True) as cluster:
            uvloop.run(parts[name](cluster, options))


main()
