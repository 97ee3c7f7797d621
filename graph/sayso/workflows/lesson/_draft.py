"""A draft. Its parts are plain text, so that a person can edit them in a form."""

import difflib
import re
from dataclasses import dataclass
from typing import NamedTuple

# Not after a list's number, nor before a small letter, as in "e.g. this".
_SENTENCE_END = re.compile(r"(?<=[.!?।])(?<!^\d\.)(?<!^\d\d\.)\s+(?![a-z\s])|(?<=[。！？])\s*")
_MOST_CHANGES, _LONGEST_CHANGE = 6, 120

LIST_NUMBER = re.compile(r"^[ \t]*\d\d?[.)] ", re.MULTILINE)
QUIZ_LINE = re.compile(r"\s*([QA])\d*\s*:\s*(.*)", re.IGNORECASE)


class Item(NamedTuple):
    question: str
    answer: str = ""


@dataclass(frozen=True)
class Draft:
    title: str
    body: str
    quiz: str  # lines that begin with "Q:" and "A:"

    @property
    def items(self) -> list[Item]:
        """Read the quiz as questions and answers.

        No line is dropped: one without a mark continues the line before it.
        """
        pairs: list[tuple[list[str], list[str]]] = []
        side = 0
        for line in filter(str.strip, self.quiz.splitlines()):
            marked = QUIZ_LINE.fullmatch(line)
            if marked:
                side = "QA".index(marked[1].upper())
            if not pairs or (marked and side == 0):
                pairs.append(([], []))
            pairs[-1][side].append((marked[2] if marked else line).strip())
        return [Item(*("\n".join(lines).strip() for lines in pair)) for pair in pairs]


def quiz_text(items: list[Item]) -> str:
    return "\n".join(f"Q: {q}\nA: {a}" if a else f"Q: {q}" for q, a in items)


def sentences(text: str) -> list[str]:
    lines = (line.strip() for line in text.splitlines())
    return [part.strip() for line in lines for part in _SENTENCE_END.split(line) if part.strip()]


def statements(text: str) -> list[str]:
    """Return the sentences that say enough to ask about, each once."""
    bare = (LIST_NUMBER.sub("", sentence).removeprefix("- ") for sentence in sentences(text))
    return list(dict.fromkeys(sentence for sentence in bare if len(words(sentence)) > 1))


def words(text: str) -> list[str]:
    """Split at spaces and punctuation: `\\w` would split at the vowel marks of many scripts."""
    parts = re.split(r"[\s，、。；：！？]+", text)
    bare = (part.strip("\"'“”‘’«»()[]{}<>.,;:!?*_…।") for part in parts)
    return [word for word in bare if any(map(str.isalnum, word))]


def folded(text: str) -> str:
    """Prepare text for comparing, so that `folded(a) in folded(b)` matches whole words only."""
    return f" {' '.join(words(text.casefold()))} "


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def changes(old: Draft, new: Draft) -> list[str]:
    """List how two drafts differ, sentence by sentence, and briefly enough for a card."""
    before, after = _units(old), _units(new)
    lines: list[str] = []
    for kind, a, b, c, d in difflib.SequenceMatcher(None, before, after, False).get_opcodes():
        if kind != "equal":
            lines += [f"− {unit}" for unit in before[a:b]] + [f"+ {unit}" for unit in after[c:d]]
    if not lines and old != new:
        return ["Only spacing and line breaks."]
    more = len(lines) - _MOST_CHANGES
    shown = [clipped(line, _LONGEST_CHANGE) for line in lines[:_MOST_CHANGES]]
    return [*shown, f"…and {more:,} more"] if more > 0 else shown


def _units(draft: Draft) -> list[str]:
    quiz = [" ".join(quiz_text([item]).split()) for item in draft.items]
    return [f"Title: {draft.title}", *sentences(draft.body), *quiz]
