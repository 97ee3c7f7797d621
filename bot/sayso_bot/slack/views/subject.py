"""What a question or a case is about, in a few words: for first lines, lists and notifications."""

import re
from collections.abc import Callable
from urllib.parse import quote

from sayso_bot.rules import visibility
from sayso_bot.rules.appearance import PLACEHOLDER, TITLE_KEYS
from sayso_bot.rules.case import Case
from sayso_bot.rules.question import Question
from sayso_bot.rules.redaction import MASK
from sayso_bot.slack.views import errors
from sayso_bot.slack.views.conversation import is_conversation, said
from sayso_bot.slack.views.labels import readable
from sayso_bot.slack.views.text import short
from sayso_bot.slack.views.values import Group, brief

LONGEST_SUBJECT = 100  # of a header's 150 characters; the state takes the rest
_MAIN_VALUES = 3
_LONGEST_ADDRESS = 1000


def group_of(question: Question) -> Group:
    """Return the values that a vote is for, without the field that the title was taken from."""
    prompt, values = question.prompt, question.current
    if not prompt.tool and prompt.dialect != "ask":
        unedited = (name for name in (*TITLE_KEYS, "value") if name not in question.shown_edits)
        source = next((name for name in unedited if values.get(name) == prompt.title), None)
        values = {name: value for name, value in values.items() if name != source}
    return Group(errors.of_attempt(values) if prompt.repeats else values, prompt.card)


def subject(question: Question) -> str:
    """Return the title from config if the question has all its fields, and otherwise its own."""
    template = None if question.prompt.repeats else question.prompt.card.title
    return (template and _filled(template, question, Group.text)) or own_title(question)


def own_title(question: Question) -> str:
    """Return the graph's title.

    One that Sayso made from a tool's or a node's name is put in words.
    """
    prompt = question.prompt
    if prompt.tool and prompt.title in (prompt.tool, f"Run {prompt.tool}?"):
        return readable(prompt.tool)
    if is_untitled(question):
        step, about = readable(question.node.rpartition("/")[2]), question.current.get("subject")
        return f"{step} “{short(about, 60)}”" if isinstance(about, str) and about.strip() else step
    if prompt.dialect == "breakpoint":
        return re.sub(r"(?<=\w)_(?=\w)", " ", prompt.title)
    return prompt.title if prompt.title.strip() else "A request"


def is_untitled(question: Question) -> bool:
    """Say whether the payload gave no title, so that Sayso made one from the node's name."""
    return question.prompt.title == f"Approve {question.node}?"


def case_subject(case: Case) -> str:
    if case.questions:
        return subject((case.this_epoch or case.questions)[0])
    return f"Follow-up of {case.parent}" if case.parent else readable(case.graph)


def headline(question: Question) -> str:
    """Name a question in a list: its subject, and its first sum unless the subject has that."""
    group, title = group_of(question), short(subject(question), 80)
    first = next((short(group.text(n), 40) for n in group.values if group.is_money(n)), "")
    return f"{title} · {first}" if first and not says(title, first) else title


def says(text: str, part: str) -> bool:
    """Say whether `part` stands in `text` in any case, and not inside a longer word or number."""
    if len(part) > len(text):
        return False
    whole = rf"(?<!\w)(?<!\d[.,]){re.escape(part)}(?!\w|[.,]\d)"
    return re.search(whole, text, re.IGNORECASE) is not None


def case_headline(case: Case) -> str:
    """Name a case after its first question, and count an agent's further calls."""
    if not case.questions:
        return short(case_subject(case), 80)
    first, *rest = case.this_epoch or case.questions
    calls = sum(bool(q.prompt.tool) and q.status != "withdrawn" for q in rest)
    return headline(first) + (
        f", and {calls} more" if calls and first.status != "withdrawn" else ""
    )


def waiting_headline(case: Case, question: Question | None) -> str:
    """Name a question, or else a case's trouble after the card that shows it."""
    shown = question or case.question(case.focus)
    return headline(shown) if shown else case_headline(visibility.for_card(case, None))


def summary(question: Question) -> str:
    """Return the subject and the main values, for a notification and for the confirm dialog."""
    group = group_of(question)
    names = group.in_order[:_MAIN_VALUES]
    values = (f"{short(group.labels[name], 20)}: {gist(group, name, 40)}" for name in names)
    proposal = question.proposal
    proposed = [f"Reply: {brief(proposal.shown, 80, group.card)}"] if proposal else []
    return " · ".join([short(subject(question), 70), *proposed, *values])


def gist(group: Group, name: str, most: int) -> str:
    """Return the beginning of a value.

    A conversation is known by its last turn, and rows by number.
    """
    value = group.values[name]
    if is_conversation(value):
        return short(said(value[-1]), most)
    if isinstance(value, list) and len(value) > 1 and isinstance(value[0], dict):
        return f"{len(value):,} rows"
    if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
        return short(", ".join(value), most)
    return short(group.text(name), most)


def links(question: Question) -> dict[str, str]:
    """Return the addresses from config, by label. One that lacks a field is left out."""

    def encoded(group: Group, name: str) -> str | None:
        text = str(group.values[name])
        if MASK in text:  # the link would lead nowhere
            return None
        # A browser would take "." and ".." for steps through the path, encoded or not.
        return quote(text, safe="") if text.strip(".") else None

    templates = question.prompt.card.links.items()
    filled = {label: _filled(template, question, encoded) for label, template in templates}
    return {label: url for label, url in filled.items() if url and len(url) <= _LONGEST_ADDRESS}


def _filled(
    template: str, question: Question, written: Callable[[Group, str], str | None]
) -> str | None:
    """Fill a template in, or return None if a field is missing or is no single value."""
    parts = PLACEHOLDER.split(template)
    for place in range(1, len(parts), 2):
        group, name = Group(question.current, question.prompt.card), parts[place]
        while name not in group.values and "." in name:
            outer, _, name = name.partition(".")
            inner = group.values.get(outer)
            group = group.inner(inner if isinstance(inner, dict) else {})
        value = group.values.get(name)
        text = None if value is None or isinstance(value, dict | list) else written(group, name)
        if text is None:
            return None
        parts[place] = text
    return "".join(parts)
