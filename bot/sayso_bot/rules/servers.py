"""The settings of a graph that runs on a LangGraph Agent Server."""

import contextlib
from collections.abc import Mapping
from datetime import timedelta
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator

from sayso_bot.rules import names
from sayso_bot.rules.policy import Duration, Table

DELETED = "The Agent Server no longer has this thread."


def web_address(text: str) -> str:
    """Check an address from the config, which must hold no secret since it is stored and shown."""
    parts = urlsplit(text.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError('write an address such as "https://agents.example.com"')
    if parts.username or parts.password:
        raise ValueError("leave the user and the password out of the address")
    if parts.query or parts.fragment:
        raise ValueError('end the address before its "?" or "#"')
    if parts.port == 0:  # reading it raises for any other port that cannot be
        raise ValueError("give a port above 0")
    return parts.geturl()


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("it cannot be empty")
    return text.strip()


_Name = Annotated[str, AfterValidator(_filled)]


class ServerConfig(Table):
    """The `server` table of a graph's section."""

    url: Annotated[str, AfterValidator(web_address)]
    assistant: _Name  # a graph's name, or an assistant's id or name
    key_env: _Name | None = None  # the variable that holds the server's API key
    discover_every: Duration = timedelta(seconds=10)
    requester_from: _Name | None = None  # a key of the thread's metadata

    def requester_in(self, metadata: Mapping[str, Any]) -> str | None:
        """Return the member id or the e-mail address that a thread's metadata gives, if any."""
        named = metadata.get(self.requester_from) if self.requester_from else None
        with contextlib.suppress(ValueError):
            if isinstance(named, str):
                return names.person(named)
        return None
