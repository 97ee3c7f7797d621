"""What differs between two values, wherever in them it is."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from sayso_bot.rules.question import Question
from sayso_bot.slack.views.blocks import Block, fitting, labelled, leaf, preformatted, quote
from sayso_bot.slack.views.text import chunks, short, visible
from sayso_bot.slack.views.values import Group, as_json

_LONGEST_WHOLE = 60  # characters; both sides of a shorter change are shown whole
_CONTEXT = 30  # characters on each side of a change in a longer text
_LONGEST_SIDE = 200
_MOST_COMPARED = 600  # pieces; comparing costs their square, and a click may be waiting
# A number with its separators, a word, or any other character. Chinese and Japanese have no
# spaces, so they go by character.
_PIECE = re.compile(r"(?s)\d{1,30}(?:[.,]\d{1,30}){1,10}|[^\W\u2e80-\u9fff]{1,30}|.")


class _Stretch(NamedTuple):
    """A part of two texts. Where they agree, `old` and `new` are equal."""

    old: str
    new: str


def edits(question: Question, room: int = 1500) -> list[Block]:
    """Return all that people have changed in a question, for where its values are not listed."""
    before = Group(question.prompt.requested, question.prompt.card)
    after = before.with_values(question.current)
    lines: list[Block] = []
    for name in question.shown_edits:
        label, whole = short(after.labels[name], 80), in_place(name, before, after)
        lines += [labelled(label, *whole)] if whole else excerpts(label, name, before, after)
    return fitting(lines, room, "…and {} more changes.")


def in_place(name: str, before: Group, after: Group) -> list[Block] | None:
    """Show the old value struck out and then the new one, or return None if they are too long."""
    old, new = before.text(name) if name in before.values else "none", after.text(name)
    if visible(old) == visible(new):  # such as the number 5 and the text "5"
        old, new = as_json(before.values.get(name)), as_json(after.values[name])
    if max(len(old), len(new)) > _LONGEST_WHOLE or "\n" in old + new:
        return None
    return [leaf(old, strike=True), leaf(" → "), leaf(new, bold=True)]


def excerpts(label: str, name: str, before: Group, after: Group) -> list[Block]:
    """Return a line for each place where a long value has changed, with the words around it."""
    old, new = before.values.get(name), after.values[name]
    if not (isinstance(old, str) and isinstance(new, str)):
        old, new = as_json(old), as_json(new)
    stretches = _compared(_PIECE.findall(old), _PIECE.findall(new))
    padded = [_Stretch("", ""), *stretches, _Stretch("", "")]
    return [
        labelled(f"Changed in {label}", _end(left.new), *_replaced(here), _beginning(right.new))
        for left, here, right in zip(padded, stretches, padded[2:], strict=False)
        if here.old != here.new
    ]


def comparison(old: Any, new: Any) -> list[Block]:
    """Show two whole values as one: by line if they have lines, and otherwise by word."""
    if not (isinstance(old, str) and isinstance(new, str)):
        old, new = as_json(old, indent=1), as_json(new, indent=1)
    if "\n" not in old + new and len(old + new) <= _MOST_COMPARED:
        parts: list[Block | str] = []
        for part in _compared(_PIECE.findall(old), _PIECE.findall(new)):
            parts += [part.new] if part.old == part.new else _replaced(part, _MOST_COMPARED * 10)
        return [quote(*parts or [leaf("empty", italic=True)])]
    marked = ""
    for part in _compared(_lines(old), _lines(new), joining=False):
        sides = [("  ", part.new)] if part.old == part.new else [("- ", part.old), ("+ ", part.new)]
        marked += "".join(f"{m}{row}\n" for m, text in sides for row in text.split("\n")[:-1])
    return [preformatted(chunk) for chunk in chunks(marked.removesuffix("\n"))]


def _lines(text: str) -> list[str]:
    return [f"{row}\n" for row in text.split("\n")]


def _compared(old: Sequence[str], new: Sequence[str], *, joining: bool = True) -> list[_Stretch]:
    """Split two texts into the stretches that agree and those that differ.

    With `joining`, changes that only a space or so keeps apart read as one.
    """
    head = _agreeing(old, new)
    tail = _agreeing(old[head:][::-1], new[head:][::-1])
    gone, come = old[head : len(old) - tail], new[head : len(new) - tail]
    spans = [(0, len(gone), 0, len(come))]
    if max(len(gone), len(come)) <= _MOST_COMPARED:
        spans = [code[1:] for code in SequenceMatcher(None, gone, come).get_opcodes()]
    middle: list[_Stretch] = []
    for a, b, c, d in spans:
        part = _Stretch("".join(gone[a:b]), "".join(come[c:d]))
        if joining and len(middle) > 1 and part.old != part.new and len(middle[-1].new) <= 3:
            between, last = middle.pop(), middle.pop()
            part = _Stretch(last.old + between.old + part.old, last.new + between.new + part.new)
        middle.append(part)
    start, end = "".join(old[:head]), "".join(old[len(old) - tail :])
    return [part for part in (_Stretch(start, start), *middle, _Stretch(end, end)) if any(part)]


def _agreeing(old: Sequence[str], new: Sequence[str]) -> int:
    """Say how many pieces the two have in common at their beginning."""
    differing = (n for n, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differing, min(len(old), len(new)))


def _replaced(part: _Stretch, most: int = _LONGEST_SIDE) -> list[Block]:
    """Show a stretch that has changed.

    Signs as well as styles say what went and what came, for those who hear the card read.
    """
    old, new = _side(part.old, most), _side(part.new, most)
    if old and new:
        return [leaf(old, strike=True), leaf(" → "), leaf(new, bold=True)]
    return [leaf(f"[−{old}]", strike=True)] if old else [leaf(f"[+{new}]", bold=True)]


def _side(text: str, most: int) -> str:
    text = text.replace("\r", visible("\r"))
    shown = visible(text if text.strip() else text.replace(" ", "␣"), one_line=True)
    return shown if len(shown) <= most else f"{shown[: most // 2]} … {shown[-most // 2 :]}"


def _end(text: str) -> str:
    shown = text if len(text) <= _CONTEXT else "…" + text[-_CONTEXT:].split(" ", 1)[-1]
    return shown.replace("\n", " ")


def _beginning(text: str) -> str:
    shown = text if len(text) <= _CONTEXT else text[:_CONTEXT].rsplit(" ", 1)[0] + "…"
    return shown.replace("\n", " ")
