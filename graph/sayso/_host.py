"""What a running node and the bot share. Stored names here never change."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.config import get_config
from langgraph.store.base import BaseStore

TAG = "sayso"  # the payload key that names one of the two kinds below
ASK = "ask/1"
UNKNOWN_OUTCOME = "unknown-outcome/1"
EFFECT_PREFIX = "once:"
FOLLOW_UP_PREFIX = "follow_up:"
HOST_KEY = "__sayso_host"


@dataclass
class Host:
    """Handed to a run in its config."""

    serde: SerializerProtocol
    store: BaseStore  # the durable one, even where the graph brings its own
    # The bot stores these before the node's own writes. A plain dict serves sync and async nodes.
    follow_ups: dict[str, dict[str, Any]] = field(default_factory=dict)
    has_effects: bool = False


def current_host() -> Host | None:
    host: Host | None = get_config()["configurable"].get(HOST_KEY)
    return host


def namespace(thread_id: str) -> tuple[str, str]:
    """Hashed, because a store namespace may not hold a dot and a thread id may."""
    return "sayso", hashlib.sha256(thread_id.encode()).hexdigest()[:32]
