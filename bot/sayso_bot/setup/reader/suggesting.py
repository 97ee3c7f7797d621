"""Makes config from the clues. Each answer that is suggested has passed a trial."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from sayso_bot.setup.reader import terms, words
from sayso_bot.setup.reader.clues import Clues
from sayso_bot.setup.reader.expressions import Expressions
from sayso_bot.setup.reader.terms import Path
from sayso_bot.setup.reader.trials import Trial

Try = Callable[[Any], Trial]
OTHER_TEXT = "Hm, wait with this"  # stands for any text that the node does not look for


@dataclass(frozen=True)
class Suggestion:
    settings: dict[str, Any]
    path: Path  # the part of the answer that decides
    yes: Any = None
    no: Any = None


def approval(clues: Clues, attempt: Try) -> Suggestion | None:
    """Find an answer for Approve, and one for Reject if the source names it."""
    for path, yes_value, no_value in _pairs(clues):
        yes = _complete(clues, attempt, path, yes_value, is_yes=True)
        no = None if no_value is None else _complete(clues, attempt, path, no_value, is_yes=False)
        other = False if isinstance(yes_value, bool) else OTHER_TEXT
        contrast = attempt(
            _complete(clues, attempt, path, other, is_yes=False) if no is None else no
        )
        if not attempt(yes).is_accepted or not attempt(yes).is_sure:
            continue
        is_alike = contrast.conduct == attempt(yes).conduct and (path in clues.words or yes == "")
        if is_alike and (no is None or not clues.handed_on(contrast.reached, path)):
            continue
        settings: dict[str, Any] = {"answers": {"approve": yes}}
        if no is None or attempt(no).failure:
            settings["stop_on_reject"] = True
        else:
            settings["answers"]["reject"] = no
        return Suggestion(settings, path, yes, no)
    return None


def choice(clues: Clues, attempt: Try) -> Suggestion | None:
    """Offer a menu: the payload's own list, or the words that the node tells apart."""
    for path, found in clues.words.items():
        no = words.best(found, words.NO)
        by_conduct: dict[str, str] = {}
        for word in found:
            trial = attempt(_complete(clues, attempt, path, word, is_yes=True))
            if trial.is_accepted and words.tidy(word) not in (*words.NO, *words.ASIDES):
                echo = word if clues.handed_on(trial.reached, path) else ""
                by_conduct.setdefault(repr((trial.conduct, echo)), word)
        listed = _listed_options(clues)
        if listed and set(by_conduct.values()) <= set(listed) and by_conduct:
            return _menu(clues, attempt, path, f"$payload.{clues.options_key}", no)
        if len(by_conduct) > 1 or (by_conduct and no):
            return _menu(clues, attempt, path, list(by_conduct.values()), no)
    part = only_part(clues)
    if not clues.options_key or part is None or clues.words or clues.numbers:
        return None
    if attempt(_nested(part, OTHER_TEXT)).failure:
        return None
    return _menu(clues, attempt, part, f"$payload.{clues.options_key}", None)


def text(clues: Clues, attempt: Try, path: Path) -> Suggestion | None:
    reply = _complete(clues, attempt, path, "$text", is_yes=True)
    if not attempt(_complete(clues, attempt, path, "7", is_yes=True)).is_accepted:
        return None
    answers = {"reply": reply} if path else {}
    if no := words.best(clues.words.get(path, []), words.NO):
        answers["reject"] = _complete(clues, attempt, path, no, is_yes=False)
    return Suggestion({"ask": "text", **({"answers": answers} if answers else {})}, path)


def only_part(clues: Clues) -> Path | None:
    """Return the one part of the answer that the node uses, if there is just one."""
    leaves = _leaves(clues)
    content = [path for path in leaves if words.template_for(path[-1]) != "$who"] or leaves
    return () if not leaves else content[0] if len(content) == 1 else None


