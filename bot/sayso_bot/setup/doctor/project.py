"""Checks of the graphs and of Sayso's own settings."""

from collections.abc import AsyncIterator, Iterator

from sayso_bot import settings
from sayso_bot.config import Config
from sayso_bot.engines.hosted.loading import Graphs
from sayso_bot.engines.hosted.versions import version_warnings
from sayso_bot.rules.errors import SetupError
from sayso_bot.setup.doctor.answers import check_answers
from sayso_bot.setup.doctor.elsewhere import check_applications
from sayso_bot.setup.doctor.finding import Finding
from sayso_bot.setup.doctor.servers import check_server


def check_settings(config: Config) -> Iterator[Finding]:
    try:
        settings.max_runs()
        settings.webhook_secrets(config.webhooks)
        keys = settings.api_keys(config.keys)
    except SetupError as error:
        yield Finding("fault", "settings", str(error))
        return
    if keys.application:
        yield Finding("ok", "settings", "SAYSO_API_KEY is set.")
    elif keys.services:
        names = sorted({str(grant.name) for grant in keys.services.values()})
        yield Finding("ok", "settings", f"These services have a key: {', '.join(names)}.")
    else:
        message = "SAYSO_API_KEY is not set, so the API cannot start a case. Set it in .env."
        yield Finding("warning", "settings", message)
    for message in settings.unset_keys(config.keys, keys):
        yield Finding("warning", "settings", message)
    yield from check_applications(config, keys)


async def check_graphs(config: Config, graphs: Graphs) -> AsyncIterator[Finding]:
    for message in version_warnings(config):
        yield Finding("warning", "graphs", message)
    for name, section in config.graphs.items():
        if section.server:
            async for finding in check_server(name, section):
                yield finding
        if section.place != "hosted":
            continue
        try:
            loaded = await graphs.get(name, section)
        except SetupError as error:
            yield Finding("fault", "graphs", str(error))
        else:
            yield Finding("ok", "graphs", f"{name} loads from {section.graph}.")
            for finding in check_answers(name, section, loaded.sources.survey()):
                yield finding
