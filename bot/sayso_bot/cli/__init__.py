"""The `sayso` command. Each command imports what it needs when it runs, so that --help is quick."""

import sys
from typing import Annotated

import typer

from sayso_bot.cli import auditing, cases, serving, setting_up, webhooks
from sayso_bot.cli.terminal import Exit, Failure, say
from sayso_bot.rules.errors import SetupError

app = typer.Typer(
    help="A Slack approval bot for LangGraph.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they print local variables, which hold secrets
)
_PANELS = {
    "Set up and run": (
        *(serving.demo, setting_up.init, serving.serve, setting_up.manifest, setting_up.doctor),
    ),
    "Cases": (cases.start, cases.cases, cases.show, cases.decide, cases.retry, cases.cancel),
}
for _panel, _commands in _PANELS.items():
    for _command in _commands:
        app.command(rich_help_panel=_panel)(_command)
app.command(rich_help_panel="Cases")(auditing.erase)
app.add_typer(auditing.app, name="audit", rich_help_panel="Cases")
app.add_typer(webhooks.app, name="webhooks", rich_help_panel="Cases")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"sayso {version('sayso')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print Sayso's version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        app(prog_name="sayso")
    except (SetupError, Failure) as error:
        say(f"sayso: {error}")
        sys.exit(error.code if isinstance(error, Failure) else Exit.MISTAKE)
