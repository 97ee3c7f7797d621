"""Other people's text, made safe to read: nothing in it is invisible, and nothing is cut unsaid."""

import re
import unicodedata
from functools import lru_cache

# Letters and marks that draw nothing.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\uffa0\ufe00-\ufe0e\U000e0100-\U000e01ef]"
)
_JOINING = "[\u0600-\u06ff\u0750-\u077f\u0900-\u0dff]"  # Arabic, Persian and the Indic scripts
_EMOJI = "[\u2190-\u2bff\ufe0f\U0001f000-\U0001faff]"
# A joiner that shapes its neighbours can be seen by its effect, so it disguises nothing.
_ORDINARY_JOINER = re.compile(
    f"((?<={_JOINING})[\u200c\u200d](?={_JOINING})|(?<={_EMOJI})\u200d(?={_EMOJI}))"
)
# Up to 2,500 characters, ending with a line or a word where there is one to end with.
_CHUNK = re.compile(r"(?s).{1,2500}\Z|.{2000,2499}\n|.{2000,2499} |.{2500}")


def visible(text: str, *, one_line: bool = False) -> str:
    """Return the text with invisible and direction-changing characters spelt out."""
    text = text.replace("\r\n", "\n")
    # Each distinct character once: a payload can be a megabyte, and this loop also acks clicks.
    if hidden := [character for character in set(text) if _is_hidden(character)]:
        spelling = {ord(each): f"⟨U+{ord(each):04X}⟩" for each in hidden}
        parts = _ORDINARY_JOINER.split(text)
        parts[::2] = [part.translate(spelling) for part in parts[::2]]
        text = "".join(parts)
    return text.replace("\n", "⏎") if one_line else text


def unspelt(text: str, original: str) -> str:
    """Undo `visible` in an edit of `original`, for the characters that it held."""
    for character in filter(_is_hidden, set(original)):
        text = text.replace(visible(character), character)
    return text


def clip(text: str, most: int) -> str:
    """Make text `visible`, and cut it to about `most` characters with a note that says so."""
    shown = visible(text[: 2 * most + 2])  # "\r\n" shrinks to half
    if len(shown) <= most:
        return shown
    return f"{shown[:most]}… (cut; {len(text):,} characters in all)"


def short(text: str, most: int) -> str:
    """Return the beginning on one line, for a title or a preview whose whole is shown elsewhere."""
    shown = visible(text[: 2 * most + 2]).replace("\n", " ")
    return shown if len(shown) <= most else f"{shown[:most].rstrip()}…"


def chunks(text: str) -> list[str]:
    """Return all of the text, in pieces that each fit a block."""
    return _CHUNK.findall(visible(text))


@lru_cache(maxsize=4096)
def _is_hidden(character: str) -> bool:
    draws_nothing = unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
    return character not in "\n\t" and (draws_nothing or bool(_BLANK.match(character)))
