"""Random routes, absences, edits and clicks, against a model of who must approve and who must hear.

`test_model.py` walks through a case's life with fixed approvers. Here the approvers move.
"""

import itertools
import re
from dataclasses import dataclass, field
from datetime import timedelta

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from sayso_bot.sandbox import Person
from tests.support import ANA, BEN, CHANNEL, CHO, DANA, EVE, decide

FINN, GUS = "U0FINN", "U0GUS"
USUAL, ROUTED, FINANCE = {ANA, BEN, CHO}, {CHO, EVE, FINN}, {FINN, GUS}
EVERYBODY = [ANA, BEN, CHO, EVE, FINN, GUS, DANA]
MAY_COVER = {DANA, BEN, FINN}
QUORUM, ROUTE_OVER, RULE_OVER = 2, 400_000, 1_000_000

amounts = st.sampled_from([500_000, 200_000, 2_000_000, 300_000])
people = st.sampled_from(EVERYBODY)
picks = st.integers(0, 11)
covers = st.sampled_from([DANA, BEN, FINN, ANA, None])


def most_seated(seats, owners):
    """Try every seating. Each seat is the set of people whom it is for."""
    if not (seats and owners):
        return 0
    first, *rest = seats
    taken = (1 + most_seated(rest, owners - {owner}) for owner in owners & first)
    return max([most_seated(rest, owners), *taken])


@dataclass
class Refund:
    """What the promises say of one case, with none of the product's code."""

    id: str
    requester: str
    requested: int
    amount: int
    heard_before: dict  # how many notifications each person had when this version came
    version: int = 1
    votes: dict = field(default_factory=dict)  # whose vote it is -> who cast it

    @property
    def seatings(self):
        by_rule = [FINANCE] * (max(self.requested, self.amount) > RULE_OVER)
        routes = (ROUTED if each > ROUTE_OVER else USUAL for each in (self.requested, self.amount))
        return [[approvers] * QUORUM + by_rule for approvers in routes]

    @property
    def approved(self):
        return all(most_seated(seats, set(self.votes)) == len(seats) for seats in self.seatings)

    def may_act_for(self, person, away):
        """Whose votes this person may cast."""
        covered = {absent for absent, cover in away.items() if cover == person}
        owners = {person, *(covered if person in MAY_COVER else ())}
        return set() if person == self.requester else owners - {self.requester}

    def is_needed(self, person, away):
        used, owners = {*self.votes, *self.votes.values()}, set(self.votes)
        return person not in used and any(
            most_seated(seats, owners | {owner}) > most_seated(seats, owners)
            for owner in self.may_act_for(person, away) - used
            for seats in self.seatings
        )


