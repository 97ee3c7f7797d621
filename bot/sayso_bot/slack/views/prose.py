"""A description, whose Markdown is shown as formatting.

Only headings, bold and code are read. A link stays as it was written, so it shows where it goes.
"""

import re

from sayso_bot.slack.views.blocks import Block, leaf, quote
from sayso_bot.slack.views.text import chunks

_MARKDOWN = re.compile(
    r"(?m)^#{1,6} +(?P<heading>\S.*)$"
    r"|(?<![\w*])\*\*(?P<bold>[^\s*](?:[^\n*]*[^\s*])?)\*\*(?![\w*])"
    r"|(?<!`)`(?P<code>[^\n`]+)`(?!`)"
)


def description(text: str) -> list[Block]:
    return [quote(*_formatted(chunk)) for chunk in chunks(text)]


def _formatted(text: str) -> list[Block | str]:
    parts: list[Block | str] = []
    read = 0
    for found in _MARKDOWN.finditer(text):
        words = found["heading"] or found["bold"]
        styled = leaf(words, bold=True) if words else leaf(found["code"], code=True)
        parts += [text[read : found.start()], styled]
        read = found.end()
    return [*parts, text[read:]]
