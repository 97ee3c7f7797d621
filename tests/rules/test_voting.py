"""Random policies and random clicks, judged by a model that tries every seating."""

import itertools
from collections import Counter
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from sayso_bot.rules import reach, reminders, voting
from sayso_bot.rules.case import Actor
from sayso_bot.rules.errors import Refusal
from sayso_bot.rules.roster import Roster
from sayso_bot.rules.seats import Seats, unfilled
from tests.rules.making import MONDAY, payment, policy, waiting_case

PEOPLE = ["U0A", "U0B", "U0C", "U0D", "U0E"]
GROUPS = ["S0X", "S0Y"]
AMOUNTS = [5, 50, 500]


def can_seat(lists, people):
    """`lists` has one entry per seat."""
    return any(
        all(set(names) & set(allowed) for names, allowed in zip(order, lists, strict=True))
        for order in itertools.permutations(people, len(lists))
    )


class World:
    """What a policy means, worked out apart from the code under test."""

    def __init__(self, random):
        def quorum():
            # Always with a group, so that the start-up check of head counts stays out of it.
            extra = random.sample([*PEOPLE, *GROUPS, "anyone"], random.randint(0, 3))
            return {
                "approvers": [random.choice(GROUPS), *extra],
                "quorum": random.choice([1, 1, 2]),
            }

        self.members = {group: random.sample(PEOPLE, random.randint(1, 4)) for group in GROUPS}
        self.base = quorum()
        self.rules = {over: quorum() for over in random.sample([10, 100], random.randint(0, 2))}
        self.requester, self.head = random.choice(PEOPLE), random.choice(PEOPLE)
        self.requested = random.choice(AMOUNTS)
        self.policy = policy(
            **self.base,
            rules=[{"when": {"field": "amount", "over": n}, **q} for n, q in self.rules.items()],
            self_approval=random.random() < 0.3,
            escalate_after="1d",
            escalate_to=[self.head],
        )

    def actor(self, person):
        return Actor(person, "test", Roster(self.members).names_of(person))

    def lists(self, amount):
        highest = max(amount, self.requested)
        quorums = [self.base, *(q for over, q in self.rules.items() if highest > over)]
        return [[*q["approvers"], "head"] for q in quorums for _ in range(q["quorum"])]

    def names(self, person, escalated):
        groups = [group for group, people in self.members.items() if person in people]
        return [person, "anyone", *groups, *["head"] * (escalated and person == self.head)]


def play(random):
    """Returns how it ended."""
    world = World(random)
    case = waiting_case(world.policy, payment(world.requested), requester=world.requester)
    [question] = case.questions
    shown, amount, agreed, escalated = {1: world.requested}, world.requested, {}, False
    for _ in range(25):
        if random.random() < 0.05:
            reminders.remind(case, world.policy, Roster(world.members), MONDAY.replace(day=6))
            escalated = True
        person = random.choice(PEOPLE)
        callers = [world.actor(person), Actor(person, "x"), Actor(None, "x")]
        [actor] = random.choices(callers, [9, 1, 1])
        [action] = random.choices(["approve", "edit", "reject"], [30, 6, 1])
        version = random.choice([max(shown)] * 4 + list(shown))
        values = {"amount": random.choice(AMOUNTS)} if action == "edit" else None
        needed = reach.needed(case, question, world.policy, Roster(world.members)).present
        before = question.model_dump(), case.model_dump()
        try:
            voting.vote(case, world.policy, actor, voting.Ballot(action, version, values), MONDAY)
        except Refusal:
            assert (question.model_dump(), case.model_dump()) == before
            assert not (person in needed and actor.names and version == max(shown))
            continue

        assert actor.names
        assert person != world.requester or world.policy.self_approval
        assert (version, shown[version]) == (max(shown), amount)
        names = world.names(person, escalated)
        assert any(set(names) & set(allowed) for allowed in world.lists(amount))
        if action == "reject":
            assert (question.decision.action, question.approved) == ("reject", None)
            return "rejected"
        if values and values["amount"] != amount:
            amount, agreed = values["amount"], {}
        assert person not in agreed
        agreed[person] = names
        shown.setdefault(question.version, amount)

        assert bool(question.decision) == can_seat(world.lists(amount), agreed.values())
        if question.decision:
            assert (question.approved, question.decision.by) == ({"amount": amount}, list(agreed))
            assert case.status == "running"
            return f"{question.decision.action} by {'one' if len(agreed) == 1 else 'several'}"
    assert case.status == "waiting"
    return "open"


def test_no_clicks_approve_with_a_seat_unfilled_or_for_values_that_a_voter_did_not_see():
    endings = Counter(play(Random(seed)) for seed in range(800))
    assert len(endings) == 6
    assert min(endings.values()) >= 10, endings


names = st.lists(st.sampled_from("abcd"), min_size=1, max_size=3)


@settings(max_examples=200)
@given(st.lists(st.tuples(names, st.integers(1, 2)), max_size=3), st.lists(names, max_size=5))
def test_seating_is_as_full_as_any_arrangement(rows, people):
    lists = [allowed for allowed, count in rows for _ in range(count)]
    best = max(
        size
        for size in range(len(lists) + 1)
        if any(can_seat(some, people) for some in itertools.combinations(lists, size))
    )
    left = unfilled([Seats(tuple(allowed), count) for allowed, count in rows], people)
    assert sum(row.count for row in left) == len(lists) - best


def test_a_requesters_vote_stops_counting_when_self_approval_is_turned_off():
    keys = {"approvers": PEOPLE, "quorum": 2}
    case = waiting_case(policy(**keys), requester="U0A")
    for person, allowed in ("U0A", True), ("U0B", False), ("U0C", False):
        actor = Actor(person, "test", frozenset([person]))
        ballot = voting.Ballot("approve", 1)
        question = voting.vote(case, policy(**keys, self_approval=allowed), actor, ballot, MONDAY)
    assert question.decision.by == ["U0B", "U0C"]
