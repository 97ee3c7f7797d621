"""The bot as a process: its settings, its Postgres and its signals."""

import asyncio
import contextlib
import ipaddress
import logging
import os
import secrets
import signal
import sys
import tempfile
import threading
import webbrowser
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any

import uvloop

from sayso_bot import app, logs, settings, trial
from sayso_bot import demo as samples
from sayso_bot.cli.postgres import project_database, throwaway_database
from sayso_bot.cli.terminal import say
from sayso_bot.config import load_config
from sayso_bot.engines.hosted.schemas import sample_input
from sayso_bot.engines.hosted.versions import version_warnings
from sayso_bot.rules.errors import SetupError
from sayso_bot.sandbox import Sandbox
from sayso_bot.sandbox.page import page_app

log = logging.getLogger(__name__)

_STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP


def serve(path: Path, host: str, port: int) -> None:
    settings.load_env_file(path.parent)
    config, slack = load_config(path), settings.slack_settings()
    keys = settings.api_keys(config.keys)
    graphs, listener, runs = app.import_graphs(config), app.listen(host, port), settings.max_runs()
    signing = settings.webhook_secrets(config.webhooks)
    settings.withhold_from_graphs(config.webhooks, config.keys)
    logs.configure()
    for warning in *settings.unset_keys(config.keys, keys), *version_warnings(config):
        log.warning(warning)
    with _process(), project_database(config.folder) as url:
        setup = app.Setup(config, graphs, url, keys, listener, runs, webhook_secrets=signing)
        _until_stopped(app.running(setup, slack))


def serve_sandbox(path: Path, host: str, port: int) -> None:
    settings.load_env_file(path.parent)
    config = load_config(path)
    keys, listener = _with_key(settings.api_keys(config.keys)), app.listen(host, port)
    if not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
        raise SetupError("--host: in the sandbox anyone can approve, so it is for 127.0.0.1 only.")
    graphs = app.import_graphs(config)
    signing = settings.webhook_secrets(config.webhooks)
    settings.withhold_from_graphs(config.webhooks, config.keys)
    logs.configure()

    @contextlib.asynccontextmanager
    async def session(setup: app.Setup) -> AsyncIterator[None]:
        async with _with_page(setup, trial.sandbox_for(config, setup.clock)) as running:
            say(f"The sandbox is at {running.service.url}/ (Ctrl-C stops it)")
            pays = ", and refunds go to SAYSO_REFUND_URL" * bool(
                settings.setting("SAYSO_REFUND_URL")
            )
            say(f"Only Slack is a stand-in: your graphs' nodes run for real{pays}.")
            for name, section in config.graphs.items():
                if section.place == "app":
                    give = f"SAYSO_URL={running.service.url} and your SAYSO_API_KEY"
                    say(f"{name} runs in your application. Give that {give}.")
                elif section.server:
                    say(f"Start threads of {name} at {section.server.url}. A click resumes them.")
            if config.webhooks:
                say("Webhooks are sent for real too.")
            if not settings.setting("SAYSO_API_KEY"):
                say("To use the API or `sayso start` too, set SAYSO_API_KEY and start again.")
            yield

    with _process(), project_database(config.folder, sandbox=True) as url:
        setup = app.Setup(config, graphs, url, keys, listener, settings.max_runs())
        _until_stopped(session(replace(setup, webhook_secrets=signing)))


def demo(port: int | None, browser: bool) -> None:
    for name in "SAYSO_REFUND_URL", "SAYSO_LESSON_MODEL":  # sample cases must reach nothing real
        os.environ.pop(name, None)
    try:
        listener = app.listen("127.0.0.1", 8000 if port is None else port)
    except SetupError:
        if port is not None:
            raise
        listener = app.listen("127.0.0.1", 0)
    config, keys = samples.config(), _with_key(settings.api_keys())
    graphs = app.import_graphs(config)
    logs.configure(logging.WARNING)

    @contextlib.asynccontextmanager
    async def session(setup: app.Setup) -> AsyncIterator[None]:
        async with (
            _with_page(setup, samples.sandbox(config, setup.clock), samples.INPUTS) as running,
            samples.cases(running, keys.application or ""),
        ):
            say(f"The demo is at {running.service.url}/ (Ctrl-C stops it)")
            if browser:  # a text browser would not return
                threading.Thread(
                    target=webbrowser.open, args=[running.service.url], daemon=True
                ).start()
            yield

    lessons = tempfile.TemporaryDirectory(prefix="sayso-lessons-")
    with _process(), throwaway_database() as url, lessons as media:
        os.environ["SAYSO_LESSON_DIR"] = media
        _until_stopped(session(app.Setup(config, graphs, url, keys, listener)))


def _with_key(keys: settings.Keys) -> settings.Keys:
    """Make up an API key if there is none, since the page starts cases through the API."""
    return replace(keys, application=keys.application or secrets.token_urlsafe())


@contextlib.asynccontextmanager
async def _with_page(
    setup: app.Setup, sandbox: Sandbox, inputs: Mapping[str, Any] | None = None
) -> AsyncIterator[trial.Trial]:
    async with sandbox, trial.running(setup, sandbox) as running:
        examples = {
            name: (inputs or {}).get(name) or sample_input((await setup.graphs.get(name, s)).shape)
            for name, s in setup.config.graphs.items()
            if s.place == "hosted"
        }
        page = page_app(
            sandbox,
            bot_url=running.service.url,
            api_key=setup.keys.application or "",
            samples=examples,
            skip_time=running.skip_to_next_reminder,
        )
        for path in "/", "/sandbox/{rest:path}":
            running.service.api.add_route(path, page, include_in_schema=False)  # type: ignore[arg-type]
        yield running


def _until_stopped(session: AbstractAsyncContextManager[Any]) -> None:
    async def main() -> None:
        this = asyncio.current_task()
        assert this
        for number in _STOP_SIGNALS:  # a second signal cuts the drain short
            asyncio.get_running_loop().add_signal_handler(number, this.cancel)
        with contextlib.suppress(asyncio.CancelledError):
            async with session:
                try:
                    await asyncio.Event().wait()
                except asyncio.CancelledError:
                    this.uncancel()

    uvloop.run(main())


@contextlib.contextmanager
def _process() -> Iterator[None]:
    # An ack waits for the graphs' thread at every await, by default for up to 5 ms each.
    sys.setswitchinterval(0.001)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        yield
    for thread in threading.enumerate():
        if thread.name.startswith("sayso-node"):
            thread.join(0.5)
            if thread.is_alive():  # Python would wait for this node for ever; its case recovers
                logging.shutdown()
                os._exit(0)
