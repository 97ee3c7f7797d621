"""`sayso webhooks list`, `resend` and `discard`. They go to the database, not the API."""

from typing import Annotated

from typer import Argument, Option, Typer

from sayso_bot.cli.auditing import Sandbox
from sayso_bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigPath

app = Typer(help="See the webhooks that are undelivered, or send them again.", no_args_is_help=True)

Ids = Annotated[list[str] | None, Argument(help="Ids from `sayso webhooks list`.")]
OfCase = Annotated[str | None, Option("--case", help="This case's webhooks.")]
Every = Annotated[bool, Option("--all", help="Every undelivered webhook.")]


@app.command("list")
def list_undelivered(
    case: OfCase = None,
    config: ConfigPath = DEFAULT_CONFIG,
    sandbox: Sandbox = False,
    as_json: AsJson = False,
) -> None:
    """List the webhooks that no receiver has taken, oldest first."""
    from sayso_bot.cli import undelivered

    undelivered.show(config, sandbox, case, as_json)


@app.command()
def resend(
    ids: Ids = None,
    case: OfCase = None,
    every: Every = False,
    to: Annotated[
        str | None, Option(help="A url in sayso.toml, for those whose own has left it.")
    ] = None,
    config: ConfigPath = DEFAULT_CONFIG,
    sandbox: Sandbox = False,
) -> None:
    """Have the server try undelivered webhooks now, and for three more days."""
    from sayso_bot.cli import undelivered

    undelivered.resend(config, sandbox, undelivered.Choice(ids or [], case, every), to)


@app.command()
def discard(
    ids: Ids = None,
    case: OfCase = None,
    every: Every = False,
    config: ConfigPath = DEFAULT_CONFIG,
    sandbox: Sandbox = False,
) -> None:
    """Delete undelivered webhooks. They are never sent."""
    from sayso_bot.cli import undelivered

    undelivered.discard(config, sandbox, undelivered.Choice(ids or [], case, every))
