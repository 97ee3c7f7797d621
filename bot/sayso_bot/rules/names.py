"""The ways of naming a person, a user group or a channel.

People may write a Slack id, or a name: an e-mail address, `@group` or `#channel`. Names are kept in
lower case and ids in upper case, so the two never clash. A name is turned into its id before any
rule sees it, and only ids are stored with a case.
"""

import re

from sayso_bot.rules.ids import ANYONE, canonical, slack_id

DM = "dm"  # in place of a channel: each approver gets the card privately

_EMAIL = re.compile(r"[^\s@#<>,;][^\s@<>,;]{0,63}@[^\s@<>,;]{1,250}\.[^\s@<>,;.]{2,63}")
_GROUP = re.compile(r"@[^\s@#<>,;]{1,255}")
_CHANNEL = re.compile(r"#[^\s@#<>,;]{1,80}")


def person(text: str) -> str:
    """Read a member id or an e-mail address, and give it its proper letter case.

    Anything else raises ValueError.
    """
    if found := slack_id(text, "UW") or _name(text, _EMAIL):
        return found
    raise ValueError(
        f"{text[:100]!r} names nobody. Use an e-mail address, or a member id such as U0123ABCD"
    )


def approver(text: str) -> str:
    """Read a person, a user group or "anyone". Anything else raises ValueError."""
    if text.strip().lower() == ANYONE:
        return ANYONE
    if found := slack_id(text, "UWS") or _name(text, _EMAIL) or _name(text, _GROUP):
        return found
    raise ValueError(
        f"{text[:100]!r} names nobody. Use an e-mail address or a member id (U…, from the "
        'profile\'s Copy member ID), a "@group" or a user group id (S…), or "anyone"'
    )


def channel(text: str) -> str:
    """Read a channel or "dm". Anything else raises ValueError."""
    if text.strip().lower() == DM:
        return DM
    if found := slack_id(text, "CG") or _name(text, _CHANNEL):
        return found
    raise ValueError(
        f'{text[:100]!r} names no channel. Write "#name", the id (C…) at the foot of the '
        'channel\'s details, or "dm"'
    )


def is_name(text: str) -> bool:
    """Say whether what one of the readers above returned still has to be looked up in Slack."""
    return "@" in text or text.startswith("#")


def is_email(name: str) -> bool:
    return "@" in name[1:]


def _name(text: str, pattern: re.Pattern[str]) -> str | None:
    name = canonical(text[:1000]).lower()
    return name if pattern.fullmatch(name) and name.isprintable() else None
