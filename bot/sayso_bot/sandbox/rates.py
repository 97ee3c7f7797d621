"""Slack's published rate limits, as sliding windows."""

import math
from collections import defaultdict, deque

PER_MINUTE = {
    "chat.postMessage": 300,
    "chat.getPermalink": 300,
    "chat.postEphemeral": 100,
    "chat.update": 50,
    "chat.delete": 50,
    "views.open": 100,
    "views.push": 100,
    "views.update": 100,
    "views.publish": 100,
    "users.info": 100,
    "conversations.info": 50,
    "users.lookupByEmail": 50,
    "users.conversations": 50,
    "conversations.members": 100,
    "conversations.list": 20,
    "usergroups.list": 20,
    "usergroups.users.list": 20,
}
CHANNEL_BURST = 3  # one post a second in each channel, with short bursts tolerated


class Rates:
    def __init__(self, scale: float = 1) -> None:
        self._scale = scale
        self._expiries: defaultdict[str, deque[float]] = defaultdict(deque)

    def retry_after(self, method: str, channel: str, now: float) -> float | None:
        """Count this call, or say for how many seconds it has to wait."""
        windows = [(method, PER_MINUTE[method], 60)] if method in PER_MINUTE else []
        if method == "chat.postMessage":
            windows.append((f"{method} {channel}", CHANNEL_BURST, CHANNEL_BURST))
        wait = 0.0
        for key, calls, _ in windows:
            expiries = self._expiries[key]
            while expiries and expiries[0] <= now:
                expiries.popleft()
            if len(expiries) >= calls:
                wait = max(wait, expiries[0] - now)
        if wait:
            return math.ceil(wait * self._scale) / self._scale  # whole seconds, before scaling
        for key, _, seconds in windows:
            self._expiries[key].append(now + seconds / self._scale)
        return None
