"""The settings of a graph that runs on a LangGraph Agent Server."""

from datetime import timedelta
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator

from sayso_bot.rules.policy import Duration, Table


def web_address(text: str) -> str:
    """Check an address from the config, which must hold no secret since it is stored and shown."""
    parts = urlsplit(text.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError('write an address such as "https://agents.example.com"')
    if parts.username or parts.password:
        raise ValueError("leave the user and the password out of the address")
    return parts.geturl()


class ServerConfig(Table):
    url: Annotated[str, AfterValidator(web_address)]
    assistant: Annotated[str, AfterValidator(str.strip)]  # a graph's name, or an assistant's id
    key_env: str | None = None  # the variable that holds the server's API key
    discover_every: Duration = timedelta(seconds=10)
    requester_from: str | None = None  # a key of the thread's metadata
