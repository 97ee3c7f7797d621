"""Checks of a graph that runs on an Agent Server. They only read."""

from collections.abc import AsyncIterator, Iterator
from urllib.parse import urlsplit

from sayso_bot.config import GraphConfig
from sayso_bot.engines.server.client import ServerError
from sayso_bot.engines.server.engine import ServerEngine
from sayso_bot.rules.durations import counted
from sayso_bot.rules.entries import toml_key
from sayso_bot.rules.errors import SetupError
from sayso_bot.rules.servers import ServerConfig
from sayso_bot.setup.doctor.elsewhere import check_unread_source
from sayso_bot.setup.doctor.finding import Finding, some

_CHECK = "server"
_SAMPLED = 20  # how many of the threads that stopped last are read
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


async def check_server(name: str, section: GraphConfig) -> AsyncIterator[Finding]:
    server = section.server
    assert server
    for finding in _check_settings(name, section, server):
        yield finding
    try:
        engine = ServerEngine(name, server)
    except SetupError as error:
        yield Finding("fault", _CHECK, str(error))
        return
    try:
        stopped = await engine.stopped_threads()
        threads = counted(len(stopped), "stopped thread")
        yield Finding("ok", _CHECK, f"{name}: {server.url} answers, and has {threads}.")
        latest = sorted(stopped, key=stopped.__getitem__)[-_SAMPLED:]
        for finding in await _check_threads(name, server, engine, latest):
            yield finding
    except ServerError as error:
        yield Finding("fault", _CHECK, f"{name}, at {server.url}: {error}")
    finally:
        await engine.close()


def _check_settings(name: str, section: GraphConfig, server: ServerConfig) -> Iterator[Finding]:
    key, address = f"graphs.{toml_key(name)}", urlsplit(server.url)
    if server.requester_from is None and not section.self_approval:
        message = (
            f"In {name}, the requester is unknown, so self-approval cannot be stopped. "
            f"Set {key}.server.requester_from to the key of a thread's metadata that names them."
        )
        yield Finding("warning", _CHECK, message)
    yield from check_unread_source(name, section)
    if server.key_env and address.scheme == "http" and address.hostname not in _THIS_MACHINE:
        message = f"{key}.server.url: the key travels unencrypted. Use https:// if you can."
        yield Finding("warning", _CHECK, message)


async def _check_threads(
    name: str, server: ServerConfig, engine: ServerEngine, thread_ids: list[str]
) -> list[Finding]:
    sights = {thread_id: await engine.sight(thread_id) for thread_id in thread_ids}
    asking = {thread_id: sight for thread_id, sight in sights.items() if sight.wants_answer}
    findings = [
        Finding("fault", _CHECK, f"{name}, thread {thread_id}: {sight.look.obstacle}")
        for thread_id, sight in asking.items()
        if sight.look.obstacle
    ]
    key = server.requester_from
    nameless = [t for t, sight in asking.items() if not server.requester_in(sight.metadata)]
    if key and nameless:
        message = (
            f"In {name}, the requester of these threads is unknown, so self-approval cannot be "
            f"stopped: {some(nameless, 3)}. Set {key} in each thread's metadata to an e-mail "
            "address or a Slack member id."
        )
        findings.append(Finding("warning", _CHECK, message))
    return findings
