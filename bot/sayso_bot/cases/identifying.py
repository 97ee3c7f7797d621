"""Having the names of the people who act looked up for the record, after they have acted."""

from datetime import datetime, timedelta

from sayso_bot.cases.work import Job, Priority
from sayso_bot.rules.case import Case

_HOLDS_FOR = timedelta(minutes=1)  # so that someone who decides many cases is looked up once
_MOST_KEPT = 10_000


class Identified:
    """Remembers whose names this process has lately put on record."""

    def __init__(self) -> None:
        self._since: dict[str, datetime] = {}

    def note(self, person: str, since: datetime) -> None:
        if len(self._since) >= _MOST_KEPT:
            self._since.clear()
        self._since[person] = since

    def covers(self, person: str, at: datetime) -> bool:
        since = self._since.get(person)
        return since is not None and since <= at < since + _HOLDS_FOR

    def jobs_for(self, case: Case) -> list[Job]:
        """Return a job for each person in the case's new events whose name may have changed."""
        first_acts = {e.actor: e.at for e in reversed(case.unsaved.events) if e.actor}
        return [
            Job(
                "identify",
                {"person": person, "at": at.isoformat()},
                key=f"identify/{person}",
                priority=Priority.LATER,
                unless_waiting=("person",),
            )
            for person, at in first_acts.items()
            if not self.covers(person, at)
        ]
