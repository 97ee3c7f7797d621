"""Why a click did not count, for the one who clicked."""

from sayso_bot.rules.errors import Refusal

# The API's own messages for these speak of versions, epochs and seats.
_FOR_APPROVERS = {
    "stale": "This has changed since you saw it, so nothing was recorded. Look at it again.",
    "not_needed": "Enough people of your group have agreed. It waits for others.",
}


def explained(refusal: Refusal, case_id: str | None) -> str:
    """Name the case, because a private reply appears at the channel's end, far from its card."""
    text = _FOR_APPROVERS.get(refusal.code, refusal.message)
    return f"{case_id}: {text}" if case_id and case_id not in text else text
