"""The part of a card above the line: all that the graph asks, laid out for reading.

Everything here is rich text, in which Slack shows the graph's words literally, or a table.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from sayso_bot.rules.appearance import words
from sayso_bot.rules.question import Prompt, Question
from sayso_bot.slack.views import changes, conversation, prose, subject, tables
from sayso_bot.slack.views.blocks import (
    Block,
    aside,
    fitting,
    labelled,
    leaf,
    line,
    link,
    listing,
    preformatted,
    quote,
)
from sayso_bot.slack.views.text import chunks, short
from sayso_bot.slack.views.values import Group, as_json, is_wordless, literal

_CODE = {"sql", "query", "statement", "script", "command", "cmd", "diff", "patch", "html"}
_CODE |= {"json", "yaml", "xml"}
_LONGEST_INLINE = 120
_DEEPEST = 2  # levels of objects that are listed field by field; anything deeper is JSON
_MOST_BULLETS = 20


def details(
    question: Question, *, table: bool = False, without: Collection[str] = (), on_card: bool = False
) -> list[Block]:
    """Lay out what a question asks. `table` allows one table, the most that a message may hold.

    With `on_card`, every conversation is cut to its last turns. See `hides_turns`.
    """
    prompt, group = question.prompt, subject.group_of(question)
    parts = [*_titles(question), *prose.description(prompt.note or "")]
    compared = _compared(question, group, without)
    layout = _Layout(table)
    before = group.with_values(prompt.requested)
    # An edited currency gets a line of its own, though the sums spell out the new one.
    for name in dict.fromkeys([*group.in_order, *question.shown_edits]):
        if name in without or name in compared:
            continue
        label, value = group.labels[name], group.values[name]
        edited = name in question.shown_edits
        if edited and (change := changes.in_place(name, before, group)):
            parts.append(labelled(label, *change))
            continue
        if _is_conversation(prompt, name, value):
            is_cut = on_card or _is_history(prompt, name)
            parts += (conversation.last_turns if is_cut else conversation.all_turns)(label, value)
        elif group.values.keys() == {"value"} and isinstance(value, str) and value.strip():
            parts += map(quote, chunks(value))  # a bare text, which has no name of its own
        else:
            parts += layout.field(group, name, label)
        if edited:
            excerpts = changes.excerpts(short(label, 80), name, before, group)
            parts += fitting(excerpts, 1500, "…and {} more changes.")
    if compared:
        old, new = compared
        parts.append(_caption(f"{group.labels[old]} → {group.labels[new]}"))
        parts += changes.comparison(group.values[old], group.values[new])
    return [*parts, *conversation.leading_up(prompt), *_links(question), *_proposal(question)]


def hides_turns(question: Question) -> bool:
    """Say whether a card leaves out turns that are part of the request, so that it needs Review."""
    return any(
        _is_conversation(question.prompt, name, value)
        and len(value) > conversation.LAST_TURNS
        and not _is_history(question.prompt, name)
        for name, value in question.current.items()
    )


def preview(question: Question, room: int) -> list[Block]:
    """Return the beginning of each field, for a card that cannot show them whole."""
    group = subject.group_of(question)
    lines = [
        labelled(short(group.labels[name], 60), subject.gist(group, name, 160))
        for name in group.in_order
    ]
    shown = fitting(lines, room // 2, "…and {} more.")
    return [*shown, *changes.edits(question, 900), aside("This card cannot show it all.")]


@dataclass
class _Layout:
    """Chooses the shape of each value: a line, a quotation, code, a list or a table."""

    table_left: bool

    def field(self, group: Group, name: str, label: str, depth: int = 0) -> list[Block]:
        value = group.values[name]
        if is_wordless(value):
            return [labelled(label, leaf(literal(value), italic=True))]
        if group.is_money(name):
            return [labelled(label, leaf(group.text(name), bold=True, code=True))]
        if isinstance(value, dict) and depth < _DEEPEST:
            inner = group.inner(value)
            paths = {key: f"{label} › {inner.labels[key]}" for key in inner.in_order}
            return [p for key in paths for p in self.field(inner, key, paths[key], depth + 1)]
        if isinstance(value, dict | list):
            return self._collection(group, label, value)
        text = group.text(name)
        if isinstance(value, str) and _is_code(name, value):
            return [_caption(label), *map(preformatted, chunks(value))]
        # On lines of its own, text with line breaks could pass for further fields.
        if "\n" in text or len(text) > _LONGEST_INLINE:
            return [_caption(label), *map(quote, chunks(text))]
        return [labelled(label, text)]

    def _collection(self, group: Group, label: str, value: Any) -> list[Block]:
        if tables.are_rows(value):
            if self.table_left and tables.fit_a_table(value):
                self.table_left = False
                return [_caption(label), tables.table(value, group)]
            return [_caption(label), *tables.numbered(value, group)]
        if isinstance(value, list) and all(map(_is_simple, value)):
            items = [literal(item) for item in value]
            if len(", ".join(items)) <= _LONGEST_INLINE and "," not in "".join(items):
                return [labelled(label, ", ".join(items))]
            if len(items) <= _MOST_BULLETS:
                return [_caption(label), listing(map(line, items))]
        compact, indented = as_json(value), as_json(value, indent=1)
        text = indented if len(compact) > 60 and len(indented) < 3 * len(compact) else compact
        return [_caption(label), *map(preformatted, chunks(text))]


def _is_conversation(prompt: Prompt, name: str, value: Any) -> bool:
    """Say whether to show a value as turns. What a tool sends, or `ask` picks out, stays data."""
    picked = prompt.tool or (prompt.dialect == "ask" and name != "messages")
    return (_is_history(prompt, name) or not picked) and conversation.is_conversation(value)


def _is_history(prompt: Prompt, name: str) -> bool:
    """Say whether a field comes from the state, so that its messages only led to the request."""
    return prompt.dialect == "breakpoint" or name in prompt.from_state


def _proposal(question: Question) -> list[Block]:
    """Return the reply that Approve would send, whole. Once it is sent, the decision shows it."""
    is_sent = question.decision and question.decision.action == "reply"
    if question.proposal is None or is_sent:
        return []
    reply, layout = question.proposal.shown, _Layout(table_left=False)
    if not isinstance(reply, dict):
        return [_caption("Proposed reply"), *map(quote, chunks(str(reply)))]
    group = Group(reply, question.prompt.card)
    fields = (layout.field(group, name, group.labels[name]) for name in group.in_order)
    return [_caption("Proposed reply"), *(part for field in fields for part in field)]


def _titles(question: Question) -> list[Block]:
    """Return the graph's own title, unless the first line has it in full. Config cannot hide it."""
    if subject.is_untitled(question):
        return []
    title, first_line = subject.own_title(question), subject.subject(question)
    first_line = short(first_line, subject.LONGEST_SUBJECT)
    # Slack may read an entity in a header, but never in rich text.
    if subject.says(first_line, title) and not re.search(r"&#?\w+;", title):
        return []
    return [(quote if "\n" in title else line)(chunk) for chunk in chunks(title)]


def _compared(question: Question, group: Group, without: Collection[str]) -> tuple[str, ...]:
    """Return the two fields that config compares, if both are texts or both are lists or objects.

    Others, such as sums, are clearer by themselves. So are two of which one has been edited.
    """
    names = question.prompt.card.diff or ()
    untouched = group.values.keys() - {*without, *question.shown_edits}
    if not untouched.issuperset(names) or any(map(group.is_money, names)):
        return ()
    kinds = {type(group.values[name]) for name in names}
    return names if kinds == {str} or kinds <= {dict, list} else ()


def _links(question: Question) -> list[Block]:
    return [
        line(link(label, url), f" ({urlsplit(url).hostname})")
        for label, url in subject.links(question).items()
    ]


def _caption(label: str) -> Block:
    return line(leaf(f"{label}:", bold=True))


def _is_code(name: str, text: str) -> bool:
    last = words(name)[-1]
    return last in _CODE or (last == "code" and bool(re.search(r"[\s(]", text)))


def _is_simple(item: Any) -> bool:
    if isinstance(item, str):
        return bool(item) and len(item) <= _LONGEST_INLINE and "\n" not in item
    return type(item) in (int, float)
