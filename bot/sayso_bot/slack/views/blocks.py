"""Block Kit's pieces. Text that is not our own goes in `leaf`, where Slack shows it literally."""

import json
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from sayso_bot.rules.ids import ANYONE, is_group
from sayso_bot.slack.views.text import clip, short, visible

Block = dict[str, Any]
Message = dict[str, Any]

_MOMENT = "{date_short_pretty} at {time}"
_LONGEST_NOTIFICATION = 300


def leaf(text: str, **style: bool) -> Block:
    return {"type": "text", "text": visible(text) or " ", **({"style": style} if style else {})}


def link(text: str, url: str | None) -> Block:
    return {"type": "link", "url": url, "text": text} if url else leaf(text, bold=True)


def people(names: Sequence[str], most: int = 8) -> list[Block]:
    leaves: list[Block] = []
    for name in names[:most]:
        if name == ANYONE:
            leaves += [leaf(", "), leaf("anyone in the workspace")]
        elif is_group(name):
            leaves += [leaf(", "), {"type": "usergroup", "usergroup_id": name}]
        else:
            leaves += [leaf(", "), {"type": "user", "user_id": name}]
    return leaves[1:] + ([leaf(f" and {len(names) - most} more")] if len(names) > most else [])


def line(*parts: Block | str) -> Block:
    leaves = [leaf(part) if isinstance(part, str) else part for part in parts if part]
    return {"type": "rich_text_section", "elements": leaves}


def labelled(label: str, *parts: Block | str) -> Block:
    return line(leaf(f"{label}: ", bold=True), *parts)


def aside(text: str) -> Block:
    """Return a remark of Sayso's about what is shown, such as that some of it is left out."""
    return line(leaf(text, italic=True))


def quote(*parts: Block | str) -> Block:
    return {**line(*parts), "type": "rich_text_quote"}


def listing(items: Iterable[Block]) -> Block:
    return {"type": "rich_text_list", "style": "bullet", "elements": list(items)}


def preformatted(text: str) -> Block:
    return {"type": "rich_text_preformatted", "elements": [leaf(text)]}


def rich(*elements: Block) -> Block:
    """Return a block of rich text.

    Lines that follow one another become one section with line breaks.

    Slack's own composer writes them so, and some renderers run separate sections together.
    """
    joined: list[Block] = []
    for element in elements:
        if joined and joined[-1]["type"] == element["type"] == "rich_text_section":
            joined[-1] = line(*joined[-1]["elements"], "\n", *element["elements"])
        else:
            joined.append(element)
    return {"type": "rich_text", "elements": joined}


def packed(parts: Iterable[Block], most: int = 4000) -> list[Block]:
    """Gather rich text elements into blocks of about `most` characters. Tables stand alone."""
    blocks: list[Block] = []
    gathered: list[Block] = []
    used = 0
    for part in parts:
        is_table, length = part["type"] == "table", size(part)
        if gathered and (is_table or used + length > most):
            blocks.append(rich(*gathered))
            gathered, used = [], 0
        if is_table:
            blocks.append(part)
        else:
            gathered.append(part)
            used += length
    return [*blocks, rich(*gathered)] if gathered else blocks


def plain_text(text: str) -> Block:
    return {"type": "plain_text", "text": text, "emoji": False}


def header(text: str) -> Block:
    return {"type": "header", "text": plain_text(text)}


def divider() -> Block:
    return {"type": "divider"}


def section(markup: str) -> Block:
    """Make a section of markup. It is only for our own words, ids and times."""
    return {"type": "section", "text": _markup(markup), "expand": True}


def context(*parts: Block | str) -> Block:
    """Make small print.

    A string is markup of our own, and anybody else's text comes as `plain_text`.
    """
    elements = [_markup(part) if isinstance(part, str) else part for part in parts]
    return {"type": "context", "elements": elements}


def actions(*buttons: Block) -> Block:
    return {"type": "actions", "elements": list(buttons)}


def button(label: str, action: str, value: str, style: str = "", confirm: str = "") -> Block:
    made: Block = {"type": "button", "text": plain_text(label), "action_id": action, "value": value}
    if style:
        made["style"] = style
    if confirm:
        made["confirm"] = {
            "title": plain_text(f"{label}?"),
            "text": plain_text(confirm),
            "confirm": plain_text(label),
            "deny": plain_text("Go back"),
        }
    return made


def mentions(names: Sequence[str], most: int = 8, last: str = ", ") -> str:
    shown = [_mention(name) for name in names[:most]]
    shown += [f"{len(names) - most} more"] if len(names) > most else []
    return last.join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def mentioned(sent: Message) -> list[str]:
    """List the people and groups whom a message's sections mention."""
    texts = (block["text"]["text"] for block in sent["blocks"] if block["type"] == "section")
    return list(dict.fromkeys(re.findall(r"<(?:@|!subteam\^)(\w+)>", " ".join(texts))))


def when(moment: datetime) -> str:
    """Make the markup for a moment, which Slack shows in the reader's own time zone."""
    return f"<!date^{int(moment.timestamp())}^{_MOMENT}|{_written(moment)}>"


def date_leaf(moment: datetime) -> Block:
    """Make what `when` makes, for use in rich text."""
    timestamp = int(moment.timestamp())
    return {"type": "date", "timestamp": timestamp, "format": _MOMENT, "fallback": _written(moment)}


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def message(summary: str, blocks: Iterable[Block]) -> Message:
    """Make a message from blocks. `summary` is what notifications and screen readers give."""
    return {"text": escape(short(summary, _LONGEST_NOTIFICATION)), "blocks": list(blocks)}


def notice(text: str) -> Message:
    """Return a refusal or a hint. It may quote what someone typed."""
    parts = re.split(r"<@([UW][A-Z0-9]+)>", clip(text, 2500))
    leaves = [people([part])[0] if n % 2 else part for n, part in enumerate(parts)]
    return message(re.sub(r"<@(\w+)>", r"\1", text), [rich(line(*leaves))])


def size(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def fitting(elements: Sequence[Block], budget: int, rest: str) -> list[Block]:
    """Keep as many elements as fit. A last line is made from `rest` and the number left out."""
    for count, element in enumerate(elements):
        budget -= size(element)
        if budget < 0:
            return [*elements[:count], aside(rest.format(len(elements) - count))]
    return list(elements)


def _written(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} {moment.tzname()}"


def _mention(name: str) -> str:
    if name == ANYONE:
        return "anyone in the workspace"
    return f"<!subteam^{name}>" if is_group(name) else f"<@{name}>"


def _markup(text: str) -> Block:
    return {"type": "mrkdwn", "text": text, "verbatim": True}
