"""Everyday actions, with 1,000 and with 100,000 cases waiting."""

import json
import time
from statistics import median
from types import SimpleNamespace
from typing import Any

import psycopg

from bench.sides import Side, Timings
from sayso_bot.cases import reminding
from sayso_bot.clock import Clock
from sayso_bot.store import database

_SAMPLES = 60
# Each table's rows for one real waiting case, with the columns that a copy changes.
_TABLES = {
    "sayso.cases": (
        "id",
        {"id": "{id}", "folded": "lower({id})", "ordinal": None, "body": "{body}"},
    ),
    "sayso.threads": ("case_id", {"case_id": "{id}", "thread_id": "{id} || ':1'"}),
    "sayso.questions": ("case_id", {"case_id": "{id}"}),
    "sayso.cards": ("case_id", {"case_id": "{id}"}),
    "sayso.audit_events": ("case_id", {"case_id": "{id}", "id": None}),
    "checkpoints": ("thread_id", {"thread_id": "{id} || ':1'"}),
    "checkpoint_blobs": ("thread_id", {"thread_id": "{id} || ':1'"}),
    "checkpoint_writes": ("thread_id", {"thread_id": "{id} || ':1'"}),
}


def copy_case(url: str, original: str, first: int, last: int) -> None:
    """Starting 100,000 cases would take most of an hour, so the backlog is copies of one."""
    new_id = "('W-' || n)"
    parts = {"id": new_id, "body": f"replace(body::text, '{original}', {new_id})::json"}
    with psycopg.connect(url, autocommit=True) as conn:
        for table, (key, changed) in _TABLES.items():
            described = conn.execute(f"select * from {table} limit 0").description or ()
            columns = [c.name for c in described if changed.get(c.name, c.name)]
            values = ", ".join(changed.get(name, name).format(**parts) for name in columns)
            conn.execute(
                f"insert into {table} ({', '.join(columns)}) select {values} "
                f"from {table}, generate_series(%s::int, %s::int) n where {key} = %s",
                [first, last, f"{original}:1" if key == "thread_id" else original],
            )
        conn.execute("vacuum analyze")
        conn.execute("checkpoint")


async def actions(side: Side) -> dict[str, float]:
    """The median seconds of each."""
    clicks, inspects, pages = Timings(), [], []
    for _ in range(_SAMPLES):
        case_id = await side.start_case()
        seconds, answer = await side.slack.command(case_id)
        assert "at approve" in json.dumps(answer), answer
        inspects.append(seconds)
        seconds, answer = await side.slack.command("")
        assert "Next page" in json.dumps(answer), answer
        pages.append(seconds)
        await side.finish_case(case_id, clicks)
    samples = {
        "click": clicks.acks,
        "inspect": inspects,
        "queue page": pages,
        "idle reminder pass": await _reminder_passes(side.database_url),
    }
    return {name: median(seconds) for name, seconds in samples.items()}


async def _reminder_passes(url: str) -> list[float]:
    seconds = []
    async with database.Pool(database.Address(url, behind_pooler=False), "bench", 1, 5) as pool:
        desk: Any = SimpleNamespace(pool=pool, clock=Clock())  # all that an idle pass touches
        for _ in range(10 * _SAMPLES):
            began = time.perf_counter()
            await reminding.remind(desk)
            seconds.append(time.perf_counter() - began)
    return seconds
