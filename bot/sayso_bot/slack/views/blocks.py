"""Block Kit's pieces. Text that is not our own goes in `leaf`, where Slack shows it literally."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

from sayso_bot.rules.ids import ANYONE, is_group

Block = dict[str, Any]
Message = dict[str, Any]

# Letters and marks that draw nothing.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\uffa0\ufe00-\ufe0e\U000e0100-\U000e01ef]"
)


def visible(text: str, *, one_line: bool = False) -> str:
    """With invisible and direction-changing characters spelt out."""
    text = text.replace("\r\n", "\n")
    # Each distinct character once: a payload can be a megabyte, and this loop also acks clicks.
    if hidden := [character for character in set(text) if _is_hidden(character)]:
        text = text.translate({ord(each): f"⟨U+{ord(each):04X}⟩" for each in hidden})
    return text.replace("\n", "⏎") if one_line else text


def unspelt(text: str, original: str) -> str:
    """Undoes `visible` in an edit of `original`, for the characters that it held."""
    for character in filter(_is_hidden, set(original)):
        text = text.replace(visible(character), character)
    return text


def clip(text: str, most: int) -> str:
    """`visible`, and cut to about `most` characters, saying so."""
    shown = visible(text[: 2 * most + 2])  # "\r\n" shrinks to half
    if len(shown) <= most:
        return shown
    return f"{shown[:most]}… (cut; {len(text):,} characters in all)"


def short(text: str, most: int) -> str:
    """For a title or a preview, whose whole is shown elsewhere."""
    shown = visible(text[: 2 * most + 2], one_line=True)
    return shown if len(shown) <= most else f"{shown[:most]}…"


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


def preformatted(text: str) -> Block:
    return {"type": "rich_text_preformatted", "elements": [leaf(text)]}


def rich(*elements: Block) -> Block:
    return {"type": "rich_text", "elements": list(elements)}


def plain_text(text: str) -> Block:
    return {"type": "plain_text", "text": text, "emoji": False}


def header(text: str) -> Block:
    return {"type": "header", "text": plain_text(text)}


def divider() -> Block:
    return {"type": "divider"}


def section(markup: str) -> Block:
    """For our own words, ids and times only."""
    return {"type": "section", "text": _markup(markup), "expand": True}


def context(markup: str) -> Block:
    return {"type": "context", "elements": [_markup(markup)]}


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


def when(moment: datetime) -> str:
    """In the reader's own time zone."""
    fallback = f"{moment:%Y-%m-%d %H:%M} {moment.tzname()}"
    return f"<!date^{int(moment.timestamp())}^{{date_short_pretty}} {{time}}|{fallback}>"


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def message(summary: str, blocks: Iterable[Block]) -> Message:
    """`summary` is what notifications and screen readers give."""
    return {"text": escape(short(summary, 120)), "blocks": list(blocks)}


def notice(text: str) -> Message:
    """A refusal or a hint. It may quote what someone typed."""
    parts = re.split(r"<@([UW][A-Z0-9]+)>", clip(text, 2500))
    leaves = [people([part])[0] if n % 2 else part for n, part in enumerate(parts)]
    return message(re.sub(r"<@(\w+)>", r"\1", text), [rich(line(*leaves))])


def size(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def fitting(elements: Sequence[Block], budget: int, rest: str) -> list[Block]:
    """As many as fit, then a line made from `rest`, which is given the number left out."""
    for count, element in enumerate(elements):
        budget -= size(element)
        if budget < 0:
            return [*elements[:count], line(leaf(rest.format(len(elements) - count), italic=True))]
    return list(elements)


@lru_cache(maxsize=4096)
def _is_hidden(character: str) -> bool:
    draws_nothing = unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
    return character not in "\n\t" and (draws_nothing or bool(_BLANK.match(character)))


def _mention(name: str) -> str:
    if name == ANYONE:
        return "anyone in the workspace"
    return f"<!subteam^{name}>" if is_group(name) else f"<@{name}>"


def _markup(text: str) -> Block:
    return {"type": "mrkdwn", "text": text, "verbatim": True}
