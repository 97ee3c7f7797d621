"""The work of `sayso erase`."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import typer

from sayso_bot.cases import erasing
from sayso_bot.cli import terminal
from sayso_bot.cli.direct import case_meant, with_database
from sayso_bot.cli.terminal import Exit, Failure
from sayso_bot.jobs.queue import JobQueue
from sayso_bot.rules import ids
from sayso_bot.rules.durations import counted
from sayso_bot.rules.errors import Invalid, SetupError
from sayso_bot.store import erasure, shown
from sayso_bot.store.database import Connection

_RESULTS = {
    "erased": "erased",
    "would_erase": "would be erased",
    "already_erased": "was erased already",
    "unfinished": "not erased",
}


@dataclass
class _Report:
    cases: list[dict[str, Any]] = field(default_factory=list)
    head: str | None = None  # set if the record had to be anchored


def erase(
    config: Path, sandbox: bool, subject: str | None, case: str | None, yes: bool, as_json: bool
) -> None:
    if (subject is None) == (case is None):
        raise SetupError("Say what to erase, in one way: --subject S, or --case ID.")

    async def work(conn: Connection) -> _Report:
        named = await _of_subject(conn, subject) if case is None else [await case_meant(conn, case)]
        return await _erase(conn, await erasing.with_follow_ups(conn, named), yes)

    try:
        report = with_database(config, sandbox, work, current=True)
    except erasing.NotIntact as error:
        raise Failure(Exit.FAULT, str(error)) from None
    if as_json:
        terminal.show_json(vars(report))
    else:
        terminal.show(*map(terminal.text, _lines(report)))
    if yes and any(row["result"] == "unfinished" for row in report.cases):
        raise typer.Exit(Exit.CONFLICT)


async def _of_subject(conn: Connection, typed: str | None) -> list[str]:
    try:
        subject = ids.subject(typed or "")
    except Invalid as error:
        raise SetupError(f"--{error.message}") from None
    for other in await erasure.subjects_like(conn, subject):
        terminal.say(f"Not included: the cases of {other!r}, which differs only in letter case.")
    if found := await erasure.with_subject(conn, subject):
        return found
    message = "No case has this subject. Check its spelling. An erased case has lost its subject."
    raise Failure(Exit.NOT_FOUND, message)


async def _erase(conn: Connection, case_ids: list[str], yes: bool) -> _Report:
    report = _Report()
    ending = {id for id in case_ids if (await erasing.preview(conn, id, ())).erases}
    for case_id in ending if yes else ():
        if await erasing.needs_anchor(conn, case_id):
            with terminal.progress("Checking the record"):
                report.head = await erasing.anchor(conn, case_id, datetime.now(UTC))
    for case_id in case_ids:
        if yes and case_id in ending:
            now = datetime.now(UTC)
            plan = await erasing.erase(conn, case_id, "values", erasing.BY_HAND, now, ending)
        else:
            plan = await erasing.preview(conn, case_id, ending)
        report.cases.append(await _row(conn, plan, done=yes and case_id in ending))
    if yes:
        await erasing.queue_wiping(conn, JobQueue())
    return report


async def _row(conn: Connection, plan: erasing.Plan, *, done: bool) -> dict[str, Any]:
    if plan.erases:
        result = "erased" if done else "would_erase"
    else:
        result = "already_erased" if plan.case.erased else "unfinished"
    messages = [] if result == "unfinished" else await shown.of_case(conn, plan.case.id)
    refused = [
        f"A message in {channel}, which Slack does not let Sayso change ({trouble})."
        for channel, trouble in messages
        if trouble
    ]
    return {
        "id": plan.case.id,
        "graph": plan.case.graph,
        "result": result,
        "messages_to_clear": len(messages),
        "left": [*plan.left, *refused],
    }


def _lines(report: _Report) -> list[str]:
    lines = []
    for row in report.cases:
        count = row["messages_to_clear"]
        to_clear = f", with {counted(count, 'Slack message')} to clear" if count else ""
        lines.append(f"{row['id']} ({row['graph']}): {_RESULTS[row['result']]}{to_clear}.")
        lines += [f"  Left: {why}" for why in row["left"]]
    if report.head:
        lines.append(f"The record was verified and anchored. Keep its new head: {report.head}")
    if any(row["result"] == "would_erase" for row in report.cases):
        lines.append("Nothing was changed. Add --yes to erase, which cannot be undone.")
    elif any(row["messages_to_clear"] for row in report.cases):
        lines.append("The server clears the Slack messages, now or when it next runs.")
    return lines
