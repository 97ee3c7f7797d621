"""One run of a case whose thread is on an Agent Server.

1. Wait until no run is under way on the thread, and read it.
2. If a run there has the receipt of this answer, it was sent before. Go to 5.
3. Check that the thread still asks what was answered.
4. Send the answer by its interrupt's id, with a receipt, and wait for that run.
5. Work out from the thread what became of the answer. A run's success alone proves nothing.

Any step may be cut off by a crash or an outage. The next run then begins again at 1.
"""

import asyncio
from collections.abc import Mapping
from typing import Any

from sayso._plain import plain
from sayso_bot.engines.base import Answer, AnswerUnfit, Paused, Run, Waits
from sayso_bot.engines.server import position, runs
from sayso_bot.engines.server.client import Busy, Json, Server
from sayso_bot.engines.server.position import Position
from sayso_bot.rules.outcomes import (
    MOVED,
    Ended,
    Failed,
    Fate,
    NotSent,
    Stopped,
    Taken,
    Unsure,
    Void,
)

Stand = Waits | Ended | Failed | Stopped

_FIRST_POLL, _LONGEST_POLL = 0.05, 2.0  # seconds between two looks at a run that is under way


class _Drained(Exception):
    """Sayso is not to wait any longer. The run on the server goes on by itself."""


