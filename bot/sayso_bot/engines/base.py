"""The interface between cases and the place where a graph runs.

An engine is told about a thread, and returns plain data. It knows nothing of cases, policy, cards
or redaction, so those work alike wherever the graph runs.
"""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from pydantic import ValidationError

from sayso._plain import plain
from sayso_bot.rules.calls import Call
from sayso_bot.rules.case import Effect
from sayso_bot.rules.outcomes import Ended, Failed, Fate, HandedOver, NotSent, Stopped
from sayso_bot.rules.question import Pause, Schema
from sayso_bot.rules.readings import Reading


@dataclass(frozen=True)
class Paused:
    """One thing that a thread waits for, as the graph raised it. Nothing in it is redacted."""

    pause: Pause  # identifies it; only the engine that made it reads more than its key
    node: str  # "parent/child" in a subgraph
    value: Any  # the interrupt's payload, or a `Breakpoint`
    schema: Schema | None = None  # the interrupt's response_schema
    tools: Mapping[str, Any] = field(default_factory=dict)  # those of the agent that asks
    calls: Sequence[Call] = ()  # the tool calls that an answer would let run
    # What only some engines can tell:
    within: Sequence[str] | None = None  # the tools that it is raised in or about, outermost first
    state: Any = None  # plain data, with that of the subgraphs down to the one that asks
    readings: Sequence[Reading] = ()  # of the `interrupt()` calls that can have raised it


class AnswerUnfit(Exception):
    """An answer does not fit what its thread asks now. The message tells people why."""


def not_accepted(error: ValidationError) -> str:
    """Say why a graph's own types refuse an answer, without quoting the answer."""
    return f"The graph did not accept the answer: {plain(error.errors()[0]['msg'])}."


@dataclass(frozen=True)
class Answer:
    """A decision that waits to be given to a thread."""

    pause: Pause
    # Makes the resume value from the pause as the engine finds it now, or raises `AnswerUnfit`.
    # It is a function because an edit is merged into the payload, which Sayso does not keep.
    resume: Callable[[Paused], Any]
    edits_state: bool = False  # at a breakpoint, it changes the state before the graph goes on
    maybe_sent: bool = False  # an earlier run set out to give it, so check before sending


@dataclass(frozen=True)
class Start:
    """The input of a case that has not asked anything yet."""

    input: Any
    maybe_sent: bool = False  # an earlier run set out to give it, so check before sending
    next_turn: bool = False  # the thread may hold earlier turns, of other cases


@dataclass(frozen=True)
class Thread:
    """A thread, and what its case knows about it."""

    id: str
    case_id: str
    context: Any = None
    configurable: Mapping[str, Any] = field(default_factory=dict)
    answered: frozenset[str] = frozenset()  # the keys of pauses that have taken their answer
    withdrawn: frozenset[str] = frozenset()  # the keys of pauses that were given up
    scope: str = ""  # of the case's `once` names
    is_first_case: bool = True
    is_shared: bool = False  # the caller named it, so another program may run it too


@dataclass(frozen=True)
class Run:
    """What an engine is to do: start the thread, give it answers, or else carry it on.

    The caller holds the case's lease, so no other run of this thread is under way in Sayso.
    """

    thread: Thread
    token: int  # of that lease; a write to Sayso's database must be fenced with it
    drain: asyncio.Future[None]  # done once the run should stop after the step that it is in
    start: Start | None = None
    answers: Sequence[Answer] = ()  # oldest first; an engine may leave any but the first for later
    only_look: bool = False  # run nothing: find out what an earlier run did, and report that
    # Says whether a drain or an `only_look` is for a cancel or a restart, and not a shutdown.
    is_cancelled: Callable[[], bool] = lambda: False
    retry: str | None = None  # names a person's Retry that has not come to anything yet
    # Pauses that took an answer made with config that has changed since. If a node failed on such
    # an answer, an engine that can take it back does so, and reports it as `Void`.
    outdated: Sequence[Pause] = ()
    # After a run's result was lost: the answered pauses, whose effects the record may lack.
    unrecorded: Sequence[Pause] = ()

    @property
    def subgraphs(self) -> set[str]:
        """Return the namespace of each subgraph in which an answer may have let a tool run."""
        pauses = [*(answer.pause for answer in self.answers), *self.unrecorded]
        return {task.namespace for pause in pauses for task in pause.tasks if task.namespace}


@dataclass(frozen=True)
class Waits:
    """The thread waits for all of these, and for nothing else."""

    pauses: Sequence[Paused]


@dataclass(frozen=True)
class Result:
    """What came of a run. Nothing in it is redacted."""

    stand: Waits | Ended | Failed | Stopped | HandedOver
    # By the key of its pause, the fate of each answer that the run set out to give.
    fates: dict[str, Fate] = field(default_factory=dict)
    state: Any = None  # plain data; None if it is not known
    seen: Any = None  # other values that the run met, whose secrets must be masked where repeated
    effects: list[Effect] = field(default_factory=list)
    follow_ups: dict[str, dict[str, Any]] = field(default_factory=dict)
    rerouted: dict[str, list[str]] | None = None  # how an edit has changed where the graph goes
    # ToolMessages, as plain data, that `state` may lack, such as those of an agent inside a tool.
    tool_messages: Sequence[Any] = ()
    incomplete: bool = False  # the thread was not read, and may have done things that this lacks

    @classmethod
    def lost(cls, run: Run, stand: Failed | Stopped) -> "Result":
        """Stand in for the result of a run that broke off before its thread could be read.

        Each answer is left for the next run, which first checks whether it was sent.
        """
        return cls(stand, {answer.pause.key: NotSent() for answer in run.answers}, incomplete=True)


@dataclass(frozen=True)
class Look:
    """Where a thread stands, seen without running it. Nothing in it is redacted."""

    exists: bool
    pauses: Sequence[Paused] = ()
    next: Sequence[str] = ()  # the nodes that wait, or that would run next
    state: Any = None
    obstacle: str | None = None  # why the thread cannot go on safely
    scope: str = ""  # the one in which other programs record their `once` names on it
    has_records: bool = False  # in the store, where they outlast the thread's checkpoints


class Engine(Protocol):
    """Runs the threads of one graph."""

    def check(self, start: Start | None, context: Any) -> None:
        """Raise `Invalid` if the graph could not take this input or this context."""

    async def look(self, thread_id: str) -> Look:
        """Say where a thread stands. This changes nothing, so it needs no lease."""

    async def run(self, run: Run) -> Result:
        """Do the run. A fault of the graph is a `Failed` result, and never an exception.

        To be called again later, as when a server is down, raise `NotNow`. The call is cancelled
        if the lease is lost or a cancel is forced, and must then end at once.
        """
