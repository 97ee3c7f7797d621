"""The writer that needs no model. It arranges the notes, and invents no facts."""

import re
import textwrap

from sayso.workflows.lesson._draft import (
    Draft,
    Item,
    clipped,
    folded,
    quiz_text,
    sentences,
    statements,
    words,
)
from sayso.workflows.lesson._review import LONGEST_BODY, LONGEST_SENTENCE, LONGEST_TITLE, QUESTIONS

CREDIT = (
    "No model was used: rules built this from the topic and notes. In a reply they follow only "
    "lines like “title: …”, “add: …” and “remove: …”."
)

_BLANK = "_____"
_ORDER = re.compile(r"^\s*(title|add|remove)\s*:[ \t]*(\S.*)$", re.IGNORECASE | re.MULTILINE)
# A line that runs on in a small letter was only wrapped. Short ones are more likely a list.
_WRAP = re.compile(r"(?<=[^\n]{25})(?<![.!?:])\n[ \t]*(?=[a-z])(?![a-z][.)] )")
_JOINT = re.compile(r";\s+|,\s+(?=(?:and|but|so|yet)\s)")

Lines = list[list[str]]  # the body: the sentences of each line


def write(topic: str, notes: str) -> Draft:
    if not words(notes):
        return _outline(topic)
    lines = _lines(_WRAP.sub(" ", "\n".join(notes.splitlines())))
    return Draft(topic, _text(lines), quiz_text(_quiz(topic, lines, [])))


def revise(draft: Draft, topic: str, feedback: list[str], *, replied: bool) -> Draft:
    """Mend what rules can. With `replied`, the last feedback has yet to be followed."""
    title, lines = draft.title or topic, _lines(draft.body)
    for order, text in _ORDER.findall(feedback[-1]) if replied else ():
        if order.lower() == "title":
            title = text.strip()
        elif order.lower() == "add":
            lines += [[], sentences(text)]
        else:
            lines = [[s for s in line if folded(text) not in folded(s)] for line in lines]
    lines = _without_repeats([[part for s in line for part in _split(s)] for line in lines])
    _trim(lines, spare=folded(" ".join(feedback)))
    if len(title) > LONGEST_TITLE:
        whole_words = textwrap.shorten(title, LONGEST_TITLE, placeholder="…")
        title = whole_words if words(whole_words) else clipped(title, LONGEST_TITLE)
    return Draft(title, _text(lines), quiz_text(_quiz(topic, lines, draft.items)))


def _outline(topic: str) -> Draft:
    body = (
        f"Today's topic: {topic}\n\n"
        "Write down what you already know about it, and one thing that you want to find out.\n"
        "Look that up in a source that you trust.\n"
        "Explain what you found to a partner, with an example."
    )
    questions = [
        f"Explain the topic in your own words: {topic}",
        "Give an example of it.",
        "Which source did you use, and why do you trust it?",
    ]
    return Draft(topic, body, quiz_text([Item(question) for question in questions]))


def _lines(text: str) -> Lines:
    return [sentences(line) for line in text.splitlines()]


def _text(lines: Lines) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(" ".join, lines))).strip()


def _split(sentence: str) -> list[str]:
    """Split a sentence at the joint nearest its middle.

    This goes on until the parts are short or have no joint.
    """
    joints = [j for j in _JOINT.finditer(sentence) if j.start()]
    if len(words(sentence)) <= LONGEST_SENTENCE or not joints:
        return [sentence]
    joint = min(joints, key=lambda j: abs(2 * j.start() - len(sentence)))
    first, rest = sentence[: joint.start()], sentence[joint.end() :]
    return [*_split(f"{first}."), *_split(rest[0].upper() + rest[1:])]


def _without_repeats(lines: Lines) -> Lines:
    seen: set[str] = set()
    kept: Lines = []
    for line in lines:
        kept.append([])
        for sentence in line:
            if not words(sentence) or folded(sentence) not in seen:
                seen.add(folded(sentence))
                kept[-1].append(sentence)
    return kept


def _trim(lines: Lines, spare: str) -> None:
    """Drop sentences from the end, except the first and those that a person asked for."""
    excess = len(_text(lines)) - LONGEST_BODY
    places = [(line, place) for line in lines for place in range(len(line))]
    for line, place in reversed(places[1:]):
        if excess > 0 and folded(line[place]) not in spare:
            excess -= len(line.pop(place)) + bool(line)


def _quiz(topic: str, lines: Lines, earlier: list[Item]) -> list[Item]:
    """Make the quiz. Earlier questions stay while the body still says what they ask about."""
    unasked = statements(_text(lines))
    items = []
    for item in earlier:
        sentence = item.question.replace(_BLANK, item.answer)
        if not item.answer or sentence in unasked:
            items.append(item)
            unasked = [other for other in unasked if other != sentence]
    count = min(QUESTIONS - len(items), len(unasked))
    return items + [_gap(topic, unasked[n * len(unasked) // count]) for n in range(count)]


def _gap(topic: str, sentence: str) -> Item:
    """Blank out a figure, or else the longest word. The topic's own words are too easy."""
    said, given = sentence.casefold(), folded(topic)

    def worth(word: str) -> tuple[bool, bool, bool, int]:
        is_single = said.count(word.casefold()) == 1
        return is_single, folded(word) not in given, word[0].isdigit(), len(word)

    answer = max(words(sentence), key=worth)
    return Item(sentence.replace(answer, _BLANK), answer)
