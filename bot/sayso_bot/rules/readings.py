"""What the source of a node shows about the answer that one of its `interrupt()` calls takes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from sayso_bot.rules.answers import AnswerSettings

Wants = Literal["booleans", "answers", "text", "nothing", "not booleans", "unknown"]

_SUMMARIES: dict[Wants, str] = {
    "booleans": "takes True and False",
    "answers": "wants particular answers",
    "text": "wants text",
    "nothing": "ignores its answer",
    "not booleans": "would misread True and False",
    "unknown": "uses its answer in a way that Sayso cannot tell",
}


class Line(NamedTuple):
    """One line of the user's source."""

    file: str
    number: int
    code: str

    def __str__(self) -> str:
        return f"{self.file}:{self.number}"


@dataclass(frozen=True)
class Reading:
    """The finding for one `interrupt()` call."""

    wants: Wants
    line: Line | None = None  # the one that shows it best; None if there is no source to read
    node: str = ""  # "parent/child" in a subgraph
    tool: str | None = None  # the innermost tool that the call is in
    settings: Mapping[str, Any] = field(default_factory=dict)  # config that would answer it
    misreads_booleans: bool = False
    words: Sequence[str] = ()  # those that the answer is compared with
    payload_texts: Sequence[str] = ()  # fixed text in the payload, which tells calls apart
    standard: bool = False  # the payload is in a format that has answers of its own
    fails_on: Sequence[str] = ()  # the standard formats whose answer the node cannot take
    # Says how the given config contradicts the source, or returns None.
    objection: Callable[[AnswerSettings], str | None] = field(
        default=lambda settings: None, compare=False, repr=False
    )
    # Lists the reasons for a Reject that the node would take for a yes, under the given config.
    reasons_meaning_yes: Callable[[AnswerSettings], list[str]] = field(
        default=lambda settings: [], compare=False, repr=False
    )

    @property
    def summary(self) -> str:
        """Say what was found, as in "node pay (agent.py:12) wants text"."""
        who = f"tool {self.tool}" if self.tool else f"node {self.node}"
        if self.line is None:
            return f"{who} asks from code that Sayso cannot read"
        found = "asks in a standard format" if self.standard else _SUMMARIES[self.wants]
        return f"{who} ({self.line}) {found}"


@dataclass(frozen=True)
class Survey:
    """All that was found in one graph, its subgraphs and its tools."""

    readings: list[Reading] = field(default_factory=list)
    nodes: list[str] = field(default_factory=list)  # "parent/child" in a subgraph
    tools: list[str] = field(default_factory=list)
    breakpoints: Sequence[str] = ()  # the nodes that the graph stops before or after
