"""What a draft is checked for, whoever wrote it."""

import re
from collections import Counter
from collections.abc import Iterator

from sayso.workflows.lesson._draft import (
    LIST_NUMBER,
    Draft,
    clipped,
    folded,
    sentences,
    statements,
    words,
)

LONGEST_TITLE = 80  # characters
LONGEST_BODY = 1500  # characters, so that a sound draft fits a card
LONGEST_SENTENCE = 30  # words
QUESTIONS = 3

_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


def blockers(notes: str) -> list[str]:
    """Return what no revision can mend."""
    if words(notes):
        return []
    return ["There are no source notes to check the lesson against. Revising cannot mend that."]


def blank_parts(draft: Draft) -> list[str]:
    """Return the parts that would be blank on the delivered pages."""
    questions = " ".join(item.question for item in draft.items)
    parts = {"title": draft.title, "body": draft.body, "quiz": questions}
    return [name for name, text in parts.items() if not words(text)]


def faults(draft: Draft, source: str) -> list[str]:
    """List what is wrong with a draft.

    `source` is all that people have supplied: the topic, the notes and their feedback.
    """
    return [*_in_title(draft), *_in_body(draft), *_in_quiz(draft), *_in_figures(draft, source)]


def _in_title(draft: Draft) -> Iterator[str]:
    if not draft.title:
        yield "The title is missing."
    elif len(draft.title) > LONGEST_TITLE:
        yield f"The title has {len(draft.title):,} characters; the most is {LONGEST_TITLE}."


def _in_body(draft: Draft) -> Iterator[str]:
    parts = [sentence for sentence in sentences(draft.body) if words(sentence)]
    if not parts:
        yield "The body is empty."
    if len(draft.body) > LONGEST_BODY:
        yield f"The body has {len(draft.body):,} characters; the most is {LONGEST_BODY:,}."
    if long := [sentence for sentence in parts if len(words(sentence)) > LONGEST_SENTENCE]:
        yield f"A sentence has over {LONGEST_SENTENCE} words: {_first_of(long)}"
    times = Counter(map(folded, parts))
    if repeated := list(dict.fromkeys(s for s in parts if times[folded(s)] > 1)):
        yield f"A sentence is repeated: {_first_of(repeated)}"


def _in_quiz(draft: Draft) -> Iterator[str]:
    items, body = draft.items, draft.body.casefold()
    wanted = min(QUESTIONS, len(set(map(folded, statements(draft.body))))) or 1
    if len(items) < wanted:
        yield f"The quiz has too few questions: {len(items)} of {wanted}."
    found: dict[str, list[str]] = {}
    for number, (question, answer) in enumerate(items, 1):
        said = words(answer.casefold())
        if not words(question) or not said:
            fault = "A question or its answer is missing"
        elif folded(answer) in folded(question):
            fault = "A question gives its answer away"
        elif 2 * sum(word in body for word in said) < len(said):
            fault = "The body does not teach an answer"
        else:
            continue
        found.setdefault(fault, []).append(str(number))
    for fault, numbers in found.items():
        yield f"{fault} (question {clipped(', '.join(numbers), 40)})."


def _in_figures(draft: Draft, source: str) -> Iterator[str]:
    known = {figure.replace(",", "") for figure in _FIGURE.findall(source)}
    quiz = [part for item in draft.items for part in item]
    text = LIST_NUMBER.sub("", "\n".join([draft.title, draft.body, *quiz]))
    if invented := [f for f in _FIGURE.findall(text) if f.replace(",", "") not in known]:
        yield f"A figure is not in the notes: {_first_of(list(dict.fromkeys(invented)))}"


def _first_of(texts: list[str]) -> str:
    more = f" (and {len(texts) - 1:,} more)" if len(texts) > 1 else ""
    return f"“{clipped(texts[0], 60)}”{more}"
