"""What one click, submission or command lets the bot do: a trigger id and a response URL."""

import secrets
import time
from dataclasses import dataclass, field

from .errors import Refusal
from .model import Message

TRIGGER_SECONDS = 3.0
RESPONSE_URL_SECONDS = 30 * 60
RESPONSE_URL_USES = 5


@dataclass(eq=False)
class Interaction:
    user: str
    channel: str | None = None
    source: Message | None = None  # what `replace_original` replaces
    id: str = field(default_factory=lambda: secrets.token_hex(12))
    began: float = field(default_factory=time.monotonic)
    private: list[Message] = field(default_factory=list)
    triggered: bool = False
    responses: int = 0

    def use_trigger(self) -> None:
        if self.triggered:
            raise Refusal("exchanged_trigger_id")
        if time.monotonic() - self.began > TRIGGER_SECONDS:
            raise Refusal("expired_trigger_id")
        self.triggered = True

    def use_response_url(self) -> None:
        if self.responses >= RESPONSE_URL_USES:
            raise Refusal("used_url")
        if time.monotonic() - self.began > RESPONSE_URL_SECONDS:
            raise Refusal("expired_url")
        self.responses += 1
