"""Trials on paper: what a node would do with a given answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sayso_bot.setup.reader import terms
from sayso_bot.setup.reader.evaluation import Evaluation, Fails, Unknown
from sayso_bot.setup.reader.terms import Term
from sayso_bot.setup.reader.uses import Use

_EFFECTS = "passed", "stored", "returned", "raised", "repeated"


@dataclass(frozen=True)
class Trial:
    # What the node does, apart from handing the answer on. Equal conduct means that the node does
    # not tell two answers apart.
    conduct: tuple[Any, ...]
    reached: tuple[Use, ...]
    failure: Use | None  # where it would fail, with an error that it did not raise on purpose
    refuses: bool  # it raises an error of its own, or asks again
    is_sure: bool  # each test of the answer could be worked out

    @property
    def is_accepted(self) -> bool:
        return not self.failure and not self.refuses


def try_answer(site: int, uses: Sequence[Use], answer: Any) -> Trial:
    evaluation = Evaluation(site, answer)
    conduct: list[Any] = []
    reached: list[Use] = []
    is_sure = True
    for number, use in enumerate(uses):
        reach = False if evaluation.fails(use.reach) else evaluation.truth(use.reach)
        if reach is False:
            continue
        try:
            value = evaluation.value(use.term)
        except Fails:
            if reach is not Unknown.RELATED:
                return Trial(("fails",), tuple(reached), use, False, is_sure)
            continue
        reached.append(use)
        if use.role == "tested" and value is Unknown.RELATED:
            is_sure = False
        elif use.role in _EFFECTS:
            conduct.append((number, reach, *_decisions(use.term, site, evaluation, set())))
    ends = [use.role for use in reached if use.role in ("returned", "raised", "repeated")]
    refuses = bool(ends) and "returned" not in ends
    return Trial(tuple(conduct), tuple(reached), None, refuses, is_sure)


def _decisions(term: Term, site: int, evaluation: Evaluation, seen: set[Term]) -> Iterator[Any]:
    """Yield what a term makes of the answer, as in `{"paid": answer == "yes"}`.

    An echo is nothing.
    """
    if site not in term.sites or term in seen or evaluation.fails(term):
        return
    seen.add(term)
    value, is_echo = evaluation.value(term), bool(terms.paths(term, site))
    is_lookup = term.op in ("item", "get") and site in term.args[1].sites
    if (isinstance(value, bool) and not is_echo) or is_lookup:
        yield value
        if is_lookup and isinstance(value, Unknown):
            yield evaluation.value(term.args[1])
    elif term.op == "if":
        condition, then, otherwise = term.args
        holds = evaluation.truth(condition)
        options = (
            [then, otherwise] if isinstance(holds, Unknown) else [then if holds else otherwise]
        )
        for option in options:
            if site in option.sites:
                yield from _decisions(option, site, evaluation, seen)
            else:
                yield option.value if option.op == "constant" else option
    elif not is_echo:
        for arg in term.args:
            yield from _decisions(arg, site, evaluation, seen)
