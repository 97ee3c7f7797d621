"""The memory of finished runs."""

import gc
import weakref

from sayso_bot.engines.hosted.garbage import Garbage


class FinishedRun:
    def __init__(self):
        self.itself = self


def test_old_cycles_are_freed_once_much_state_has_passed_and_not_before():
    run, garbage = FinishedRun(), Garbage()
    left_behind = weakref.ref(run)
    gc.disable()
    try:
        del run
        for _ in range(19):
            garbage.note({"notes": "x" * 5_000_000})
        assert left_behind() is not None
        garbage.note({"notes": "x" * 5_000_000})
        assert left_behind() is None
    finally:
        gc.enable()
