"""Holds, which keep a thread of an application to one run at a time.

A turn of the application's own holds its thread, and so does a listener that resumes it. A
listener's hold is called a claim. Either lapses unless it is renewed.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sayso_bot.rules.errors import Conflict

Options = dict[str, Any]  # what a turn says about the case of its pause, such as its requester

LENGTH = timedelta(seconds=30)
# A listener can find out what a resume that died had done, until a turn changes the thread.
_LISTENERS_GO_FIRST = timedelta(seconds=5)


@dataclass
class Hold:
    """Who has a thread, as of `now`, which is the database's time."""

    section: str
    thread_id: str
    now: datetime
    holder: str | None = None  # the id of the turn's hold, or of the claim
    until: datetime | None = None
    turn: Options | None = None  # set if the holder is a turn
    case_id: str | None = None  # set if the holder is a claim for a running case
    revoked: bool = False  # that case was cancelled, so the claim is not renewed again
    turns_wait_until: datetime | None = None  # set when a turn first finds the claim lapsed
    unreported: Options | None = None  # of a turn that may have paused the thread, and has not said
    last_claim: str | None = None  # the last whose outcome was recorded, since that may come twice
    recheck: bool = False  # a reminder wants to know whether the thread still asks its question

    @property
    def live(self) -> bool:
        return self.until is not None and self.until > self.now

    @property
    def is_claim(self) -> bool:
        return self.holder is not None and self.turn is None

    @property
    def options(self) -> Options:
        """Return the options of the turn that a pause comes from, if it is reported without any."""
        return self.turn or self.unreported or {}

    @property
    def needs_a_look(self) -> bool:
        """Say whether a turn has died, or has left a pause that could not be asked yet."""
        return not self.live and (self.turn is not None or self.unreported is not None)

    def take_for_turn(self, holder: str, options: Options) -> bool:
        """Give the thread to a turn, or renew its hold. Returns False if another has the thread.

        A renewal without options keeps those that the turn began with.
        """
        if self.is_claim or self.holder != holder:
            if self.live:
                return False
            if self.case_id:
                self.turns_wait_until = self.turns_wait_until or self.now + _LISTENERS_GO_FIRST
                if self.now < self.turns_wait_until:
                    return False
            self._take_over(holder)
        self.turn, self.until = options or self.turn or {}, self.now + LENGTH
        return True

    def take_for_claim(self, holder: str, case_id: str | None) -> None:
        """Give the thread, which has no live hold, to a listener."""
        self._take_over(holder)
        self.case_id, self.until = case_id, self.now + LENGTH
        self.recheck = False  # the outcome of any claim says what the thread asks

    def release(self) -> None:
        self.holder = self.until = self.turn = self.case_id = self.turns_wait_until = None
        self.revoked = False

    def forget_last_case(self) -> None:
        """Drop what the thread's last case has left here, because that case is being erased.

        A live hold stays, and so does what a later turn has left: its pause is yet to be asked.
        """
        self.last_claim, self.recheck = None, False
        if self.is_claim and not self.live:
            self.release()

    def _take_over(self, holder: str) -> None:
        if self.turn is not None:
            self.unreported = self.turn
        self.release()
        self.holder = holder


def thread_held(thread_id: str) -> Conflict:
    message = (
        f"Another turn or a resume has thread {thread_id[:200]}. Try again when it has ended. "
        "To renew a hold of your own, send its id."
    )
    return Conflict(message, "thread_held")


def claim_lost() -> Conflict:
    message = "This claim has passed to another, or its case was cancelled. Stop the resume."
    return Conflict(message, "claim_lost")