def _pairs(clues: Clues) -> Iterator[tuple[Path, Any, Any]]:
    """Yield candidates for the deciding part, and its values for yes and for no."""
    for path, found in clues.words.items():
        yes, no = words.best(found, words.YES), words.best(found, words.NO)
        rest = [word for word in found if words.tidy(word) not in (*words.NO, *words.ASIDES)]
        if yes:
            yield path, yes, no
        elif len(rest) == 1 and _is_asked_for(rest[0], clues.question):
            yield path, rest[0], no
        elif no and not rest and not any(_is_asked_for(word, clues.question) for word in found):
            yield path, words.opposite_of(no), no
        elif found == [no]:
            yield path, no, None
    if not clues.words and () in clues.flags and words.offers_an_empty_answer(clues.question):
        yield (), "", None
    for path in _leaves(clues):
        yes_value = flag_for_yes(path[-1], clues.question)
        if path not in clues.words and yes_value is not None:
            yield path, yes_value, not yes_value
    if (
        not clues.words
        and not clues.keys
        and (yes := words.best(_listed_options(clues), words.YES))
    ):
        yield (), yes, words.best(_listed_options(clues), words.NO)


def flag_for_yes(name: object, question: str) -> bool | None:
    """Return what a flag holds for a yes to this question.

    For "Cancel the order?", "cancel" is True.
    """
    value = words.flag_value(name)
    if value is False and _is_asked_for(words.telling_parts(name)[0], question):
        return True
    return value


def _is_asked_for(word: str, question: str) -> bool:
    """Say whether the word is what the question proposes.

    Examples are "Cancel it?" and "Type DELETE to confirm".
    """
    word = re.escape(word.strip())
    proposal = rf"^\W*{word}\b(?!\W+or\b)[^?]*\?|\b{word}\W+to (confirm|approve|proceed|continue)"
    has_alternative = re.search(r"\bor\b", question) and "to " not in question
    return bool(re.search(proposal, question, re.IGNORECASE | re.MULTILINE)) and not has_alternative


def _listed_options(clues: Clues) -> list[str]:
    options = terms.entries(clues.site.payload).get(clues.options_key)
    items = Expressions.items_of(options) if options else None
    return [item.value for item in items or () if item.op == "constant" and type(item.value) is str]


def _menu(clues: Clues, attempt: Try, path: Path, choices: Any, no: str | None) -> Suggestion:
    answers = {"reply": _complete(clues, attempt, path, "$choice", is_yes=True)} if path else {}
    if no:
        answers["reject"] = _complete(clues, attempt, path, no, is_yes=False)
    settings = {"ask": "choice", "choices": choices, **({"answers": answers} if answers else {})}
    return Suggestion(settings, path)


def _leaves(clues: Clues) -> list[Path]:
    inner = {path[:length] for path in clues.keys for length in range(len(path))}
    return [path for path in clues.keys if path not in inner]


def _complete(clues: Clues, attempt: Try, path: Path, value: Any, *, is_yes: bool) -> Any:
    """Build the whole answer around its deciding part, with the other keys that the node reads.

    A reason goes with a yes only where the node would fail without it. A field of the payload is
    handed back as it is, where the node would fail without it.
    """
    if not path:
        return value
    beside = [other[-1] for other in _leaves(clues) if other[:-1] == path[:-1] and other != path]
    payload = terms.entries(clues.site.payload)
    fields: dict[Any, Any] = {path[-1]: value}
    for key in beside:
        if template := words.template_for(key):
            fields[key] = template
        elif key in payload and isinstance(key, str) and "." not in key:
            fields[key] = f"$payload.{key}"
    if isinstance(path[-1], int):
        return _nested(path, value)
    for key, template in list(fields.items())[1:]:
        without = {k: v for k, v in fields.items() if k != key}
        is_wanted = template == "$who" or (template == "$reason" and not is_yes)
        if not is_wanted and not attempt(_nested(path[:-1], without)).failure:
            fields = without
    return _nested(path[:-1], fields)


def _nested(path: Path, value: Any) -> Any:
    for key in reversed(path):
        value = [value] if isinstance(key, int) else {key: value}
    return value
