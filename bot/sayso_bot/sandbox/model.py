"""The things that a test or the page can look at."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from . import forms, reading
from .reading import Json

TEAM_ID = "T0SANDBOX"
APP_ID = "A0SANDBOX"
BOT_ID = "B0SANDBOX"
BOT_USER_ID = "U0SANDBOXBOT"


@dataclass(frozen=True)
class Person:
    """Someone who can click. With another `team_id`, a visitor from another workspace."""

    id: str
    name: str
    title: str = ""
    team_id: str = TEAM_ID
    enterprise_id: str | None = None
    deleted: bool = False
    email: str | None = None
    timezone: str = "UTC"


@dataclass
class Call:
    """One request from the bot. `at` is on the monotonic clock."""

    method: str
    args: Json
    error: str | None
    at: float


@dataclass(eq=False, repr=False)
class Message:
    """A channel message, thread reply, DM or private reply. Updates change it in place."""

    channel: str
    ts: str
    thread_ts: str | None
    blocks: list[Json]
    fallback: str
    only_for: str | None = None
    updates: int = 0
    deleted: bool = False

    @property
    def shown(self) -> list[Json]:
        """Return the blocks, or else the fallback as one."""
        text = {"type": "mrkdwn", "text": self.fallback, "verbatim": True}
        return self.blocks or [{"type": "section", "text": text}]

    @property
    def text(self) -> str:
        return reading.text(self.shown)

    @property
    def buttons(self) -> list[str]:
        return _labels(self.blocks)

    @property
    def mentions(self) -> set[str]:
        """Return whom it names now, as opposed to text that only looks like a mention.

        That is not who heard of it: see `Workspace.notifications`.
        """
        return reading.mentions(self.shown)

    def copy(self) -> "Message":
        """Take a snapshot that later updates leave alone, like a client that is behind."""
        return deepcopy(self)

    def __repr__(self) -> str:
        return f"Message({self.channel} {self.ts} {self.text!r} {self.buttons})"


@dataclass(eq=False, repr=False)
class View:
    """A modal or a Home tab. Updates change it in place."""

    id: str
    user: str
    definition: Json
    root_id: str
    previous_id: str | None = None
    updates: int = 0

    @property
    def type(self) -> str:
        return str(self.definition["type"])

    @property
    def hash(self) -> str:
        return f"{self.id}.{self.updates}"

    @property
    def title(self) -> str:
        return reading.words(self.definition["title"]) if "title" in self.definition else ""

    @property
    def blocks(self) -> list[Json]:
        blocks: list[Json] = self.definition["blocks"]
        return blocks

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.title, reading.text(self.blocks))))

    @property
    def buttons(self) -> list[str]:
        return _labels(self.blocks)

    @property
    def submit_label(self) -> str | None:
        return reading.words(self.definition["submit"]) if "submit" in self.definition else None

    @property
    def inputs(self) -> dict[str, Any]:
        """Return each input's name and initial value."""
        return {
            forms.name(block): forms.initial(block["element"])
            for block in forms.inputs(self.blocks)
        }

    def redraw(self, definition: Json) -> None:
        self.definition = definition
        self.updates += 1

    def copy(self) -> "View":
        return deepcopy(self)

    def __repr__(self) -> str:
        return f"View({self.type} {self.text!r} {self.buttons})"


@dataclass
class Response:
    """What one action by a person brought about, by the time of the ack."""

    private: list[Message] = field(default_factory=list)
    modal: View | None = None
    errors: dict[str, str] = field(default_factory=dict)
    ack_seconds: float = 0.0
    errors_by_block: dict[str, str] = field(default_factory=dict, repr=False)

    @property
    def text(self) -> str:
        parts = [each.text for each in (*self.private, self.modal) if each]
        return "\n".join((*parts, *self.errors.values()))


def _labels(blocks: list[Json]) -> list[str]:
    return [reading.words(button["text"]) for _, button in reading.buttons(blocks)]
