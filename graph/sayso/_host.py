"""What a running node and the bot share. Stored names here never change."""

import hashlib
import json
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
# In the config of a resume in an application: a function that raises once its claim is lost.
CLAIM_CHECK_KEY = "__sayso_claim_check"
# The item of a thread's namespace that holds its present scope, as {"scope": ...}. A scope keeps
# the `once` names of one case apart from those of the thread's other cases. The first one is "".
SCOPE_KEY = "scope"
SUMMARY_KEY = "sayso_summary"  # in a graph's final state: what happened, in its own words


@dataclass
class Host:
    """Connects the library to Sayso in a hosted run, which finds it in its config."""

    serde: SerializerProtocol
    store: BaseStore  # the durable one, even where the graph brings its own
    # The bot stores these before the node's own writes. A plain dict serves sync and async nodes.
    follow_ups: dict[str, dict[str, Any]] = field(default_factory=dict)
    scope: str = ""


def current_host() -> Host | None:
    host: Host | None = get_config()["configurable"].get(HOST_KEY)
    return host


def namespace(thread_id: str) -> tuple[str, str]:
    """Return a thread's namespace in the store.

    The id is hashed, because it may hold a dot and a namespace may not.
    """
    return "sayso", hashlib.sha256(thread_id.encode()).hexdigest()[:32]


def effect_prefix(scope: str) -> str:
    """Say how the keys of the `once` records of one scope begin."""
    return f"once@{scope}:" if scope else EFFECT_PREFIX


def effect_facts(record: dict[str, Any]) -> dict[str, Any]:
    """Return what a `once` record adds to its case: a name, a result, and how it came."""
    return {
        "name": record["name"],
        "result": json.loads(record.get("result", "null")),
        "known": "result" in record,
        "confirmed_by": record.get("confirmed_by", []),
        "tool_call_id": record.get("user", {}).get("tool_call"),
        "skipped": len(record.get("skipped", ())),
    }
