"""Works out terms for one given answer, with Python's own operations on plain data."""

import json
import operator
from collections.abc import Callable
from enum import Enum
from typing import Any

from sayso_bot.setup.reader.terms import Term


class Unknown(Enum):
    """A value that cannot be worked out."""

    UNRELATED = "it would be the same for any answer"
    RELATED = "it depends on the answer"


class Fails(Exception):
    """The node would raise an error at this term."""


_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Is": lambda one, other: type(one) is type(other) and one == other,
    "IsNot": lambda one, other: type(one) is not type(other) or one != other,
    "In": lambda item, container: item in container,
    "NotIn": lambda item, container: item not in container,
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "str": str,
    "bool": bool,
    "int": int,
    "float": float,
    "len": len,
    "any": any,
    "all": all,
    "type": type,
    "loads": json.loads,
    "not": operator.not_,
    "item": operator.getitem,
    "get": lambda owner, key, default: owner.get(key, default),
    "slice": lambda owner, lower, upper: owner[lower:upper],
}
# These work on a container some of whose items are unknown.
_TOLERANT = "item", "get", "len", "bool", "not", "type", "isinstance"


class Evaluation:
    def __init__(self, site: int, answer: Any) -> None:
        self._site, self._answer = site, answer
        self._results: dict[Term, Any] = {}

    def value(self, term: Term) -> Any:
        """Return plain data or an `Unknown`, or raise `Fails`."""
        if term not in self._results:
            try:
                self._results[term] = self._work_out(term)
            except Fails as failure:
                self._results[term] = failure
        if isinstance(result := self._results[term], Fails):
            raise Fails
        return result

    def truth(self, term: Term) -> bool | Unknown:
        value = self.value(term)
        return value if isinstance(value, Unknown) else bool(value)

    def fails(self, term: Term) -> bool:
        try:
            self.value(term)
        except Fails:
            return True
        return False

    def _work_out(self, term: Term) -> Any:
        match term.op:
            case "constant":
                return term.value
            case "answer":
                return self._answer if term.value == self._site else Unknown.UNRELATED
            case "object" if type(term.value) is type:
                return term.value
            case "and" | "or":
                return self._short_circuit(term)
            case "if":
                return self._choice(*term.args)
            case "fails":
                return (
                    any(map(self.fails, term.args))
                    if self._site in term.sites
                    else self._unknown(term)
                )
            case "list":
                return tuple(map(self.value, term.args))
            case "dict" if ... not in term.value:
                return dict(zip(term.value, map(self.value, term.args), strict=True))
        args = [self.value(arg) for arg in term.args]
        if term.op == "get" and not isinstance(args[0], dict | Unknown):
            raise Fails
        needed = args[:2] if term.op == "get" else args
        if any(_is_unknown(arg, deep=term.op not in _TOLERANT) for arg in needed):
            is_lookup = term.op == "compare" and isinstance(args[1], dict)
            if not is_lookup or isinstance(args[0], Unknown):
                return self._unknown(term)
        try:
            return self._apply(term, args)
        except (TypeError, ValueError, LookupError, AttributeError):
            if self._site in term.sites:
                raise Fails from None
            return Unknown.UNRELATED

    def _apply(self, term: Term, args: list[Any]) -> Any:
        match term.op:
            case op if op in _FUNCTIONS:
                owner = term.args[0]
                if op == "item" and owner.op == "model" and owner.value.get(args[1]) is False:
                    return args[0].get(args[1], Unknown.UNRELATED)  # the field has a default
                return _FUNCTIONS[op](*args)
            case "compare":
                return _COMPARISONS[term.value](*args)
            case "isinstance":
                return isinstance(args[0], args[1])
            case "method":
                return getattr(str, term.value)(*args)
            case "pattern":
                pattern, method = term.value
                return bool(getattr(pattern, method)(args[0]))
            case "member":
                return term.value[term.value.index(args[0])]
            case "model":
                required = {key: args[0][key] for key, needed in term.value.items() if needed}
                return {**args[0], **required}
            case "attribute":
                getattr(args[0], term.value)
            case "each":
                iter(args[0])
            case "arithmetic" if term.value == "Add":
                return operator.add(*args)
            case "arithmetic" if term.value == "BitOr" and isinstance(args[0], type | tuple):
                return tuple(args)  # as in `isinstance(answer, str | dict)`
        return self._unknown(term)

    def _unknown(self, term: Term) -> Unknown:
        return Unknown.RELATED if self._site in term.sites else Unknown.UNRELATED

    def _short_circuit(self, term: Term) -> Any:
        """Work out an `and` or an `or`.

        An operand that decides by itself does so even after an unknown one.
        """
        decides, value = term.op == "or", None
        unknown: list[Unknown] = []
        for operand in term.args:
            if unknown and self.fails(operand):
                break
            if isinstance(value := self.value(operand), Unknown):
                unknown.append(value)
            elif bool(value) is decides:
                return value
        if unknown:
            return Unknown.RELATED if Unknown.RELATED in unknown else Unknown.UNRELATED
        return value

    def _choice(self, condition: Term, then: Term, otherwise: Term) -> Any:
        holds = self.truth(condition)
        if not isinstance(holds, Unknown):
            return self.value(then if holds else otherwise)
        # Where something else decides whether the node asks at all, it has asked.
        related = [option for option in (then, otherwise) if self._site in option.sites]
        if holds is Unknown.UNRELATED and len(related) == 1:
            return self.value(related[0])
        return Unknown.RELATED if related else holds


def _is_unknown(value: Any, *, deep: bool) -> bool:
    if deep and isinstance(value, tuple | dict):
        items = value.values() if isinstance(value, dict) else value
        return any(_is_unknown(item, deep=True) for item in items)
    return isinstance(value, Unknown)
