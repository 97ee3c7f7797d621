"""Being away: until when, and who covers."""

import contextlib
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from sayso_bot.rules import ids
from sayso_bot.rules.durations import parse_duration
from sayso_bot.rules.errors import BadValues, Invalid

_LONGEST = timedelta(days=366)
_USAGE = "Write it like `away until 2027-01-12 @bo`, or `away for 3 days`. The cover is optional."
_FILLERS = {"until", "till", "through", "for", "with", "cover", "covers", "covered", "by"}
_MENTION = re.compile(r"<@(\w+)(?:\|[^<>]*)?>")
_NAMED_DAYS = {"today": 0, "tomorrow": 1}


@dataclass(frozen=True)
class Absence:
    person: str
    until: datetime
    cover: str | None = None


@dataclass(frozen=True)
class Wish:
    """An absence as someone has asked for it."""

    end: date | timedelta  # their last day away, or how long they are gone
    cover: str | None = None  # a member id or an e-mail address


def read_wish(text: str, today: date) -> Wish:
    """Read what follows `/approvals away`. Slack has turned each @name into `<@id|name>`."""
    if "<!subteam^" in text:
        raise Invalid("A cover is one person, and not a group.")
    words = [word.strip(".:`*") for word in _MENTION.sub(" ", text).replace(",", " ").split()]
    # Without a digit, "UNTIL" or "WEEKS" would pass for a member id.
    typed = [w for w in words if "@" in w or (ids.slack_id(w, "UW") and not w.isalpha())]
    covers = [*_MENTION.findall(text), *typed]
    rest = [w.lower() for w in words if w not in typed and w.lower() not in _FILLERS]
    if len(covers) > 1:
        raise Invalid("Name one person as your cover.")
    if covers and covers[0].startswith("@"):
        raise Invalid(
            f"Slack did not say who {covers[0][:80]} is. "
            "Pick them from the list that opens as you type, or write their e-mail address."
        )
    return Wish(_read_end(" ".join(rest), today), covers[0] if covers else None)


def end_of(wish: Wish, now: datetime, zone: tzinfo) -> datetime:
    """Return when an absence ends. Its last day counts whole, in the person's own time zone."""
    if isinstance(wish.end, timedelta):
        return now + wish.end
    today = now.astimezone(zone).date()
    if wish.end < today:
        raise BadValues({"until": f"{wish.end} has passed. Choose today or a later day."})
    if wish.end - today > _LONGEST:
        raise BadValues({"until": "Choose a day within the next year."})
    return datetime.combine(wish.end + timedelta(days=1), time(), zone).astimezone(UTC)


def _read_end(text: str, today: date) -> date | timedelta:
    if text in _NAMED_DAYS:
        return today + timedelta(days=_NAMED_DAYS[text])
    if found := re.fullmatch(r"(\d{4})[-./](\d{1,2})[-./](\d{1,2})", ids.folded(text)):
        with contextlib.suppress(ValueError):
            return date(*map(int, found.groups()))
        raise Invalid(f"There is no day {text}. The order is year, month, day.")
    try:
        return parse_duration(text)
    except ValueError:
        raise Invalid(f"Say how long you are away, up to a year. {_USAGE}") from None
