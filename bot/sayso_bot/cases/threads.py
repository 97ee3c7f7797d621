"""The cases of one thread.

A case is one stretch of a thread, up to the graph's end. A thread has at most one unfinished case,
and any number of finished ones, all of one graph.
"""

from dataclasses import dataclass

from sayso._plain import fingerprint
from sayso_bot.cases.desk import Desk
from sayso_bot.cases.outcomes import outcome_of
from sayso_bot.config import GraphConfig
from sayso_bot.engines.base import Look, Result, Waits
from sayso_bot.rules import ids, lifecycle, runs
from sayso_bot.rules.case import Case
from sayso_bot.rules.errors import Conflict, Invalid, SetupError
from sayso_bot.rules.outcomes import MOVED, Ended, Failed
from sayso_bot.store import cases, thread_holds
from sayso_bot.store.database import Connection


@dataclass(frozen=True)
class History:
    """The cases that a thread has had so far."""

    section: str
    thread_id: str
    home: str  # see `home_of`
    count: int = 0
    last: Case | None = None

    @property
    def unfinished(self) -> Case | None:
        """Return the case that owns the thread now. One that was restarted has moved to another."""
        last = self.last
        return last if last and not last.ended and last.thread_id == self.thread_id else None

    @property
    def next_id(self) -> str:
        """Return the id of the next case: the thread's own, then <thread>.2 and so on.

        A thread id that cannot be a case id, such as "user:7", is replaced by its fingerprint.
        """
        suffix = f".{self.count + 1}" if self.count else ""
        try:
            return ids.case_id(self.thread_id + suffix)
        except Invalid:
            return self.next_id_apart

    @property
    def next_id_apart(self) -> str:
        """Return an id that no other thread leads to, for when `next_id` is taken."""
        digest = fingerprint([self.home, self.thread_id])[:12]
        return f"T-{digest}.{self.count + 1}"

    def place_next(self, case: Case) -> None:
        """Make a new case the thread's next. Saving it fails if another has got there first."""
        # The caller's key may not cover the other graph, so neither it nor its case is named.
        if self.last and self.last.section != self.section:
            raise Conflict(f"Thread {self.thread_id} belongs to another graph.", "thread_taken")
        if owner := self.unfinished:
            raise Conflict(f"Thread {self.thread_id} belongs to case {owner.id}.", "thread_taken")
        case.thread_id, case.thread_home, case.turn = self.thread_id, self.home, self.count + 1


def home_of(section: str, config: GraphConfig) -> str:
    """Say among which threads an id is unique. All hosted graphs share one checkpointer."""
    return "" if config.place == "hosted" else section


async def history(conn: Connection, section: str, config: GraphConfig, thread_id: str) -> History:
    home = home_of(section, config)
    count, last = await cases.last_on_thread(conn, thread_id, home) or (0, None)
    return History(section, thread_id, home, count, last)


async def recheck(desk: Desk, case_id: str) -> None:
    """Withdraw the questions of a thread that someone else has moved on since it asked.

    The case then asks what the thread asks now, or ends with it. Only an application can read its
    own threads, so one of its listeners is asked to. An Agent Server's are watched by discovery.
    """
    async with desk.pool.connection() as conn:
        before = await cases.load(conn, case_id)
        if before is None or before.status != "waiting":
            return
        if desk.policy(before).place == "app":
            async with thread_holds.change(conn, before.section, before.thread_id) as hold:
                hold.recheck = True
    if desk.policy(before).place != "hosted":
        return
    try:
        look = await (await desk.engine(before)).look(before.thread_id)
    except SetupError:  # its questions are good again once the graph loads
        return
    asked = {paused.pause.key for paused in look.pauses}
    gone = [question for question in before.open_questions if question.pause.key not in asked]
    if not gone or look.obstacle or not look.exists:
        return
    async with desk.change(case_id) as case:
        if (case.status, case.version) != ("waiting", before.version):
            return
        policy, now = desk.policy(case), desk.clock.now()
        for question in case.open_questions:
            if question.pause.key not in asked:
                lifecycle.withdraw(case, question, MOVED, now)
        runs.record(case, policy, await outcome_of(_as_result(look), case, policy), now)


def _as_result(look: Look) -> Result:
    if look.pauses:
        return Result(Waits(look.pauses), state=look.state)
    if look.next:  # the other program may be running it, so Sayso must not
        error = f"{MOVED} It asks nothing now. Retry carries on from where it is."
        return Result(Failed(error), state=look.state)
    return Result(Ended(), state=look.state)
