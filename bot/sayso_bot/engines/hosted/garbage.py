"""Freeing the memory that finished runs leave behind.

LangGraph leaves a run's state in a reference cycle, which only Python's garbage collector frees.
That counts objects and not bytes, so by itself it lets large states pile up by the hundred.
"""

import gc
import json
from typing import Any

_COLLECT_AFTER = 100_000_000  # characters of state; a collection pauses the whole process


class Garbage:
    """Asks for a collection each time that enough state has been through the process."""

    def __init__(self) -> None:
        self._since_collection = 0

    def note(self, state: Any) -> None:
        """Count the state that a run has ended with, given as plain JSON data."""
        self._since_collection += len(json.dumps(state))
        if self._since_collection >= _COLLECT_AFTER:
            self._since_collection = 0
            gc.collect()
