"""Holding a thread for a turn of the application's own."""

from dataclasses import dataclass

from sayso_bot.cases import threads
from sayso_bot.cases.desk import Desk
from sayso_bot.rules.case import Case
from sayso_bot.rules.thread_holds import Options
from sayso_bot.store import thread_holds


@dataclass(frozen=True)
class Granted:
    case: Case | None  # the thread's latest
    unreported: Options | None  # of an earlier turn, whose pause this turn should report first


async def hold(
    desk: Desk, section: str, thread_id: str, hold_id: str, options: Options
) -> Granted | None:
    """Take or renew a turn's hold. Returns None if another turn or a resume has the thread."""
    async with (
        desk.pool.connection() as conn,
        thread_holds.change(conn, section, thread_id) as held,
    ):
        if not held.take_for_turn(hold_id, options):
            return None
        history = await threads.history(conn, section, desk.sections[section], thread_id)
        return Granted(history.last, held.unreported)


async def release(desk: Desk, section: str, thread_id: str, hold_id: str | None) -> None:
    """End this turn's hold, or without an id, that of whichever turn has the thread."""
    async with (
        desk.pool.connection() as conn,
        thread_holds.change(conn, section, thread_id) as held,
    ):
        if held.turn is not None and hold_id in (None, held.holder):
            held.release()
