"""Keeping cases in step with the threads on an Agent Server.

A server tells nobody that a thread has paused, or that someone else has answered it. So Sayso lists
the stopped threads again and again, and reads those that have changed. Every replica does so, which
is safe because a thread can have only one unfinished case.
"""

import asyncio
import contextlib
import logging
from collections import Counter
from collections.abc import AsyncIterator, Iterator

from sayso._plain import fingerprint
from sayso_bot import background, logs
from sayso_bot.cases import naming, threads
from sayso_bot.cases.desk import Desk
from sayso_bot.engines.server.client import ServerError, Silent
from sayso_bot.engines.server.engine import ServerEngine, Sight
from sayso_bot.rules import lifecycle, runs
from sayso_bot.rules.case import Case, Stop
from sayso_bot.rules.errors import Conflict, Invalid, SetupError, SlackUnavailable
from sayso_bot.rules.outcomes import MOVED
from sayso_bot.rules.servers import DELETED
from sayso_bot.store import cases, server_threads
from sayso_bot.store.database import Unavailable

log = logging.getLogger(__name__)

ROUTE = "server"
AT_ONCE = 4  # threads that are read at the same time


class Discovery:
    """Watches the server of each section that names one."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._servers = {n: config.server for n, config in desk.sections.items() if config.server}
        self._turns = {name: asyncio.Lock() for name in self._servers}
        # By section and thread, how many tries in a row to read it have failed.
        self._failed = {name: Counter[str]() for name in self._servers}
        # By section, why its last pass failed, or None if it did not.
        self.troubles: dict[str, str | None] = {}

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Watch the servers for as long as the block lasts.

        A missing key raises `SetupError`. A server that is down is waited for.
        """
        for name in self._servers.keys() & set(self._desk.startable):
            await self._engine(name)
        tasks = [asyncio.create_task(self._watch(name)) for name in self._servers]
        try:
            yield
        finally:
            await background.stop(tasks)

    async def look_now(self) -> None:
        """Make one pass over every server, without waiting for its time."""
        for name in self._servers:
            await self._pass(name)

    async def _watch(self, name: str) -> None:
        while True:
            await self._pass(name)
            await asyncio.sleep(self._servers[name].discover_every.total_seconds())

    async def _pass(self, name: str) -> None:
        trouble = None
        try:
            async with self._turns[name]:
                await _discover(self._desk, name, await self._engine(name), self._failed[name])
        except (ServerError, SetupError, SlackUnavailable) as error:
            trouble = str(error)
        except Unavailable:  # the runner reports that
            return
        except Exception as error:
            trouble = f"See {logs.unexpected(log, 'looking for paused threads', error)}."
        if trouble and trouble != self.troubles.get(name):
            log.warning("the paused threads of %s cannot be found for now. %s", name, trouble)
        elif not trouble and self.troubles.get(name):
            log.info("the Agent Server of %s answers again", name)
        self.troubles[name] = trouble

    async def _engine(self, name: str) -> ServerEngine:
        engine = await self._desk.engines.get(name, self._desk.sections[name])
        assert isinstance(engine, ServerEngine)
        return engine


async def _discover(desk: Desk, section: str, engine: ServerEngine, failed: Counter[str]) -> None:
    async with desk.pool.connection() as conn:
        statuses = await server_threads.with_unfinished_case(conn, section)
        read = await server_threads.read_so_far(conn, section)
    if section not in desk.startable and not statuses:  # it has left the config
        return
    stopped = await engine.stopped_threads()
    if moved_on := read.keys() - stopped.keys():
        async with desk.pool.connection() as conn:
            await server_threads.forget(conn, section, moved_on)

    changed = sorted((t for t in stopped if stopped[t] != read.get(t)), key=stopped.__getitem__)
    # A case that is running reads its thread by itself.
    due = [t for t, status in statuses.items() if status == "waiting" and t not in stopped]
    due += [t for t in changed if statuses.get(t) != "running"]
    # A few time-outs end a pass, so the threads that have caused them must not always come first.
    due.sort(key=lambda thread_id: failed[thread_id])
    for thread_id in failed.keys() - set(due):
        del failed[thread_id]
    failures: list[Exception] = []

    async def work_through(queue: Iterator[str]) -> None:
        for thread_id in queue:
            try:
                if await _follow(desk, section, engine, thread_id) and thread_id in stopped:
                    async with desk.pool.connection() as conn:
                        await server_threads.note_read(conn, section, thread_id, stopped[thread_id])
                del failed[thread_id]
            except Exception as error:  # one bad thread must not keep the others from being asked
                failures.append(error)
                failed[thread_id] += 1
                if isinstance(error, Unavailable | Silent):
                    return

    queue = iter(due)
    await asyncio.gather(*(work_through(queue) for _ in range(AT_ONCE)))
    if failures:
        raise failures[0]


