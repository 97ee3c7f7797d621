"""Reads a Web API call's arguments, and refuses them as Slack does."""

from .errors import Refusal, Violation
from .model import Person
from .reading import Json
from .workspace import Workspace


def require_scope(space: Workspace, scope: str) -> None:
    if scope not in space.scopes:
        raise Refusal("missing_scope", needed=scope, provided=",".join(sorted(space.scopes)))


def required(args: Json, name: str) -> str:
    value = args.get(name)
    if not value or not isinstance(value, str):
        raise Violation("invalid_arguments", f"{name} must be a string that is not empty")
    return value


def named_person(space: Workspace, args: Json, name: str) -> Person:
    if person := space.people.get(required(args, name)):
        return person
    raise Refusal("user_not_found")


def visible_channel(space: Workspace, channel: str) -> str:
    """Find a channel as the app sees it.

    A private channel does not exist for an app that is not in it.
    """
    hidden = channel.startswith("G") and channel in space.left
    if hidden or not (channel in space.channels or space.is_dm(channel)):
        raise Refusal("channel_not_found")
    return channel
