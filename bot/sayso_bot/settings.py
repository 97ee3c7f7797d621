"""Reads and checks the settings that come from the environment."""

import base64
import io
import logging
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dotenv import load_dotenv
from dotenv.parser import parse_stream

from sayso_bot.rules.errors import SetupError
from sayso_bot.rules.ids import slack_id
from sayso_bot.rules.keys import Grant, KeyConfig
from sayso_bot.rules.webhooks import Receiver
from sayso_bot.textfiles import read_text

log = logging.getLogger(__name__)

SLACK_API_URL = "https://slack.com/api/"


@dataclass(frozen=True)
class SlackSettings:
    bot_token: str = field(repr=False)
    app_token: str | None = field(default=None, repr=False)  # selects Socket Mode
    signing_secret: str | None = field(default=None, repr=False)
    api_url: str = SLACK_API_URL


@dataclass(frozen=True)
class Keys:
    application: str | None = field(default=None, repr=False)
    approvers: Mapping[str, str] = field(default_factory=dict, repr=False)  # key -> person
    services: Mapping[str, Grant] = field(default_factory=dict, repr=False)  # key -> its grant


def load_env_file(folder: Path) -> None:
    """Load `.env` into the process's environment.

    Users' graphs read their settings from there too.
    """
    path = folder / ".env"
    if not path.exists() or path.is_dir():  # some call their virtual environment that
        return
    if not os.access(path, os.R_OK) and database_url():
        # In a container the file is another user's, and its variables are passed in instead.
        log.warning("%s is not readable by this user, so only the environment is used.", path)
        return
    text = read_text(path)
    # python-dotenv skips what it cannot read, and a lost DATABASE_URL means another database.
    for entry in parse_stream(io.StringIO(text)):
        source = entry.original.string
        lacks_equals = entry.value is None and ":" in (entry.key or "")
        if entry.error or lacks_equals or "\x00" in source:
            line = entry.original.line + source.removesuffix(source.lstrip()).count("\n")
            raise SetupError(f"{path}: line {line} must be NAME=value, with any quotes closed.")
    load_dotenv(stream=io.StringIO(text))


def withhold_from_graphs(receivers: Sequence[Receiver], keys: Mapping[str, KeyConfig]) -> None:
    """Take the secrets that could forge an approval out of the environment, once they are read.

    An agent's shell tool would inherit them.
    """
    named = {name for receiver in receivers for name in receiver.secret_env}
    named |= {name for key in keys.values() for name in key.env} - {"SAYSO_API_KEY"}
    for name in "SAYSO_APPROVER_KEYS", "SLACK_SIGNING_SECRET", "SLACK_APP_TOKEN", *named:
        os.environ.pop(name, None)


