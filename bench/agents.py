"""Loads of agents that spend their time in model calls."""

import asyncio
import time
from statistics import median

from bench.sides import Side, Timings

RATE, THINKS = 8, 20  # cases a second, and the seconds that each waits for its model
_SETTLES, _MEASURED = 5, 30  # seconds


async def steady(bot: Side) -> tuple[float, float]:
    """Start cases at a fixed rate, however far the bot falls behind.

    Returns how many it finishes a second once the first are through, and the median seconds from
    click to effect on another graph meanwhile.
    """
    finished: list[float] = []
    others, probe = [await bot.start_case("other") for _ in range(_MEASURED)], Timings()
    began = time.perf_counter()
    opens = began + THINKS + _SETTLES

    async def case(number: int) -> None:
        await _until(began + number / RATE)
        await bot.finish_case(await bot.start_case(thinks=THINKS), Timings())
        finished.append(time.perf_counter())

    async def click(number: int, case_id: str) -> None:
        await _until(opens + number * 0.97)  # out of step with the starts
        await bot.finish_case(case_id, probe)

    cases = map(case, range(RATE * (THINKS + _SETTLES + _MEASURED)))
    await asyncio.gather(*cases, *(click(*other) for other in enumerate(others)))
    rate = sum(opens <= moment < opens + _MEASURED for moment in finished) / _MEASURED
    return rate, median(probe.effects)


async def crowd(bot: Side, graph: str, size: int, thinks: float) -> tuple[int, int, float]:
    """Have this many runs wait at once. Returns the most runs, connections and MB seen."""
    starting = asyncio.ensure_future(_start_all(bot, graph, size, thinks))
    runs, connections, resident = 0, 0, 0.0
    while not starting.done():
        runs = max(runs, await _runs(bot))
        connections = max(connections, await bot.connections())
        resident = max(resident, bot.resident_mb())
        await asyncio.sleep(0.5)
    await starting
    return runs, connections, resident


async def _start_all(bot: Side, graph: str, size: int, thinks: float) -> None:
    """Request the cases one after another, then wait until each has its card."""
    requested = [await bot.request_case(graph, thinks=thinks) for _ in range(size)]
    await asyncio.gather(*(bot.slack.cases[case_id].card for case_id in requested))


async def _runs(bot: Side) -> int:
    async with bot.http.get(f"{bot.url}/metrics") as answer:
        lines = (await answer.text()).splitlines()
    return int(sum(float(line.split()[-1]) for line in lines if line.startswith("sayso_runs{")))


async def _until(moment: float) -> None:
    await asyncio.sleep(moment - time.perf_counter())
