"""The files that `sayso init` writes."""

import contextlib
import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sayso_bot.rules.entries import toml_key, toml_value
from sayso_bot.rules.errors import SetupError
from sayso_bot.rules.servers import web_address
from sayso_bot.setup.first_answers import FirstAnswers, first_answers
from sayso_bot.textfiles import read_text

ENV_EXAMPLE = """\
# Sayso's settings. Put them in .env, beside sayso.toml, and keep that file out of git.

# Slack: `sayso manifest` makes the app. `sayso serve --sandbox` needs none of these.
SLACK_BOT_TOKEN=
# Socket Mode (xapp-...). For HTTP, leave it empty and set the signing secret.
SLACK_APP_TOKEN=
SLACK_SIGNING_SECRET=

# Your application's key, which can start cases and never decide. To make a key:
#   python -c "import secrets; print(secrets.token_urlsafe())"
SAYSO_API_KEY=
# For deciding by API or `sayso decide`: U123:key,U456:key
SAYSO_APPROVER_KEYS=

# postgresql://user:password@host:5432/database. Empty: a private Postgres that keeps its data.
DATABASE_URL=
"""

_SECTION = """
[graphs.{key}]
{place}
channel = "C0SAMPLE"               # a sample: use the id at the foot of your channel's details
approvers = ["U0ANA", "U0BEN"]     # samples: use member ids (U...) or user group ids (S...)
"""
_IN_SAYSO = """\
assume_booleans = false            # send True and False only to a node whose source wants them
"""
_ELSEWHERE = """\
# Sayso cannot read this graph's source, so a plain interrupt() has no Approve until this is set:
# answers = { approve = true, reject = false }
"""
_OPTIONS = """\
# quorum = 1                       # how many of them must agree
# remind_every = "4h"
# escalate_after = "1d"
# escalate_to = ["U0HEAD"]
# redact = ["*token*"]             # fields to mask, at any depth
"""
_ON_SERVER = """\
server.url = {url}
server.assistant = {assistant}
# server.key_env = "AGENTS_KEY"    # the variable that holds the server's API key
# server.requester_from = "user"   # the key of a thread's metadata that says who asked"""
_BUNDLED = {"refund": "sayso.workflows.refund:graph"}


def write_project(folder: Path, given: list[str], say: Callable[[str], None]) -> None:
    """Write the files of a new project.

    `given` holds references to graphs, which take the place of langgraph.json's.
    """
    config = _new_config(folder)
    graphs = [(_name_of(reference), reference) for reference in given]
    if not graphs and (folder / "langgraph.json").exists():
        graphs = _listed(folder / "langgraph.json", say)
    if not graphs:
        say("No langgraph.json here, so this starts with the bundled refund workflow.")
        graphs = list(_BUNDLED.items())
    named = _with_usable_names(graphs)
    with contextlib.redirect_stdout(sys.stderr):  # a graph may print as it is imported
        answers = {name: first_answers(name, named[name], folder.resolve()) for name in named}
    _create(config, _config_text(named, answers))
    say(f"Wrote {config} for {', '.join(named)}.")
    for found in answers.values():
        for note in found.notes:
            say(note)
    _write_env_example(folder, say)


def write_for_app(folder: Path, name: str, say: Callable[[str], None]) -> None:
    """Write the section of a graph that runs in the user's application."""
    _write_for_elsewhere(folder, [(name, 'runs_in = "app"')], say)


def write_for_server(folder: Path, url: str, given: list[str], say: Callable[[str], None]) -> None:
    """Write a section for each graph on an Agent Server. The server itself is not called."""
    listing = folder / "langgraph.json"
    try:
        url = web_address(url)
    except ValueError as error:
        raise SetupError(f"--server: {error}.") from None
    names = [name.strip() for name in given or (_entries(listing)[0] if listing.exists() else ())]
    if not names or not all(names) or any(re.search(r"\.\w+:", name) for name in given):
        raise SetupError(f"Give the server's name of each graph: sayso init --server {url} agent")
    places = [
        (name, _ON_SERVER.format(url=toml_value(url), assistant=toml_value(name)))
        for name in dict.fromkeys(names)
    ]
    _write_for_elsewhere(folder, places, say)


