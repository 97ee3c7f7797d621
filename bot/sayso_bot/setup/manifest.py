"""The Slack app's manifest."""

import json
import re
from importlib.resources import files
from urllib.parse import quote

import yaml

from sayso_bot.rules.errors import SetupError

_EVENTS = "/slack/events"


def manifest(url: str | None = None) -> str:
    """Return the manifest as YAML: for Socket Mode, or for HTTP if a public address is given."""
    text = (files(__package__) / "manifest.yml").read_text("utf-8")
    if url is None:
        return text
    app, address = yaml.safe_load(text), _request_url(url)
    app["settings"]["socket_mode_enabled"] = False
    app["settings"]["interactivity"]["request_url"] = address
    app["settings"]["event_subscriptions"]["request_url"] = address
    for command in app["features"]["slash_commands"]:
        command["url"] = address
    return yaml.safe_dump(app, sort_keys=False)


def create_link(text: str) -> str:
    """Return the address of Slack's page for a new app, with this manifest filled in."""
    compact = json.dumps(yaml.safe_load(text), separators=(",", ":"))
    return f"https://api.slack.com/apps?new_app=1&manifest_json={quote(compact, safe='')}"


def _request_url(url: str) -> str:
    found = re.fullmatch(r"(?i)https://([^\s/?#][^\s?#]*)", url.strip())
    if not found:
        raise SetupError("--url must be the bot's public address, such as https://bot.example.com")
    return f"https://{found[1].rstrip('/').removesuffix(_EVENTS)}{_EVENTS}"
