"""Block Kit as a reader sees it: the words, the buttons and who gets notified."""

import re
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]

_TOKEN = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_CODE = re.compile(r"```(.+?)```|`([^`\n]+)`", re.DOTALL)
_EMPHASIS = re.compile(r"(?<![^\W_])([*_~])(?=\S)([^\n]+?)(?<=\S)\1(?![^\W_])")
_MENTION = re.compile(r"<(?:@|!subteam\^|!(?=here|channel|everyone))(\w+)(?:\|[^<>]*)?>")
_BARE_BROADCAST = re.compile(r"(?<!\w)@(here|channel|everyone)\b")


def walk(node: object) -> Iterator[Json]:
    """Yield every object inside `node`, in reading order."""
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            if isinstance(child, dict | list):
                yield from walk(child)


def buttons(blocks: list[Json]) -> list[tuple[str, Json]]:
    """Return each button, with the id of its block."""
    return [
        (block["block_id"], element)
        for block in blocks
        for element in (*block.get("elements", ()), block.get("accessory", {}))
        if element.get("type") == "button"
    ]


def mentions(blocks: list[Json]) -> set[str]:
    """Return who gets notified: ids of people and groups, and here, channel or everyone."""
    found: set[str] = set()
    for node in walk(blocks):
        match node.get("type"):
            case "mrkdwn":
                found.update(_MENTION.findall(node["text"]))
                if not node.get("verbatim"):
                    found.update(_BARE_BROADCAST.findall(node["text"]))
            case "user" | "usergroup" as kind:
                found.add(node[f"{kind}_id"])
            case "broadcast":
                found.add(node["range"])
    return found


def text(blocks: list[Json]) -> str:
    return "\n".join(line for block in blocks for line in _lines(block))


def words(text_object: Json) -> str:
    raw: str = text_object["text"]
    if text_object["type"] == "mrkdwn":
        pieces = _CODE.split(raw)  # prose, fenced code, inline code, prose...
        raw = "".join(
            (piece or "") if index % 3 else _unstyled(piece) for index, piece in enumerate(pieces)
        )
        raw = _TOKEN.sub(_token, raw)
    return raw.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _unstyled(prose: str) -> str:
    return _EMPHASIS.sub(lambda match: _unstyled(match[2]), prose)


def _token(match: re.Match[str]) -> str:
    target, label = match.groups()
    if target[0] in "@#!" and not target.startswith("!date^"):
        return f"<{target}>"
    return label or target


def _lines(block: Json) -> list[str]:
    match block["type"]:
        case "header" | "section":
            return [words(part) for part in (block.get("text"), *block.get("fields", ())) if part]
        case "context":
            return [" ".join(words(part) for part in block["elements"])]
        case "input":
            return [words(block[key]) for key in ("label", "hint") if key in block]
        case "table":
            return [" | ".join(text([cell]) for cell in row) for row in block["rows"]]
        case "raw_text":
            return [block["text"]]
        case "rich_text" | "rich_text_list":
            return [line for part in block["elements"] for line in _lines(part)]
        case "rich_text_section" | "rich_text_preformatted" | "rich_text_quote":
            return ["".join(map(_leaf, block["elements"])).removesuffix("\n")]
    return []


def _leaf(leaf: Json) -> str:
    match leaf["type"]:
        case "user":
            return f"<@{leaf['user_id']}>"
        case "usergroup":
            return f"<!subteam^{leaf['usergroup_id']}>"
        case "channel":
            return f"<#{leaf['channel_id']}>"
        case "broadcast":
            return f"<!{leaf['range']}>"
        case "emoji":
            return f":{leaf['name']}:"
        case "date":
            return str(leaf.get("fallback", leaf["timestamp"]))
    return str(leaf.get("text") or leaf["url"])
