"""What a run of a graph can come to.

A run has two results: where its thread stands afterwards, and the fate of each answer that it
set out to give. Every engine reports both in these terms.
"""

from dataclasses import dataclass, field
from typing import Any

from sayso_bot.rules.case import Effect
from sayso_bot.rules.question import Pause, Prompt

MOVED = "The thread was changed or answered outside Sayso."


@dataclass(frozen=True)
class Taken:
    """The thread has taken the answer, in this run or in an earlier one that crashed."""


@dataclass(frozen=True)
class NotSent:
    """The thread still waits for the answer, so a later run may give it."""


@dataclass(frozen=True)
class Void:
    """The answer can never be given, because the thread no longer asks its question."""

    reason: str


@dataclass(frozen=True)
class Unsure:
    """Nobody can tell whether the thread took the answer, so it is never sent again."""

    known: str


Fate = Taken | NotSent | Void | Unsure


@dataclass(frozen=True)
class Asked:
    """One pause of a thread, in the form in which people are asked about it."""

    pause: Pause
    node: str
    prompts: list[Prompt]  # several for a batch of tool calls


@dataclass(frozen=True)
class Asks:
    """The thread waits for people. It asks all of these, and nothing else."""

    asked: list[Asked]


@dataclass(frozen=True)
class Ended:
    """The graph has reached its end."""


@dataclass(frozen=True)
class Failed:
    """The graph cannot go on until a person acts."""

    error: str
    retryable: bool = True


@dataclass(frozen=True)
class Stopped:
    """The run stopped between two steps, as it was asked to. The thread has more to run."""


@dataclass(frozen=True)
class HandedOver:
    """Another program carries the thread on, and will report what came of it."""


Stand = Asks | Ended | Failed | Stopped | HandedOver


@dataclass(frozen=True)
class Outcome:
    """An engine's result, ready to be recorded.

    Secrets are masked in all of it, except in the input of follow-ups, which must run whole.
    """

    stand: Stand
    fates: dict[str, Fate] = field(default_factory=dict)  # by the key of each answer's pause
    state: Any = None
    effects: list[Effect] = field(default_factory=list)
    follow_ups: dict[str, dict[str, Any]] = field(default_factory=dict)
    rerouted: dict[str, list[str]] | None = None
    tool_results: list[Effect] = field(default_factory=list)  # new ones, with their questions
    summary: str | None = None
    secrets: frozenset[str] = frozenset()  # the values that were masked
    incomplete: bool = False  # the thread may have done things that neither this nor the case has

    @property
    def repeats(self) -> bool:
        """Say whether the graph asks to run again what earlier answers have approved."""
        asks = self.stand.asked if isinstance(self.stand, Asks) else []
        return any(prompt.repeats for asked in asks for prompt in asked.prompts)
