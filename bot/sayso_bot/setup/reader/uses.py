"""What a walk through a node writes down."""

from dataclasses import dataclass, field
from typing import Any, Literal

from sayso_bot.rules.readings import Line
from sayso_bot.setup.reader import terms
from sayso_bot.setup.reader.terms import Term

Role = Literal[
    "computed",  # the term is worked out, which may fail
    "tested",  # its truth decides what runs next
    "passed",  # to a function that is not followed, whose name is the label
    "stored",  # in the state, under the label
    "returned",  # by the node or the tool
    "named",  # assigned to the variable in the label
    "declared",  # annotated with the type in the label
    "raised",
    "repeated",  # a loop goes round again
]
_MOST_USES = 20_000


class TooLarge(Exception):
    """The code is too large to be read in a moment."""


@dataclass(frozen=True, eq=False)
class Use:
    role: Role
    term: Term
    reach: Term  # the condition under which the code gets here
    line: Line
    label: str = ""


@dataclass(frozen=True)
class Site:
    """One `interrupt()` call. A helper that asks gives a site for each place that calls it."""

    number: int
    payload: Term
    line: Line
    has_schema: bool


@dataclass
class Notes:
    package: str  # the node's own, whose helpers are followed even where it is installed
    sites: list[Site] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    mentioned: dict[int, Any] = field(default_factory=dict)  # objects, by their id

    def add(self, use: Use) -> None:
        if len(self.uses) > _MOST_USES:
            raise TooLarge
        if use.reach is not terms.NEVER:
            self.uses.append(use)

    def add_reader(self, reader: "Notes") -> None:
        """Take over what a router or a later node does with an answer in the state."""
        self.uses += [use for use in reader.uses if use.term.sites or use.reach.sites]

    def stored_untested(self) -> dict[str, Term]:
        """List the state keys that hold an answer, or a part of one, not yet compared."""
        inspected = terms.within(use.term for use in self.uses if use.term.sites)
        compared = [arg for term in inspected if term.op == "compare" for arg in term.args]
        options: dict[str, list[tuple[Term, Term]]] = {}
        for use in self.uses:
            if use.role == "stored":
                options.setdefault(use.label, []).append((use.reach, use.term))
        as_it_was = terms.ALWAYS, terms.opaque()
        stored = {key: terms.first_of([*values, as_it_was]) for key, values in options.items()}
        return {key: term for key, term in stored.items() if _parts([term]) - _parts(compared)}


def _parts(found: list[Term]) -> set[tuple[int, terms.Path]]:
    return {(site, path) for t in found for site in t.sites for path in terms.paths(t, site)}
