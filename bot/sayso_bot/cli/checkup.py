"""Running `sayso doctor`'s checks, and printing what they find."""

import asyncio
import contextlib
import sys
from collections.abc import AsyncIterator, Callable
from dataclasses import asdict
from pathlib import Path

import typer
from rich.table import Table

from sayso_bot import settings
from sayso_bot.cli import terminal
from sayso_bot.cli.postgres import existing_database
from sayso_bot.config import Config, load_config
from sayso_bot.engines.hosted.loading import Graphs
from sayso_bot.rules.durations import counted
from sayso_bot.rules.errors import SetupError
from sayso_bot.rules.names import DM
from sayso_bot.setup.doctor.database import check_database
from sayso_bot.setup.doctor.finding import Finding
from sayso_bot.setup.doctor.live import check_live
from sayso_bot.setup.doctor.people import check_routes
from sayso_bot.setup.doctor.project import check_graphs, check_settings
from sayso_bot.setup.doctor.workspace import check_slack

_COLOURS = {"ok": "green", "warning": "yellow", "fault": "bold red"}


def run(path: Path, sandbox: bool, as_json: bool, live_in: str | None = None) -> None:
    """Run the doctor's checks, and report what they find.

    `live_in` is the channel in which to try sample messages.
    """

    async def gather(tell: Callable[[str], None]) -> list[Finding]:
        return [finding async for finding in _findings(path, sandbox, live_in, tell)]

    # A graph may print as it is imported.
    with terminal.progress("Checking") as tell, contextlib.redirect_stdout(sys.stderr):
        findings = asyncio.run(gather(tell))
    faults = sum(finding.level == "fault" for finding in findings)
    if as_json:
        terminal.show_json({"ok": not faults, "findings": list(map(asdict, findings))})
    else:
        table = Table(box=None, pad_edge=False, show_header=False)
        for f in findings:
            level = terminal.text(f.level, _COLOURS[f.level])
            table.add_row(level, terminal.text(f.check), terminal.text(f.message))
        terminal.show(table, "", f"{counted(faults, 'fault')}." if faults else "No fault.")
        if entries := [finding.entry for finding in findings if finding.entry]:
            print(f"\nFor {path}:\n", *entries, sep="\n", end="")  # unwrapped, to be copied
    if faults:
        raise typer.Exit(terminal.Exit.FAULT)


async def _findings(
    path: Path, sandbox: bool, live_in: str | None, tell: Callable[[str], None]
) -> AsyncIterator[Finding]:
    try:
        settings.load_env_file(path.parent)
    except SetupError as error:  # every other check would be of the wrong settings
        yield Finding("fault", "settings", str(error))
        return
    try:
        config = load_config(path)
        yield Finding("ok", "config", f"{path} names {counted(len(config.graphs), 'graph')}.")
    except SetupError as error:
        config = Config({}, path.resolve().parent)
        yield Finding("fault", "config", str(error))
    for finding in *check_settings(config), *check_routes(config.graphs, [DM]):
        yield finding
    graphs = Graphs(config.folder)
    stages = {
        "the graphs": check_graphs(config, graphs),
        "the database": _database(config, graphs, sandbox),
        **({} if sandbox else {"Slack": check_slack(config.graphs)}),
        **({"sample cards": check_live(live_in)} if live_in else {}),
    }
    for name, stage in stages.items():
        tell(f"Checking {name}")
        async for finding in stage:
            yield finding


async def _database(config: Config, graphs: Graphs, sandbox: bool) -> AsyncIterator[Finding]:
    try:
        with existing_database(config.folder, sandbox=sandbox) as url:
            if url is None:
                message = "DATABASE_URL is not set: `sayso serve` will make a private database."
                yield Finding("ok", "database", message)
                return
            async for finding in check_database(url, config.graphs, graphs, sandbox=sandbox):
                yield finding
    except SetupError as error:
        yield Finding("fault", "database", str(error))
