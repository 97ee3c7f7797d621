"""A case's events in a few lines. This is markup, so it holds only our own words and ids."""

from collections.abc import Sequence
from itertools import groupby

from sayso_bot.rules.case import Case
from sayso_bot.rules.durations import counted
from sayso_bot.rules.events import Entry
from sayso_bot.slack.views.blocks import Block, section, when

EVENTS_READ = 300
_MOST_LINES = 15
_VOTES = {"approve": "Approved", "edit": "Edited", "reject": "Rejected", "reply": "Answered"}
_WORDS = {
    "chased": "Reminded",
    "not_reminded": "Nobody was reminded",
    "cover_changed": "The cover changed",
    "requester_asked": "The requester was asked",
    "requester_answered": "That was answered",
    "requester_reminded": "The requester was reminded",
    "resumed": "The answer took effect",
    "setup_changed": "The set-up changed",
    "stopping": "Asked to stop",
    "unfillable": "Too few people can decide",
    "fillable": "Enough people can decide again",
    "attempted": "Attempted, with an unknown outcome",
    "skipped": "Not run again",
    "delivery": "The follow-up moved on",
}


def timeline(case: Case, events: Sequence[Entry]) -> Block:
    """List a case's events.

    Repeats share a line, or a week of reminders would push out everything else.
    """
    repeats = groupby(events, lambda event: _what(case, event))
    runs = [(what, list(same)) for what, same in repeats][-_MOST_LINES:]
    left_out = case.events - sum(len(same) for _, same in runs)
    lines = [f"_{counted(left_out, 'earlier event')}_"] if left_out > 0 else []
    for what, same in runs:
        times = f", {len(same)} times" if len(same) > 1 else ""
        lines.append(f"{when(same[-1].at)} · {what}{times}")
    return section("\n".join(["*Timeline*", *lines]))


def _what(case: Case, event: Entry) -> str:
    kind, data = event.kind, event.data
    words = _WORDS.get(kind, kind.replace("_", " ").capitalize())
    by = f" by <@{event.actor}>" if event.actor else ""
    if kind == "voted":
        words = _VOTES[data["action"]]
        by += f" for <@{data['on_behalf_of']}>" if data.get("on_behalf_of") else ""
    elif kind == "decided":
        words, by = f"Decided: {data['action']}", ""
    elif kind == "erased":
        words = f"Its {data['what']} {'was' if data['what'] == 'state' else 'were'} erased"
    elif kind == "refused":
        words = f"Refused: {data['action']}"
    version = data.get("version") or (kind in ("asked", "withdrawn") and data["question"])
    return words + by + (f" (version {version})" if version and case.version > 1 else "")
