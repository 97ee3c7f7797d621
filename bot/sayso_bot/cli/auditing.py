"""`sayso audit` and `sayso erase`. They go to the database, not the API."""

from enum import StrEnum
from typing import Annotated

from typer import Option, Typer

from sayso_bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigPath

app = Typer(help="Export the record, or check it.", no_args_is_help=True)

Sandbox = Annotated[bool, Option("--sandbox", help="The private database of `serve --sandbox`.")]


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


@app.command()
def export(
    format: Annotated[Format, Option(case_sensitive=False)] = Format.JSONL,
    since: Annotated[
        str | None, Option(help="From this day or time on: 2027-01-04, or 2027-01-04T09:00+09:00.")
    ] = None,
    until: Annotated[str | None, Option(help="Through this day, or up to this time.")] = None,
    graph: Annotated[str | None, Option(help="Only this graph's events.")] = None,
    case: Annotated[str | None, Option(help="Only this case's events.")] = None,
    config: ConfigPath = DEFAULT_CONFIG,
    sandbox: Sandbox = False,
) -> None:
    """Print the record, one event a row. Times are UTC unless they say otherwise."""
    from sayso_bot.cli import record

    record.export(config, sandbox, format == Format.CSV, since, until, graph, case)


@app.command()
def verify(
    head: Annotated[
        str | None, Option(help="A head from an earlier check. The record must still lead to it.")
    ] = None,
    config: ConfigPath = DEFAULT_CONFIG,
    sandbox: Sandbox = False,
    as_json: AsJson = False,
) -> None:
    """Check that no event was changed, removed or reordered, and print the head hash."""
    from sayso_bot.cli import record

    record.verify(config, sandbox, head, as_json)


def erase(
    subject: Annotated[
        str | None, Option(help="The cases that were started with this subject.")
    ] = None,
    case: Annotated[str | None, Option(help="This case, and its follow-ups.")] = None,
    yes: Annotated[bool, Option("--yes", help="Erase. Without it, only list.")] = False,
    config: ConfigPath = DEFAULT_CONFIG,
    sandbox: Sandbox = False,
    as_json: AsJson = False,
) -> None:
    """Remove finished cases' values from the database and Slack. Who decided, and when, stays."""
    from sayso_bot.cli import erasing

    erasing.erase(config, sandbox, subject, case, yes, as_json)
