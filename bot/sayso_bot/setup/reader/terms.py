"""Terms: what an expression stands for, with variables and helpers written out."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

Path = tuple[str | int, ...]  # the keys that lead from an answer to a part of it

# Methods of text whose result still stands for the same answer.
TIDYING = frozenset({"lower", "upper", "casefold", "title", "capitalize"}) | frozenset(
    {"strip", "lstrip", "rstrip", "replace", "removeprefix", "removesuffix"}
)
_MOST_ITEMS = 200


@dataclass(frozen=True, eq=False)
class Term:
    """An operation on other terms. `evaluation.py` has the meaning of each `op`."""

    op: str
    args: tuple["Term", ...] = ()
    value: Any = None  # of a constant or an object; the name of a method; the number of a site
    sites: frozenset[int] = frozenset()  # the `interrupt()` calls whose answers it depends on


def make(op: str, *args: Term, value: Any = None) -> Term:
    return Term(op, args, value, frozenset().union(*(arg.sites for arg in args)))


def constant(value: Any) -> Term:
    return Term("constant", value=value)


def opaque(*inputs: Term) -> Term:
    """Make a term for something that comes from these inputs and cannot be worked out."""
    return make("opaque", *inputs)


def answer(site: int) -> Term:
    return Term("answer", value=site, sites=frozenset([site]))


def state(known: Mapping[str, Term]) -> Term:
    """Return the graph's state, of which these keys are known."""
    return Term("state", value=known)


ALWAYS, NEVER = constant(True), constant(False)


def of_object(value: Any) -> Term:
    """Return the term for an object that a module or a closure holds."""
    if isinstance(value, Enum):
        value = value.value
    if _is_data(value):
        return constant(value)
    if type(value) is dict and 0 < len(value) <= _MOST_ITEMS and all(map(_is_scalar, value)):
        entries = {key: Term("object", value=item) for key, item in value.items()}
        return mapping(entries)
    return Term("object", value=value)


def _is_scalar(value: Any) -> bool:
    return value is None or type(value) in (str, int, float, bool)


def _is_data(value: Any, depth: int = 0) -> bool:
    """Say whether a value can be taken for a constant.

    An empty container is no constant: it is there to be filled as the program runs.
    """
    if type(value) in (tuple, list, set, frozenset, dict):
        items = [*value, *value.values()] if type(value) is dict else value
        small = 0 < len(value) <= _MOST_ITEMS and depth < 3
        return small and all(_is_data(item, depth + 1) for item in items)
    return _is_scalar(value)


def mapping(entries: Mapping[Any, Term]) -> Term:
    return make("dict", *entries.values(), value=tuple(entries))


def entries(term: Term) -> dict[Any, Term]:
    """Return the known keys of a dict or of the state. Any other term has none."""
    if term.op == "dict":
        return dict(zip(term.value, term.args, strict=True))
    if term.op == "constant" and isinstance(term.value, dict):
        return {key: constant(value) for key, value in term.value.items()}
    return dict(term.value) if term.op == "state" else {}


def both(one: Term, other: Term) -> Term:
    if NEVER in (one, other):
        return NEVER
    return other if one is ALWAYS else make("and", one, other)


def either(conditions: Iterable[Term]) -> Term:
    possible = [condition for condition in conditions if condition is not NEVER]
    return make("or", *possible) if len(possible) > 1 else possible[0] if possible else NEVER


def negated(condition: Term) -> Term:
    return constant(not condition.value) if condition.op == "constant" else make("not", condition)


def choose(condition: Term, then: Term, otherwise: Term) -> Term:
    return then if then is otherwise else make("if", condition, then, otherwise)


def first_of(options: list[tuple[Term, Term]]) -> Term:
    """Return the value of the first option whose condition holds. The last needs none."""
    result = options[-1][1]
    for condition, value in reversed(options[:-1]):
        result = choose(condition, value, result)
    return result


def paths(term: Term, site: int) -> set[Path]:
    """Return the parts of the answer that a term may stand for, tidied at most. () is all of it."""
    if site not in term.sites:
        return set()
    if term.op == "answer":
        return {()}
    if term.op in ("item", "get") and isinstance(key := term.args[1].value, str | int):
        if term.args[1].op != "constant":
            return set()
        return {(*path, key) for path in paths(term.args[0], site)}
    if term.op in ("str", "model", "member") or (term.op == "method" and term.value in TIDYING):
        return paths(term.args[0], site)
    if term.op in ("if", "or"):
        options = term.args[1:] if term.op == "if" else term.args
        return {path for option in options for path in paths(option, site)}
    return set()


def within(roots: Iterable[Term]) -> Iterator[Term]:
    """Yield these terms and all that they are made of, each once, from left to right."""
    seen, stack = set(), list(roots)[::-1]
    while stack:
        if (term := stack.pop()) not in seen:
            seen.add(term)
            yield term
            stack.extend(reversed(term.args))
