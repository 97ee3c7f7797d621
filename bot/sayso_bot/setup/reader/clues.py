"""Gathers what a node looks for in an answer: words, keys, flags, text or a number."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sayso_bot.rules.readings import Line
from sayso_bot.setup.reader import terms, words
from sayso_bot.setup.reader.expressions import Expressions
from sayso_bot.setup.reader.terms import Path, Term
from sayso_bot.setup.reader.uses import Site, Use

_HANDING_ON = "passed", "stored", "returned"
_ORDERINGS = "Lt", "LtE", "Gt", "GtE"
_OPTION_KEYS = "options", "choices", "candidates", "alternatives"


@dataclass
class Clues:
    """Gathers what the source shows about an answer.

    Each clue is filed under the part of the answer that it is about.
    """

    site: Site
    state_types: Mapping[str, Any]
    words: dict[Path, list[str]] = field(default_factory=dict)
    lines: dict[Path, Line] = field(default_factory=dict)  # where each part is first looked at
    keys: dict[Path, None] = field(default_factory=dict)  # every part that is taken out
    flags: dict[Path, None] = field(default_factory=dict)  # tested for truth
    text_flags: set[Path] = field(default_factory=set)  # tested for truth after `str()`
    exact_flags: set[Path] = field(default_factory=set)  # compared with True or False
    numbers: set[Path] = field(default_factory=set)  # must be a number already

    @classmethod
    def gather(cls, site: Site, uses: Sequence[Use], state_types: Mapping[str, Any]) -> "Clues":
        clues = cls(site, state_types)
        seen: set[Term] = set()
        for use in uses:
            if use.role == "tested":
                clues._note_truth(use.term, use.line)
            for term in terms.within([use.term]):
                if site.number in term.sites and term not in seen:
                    seen.add(term)
                    clues._note(term, use.line)
        return clues

    def paths(self, term: Term) -> list[Path]:
        return sorted(terms.paths(term, self.site.number), key=repr)

    @property
    def payload_texts(self) -> list[str]:
        """Return the fixed text that each payload of this call holds."""
        return list(_fixed_texts(self.site.payload))

    @property
    def question(self) -> str:
        return "\n".join(self.payload_texts)

    @property
    def options_key(self) -> str | None:
        """Return the field of the payload that lists what may be chosen."""
        return next((k for k in terms.entries(self.site.payload) if k in _OPTION_KEYS), None)

    def handed_on(self, uses: Sequence[Use], path: Path) -> list[Use]:
        """Return the uses through which this part of the answer leaves the code that was read."""
        leaving = (use for use in uses if use.role in _HANDING_ON and use.label != "interrupt")
        return [use for use in leaving if self._echoes(use.term, path, set())]

    def type_of(self, use: Use) -> str | None:
        """Return "bool" or "str" where a variable or a state key is declared so."""
        declared = use.label if use.role == "declared" else ""
        if use.role == "stored":
            kind = self.state_types.get(use.label)
            declared = kind.__name__ if type(kind) is type else str(kind)
        bare = re.sub(r"typing\.|Optional|NotRequired|None|[\[\]| ]", "", declared)
        return bare if bare in ("bool", "str", "int", "float") else None

    def _echoes(self, term: Term, path: Path, seen: set[Term]) -> bool:
        if self.site.number not in term.sites or term in seen:
            return False
        seen.add(term)
        if found := self.paths(term):
            return path in found
        if term.op in ("compare", "not", "bool", "isinstance", "pattern"):
            return False
        parts = term.args[1:] if term.op == "if" else term.args
        return any(self._echoes(part, path, seen) for part in parts)

    def _note(self, term: Term, line: Line) -> None:
        match term.op, term.args:
            case "compare", (left, right):
                self._note_comparison(term.value, left, right, line)
                self._note_comparison(term.value, right, left, line)
            case "method", (text, start) if term.value in ("startswith", "endswith"):
                self._note_words(text, _constants(start), line)
            case "member", (text,):
                self._note_words(text, list(term.value), line)
            case "pattern", (text,):
                found = re.findall(r"(?<!\\)[^\W\d]+", str(term.value[0].pattern))
                self._note_words(text, found, line)
            case "item" | "get", (table, key, *_) if self.paths(key):
                self._note_words(key, _constants(table), line)
                if term.op == "item" and table.op == "list":
                    self.numbers.update(self.paths(key))
            case "item" | "get", _:
                self.keys |= dict.fromkeys(self.paths(term))
            case "model", (data,):
                inner = ((*path, key) for path in self.paths(data) for key in term.value)
                self.keys |= dict.fromkeys(inner)
            case "not" | "bool", (operand,):
                self._note_truth(operand, line)
            case "isinstance", (value, kinds):
                named = {each.value for each in terms.within([kinds]) if each.op == "object"}
                if bool in named:
                    self.exact_flags.update(self.paths(value))
                elif named & {int, float}:
                    self.numbers.update(self.paths(value))

    def _note_truth(self, term: Term, line: Line) -> None:
        for operand in term.args if term.op in ("and", "or") else ():
            self._note_truth(operand, line)
        for path in self.paths(term):
            self.flags[path] = None
            self.lines.setdefault(path, line)
            if term.op in ("str", "method"):
                self.text_flags.add(path)

    def _note_comparison(self, operator: str, part: Term, other: Term, line: Line) -> None:
        values = _constants(other)
        if operator in _ORDERINGS:
            self.numbers.update(self.paths(part))
        for path in self.paths(part):
            self.lines.setdefault(path, line)
            if any(isinstance(value, bool) for value in values):
                self.flags[path] = None
                self.exact_flags.add(path)
        self._note_words(part, values, line)

    def _note_words(self, part: Term, values: list[Any], line: Line) -> None:
        while part.op == "slice" or _is_first_word(part):
            part = part.args[0] if part.op == "slice" else part.args[0].args[0]
        found = [value for value in values if isinstance(value, str)]
        for path in self.paths(part) if found else ():
            if path not in self.words:
                self.lines[path] = line
            self.words[path] = list(dict.fromkeys([*self.words.get(path, []), *found]))


def wants_text(clues: Clues, uses: Sequence[Use], path: Path) -> Use | None:
    """Find the use which shows that this part of the answer is taken for text.

    That the answer is stored or handed on is not enough: a type, a name or the wording of the
    question has to say so too.
    """
    leaving = clues.handed_on(uses, path)
    own = [use for use in uses if path in clues.paths(use.term)]
    for use in uses:
        conversions = (t for t in terms.within([use.term]) if t.op in ("int", "float"))
        if any(path in clues.paths(term.args[0]) for term in conversions):
            return use
    if message := next((u for u in leaving if u.label in ("HumanMessage", "messages")), None):
        is_tool_result = any(u.label == "ToolMessage" for u in leaving)
        if not is_tool_result and not words.is_closed_question(clues.question):
            return message
    if not leaving or words.is_closed_question(clues.question):
        return None
    for use in own:
        is_verdict = use.role == "stored" and words.names_a_verdict(use.label)
        if clues.type_of(use) in ("str", "int", "float") and not is_verdict:
            return use
        if use.role == "named" and words.names_text(use.label):
            return use
    return leaving[0] if words.is_open_question(clues.question) else None


def _is_first_word(term: Term) -> bool:
    return term.op == "item" and term.args[0].op == "method" and term.args[1].value == 0


def _constants(term: Term) -> list[Any]:
    items = Expressions.items_of(term)
    return [item.value for item in ([term] if items is None else items) if item.op == "constant"]


def _fixed_texts(payload: Term) -> Iterator[str]:
    if payload.op == "constant" and isinstance(payload.value, str):
        yield payload.value
    elif payload.op in ("dict", "list", "format") or payload.value == "Add":
        for part in payload.args:
            yield from _fixed_texts(part)
