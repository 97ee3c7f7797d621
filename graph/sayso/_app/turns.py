"""One run of the application's own: hold the thread, let it run, and report what it asks."""

import asyncio
import contextlib
import logging
import secrets

from sayso._app import effects
from sayso._app.application import Application
from sayso._app.link import LONG_POLL, Away, Hold, Json, Refused
from sayso._app.notes import Notes
from sayso._app.position import Position, look
from sayso._app.session import BUSY, Session, Unreported

log = logging.getLogger("sayso")


class TurnWork:
    """The two halves of a `with approvals.turn(...)`, as they run on the client's loop."""

    _before: Position

    def __init__(
        self, session: Session, application: Application, thread_id: str, options: Json
    ) -> None:
        self._session, self._application = session, application
        self._thread_id, self._options = thread_id, options
        self._hold_id = secrets.token_hex(16)
        self._hold = Hold(self._ask_for_hold)
        self._held = contextlib.AsyncExitStack()
        self._in_touch = False  # Sayso has granted the hold, and knows where the thread stands
        self.case: Json | None = None
        self.waiting = False

    async def begin(self, timeout: float | None) -> None:
        async with contextlib.AsyncExitStack() as held:
            async with asyncio.timeout(timeout):
                granted = await self._wait_for_hold()
                await held.enter_async_context(self._hold.kept())
                await held.enter_async_context(self._session.lock(self._thread_id))
            self._before = await look(self._application, self._thread_id)
            if granted:
                with contextlib.suppress(Away):
                    await self._catch_up(granted)
            else:
                notes = Notes(self._application, self._session.graph_name)
                await notes.add(self._thread_id, self._options)
            self._note_if_waiting(self._before)
            # A thread whose case was cancelled is still paused, but what comes next is a new case.
            abandoned = self._before.questions and not self.waiting
            last = self._before.state.config["configurable"].get("checkpoint_id")
            if last and (self._before.ended or abandoned):
                await effects.begin_case(self._application, self._thread_id, last)
            self._held = held.pop_all()

    async def end(self, *, raised: bool) -> None:
        """Report the turn, and release its thread.

        This never raises, since the application's run has happened whatever becomes of its report.
        """
        session, thread_id = self._session, self._thread_id
        try:
            async with self._held:
                await self._report(just_ran=not raised)
            await session.link.release(thread_id, self._hold_id)
            return
        except (Away, Refused):
            pass
        except Exception:
            log.exception("Thread %s could not be reported. It will be tried again.", thread_id)
        later = Unreported(self._application, self._options, not raised, self._hold_id)
        session.report_later(thread_id, later)

    async def _ask_for_hold(self, wait: float = 0) -> Json:
        body = {"id": self._hold_id, "wait": wait, **self._options}
        return await self._session.link.hold(self._thread_id, body)

    async def _wait_for_hold(self) -> Json | None:
        """Wait for the thread's hold, and return Sayso's answer, or None if Sayso is away."""
        if self._session.link.hangs:
            return None
        try:
            while True:
                try:
                    return await self._hold.renew()
                except Refused as refusal:
                    if refusal.code != BUSY:
                        raise
                with contextlib.suppress(Refused):  # the next round counts the time afresh
                    granted = await self._ask_for_hold(LONG_POLL)
                    await self._hold.renew()
                    return granted
        except Away:
            return None

    async def _catch_up(self, granted: Json) -> None:
        """Report a pause that an earlier turn could not, before this turn changes it."""
        session, before = self._session, self._before
        self.case = granted["case"]
        missed = session.unreported.get(self._thread_id)
        options = missed.options if missed else granted["unreported"]
        unknown = before.questions and not _unfinished(self.case)
        if (options is not None or unknown) and not before.doubtful:
            options = self._options if options is None else options
            self.case = await session.report(self._application, self._thread_id, before, options)
        session.unreported.pop(self._thread_id, None)
        self._in_touch = True

    async def _report(self, *, just_ran: bool) -> None:
        after = await look(self._application, self._thread_id, just_ran=just_ran)
        self.waiting = bool(after.questions)
        if not self._in_touch:
            if self._session.link.away:
                raise Away
            await self._hold.renew()
        changed = after.progress != self._before.progress
        matters = after.questions or after.broken or _unfinished(self.case)
        if (not self._in_touch or (changed and matters)) and not after.doubtful:
            self.case = await self._session.report(
                self._application, self._thread_id, after, self._options
            )
        self._in_touch = True
        self._note_if_waiting(after)

    def _note_if_waiting(self, position: Position) -> None:
        if self._in_touch:
            self.waiting = _unfinished(self.case) and not position.ended
        else:
            self.waiting = bool(position.questions)


def _unfinished(case: Json | None) -> bool:
    return case is not None and case["status"] not in ("done", "cancelled")