class People(RuleBasedStateMachine):
    def __init__(self, bot, numbers, tally):
        super().__init__()
        self.bot, self.numbers, self.tally = bot, numbers, tally
        self.cases, self.away, self.hours_left = [], {}, {}

    def heard(self):
        return {person: len(self.bot.slack.notifications(person)) for person in EVERYBODY}

    def pick(self, number):
        if all(case.approved for case in self.cases):
            self.start(500_000, ANA)
        waiting = [case for case in self.cases if not case.approved]
        return waiting[number % len(waiting)]

    @initialize(amount=amounts, absent=st.sampled_from([CHO, ANA, EVE]), cover=covers)
    def first(self, amount, absent, cover):
        self.go_away(absent, cover)
        self.start(amount, GUS)

    @rule(amount=amounts, requester=st.sampled_from([DANA, CHO, ANA]))
    def start(self, amount, requester):
        case = Refund(f"Q-{next(self.numbers)}", requester, amount, amount, self.heard())
        self.bot.start("g", {"order": "1", "amount": amount}, id=case.id, requester=requester)
        self.cases.append(case)

    @rule(person=people, cover=covers)
    def go_away(self, person, cover):
        cover = None if cover == person else cover
        self.bot.command(f"away for 8h {cover or ''}", user=person)
        self.away[person], self.hours_left[person] = cover, 8
        self.bot.settle()

    @rule(person=people)
    def come_back(self, person):
        self.bot.command("back", user=person)
        self.away.pop(person, None)
        self.bot.settle()

    @rule()
    def a_reminder_falls_due(self):
        before = self.heard()
        self.bot.advance_clock(timedelta(hours=5))
        self.hours_left = {person: hours - 5 for person, hours in self.hours_left.items()}
        self.away = {p: cover for p, cover in self.away.items() if self.hours_left[p] > 0}
        reminded = {person for person, count in self.heard().items() if count > before[person]}
        assert reminded == {person for case in self.cases for person in self.to_ask(case)}

    @rule(number=picks, who=picks)
    def someone_needed_approves(self, number, who):
        case = self.pick(number)
        if needed := self.to_ask(case):
            self.vote(case, needed[-who % len(needed)], None)

    @rule(number=picks, person=people, amount=st.none() | amounts)
    def anyone_approves_or_edits(self, number, person, amount):
        self.vote(self.pick(number), person, amount)

    def vote(self, case, person, amount):
        may_act_for, before = case.may_act_for(person, self.away), self.heard()
        is_edit = amount not in (None, case.amount)
        has_a_seat = any(may_act_for & seat for seats in case.seatings for seat in seats)
        counts = has_a_seat if is_edit else case.is_needed(person, self.away)
        action, values = ("edit", {"amount": amount}) if amount else ("approve", None)
        response = decide(self.bot, case.id, action, case.version, person, values=values)
        assert response.is_success == counts, response.text
        if not counts:
            self.tally.add("refused")
            return
        [asked] = self.bot.case(case.id)["questions"]
        owner = asked["votes"][-1].get("on_behalf_of", person)
        assert owner in may_act_for
        if is_edit:
            case.amount, case.votes, case.heard_before = amount, {}, before
            case.version += 1
        case.votes[owner] = person
        self.tally.update(["covered"] if owner != person else [])
        self.tally.update(["rerouted"] if case.seatings[0] != case.seatings[1] else [])
        self.tally.update(["approved"] if case.approved else [])

    def to_ask(self, case):
        present = (person for person in EVERYBODY if person not in self.away)
        return [person for person in present if case.is_needed(person, self.away)]

    @invariant()
    def no_approval_without_its_seats_filled_by_different_people(self):
        for case in self.cases:
            real = self.bot.case(case.id)
            assert real["status"] == ("done" if case.approved else "waiting")
            assert real["values"].get("paid") == (case.amount if case.approved else None)
            assert len(set(case.votes.values())) == len(case.votes)
            assert all(by == owner or by not in case.votes for owner, by in case.votes.items())

    @invariant()
    def everyone_who_is_needed_has_been_told(self):
        for case in self.cases:
            for person in self.to_ask(case):
                since = self.bot.slack.notifications(person)[case.heard_before[person] :]
                assert any(re.search(rf"{case.id}\b", m.text) for m in since), (person, case)

    @invariant()
    def every_copy_is_in_step(self):
        dms = [message for person in EVERYBODY for message in self.bot.slack.dms(person)]
        for case in self.cases:
            by_dm = [message for message in dms if f"\n{case.id} · " in message.text]
            assert len({copy.text for copy in (*self.bot.cards(case.id), *by_dm)}) == 1
            self.tally.update(["by DM"] if by_dm else [])

    def teardown(self):
        for case in self.cases:  # the next example shares the bot
            self.bot.api("POST", f"/api/cases/{case.id}/cancel", {})
        for person in self.away:
            self.bot.command("back", user=person)
        self.bot.settle()


def explore(serve, examples, steps):
    """Returns the kinds of thing that happened."""
    route = {"channel": "C0LARGE", "approvers": sorted(ROUTED)}
    bot = serve(
        approvers=sorted(USUAL),
        quorum=QUORUM,
        routes=[{"when": {"field": "amount", "over": ROUTE_OVER}, **route}],
        rules=[{"when": {"field": "amount", "over": RULE_OVER}, "approvers": ["S0FINANCE"]}],
        may_cover=sorted(MAY_COVER),
        options={"groups": {"S0FINANCE": sorted(FINANCE)}, "http": True},
    )
    bot.slack.people.update({person: Person(person, person) for person in EVERYBODY})
    bot.slack.leave(CHANNEL, BEN, DANA, FINN)
    bot.slack.leave("C0LARGE", ANA, DANA, EVE, GUS)
    numbers, tally = itertools.count(1), set()
    options = settings(
        max_examples=examples,
        stateful_step_count=steps,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],  # shrinking would take minutes
    )
    run_state_machine_as_test(lambda: People(bot, numbers, tally), settings=options)
    return tally


@pytest.mark.faults
@pytest.mark.timeout(900)
def test_a_walk_through_routes_cover_and_edits(serve):
    happened = explore(serve, examples=10, steps=20)
    assert happened == {"approved", "refused", "covered", "rerouted", "by DM"}
