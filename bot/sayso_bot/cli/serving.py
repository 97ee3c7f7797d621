"""`sayso serve` and `sayso demo`."""

from typing import Annotated

import typer

from sayso_bot.cli.options import DEFAULT_CONFIG, ConfigPath


def serve(
    config: ConfigPath = DEFAULT_CONFIG,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(help="For the API, and Slack's HTTP requests.")] = 8000,
    sandbox: Annotated[
        bool, typer.Option("--sandbox", help="Use a page in the browser in place of Slack.")
    ] = False,
) -> None:
    """Run the bot. Run several on one database to scale."""
    from sayso_bot.cli import process

    (process.serve_sandbox if sandbox else process.serve)(config, host, port)


def demo(
    port: Annotated[int | None, typer.Option(help="By default 8000, or any that is free.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
) -> None:
    """Try the real bot with sample cases. It needs no Slack account, and keeps nothing."""
    from sayso_bot.cli import process

    process.demo(port, browser)
