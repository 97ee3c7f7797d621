"""Reads how a node uses what `interrupt()` returns. None of the user's code is run.

1. `source` finds the syntax tree of a function, and what its free names stand for.
2. `statements` and `expressions` walk it, and the helpers that it calls. They write down each use
   of an answer as a `Term`, with the condition under which that use is reached.
3. `evaluation` works out a term for a given answer, and `trials` does so for all the uses. That
   shows whether the node tells two answers apart, or would fail on one.
4. `clues` gathers the words and keys that the node looks for, and `judging` makes a `Reading`.
5. `objections` checks config against the same trials.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sayso_bot.rules.readings import Reading
from sayso_bot.setup.reader import terms
from sayso_bot.setup.reader.judging import judge
from sayso_bot.setup.reader.source import Function, function_of
from sayso_bot.setup.reader.statements import Walker
from sayso_bot.setup.reader.uses import Notes

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Surroundings:
    """The rest of the graph, to which a node may hand its answer through the state."""

    routers: Sequence[Any] = ()  # the functions of the node's own conditional edges
    others: Sequence[Any] = ()  # those of all other nodes and edges
    state_types: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Found:
    readings: Sequence[Reading] = ()
    mentioned: Sequence[Any] = ()  # objects that the code names, among them subgraphs and tools


def read(code: Any, surroundings: Surroundings) -> Found:
    """Judge each `interrupt()` call of a function. What cannot be read yields no reading."""
    function = function_of(code)
    if function is None:
        return Found()
    notes = Notes(function.package)
    try:
        Walker.enter(function, notes, terms.state({}))
        for readers in surroundings.routers, surroundings.others:
            _follow_through_state(notes, readers)
        readings = [judge(site, notes, surroundings.state_types) for site in notes.sites]
    except Exception as error:  # no source, however odd or large, may keep a graph from running
        log.debug("Could not read %s: %s", function.line_of(function.tree), type(error).__name__)
        readings = [Reading("unknown", site.line) for site in notes.sites]
    return Found(readings, list(notes.mentioned.values()))


def _follow_through_state(notes: Notes, readers: Sequence[Any]) -> None:
    """Walk the functions that read a state key which holds an answer that nothing has tested."""
    stored = notes.stored_untested()
    for function in filter(None, map(function_of, readers if stored else ())):
        if not function.is_framework and _reads_only(function, notes):
            further = Notes(notes.package)
            Walker.enter(function, further, terms.state(stored))
            notes.add_reader(further)


def _reads_only(function: Function, notes: Notes) -> bool:
    """Say whether a function has no `interrupt()` call.

    One that has is taken to use its own answer.
    """
    alone = Notes(notes.package)
    Walker.enter(function, alone, terms.state({}))
    return not alone.sites
