"""A question's seats, and how far the votes so far have filled them."""

from collections.abc import Collection

from sayso_bot.rules import routing
from sayso_bot.rules.case import Case
from sayso_bot.rules.cover import Capacity, cover_for
from sayso_bot.rules.ids import is_person
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Question, Vote
from sayso_bot.rules.roster import Roster
from sayso_bot.rules.seats import ESCALATED, Seats, helps, unfilled


def is_own(case: Case, policy: Policy, person: str) -> bool:
    """Say whether this person made the request, and may therefore not answer it."""
    return person == case.requester and not policy.self_approval


class Tally:
    """Counts a question's votes against its seats.

    It is worked out once, so make a new one after a vote or an edit.
    """

    def __init__(
        self, case: Case, question: Question, policy: Policy, *, with_escalation: bool = True
    ) -> None:
        self._case, self._policy = case, policy
        self._seatings = routing.seatings_of(case, question, policy)
        self.seats = list(dict.fromkeys(row for seats in self._seatings for row in seats))
        self.stand_ins = policy.escalate_to if question.wait.escalated and with_escalation else ()
        self.listed = list(dict.fromkeys(name for row in self.seats for name in row.approvers))
        self.votes = [vote for vote in question.votes if self._fit(self._ground_of(vote))]
        self._voters = [self._ground_of(vote) for vote in self.votes]
        self._used = {person for vote in self.votes for person in vote.people}
        self.missing = self._missing()
        self._helpful: dict[frozenset[str], bool] = {}

    def names_for(self, names: frozenset[str]) -> frozenset[str]:
        """Add the name that fits every seat, for someone to whom the question has escalated."""
        return names if names.isdisjoint(self.stand_ins) else names | {ESCALATED}

    def fits(self, capacity: Capacity) -> bool:
        """Say whether some seat is for such a person, be it taken or not."""
        return self._fit(self.names_for(capacity.names))

    def has_voted(self, capacity: Capacity) -> bool:
        return not self._used.isdisjoint(capacity.people)

    def needs(self, capacity: Capacity) -> bool:
        """Say whether a vote in this capacity would bring the question closer to its approval."""
        if is_own(self._case, self._policy, capacity.person):
            return False
        # With no seat left, a quorum was lowered. Then a person confirms; the deploy does not.
        if not self.missing:
            return self.fits(capacity)
        return not self.has_voted(capacity) and self.has_room_for(capacity.names)

    def has_room_for(self, names: frozenset[str]) -> bool:
        # Most members of a large group go by the same listed names, so the answer is kept.
        listed = self.names_for(names).intersection([*self.listed, ESCALATED])
        if listed not in self._helpful:
            self._helpful[listed] = any(helps(s, self._voters, listed) for s in self._seatings)
        return self._helpful[listed]

    def shortfall(self, roster: Roster, after: Capacity | None = None) -> int:
        """Count the seats that would stay empty if all the listed people who are here voted.

        `after` is a vote that is cast first. Seats of a group that is not known count as filled.
        """
        voters = [*self._voters, *([self.names_for(after.names)] if after else [])]
        voters += self._available(roster, self._used | (after.people if after else set()))
        unknown = {n for n in self.listed if not is_person(n) and n not in roster.groups}
        known = ([r for r in seats if unknown.isdisjoint(r.approvers)] for seats in self._seatings)
        return sum(row.count for seats in known for row in unfilled(seats, voters))

    def _available(self, roster: Roster, used: Collection[str]) -> list[frozenset[str]]:
        """Return the names that each person who could still vote may vote under."""
        names: dict[str, frozenset[str]] = {}
        for listed in roster.people_in(self.listed):
            capacity: Capacity | None = Capacity(listed, roster.names_of(listed))
            if listed in roster.away:
                capacity = cover_for(self._case, self._policy, roster, listed)
            if capacity is None or capacity.person in roster.away:
                continue
            voter = capacity.person
            if capacity.people.isdisjoint(used) and not is_own(self._case, self._policy, voter):
                names[voter] = names.get(voter, frozenset()) | capacity.names
        return list(names.values())

    def _fit(self, names: Collection[str]) -> bool:
        return any(row.fit(names) for row in self.seats)

    def _ground_of(self, vote: Vote) -> frozenset[str]:
        """Return the names under which a vote counts. Only a change of config takes any away."""
        policy, names = self._policy, frozenset(vote.names)
        is_barred_cover = vote.on_behalf_of and set(vote.cover_names).isdisjoint(policy.may_cover)
        if is_barred_cover or is_own(self._case, policy, vote.by):
            return frozenset()
        return names - {ESCALATED} if names.isdisjoint(policy.escalate_to) else names

    def _missing(self) -> list[Seats]:
        """Return the empty seats. A rule's are in every seating, and are listed once."""
        first, *others = (unfilled(seats, self._voters) for seats in self._seatings)
        return [*first, *dict.fromkeys(row for left in others for row in left if row not in first)]