class ServerRun:
    """Runs a thread on an Agent Server until it pauses, ends or fails.

    Call `go` once. Afterwards `fates` and `state` say what it came to.
    """

    def __init__(self, server: Server, graph: str, marks: Mapping[str, str], run: Run) -> None:
        self._server, self._graph, self._marks, self._run = server, graph, marks, run
        self.fates: dict[str, Fate] = {}
        self.state: Any = None
        self.seen: list[Any] = []  # values whose secrets an error or a question may repeat
        self.has_sent = False

    async def go(self) -> Stand:
        try:
            while True:
                try:
                    return await self._advance(await self._at_rest())
                except Busy:  # another run got in first, and the server took nothing of ours
                    await self._pause(_FIRST_POLL)
        except _Drained:
            return Stopped()

    async def _advance(self, now: Position) -> Stand:
        answers = self._run.answers
        for answer in answers:
            self.fates[answer.pause.key] = NotSent()
            if runs.answering(now.snapshot.runs, answer.pause.key, answer.pause.answers):
                return await self._after_sending(now, answer)
        if self._run.only_look:
            return Stopped() if now.next else Ended()
        if answers:  # one at a time, so that each has a run and a receipt of its own
            return await self._answer(now, answers[0])
        if self._run.retry:
            return await self._retry(now, f"retry:{self._run.retry}")
        return _stand(now)

    async def _answer(self, now: Position, answer: Answer) -> Stand:
        key, paused = answer.pause.key, now.find(answer.pause)
        try:
            if paused is None:
                raise AnswerUnfit(now.obstacle or f"{MOVED} This answer was not used.")
            value = answer.resume(paused)
        except AnswerUnfit as unfit:
            self.fates[key] = Void(str(unfit))
            return _stand(now)
        command = None if paused.pause.breakpoints else {"resume": {key: plain(value)}}
        await self._send(now, key, answer.pause.answers, command)
        return await self._after_sending(await self._at_rest(), answer)

    async def _retry(self, now: Position, key: str) -> Stand:
        """Run the nodes that raised once more. Whatever else is left, people are asked about."""
        if runs.answering(now.snapshot.runs, key):
            return _stand(now)
        if now.errors and not now.obstacle:
            await self._send(now, key, 0, None)
            return _stand(await self._at_rest())
        # A run that was cut short may have stood at a breakpoint, which Retry must not pass.
        return Waits(now.pauses) if now.pauses else _stand(now)

    async def _send(self, now: Position, key: str, attempt: int, command: Json | None) -> None:
        thread = self._run.thread
        settings = runs.next_run(now.snapshot, self._graph, thread.case_id, key, attempt)
        self.seen += [settings["context"], settings["config"]["configurable"]]
        started = await self._server.create_run(thread.id, command=command, **settings)
        self.has_sent = True
        await self._wait_for(started)

    async def _after_sending(self, now: Position, answer: Answer) -> Stand:
        key, all_runs = answer.pause.key, now.snapshot.runs
        sent = runs.answering(all_runs, key, answer.pause.answers)
        fate = self.fates[key] = await self._fate(now, answer, sent)
        if fate == Taken() and sent[0] != all_runs[-1]:
            # What others have done since the graph's end belongs to the thread's next case.
            last = await self._server.last_state_of(sent[0])
            if last and not last["next"] and not last["tasks"]:
                self.state = plain(last["values"])
                return Ended()
        return _stand(now)

    async def _fate(self, now: Position, answer: Answer, sent: list[Json]) -> Fate:
        """Say what became of an answer, given the finished runs that carry its receipt."""
        if len(sent) != 1:
            return Unsure(f"The server lists {len(sent)} runs with this answer, and not one.")
        [run], all_runs = sent, now.snapshot.runs
        look_at = f"Look at run {run['run_id']} on the Agent Server."
        if runs.came_late(run, all_runs):
            return Unsure(f"Another run came between Sayso's check and its resume. {look_at}")
        if await self._server.was_edited_at(run["thread_id"], answer.pause.checkpoint):
            return Unsure(f"Someone updated the thread's state as Sayso resumed it. {look_at}")
        is_last, paused = run == all_runs[-1], now.find(answer.pause)
        still_asks = paused is not None and _is_unchanged(answer, paused)
        if not still_asks and (run["status"] == "success" or is_last):
            return Taken()
        if still_asks and is_last and run["status"] == "error" and not now.cut_short:
            return Void(f"The server refused the answer. {await self._server.error_of(run)}")
        if run["status"] == "success":
            return Unsure(f"After the resume, the thread asks the same again. {look_at}")
        return Unsure(f"The resume broke off, with the status {run['status']!r}. {look_at}")

    async def _at_rest(self) -> Position:
        """Read the thread once no run is under way on it."""
        while True:
            try:
                snapshot = await self._server.snapshot(self._run.thread.id)
            except Busy:
                await self._pause(_FIRST_POLL)
                continue
            if under_way := runs.under_way(snapshot.runs):
                await self._wait_for(under_way)
                continue
            now = position.read(snapshot, self._marks)
            self.state = now.values
            return now

    async def _wait_for(self, run: Json) -> None:
        """Wait until a run has ended. For a case that is being cancelled, end its own run."""
        is_ours = runs.case_of(run) == self._run.thread.case_id
        self.has_sent |= is_ours
        if self._run.only_look:
            if not (is_ours and self._run.is_cancelled()):
                raise _Drained
            await self._server.cancel(run)
        delay = _FIRST_POLL
        while await self._server.is_under_way(run):
            await self._pause(delay)
            delay = min(delay * 1.3, _LONGEST_POLL)

    async def _pause(self, seconds: float) -> None:
        """Sleep, and give up if Sayso is shutting down.

        A cancelled case goes on waiting for its own run, so that the record can say what that did.
        If it takes too long, the runner gives this call up and comes back with `only_look`.
        """
        await asyncio.sleep(seconds)
        if self._run.drain.done() and not (self.has_sent and self._run.is_cancelled()):
            raise _Drained


def _is_unchanged(answer: Answer, paused: Paused) -> bool:
    """Say whether a pause still asks what was answered.

    Older LangGraph gives all of a node's interrupts one id, so the payload is compared too.
    """
    try:
        answer.resume(paused)
    except AnswerUnfit:
        return False
    return True


def _stand(now: Position) -> Stand:
    if now.obstacle:
        return Failed(now.obstacle)
    if now.errors:
        return Failed(now.errors[0])
    if now.cut_short:
        nodes = ", ".join(now.next)
        return Failed(f"The run on the Agent Server was cut short before it had finished {nodes}.")
    return Waits(now.pauses) if now.pauses else Ended()
