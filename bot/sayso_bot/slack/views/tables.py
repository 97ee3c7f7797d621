"""Rows of like objects: a table where Slack draws one, and numbered lines elsewhere."""

from typing import Any

from sayso_bot.rules.question import Values
from sayso_bot.slack.views.blocks import Block, leaf, line, rich
from sayso_bot.slack.views.labels import labels_of
from sayso_bot.slack.views.text import visible
from sayso_bot.slack.views.values import Group, as_json

_MOST_ROWS = 99  # Slack's 100, less the heading
_MOST_COLUMNS = 8  # a phone cannot show more
_LONGEST_CELL = 200
_WRAP_FROM = 25  # characters


def are_rows(value: Any) -> bool:
    """Say whether this is a list of flat objects with short values."""

    def is_cell(cell: Any) -> bool:
        if isinstance(cell, str):
            return len(cell) <= _LONGEST_CELL and "\n" not in cell
        return not isinstance(cell, dict | list)

    def is_row(row: Any) -> bool:
        return isinstance(row, dict) and bool(row) and all(map(is_cell, row.values()))

    return isinstance(value, list) and bool(value) and all(map(is_row, value))


def fit_a_table(rows: list[Values]) -> bool:
    return 1 < len(rows) <= _MOST_ROWS and len(_columns(rows)) <= _MOST_COLUMNS


def table(rows: list[Values], outer: Group) -> Block:
    labels = labels_of(_columns(rows), outer.card)
    groups = [outer.inner(row) for row in rows]
    cells = [[row.text(name) if name in row.values else "–" for name in labels] for row in groups]
    settings = [
        {
            "align": "right" if all(type(r.get(name, 0)) in (int, float) for r in rows) else "left",
            "is_wrapped": any(len(row[place]) > _WRAP_FROM for row in cells),
        }
        for place, name in enumerate(labels)
    ]
    heading = [rich(line(leaf(label, bold=True))) for label in labels.values()]
    body = [[{"type": "raw_text", "text": visible(cell)} for cell in row] for row in cells]
    return {"type": "table", "column_settings": settings, "rows": [heading, *body]}


def numbered(rows: list[Values], outer: Group) -> list[Block]:
    """Return the same rows as lines.

    Slack's own lists cannot number on from one block to the next.
    """
    return [line(f"{n}. {_row(outer.inner(row))}") for n, row in enumerate(rows, 1)]


def _columns(rows: list[Values]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _row(row: Group) -> str:
    def cell(text: str) -> str:
        return as_json(text) if "·" in text else text  # or it could pass for two cells

    return " · ".join(f"{cell(row.labels[name])}: {cell(row.text(name))}" for name in row.values)
