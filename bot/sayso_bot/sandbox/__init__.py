"""A strict local stand-in for Slack. It talks to the bot over the wire only, as Slack does."""

from .errors import SandboxError
from .model import Call, Message, Person, Response, View
from .sandbox import Sandbox

__all__ = ["Call", "Message", "Person", "Response", "Sandbox", "SandboxError", "View"]
