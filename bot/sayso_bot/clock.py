"""The clock that is passed in."""

from datetime import UTC, datetime, timedelta


class Clock:
    """Real time, which the sandbox and the test client can move forward."""

    def __init__(self) -> None:
        self._ahead = timedelta()

    def now(self) -> datetime:
        return datetime.now(UTC) + self._ahead

    def skip(self, length: timedelta) -> None:
        self._ahead += length
