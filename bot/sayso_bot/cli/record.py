"""The work of the audit commands."""

import contextlib
import json
import re
import sys
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import typer

from sayso_bot.cli import spreadsheet, terminal
from sayso_bot.cli.direct import with_database
from sayso_bot.cli.terminal import Exit, Failure
from sayso_bot.rules import ids
from sayso_bot.rules.durations import counted
from sayso_bot.rules.errors import SetupError
from sayso_bot.store import audit, listings
from sayso_bot.store import verify as chains
from sayso_bot.store.database import Connection


def export(
    config: Path,
    sandbox: bool,
    as_csv: bool,
    since: str | None,
    until: str | None,
    graph: str | None,
    case: str | None,
) -> None:
    start, end = _moment(since, "--since", days=0), _moment(until, "--until", days=1)
    if start and end and start >= end:
        raise SetupError("--since must come before --until.")
    graph, case = graph and graph.strip(), case and ids.canonical(case)

    async def write(conn: Connection) -> int:
        found = await listings.locate(conn, case) if case else None
        case_id = found.id if found else case
        # An empty file for a misspelt name would read as "nothing happened".
        if not await audit.mentions(conn, graph=graph, case_id=case_id) and (graph or case):
            raise Failure(Exit.NOT_FOUND, "The record has no such case or graph. Check the name.")
        out, count = sys.stdout.buffer, 0
        if as_csv:
            out.write((spreadsheet.BOM + spreadsheet.csv_line(audit.COLUMNS)).encode())
        rows = audit.export(conn, since=start, until=end, graph=graph, case_id=case_id)
        quiet = contextlib.nullcontext(lambda _: None)  # rows on the screen are progress enough
        with quiet if out.isatty() else terminal.progress("Exporting") as tell:
            async with contextlib.aclosing(rows):
                async for row in rows:
                    line = spreadsheet.csv_line(row.values()) if as_csv else json.dumps(row) + "\n"
                    out.write(line.encode())
                    if (count := count + 1) % 1000 == 0:
                        tell(f"Exported {count:,} events")
        out.flush()
        return count

    terminal.say(f"Exported {counted(with_database(config, sandbox, write), 'event')}.")


def verify(config: Path, sandbox: bool, head: str | None, as_json: bool) -> None:
    head = head and head.strip().lower()
    if head is not None and not re.fullmatch("[0-9a-f]{64}", head):
        raise SetupError("--head must be the 64 characters that an earlier check printed.")

    async def check(conn: Connection) -> chains.Report:
        with terminal.progress("Checking") as tell:
            return await chains.verify(conn, head, lambda count: tell(f"Checked {count:,} events"))

    report = with_database(config, sandbox, check)
    events, intact = counted(report.events, "event"), not report.faults
    if as_json:
        found = {"events": report.events, "head": report.head if intact else None}
        terminal.show_json({"ok": intact, **found, "faults": report.faults, "notes": report.notes})
    elif intact:
        print(f"The record is intact: {events}.", *report.notes, f"Head: {report.head}", sep="\n")
    else:
        terminal.show(f"The record is NOT intact: {events}.", *map(terminal.text, report.faults))
    if not intact:
        raise typer.Exit(Exit.FAULT)


def _moment(text: str | None, option: str, *, days: int) -> datetime | None:
    """Read a time that an option gives. A bare day means its start, plus `days`."""
    if text is None:
        return None
    with contextlib.suppress(ValueError, OverflowError):
        day = date.fromisoformat(text.strip()) + timedelta(days)
        return datetime(day.year, day.month, day.day, tzinfo=UTC)
    try:
        moment = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        raise SetupError(f"{option} must be like 2027-01-04 or 2027-01-04T09:00+09:00.") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