def _write_for_elsewhere(
    folder: Path, places: list[tuple[str, str]], say: Callable[[str], None]
) -> None:
    """Write the config for graphs that run outside Sayso.

    `places` holds each graph's name, and the lines of TOML that say where it runs.
    """
    config, named, text = _new_config(folder), _with_usable_names(places), ""
    for number, (name, place) in enumerate(named.items()):
        text += _SECTION.format(key=toml_key(name), place=place)
        text += ("" if number else _OPTIONS) + _ELSEWHERE
    _create(config, text.lstrip())
    say(f"Wrote {config} for {', '.join(named)}.")
    _write_env_example(folder, say)


def _new_config(folder: Path) -> Path:
    config = folder / "sayso.toml"
    if config.exists():
        raise SetupError(f"{config} exists, and is left as it is. Move it away to start again.")
    return config


def _write_env_example(folder: Path, say: Callable[[str], None]) -> None:
    example = folder / ".env.example"
    if example.exists():
        say(f"{example} exists, and is left as it is. You may add this to it:\n\n{ENV_EXAMPLE}")
    else:
        _create(example, ENV_EXAMPLE)
        say(f"Wrote {example}.")


def _entries(path: Path) -> tuple[dict[str, Any], Any]:
    """Return the "graphs" and the "env" of a langgraph.json."""
    try:
        data = json.loads(read_text(path))
    except ValueError as error:
        raise SetupError(f"{path}: not valid JSON: {error}.") from None
    if not isinstance(data, dict) or not isinstance(data.get("graphs"), dict):
        return {}, None
    return data["graphs"], data.get("env")


def _listed(path: Path, say: Callable[[str], None]) -> list[tuple[str, str]]:
    entries, env = _entries(path)
    graphs = []
    for name, entry in entries.items():
        reference = entry.get("path") if isinstance(entry, dict) else entry
        if isinstance(reference, str) and not re.search(r"\.[cm]?[jt]sx?(:|$)", reference):
            graphs.append((name, reference.strip().replace("\\", "/")))
        else:
            say(f"Left out {name}: it is not a Python graph. See sayso init --server.")
    if not graphs:
        raise SetupError(
            f"{path} lists no Python graph. Name one: sayso init ./agent.py:graph. "
            "For graphs on an Agent Server: sayso init --server URL"
        )
    if env not in (None, {}, ".env", "./.env"):
        say(f'Sayso reads .env only. Copy there what "env" in {path.name} gives your graphs.')
    return graphs


def _name_of(reference: str) -> str:
    source, _, attribute = reference.rpartition(":")
    if not source or not attribute:
        raise SetupError(f'{reference!r} must be "./file.py:attr" or "module:attr".')
    return re.split(r"[./]", source.removesuffix(".py"))[-1]


def _with_usable_names(graphs: list[tuple[str, str]]) -> dict[str, str]:
    named: dict[str, str] = {}
    for name, reference in graphs:
        usable = re.sub(r"[^\w.-]+", "-", name.strip())[:90] or "graph"
        named[f"{usable}-{len(named) + 1}" if usable in named else usable] = reference
    return named


def _config_text(graphs: dict[str, str], answers: dict[str, FirstAnswers]) -> str:
    text = ""
    for number, (name, reference) in enumerate(graphs.items()):
        text += _SECTION.format(key=toml_key(name), place=f"graph = {toml_value(reference)}")
        text += _IN_SAYSO
        text += "" if number else _OPTIONS
        text += answers[name].toml
    return text.lstrip()


def _create(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise SetupError(f"{path}: cannot be written: {error.strerror}.") from None
