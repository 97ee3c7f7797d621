"""What Sayso keeps about an unfinished case of an application, since it cannot read the thread."""

from typing import Any

from pydantic import BaseModel

from sayso_bot.engines.app.reports import Interrupt
from sayso_bot.rules.thread_holds import Options
from sayso_bot.store import thread_holds
from sayso_bot.store.database import Connection


class Handover(BaseModel):
    """An answer that has been claimed. Every later attempt gets the very same."""

    interrupt: Interrupt
    resume: Any
    attempts: int = 0
    lapses: int = 0  # the attempts in a row that never reported


class Known(BaseModel):
    """Holds what Sayso knows of an application's thread.

    It is stored, so fields are only ever added. Nothing in it is redacted.
    """

    interrupts: list[Interrupt] = []  # as last reported
    options: Options = {}  # those with which the case was opened
    handover: Handover | None = None  # until the run that it began has come to rest

    @property
    def keys(self) -> set[str]:
        return {interrupt.key for interrupt in self.interrupts}


async def load(conn: Connection, section: str, thread_id: str) -> Known:
    body = await thread_holds.reported(conn, section, thread_id)
    return Known.model_validate_json(body) if body else Known()


async def keep(conn: Connection, case_id: str, known: Known) -> None:
    await thread_holds.keep_reported(conn, case_id, known.model_dump_json())
