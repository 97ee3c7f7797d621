"""The clock, which is passed in so that the sandbox and tests can move it forward."""

import asyncio
import time
from datetime import UTC, datetime, timedelta

_LEAST_JUMP = 5  # seconds


class Clock:
    """Real time, which the sandbox and the test client can move forward."""

    def __init__(self) -> None:
        self._ahead = timedelta()

    def now(self) -> datetime:
        return datetime.now(UTC) + self._ahead

    def skip(self, length: timedelta) -> None:
        self._ahead += length

    async def wait_until_set_back(self) -> None:
        """Return once the time has jumped back, as it does when a wrong clock is put right."""
        offset = self.now().timestamp() - time.monotonic()
        while True:
            await asyncio.sleep(1)
            before, offset = offset, self.now().timestamp() - time.monotonic()
            if offset < before - _LEAST_JUMP:
                return
