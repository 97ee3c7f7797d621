"""What the turns and the listener of one connection share. It lives on the client's loop."""

import asyncio
import functools
import logging
import secrets
import weakref
from dataclasses import dataclass, field

from sayso._app import reports
from sayso._app.application import Application
from sayso._app.link import RETRY_AFTER, Away, Hold, Json, Link, Refused
from sayso._app.position import Position, look

log = logging.getLogger("sayso")

BUSY = "thread_held"  # the code with which Sayso refuses a hold that another has
_NOT_NAMEABLE = "not_nameable"  # and the one for approvers whom a turn may not name


@dataclass(frozen=True)
class Unreported:
    """A turn that Sayso has not heard the end of."""

    application: Application
    options: Json
    just_ran: bool = False
    hold_id: str = field(default_factory=lambda: secrets.token_hex(16))


class Session:
    def __init__(self, link: Link, graph_name: str, *, share_state: bool) -> None:
        self.link, self.graph_name, self.share_state = link, graph_name, share_state
        self.unreported: dict[str, Unreported] = {}
        self._locks = weakref.WeakValueDictionary[str, asyncio.Lock]()
        self._catching_up: asyncio.Task[None] | None = None

    def lock(self, thread_id: str) -> asyncio.Lock:
        """Return the lock that keeps a thread to one run in this process, even while Sayso is away.

        Take it after the hold or the claim. The other order could wait for ever.
        """
        return self._locks.setdefault(thread_id, asyncio.Lock())

    async def report(
        self, application: Application, thread_id: str, position: Position, options: Json
    ) -> Json | None:
        """Tell Sayso what a thread asks. Returns its case, if it has one."""
        body = await reports.describe(
            application, thread_id, position, share_state=self.share_state
        )
        put = functools.partial(self.link.report, thread_id)
        case: Json | None = (await reports.send(put, body | options))["case"]
        return case

    def report_later(self, thread_id: str, turn: Unreported) -> None:
        self.unreported[thread_id] = turn
        if self._catching_up is None or self._catching_up.done():
            self._catching_up = asyncio.create_task(self._catch_up())

    async def report_now(self, thread_id: str, turn: Unreported) -> bool:
        """Hold the thread, and report it as it stands now. False if another run has it."""
        if self.lock(thread_id).locked():
            return False
        hold = Hold(lambda: self.link.hold(thread_id, {"id": turn.hold_id, **turn.options}))
        try:
            await hold.renew()
            async with hold.kept(), self.lock(thread_id):
                position = await look(turn.application, thread_id, just_ran=turn.just_ran)
                if not position.doubtful:
                    await self.report(turn.application, thread_id, position, turn.options)
            await self.link.release(thread_id, turn.hold_id)
        except Refused as refusal:
            if refusal.code == BUSY:
                return False
            if refusal.status not in reports.UNACCEPTABLE and refusal.code != _NOT_NAMEABLE:
                raise
            # It is too late to tell the turn. People must see its pause all the same.
            log.error("Sayso refuses the options of a turn on thread %s. %s", thread_id, refusal)
            problem = f"Sayso refuses the options of the turn that has paused here. {refusal}"
            if (await look(turn.application, thread_id)).questions:
                await self.link.report(thread_id, {"interrupts": [], "error": problem})
        return True

    async def _catch_up(self) -> None:
        while self.unreported:
            await asyncio.sleep(RETRY_AFTER)
            for thread_id, turn in list(self.unreported.items()):
                try:
                    await self._try_again(thread_id, turn)
                except Away:
                    # To the back, so that one thread which Sayso cannot take holds up no other.
                    if thread_id in self.unreported:
                        self.unreported[thread_id] = self.unreported.pop(thread_id)
                    break

    async def _try_again(self, thread_id: str, turn: Unreported) -> None:
        try:
            if self.unreported.get(thread_id) is not turn:  # a later turn has reported it
                return
            if await self.report_now(thread_id, turn) and self.unreported.get(thread_id) is turn:
                del self.unreported[thread_id]
        except Away:
            raise
        except Exception as error:
            log.warning("Thread %s cannot be reported yet: %r", thread_id, error)
