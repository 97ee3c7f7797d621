"""`sayso init`, `manifest` and `doctor`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from sayso_bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigPath


def init(
    graphs: Annotated[
        list[str] | None, Argument(help="Such as ./agent.py:graph. By default, langgraph.json's.")
    ] = None,
    app: Annotated[
        str | None, Option(metavar="NAME", help="For a graph that runs in your application.")
    ] = None,
    server: Annotated[
        str | None,
        Option(metavar="URL", help="For graphs on an Agent Server. Give them by name."),
    ] = None,
) -> None:
    """Write sayso.toml and .env.example here. Nothing is overwritten.

    A graph that is to run in Sayso is imported, to read what its nodes take for an answer.
    """
    from sayso_bot import settings
    from sayso_bot.setup import scaffold
    from sayso_bot.slack.views.text import visible

    done: list[str] = []
    settings.load_env_file(Path())  # a graph may need its keys in order to import
    if app is not None and server is not None:
        raise BadParameter("Give --app or --server, and add the other section by hand.")
    if server is not None:
        scaffold.write_for_server(Path(), server, graphs or [], done.append)
    elif app is None:
        scaffold.write_project(Path(), graphs or [], done.append)
    elif graphs or ":" in app:
        raise BadParameter("--app takes a name and no graph, as in: sayso init --app support")
    else:
        scaffold.write_for_app(Path(), app, done.append)
        done.append("Set SAYSO_API_KEY in .env. Your application gives it to sayso.connect.")
    print(visible("\n".join(done)))
    print("\nNext, try it with no Slack account: sayso serve --sandbox")


def manifest(
    url: Annotated[
        str | None, Option(help="The bot's public address, for HTTP in place of Socket Mode.")
    ] = None,
) -> None:
    """Print the Slack app's manifest, and a link that creates the app from it."""
    from sayso_bot.cli.terminal import say
    from sayso_bot.setup.manifest import create_link, manifest

    text = manifest(url)
    print(text, end="", flush=True)
    say(f"\nTo create the app from this manifest, open:\n{create_link(text)}")


def doctor(
    config: ConfigPath = DEFAULT_CONFIG,
    sandbox: Annotated[
        bool, Option("--sandbox", help="Check for `serve --sandbox`: leave Slack out.")
    ] = False,
    live: Annotated[
        bool, Option("--live", help="Also post, update and remove sample cards in --channel.")
    ] = False,
    channel: Annotated[
        str | None, Option(help="The channel for --live, such as C0123ABCD.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check the whole set-up, and name each fix. Without --live, it changes nothing."""
    from sayso_bot.cli import checkup

    channel = (channel or "").strip()
    if live != bool(channel):
        raise BadParameter("--live and --channel go together, as in --live --channel C0123ABCD.")
    if live and sandbox:
        raise BadParameter("--live posts in Slack, which --sandbox leaves out. Give one of them.")
    checkup.run(config, sandbox, as_json, live_in=channel or None)
