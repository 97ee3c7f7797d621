"""Finding typed text that a node would take for a yes.

With `reject = "$reason"`, the node gets the reason in the place where it looks for its yes.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from sayso_bot.rules import templates

# Common words for yes, in the order in which they are preferred for a suggestion.
YES = (
    *("approve", "approved", "yes", "y", "accept", "accepted", "confirm", "confirmed", "ok"),
    *("okay", "allow", "allowed", "proceed", "continue", "go", "agree", "granted", "lgtm", "true"),
    *("ja", "j", "oui", "sí", "si", "sì", "sim", "tak", "evet", "да", "так", "ya", "نعم", "हाँ"),
    *("genehmigt", "genehmigen", "freigeben", "approuver", "approuvé", "valider", "aprobar"),
    *("aprobado", "aprovar", "aprovado", "confirmar", "aceptar", "approva", "одобрить"),
    *("是", "是的", "同意", "批准", "确认", "確認", "通过", "继续", "はい", "承認"),
    *("예", "네", "승인", "확인"),
)


def in_place_of(template: str, answer: Any, approval: Any) -> list[str]:
    """Return what `approval` has in each place where `answer` has a template such as "$reason".

    The list is empty if some other part tells the two apart, as `ok = false` does.
    """
    found = []
    for part, yes in _side_by_side(answer, approval):
        if templates.is_template(yes):
            continue
        if part == template and isinstance(yes, str | int | float):
            found.append(str(yes))
        elif not templates.is_template(part) and part != yes:
            return []
    return found


def is_among(text: str, words: Iterable[str]) -> bool:
    """Say whether the text is one of these words, whatever its letter case and outer spaces."""
    return text.strip().casefold() in {word.strip().casefold() for word in words}


def _side_by_side(one: Any, other: Any) -> Iterator[tuple[Any, Any]]:
    """Pair the innermost parts that stand in the same place of two answers."""
    if isinstance(one, dict) and isinstance(other, dict):
        for key in filter(other.__contains__, one):
            yield from _side_by_side(one[key], other[key])
    elif isinstance(one, list | tuple) and isinstance(other, list | tuple):
        for pair in zip(one, other, strict=False):
            yield from _side_by_side(*pair)
    else:
        yield one, other