def setting(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None


def database_url() -> str | None:
    url = setting("DATABASE_URL")
    # SQLAlchemy's spelling names a driver, which libpq does not know.
    return url and re.sub(r"(?i)^postgres(ql)?(\+\w+)?://", "postgresql://", url)


def max_runs() -> int:
    text = setting("SAYSO_MAX_RUNS") or "1000"
    if not text.isdecimal() or int(text) < 1:
        raise SetupError("SAYSO_MAX_RUNS must be a whole number, 1 or more.")
    return int(text)


def slack_settings() -> SlackSettings:
    bot, app = setting("SLACK_BOT_TOKEN"), setting("SLACK_APP_TOKEN")
    secret, url = setting("SLACK_SIGNING_SECRET"), setting("SLACK_API_URL") or SLACK_API_URL
    if not bot:
        raise SetupError(
            "SLACK_BOT_TOKEN is not set. Copy the Bot User OAuth Token (xoxb-…) from your app's "
            "OAuth & Permissions page, or try without Slack: sayso serve --sandbox."
        )
    if bot.startswith("xapp-") or (app or "").startswith("xoxb-"):
        raise SetupError(
            "SLACK_BOT_TOKEN and SLACK_APP_TOKEN look swapped. "
            "The bot token begins with xoxb-, the app token with xapp-."
        )
    if not app and not secret:
        raise SetupError(
            "Neither SLACK_APP_TOKEN nor SLACK_SIGNING_SECRET is set. "
            "Set the first (xapp-…) for Socket Mode, or the second for HTTP."
        )
    for name, token in ("SLACK_BOT_TOKEN", bot), ("SLACK_APP_TOKEN", app):
        if token and not re.fullmatch(r"[!-~]+", token):
            raise SetupError(f"{name} holds a space or a stray character. Copy it again.")
    if not re.match(r"(?i)https?://.", url):
        raise SetupError(f"SLACK_API_URL must be an address, such as {SLACK_API_URL}")
    return SlackSettings(bot, app, secret, url.rstrip("/") + "/")


def api_keys(services: Mapping[str, KeyConfig] | None = None) -> Keys:
    """Return every key that opens the API. `services` holds the [keys.<name>] tables."""
    application = setting("SAYSO_API_KEY")
    approvers = approver_keys()
    if application and application in approvers:
        raise SetupError(
            f"SAYSO_APPROVER_KEYS: {approvers[application]}'s key is also SAYSO_API_KEY. "
            "Give each a key of its own."
        )
    taken = dict.fromkeys(approvers, "an approver's key")
    taken.update({application: "SAYSO_API_KEY"} if application else {})
    return Keys(application, approvers, _service_keys(services or {}, taken))


def _service_keys(services: Mapping[str, KeyConfig], taken: Mapping[str, str]) -> dict[str, Grant]:
    """Read the services' keys from their variables.

    Each variable that is set holds a valid key. A key must say who its holder is.
    """
    grants: dict[str, Grant] = {}
    for name, service in services.items():
        for variable in service.env:
            if not (key := setting(variable)):
                continue
            holder = grants[key].name if key in grants else name
            if key in taken or holder != name:
                other = taken.get(key, f"the key of [keys.{holder}]")
                raise SetupError(
                    f"keys.{name}: {variable} is also {other}. Give each a key of its own."
                )
            grants[key] = Grant(name, service.graphs, service.may)
    return grants


def unset_keys(services: Mapping[str, KeyConfig], keys: Keys) -> list[str]:
    """Return a warning for each service that has no key.

    That is how one is revoked, so it is no error.
    """
    have_one = {grant.name for grant in keys.services.values()}
    return [
        f"keys.{name} lets nobody in, because {' or '.join(service.env)} is not set."
        for name, service in services.items()
        if name not in have_one
    ]


def approver_keys() -> dict[str, str]:
    """Map each approver's key to its person."""
    approvers: dict[str, str] = {}
    entries = filter(str.strip, (setting("SAYSO_APPROVER_KEYS") or "").split(","))
    for number, entry in enumerate(entries, 1):
        name, _, key = (part.strip() for part in entry.partition(":"))
        person = slack_id(name, "UW")
        if not person or not key:
            raise SetupError(
                f"SAYSO_APPROVER_KEYS: entry {number} must be a member id, a colon and a key, "
                "as in U123:key,U456:key."
            )
        if key in approvers:
            raise SetupError(
                f"SAYSO_APPROVER_KEYS: {person}'s key is also {approvers[key]}'s. "
                "Give each a key of their own."
            )
        approvers[key] = person
    return approvers


def webhook_secrets(receivers: Sequence[Receiver]) -> dict[str, list[str]]:
    """Return the secrets that sign for each receiver, by its id."""
    found = {}
    for number, receiver in enumerate(receivers, 1):
        secrets = {name: secret for name in receiver.secret_env if (secret := setting(name))}
        fix = 'Make one with: echo "whsec_$(openssl rand -base64 32)"'
        if not secrets:
            names = " or ".join(receiver.secret_env)
            raise SetupError(f"webhooks[{number}]: {names} is not set. {fix}")
        for name, secret in secrets.items():
            if not _is_webhook_secret(secret):
                form = "whsec_ and then at least 16 bytes in base64"
                raise SetupError(f"webhooks[{number}]: {name} must be {form}. {fix}")
        found[receiver.id] = list(secrets.values())
    return found


def _is_webhook_secret(text: str) -> bool:
    """Say whether a text is a well-formed signing secret.

    The signing library skips what is not base64, so it would take a mangled secret.
    """
    encoded = text.removeprefix("whsec_").rstrip("=")
    try:
        return len(base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)) >= 16
    except ValueError:
        return False
