"""Ids of cases, and of people, groups and channels in Slack."""

import re
import secrets
import unicodedata

from sayso_bot.rules.errors import Invalid

ANYONE = "anyone"
MAX_CASE_ID = 200
_MAX_SUBJECT = 200
_EASY_TO_TYPE = "23456789ABCDEFGHJKMNPQRSTVWXYZ"


def case_id(text: str) -> str:
    if len(text) > 10 * MAX_CASE_ID or len(text := canonical(text)) > MAX_CASE_ID:
        raise Invalid(f"A case id may have at most {MAX_CASE_ID} characters.", "bad_id")
    if not any(map(str.isalnum, text)) or not all(map(_in_id, text)):
        raise Invalid('A case id is letters and digits, with ".", "_" and "-".', "bad_id")
    return text


def subject(text: str) -> str:
    """Check whom a case is about, such as "customer:42". Letter case counts, as in most ids."""
    text = canonical(text[: 10 * _MAX_SUBJECT])
    if not 0 < len(text) <= _MAX_SUBJECT or not text.isprintable():
        wanted = f'1 to {_MAX_SUBJECT} printable characters, such as "customer:42"'
        raise Invalid(f"subject must be {wanted}.", "bad_input")
    return text


def canonical(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def folded(text: str) -> str:
    """Return the form in which typed ids are compared."""
    return re.sub("[‐‑‒–—−]", "-", unicodedata.normalize("NFKC", text)).casefold()


def new_case_id(graph: str) -> str:
    initial = next((c.upper() for c in graph if c.isalnum()), "C")
    return f"{initial}-{''.join(secrets.choice(_EASY_TO_TYPE) for _ in range(8))}"


def slack_id(text: str, initials: str) -> str | None:
    """Return the id in its proper case, or None for a name such as "support" or "#general"."""
    text = text.strip()
    # Lower case is forgiven only where a digit shows that it is no word.
    if not (text.isupper() or text[1:2].isdigit()):
        return None
    return text.upper() if re.fullmatch(f"[{initials}][A-Z0-9]{{1,30}}", text.upper()) else None


def user_id(text: str, key: str) -> str:
    if found := slack_id(text, "UW"):
        return found
    raise Invalid(f"{key} must be a Slack member id, such as U0123ABCD.")


def is_group(name: str) -> bool:
    return name.startswith("S")


def is_person(name: str) -> bool:
    return name.startswith(("U", "W"))


def _in_id(character: str) -> bool:
    # Marks belong to the letters of many scripts.
    return character in "._-" or unicodedata.category(character)[0] in "LNM"