async def _follow(desk: Desk, section: str, engine: ServerEngine, thread_id: str) -> bool:
    """Bring a thread's cases up to date with it. False if it has to be read again later."""
    async with desk.pool.connection() as conn:
        history = await threads.history(conn, section, desk.sections[section], thread_id)
    case = history.unfinished
    if case and case.status == "running":
        return False
    if not case and section not in desk.startable:
        return False
    sight = await engine.sight(thread_id)
    if sight.is_running:
        return False
    if case and case.status == "failed":
        return await _move_past_failure(desk, case, sight)
    if case:
        return await _recheck(desk, case, sight)
    if sight.wants_answer and not _was_turned_down(history.last, sight):
        return await _open(desk, history, sight)
    return True


async def _recheck(desk: Desk, before: Case, sight: Sight) -> bool:
    """Withdraw what a thread no longer asks. The case's next run finds out where it stands."""
    asked = {paused.pause.key for paused in sight.look.pauses}
    if asked == {question.pause.key for question in before.this_epoch if question.live}:
        return True
    async with desk.change(before.id) as case:
        if (case.status, case.version) != ("waiting", before.version):
            return False
        policy, now = desk.policy(case), desk.clock.now()
        reason = (sight.look.obstacle or MOVED) if sight.look.exists else DELETED
        for question in case.open_questions:
            if question.pause.key not in asked:
                lifecycle.withdraw(case, question, reason, now)
        if sight.look.exists:
            case.context = sight.context
            lifecycle.set_running(case, policy, now)
        else:
            lifecycle.stop(case, policy, Stop(kind="cancel", by=None, route=ROUTE), now)
    return False


async def _move_past_failure(desk: Desk, before: Case, sight: Sight) -> bool:
    """Carry a failed case on if its thread has come to a new question, which it would else hide.

    An unsure answer goes on waiting for a person, since it may have done harm. Its thread is then
    read again and again, so that the new question is asked even if that person cancels the case.
    """
    asked = {question.pause.key for question in before.questions}
    asks_anew = sight.wants_answer and any(p.pause.key not in asked for p in sight.look.pauses)
    if not asks_anew:
        return True
    if runs.is_unsure(before):
        return False
    async with desk.change(before.id) as case:
        if (case.status, case.error) == ("failed", before.error) and not case.stop:
            case.error, case.context = None, sight.context
            lifecycle.set_running(case, desk.policy(case), desk.clock.now())
    return False


def _was_turned_down(last: Case | None, sight: Sight) -> bool:
    """Say whether the thread only asks what a cancelled case has asked, as after a Reject."""
    if last is None or last.status != "cancelled":
        return False
    asked = {q.pause.key for q in last.questions if q.withdrawn_because != DELETED}
    return all(paused.pause.key in asked for paused in sight.look.pauses)


async def _open(desk: Desk, history: threads.History, sight: Sight) -> bool:
    """Open the thread's next case. Its first run asks the questions."""
    async with desk.pool.connection() as conn:
        is_taken = await cases.section_of(conn, history.next_id) is not None
    section = history.section
    case = Case(
        id=history.next_id_apart if is_taken else history.next_id,
        graph=section,
        section=section,
        thread_id=history.thread_id,
        adopted=True,
        created_at=desk.clock.now(),
        request_digest=fingerprint([ROUTE, section, history.thread_id]),
        context=sight.context,
        requester=await _requester(desk, section, sight),
        scope=sight.look.scope,
    )
    history.place_next(case)
    lifecycle.start(case, desk.policy(case), ROUTE)
    try:
        await desk.add(case)
    except Conflict:  # another replica has found it too
        return False
    return True


async def _requester(desk: Desk, section: str, sight: Sight) -> str | None:
    """Find who requested a thread's run, where config says.

    It raises `SlackUnavailable` if Slack is away. The case then waits, since its requester could
    otherwise approve it.
    """
    server = desk.sections[section].server
    if server is None or server.requester_from is None:
        return None
    if named := server.requester_in(sight.metadata):
        with contextlib.suppress(Invalid):
            return await naming.person_id(desk, named, "requester")
    log.warning("a thread of %s names no known person in %s", section, server.requester_from)
    return None
