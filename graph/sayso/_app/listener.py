"""Claims answers from Sayso, applies them, and reports what came of each."""

import asyncio
import contextlib
import functools
import logging
import time

from sayso._app import effects, reports
from sayso._app.application import Application
from sayso._app.applying import Resume
from sayso._app.hooks import Hooks, Resumed
from sayso._app.link import LONG_POLL, RETRY_AFTER, Away, ClaimLost, Hold, Json, Refused
from sayso._app.notes import Notes
from sayso._app.position import NO_THREAD, look
from sayso._app.session import Session, Unreported

log = logging.getLogger("sayso")

_GRACE = 20  # seconds that the resumes under way get to finish, once the listener is stopped
_READ_NOTES_EVERY = 60  # seconds


class Listener:
    def __init__(
        self, session: Session, application: Application, hooks: Hooks, concurrency: int
    ) -> None:
        self._session, self._application, self._hooks = session, application, hooks
        self._concurrency = concurrency
        self._resumes: set[asyncio.Task[None]] = set()
        self._stop = asyncio.Event()

    def stop(self) -> None:
        self._stop.set()

    async def run(self) -> None:
        """Listen until `stop`.

        It raises `Refused` if Sayso does not accept the key or know the graph.
        """
        claiming = asyncio.create_task(self._claim_answers())
        others = [asyncio.create_task(work) for work in (self._read_notes(), self._stop.wait())]
        try:
            await asyncio.wait([claiming, *others], return_when=asyncio.FIRST_COMPLETED)
            if claiming.done():
                claiming.result()
        finally:
            for task in claiming, *others:
                task.cancel()
            if self._resumes:
                await asyncio.wait(self._resumes, timeout=_GRACE)
            for task in self._resumes:
                task.cancel()

    async def _claim_answers(self) -> None:
        accepted = False
        while True:
            while len(self._resumes) >= self._concurrency:
                await asyncio.wait(self._resumes, return_when=asyncio.FIRST_COMPLETED)
            try:
                claim = await self._session.link.claim(LONG_POLL if accepted else 0)
            except Away:
                await asyncio.sleep(RETRY_AFTER)
                continue
            except Refused as refusal:
                if not accepted:
                    raise
                # It has worked, so this is a deploy of Sayso's. That must not end the listener.
                log.error("Sayso refuses to hand over answers. %s", refusal)
                await asyncio.sleep(LONG_POLL)
                continue
            accepted = True
            if claim:
                task = asyncio.create_task(self._serve(claim))
                self._resumes.add(task)
                task.add_done_callback(self._resumes.discard)

    async def _serve(self, claim: Json) -> None:
        """Work on one claim.

        Whatever goes wrong here, the claim lapses, and Sayso hands the answer over again.
        """
        link, thread_id = self._session.link, claim["thread_id"]
        hold = Hold(lambda: link.renew(claim["id"]))
        try:
            await hold.renew()  # the claim may have been a long time on its way
            async with hold.kept():
                async with self._session.lock(thread_id):
                    outcome = await self._unless_refused(claim, hold)
                await self._deliver(claim, outcome)
        except (Away, ClaimLost, Refused) as error:
            log.warning("The resume of thread %s is left to another attempt. %s", thread_id, error)
        except Exception:
            log.exception("Thread %s could not be resumed. It will be tried again.", thread_id)
        finally:
            hold.give_up()  # a sync node cannot be stopped, but it can be kept from writing

    async def _unless_refused(self, claim: Json, hold: Hold) -> Json:
        """Work on a claim, and stop as soon as Sayso says that it has passed to another."""
        work = self._resume(claim, hold) if claim["interrupt"] else self._look(claim["thread_id"])
        working, refused = asyncio.create_task(work), asyncio.create_task(hold.refused.wait())
        try:
            await asyncio.wait([working, refused], return_when=asyncio.FIRST_COMPLETED)
            if not working.done():
                raise ClaimLost("Its claim has passed to another, or its case was cancelled.")
            return working.result()
        finally:
            working.cancel()
            refused.cancel()

    async def _look(self, thread_id: str) -> Json:
        """Say where a thread stands. Sayso asks after a turn has died, a retry or a reminder."""
        application, share_state = self._application, self._session.share_state
        position = await look(application, thread_id)
        if position.doubtful or not position.exists:
            reason = None if position.exists else NO_THREAD
            return {"result": "unsure", "interrupts": [], "reason": reason}
        body = await reports.describe(application, thread_id, position, share_state=share_state)
        return {**body, "result": "void"}

    async def _resume(self, claim: Json, hold: Hold) -> Json:
        application, thread_id, asked = self._application, claim["thread_id"], claim["interrupt"]
        resume = Resume(application, self._hooks, claim, hold, self._session.graph_name)
        applied = await resume.apply()
        position, share_state = applied.position, self._session.share_state
        body = await reports.describe(application, thread_id, position, share_state=share_state)
        # Before the outcome, so that a crash between the two tells the customer twice, not never.
        if applied.result != "void":
            waiting = bool(position.questions) and not applied.error
            resumed = Resumed(thread_id, position.state.values, waiting, applied.error)
            await self._hooks.pass_result(application, resumed)
        return body | {
            "result": applied.result,
            "error": applied.error,
            "reason": applied.reason,
            "executed": await effects.recorded(application, thread_id, asked["memo"]["scope"]),
            "tool_messages": await reports.tool_messages(application, thread_id, position, asked),
        }

    async def _deliver(self, claim: Json, outcome: Json) -> None:
        post = functools.partial(self._session.link.outcome, claim["id"])
        while True:
            with contextlib.suppress(Away):
                await reports.send(post, outcome)
                return
            await asyncio.sleep(RETRY_AFTER)

    async def _read_notes(self) -> None:
        """Report the turns of processes that died while Sayso was away."""
        due = 0.0
        while True:
            if self._session.link.away:
                due = 0
            elif time.monotonic() >= due:
                try:
                    if await self._report_noted():
                        due = time.monotonic() + _READ_NOTES_EVERY
                except Away:
                    pass
                except Exception as error:
                    log.warning("Turns from an outage of Sayso cannot be reported yet: %r", error)
                    due = time.monotonic() + _READ_NOTES_EVERY
            await asyncio.sleep(RETRY_AFTER)

    async def _report_noted(self) -> bool:
        """Report each noted thread. Returns False if the notes should be read again soon."""
        notes = Notes(self._application, self._session.graph_name)
        found = await notes.read()
        latest = {note["thread_id"]: note["options"] for note in found.values()}
        busy = failed = False
        for thread_id, options in latest.items():
            turn = Unreported(self._application, options)
            try:
                busy |= not await self._session.report_now(thread_id, turn)
            except Away:
                raise
            except Exception as error:  # one bad thread must not hide the pauses of the others
                log.warning("Thread %s cannot be reported yet: %r", thread_id, error)
                failed = True
        if found and not (busy or failed) and await notes.read() == found:
            await notes.clear()
        return not found or (failed and not busy)
