"""Seats, and who fills them. One person fills one seat."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

# In a person's names once a question has escalated to them. It fits every seat.
ESCALATED = "escalated"
MOST_COPIES = 25  # of one card, by DM, for the members of one group


@dataclass(frozen=True)
class Seats:
    approvers: tuple[str, ...]
    count: int
    why: str | None = None  # the rule that added them; None for the graph's own quorum

    def fit(self, names: Collection[str]) -> bool:
        """Say whether a person can fill these seats.

        `names` is all that one person goes by: their id, their groups and "anyone".
        """
        return ESCALATED in names or any(approver in names for approver in self.approvers)


def unfilled(seats: Sequence[Seats], people: Sequence[Collection[str]]) -> list[Seats]:
    """Return what is left when as many seats as possible are filled."""
    seated: list[list[int]] = [[] for _ in seats]

    def seat(person: int, tried: set[int]) -> bool:
        for row, taken in enumerate(seated):
            if row in tried or not seats[row].fit(people[person]):
                continue
            tried.add(row)
            if len(taken) < seats[row].count:
                taken.append(person)
                return True
            # Someone in two lists moves over, so they count where they are needed.
            for place, other in enumerate(taken):
                if seat(other, tried):
                    taken[place] = person
                    return True
        return False

    for person in range(len(people)):
        seat(person, set())
    rows = zip(seats, seated, strict=True)
    return [replace(row, count=row.count - len(on)) for row, on in rows if len(on) < row.count]


def helps(
    seats: Sequence[Seats], voters: Sequence[Collection[str]], names: Collection[str]
) -> bool:
    """Say whether one more vote, by the person with these names, fills one more seat."""
    return _total(unfilled(seats, [*voters, names])) < _total(unfilled(seats, voters))


def _total(seats: Sequence[Seats]) -> int:
    return sum(row.count for row in seats)
