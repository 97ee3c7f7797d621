"""The `sayso` command. Each command imports what it needs when it runs, so that --help is quick."""

import sys

import typer

from sayso_bot.cli import serving
from sayso_bot.rules.errors import SetupError

app = typer.Typer(
    help="A Slack approval bot for LangGraph.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they print local variables, which hold secrets
)
app.command()(serving.demo)
app.command()(serving.serve)


def main() -> None:
    try:
        app()
    except SetupError as error:
        print(f"sayso: {error}", file=sys.stderr)
        sys.exit(2)
