"""Random starts, clicks, edits, restarts and time, against a model of the promises."""

import itertools
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal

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

from tests.slack.fresh import assert_nothing_is_stale
from tests.support import ANA, BEN, CHO, DANA, EVE, answer, decide, kinds

APPROVERS, HEAD, QUORUM = {ANA, BEN, CHO}, EVE, 2
REMIND, ESCALATE, ASKS_OVER = 4, 24, 100_000  # hours, hours, won
WATCHING = BEN, DANA  # an approver and a requester, who keep Home open

amounts = st.sampled_from([500_000, 300_000, 200_000, 50_000])
picks = st.integers(0, 11)
requesters = st.sampled_from([DANA, ANA])


@dataclass
class Refund:
    """What the promises say of one case, with none of the product's code."""

    id: str
    requester: str
    request: dict
    status: str = "waiting"
    version: int = 0
    amount: int = 0
    votes: list = field(default_factory=list)
    paid: int | None = None
    waited: int = 0
    since_reminder: int = 0
    decisions: int = 0
    seen: dict = field(default_factory=dict)  # version -> its card, as it was then

    def begin(self, amount):
        self.amount, self.votes, self.waited, self.since_reminder = amount, [], 0, 0
        if amount > ASKS_OVER:
            self.status, self.version = "waiting", self.version + 1
        else:
            self.status, self.paid = "done", amount

    @property
    def eligible(self):
        return (APPROVERS | ({HEAD} if self.waited >= ESCALATE else set())) - {self.requester}

    def vote(self, user, version, action, amount):
        """True if it counts."""
        if self.status != "waiting" or version != self.version or user not in self.eligible:
            return False
        if action == "edit" and amount != self.amount:
            self.amount, self.votes, self.version = amount, [], self.version + 1
        elif action != "reject" and user in self.votes:
            return False
        self.votes = [*(voter for voter in self.votes if voter != user), user]
        if action == "reject" or len(self.votes) == QUORUM:
            self.status, self.paid = "done", 0 if action == "reject" else self.amount
            self.decisions += 1
        return True

    def wait(self, hours):
        """Who is due a reminder."""
        escalates = self.waited < ESCALATE <= self.waited + hours
        self.waited += hours
        self.since_reminder += hours
        if self.status != "waiting" or not (escalates or self.since_reminder >= REMIND):
            return set()
        self.since_reminder = 0
        return self.eligible - set(self.votes)


class Promises(RuleBasedStateMachine):
    def __init__(self, bot, numbers, tally):
        super().__init__()
        self.bot, self.numbers, self.tally, self.cases = bot, numbers, tally, []

    def pick(self, number):
        """Mostly one that waits, or few cases would get far."""
        waiting = [case for case in self.cases if case.status == "waiting"]
        cases = waiting if waiting and number < 10 else self.cases
        return cases[number % len(cases)]

    @initialize(requester=requesters)
    def first(self, requester):
        self.open_homes()
        self.start(500_000, requester)

    def open_homes(self):
        for person in WATCHING:
            self.bot.home(person)

    @rule(amount=amounts, requester=requesters)
    def start(self, amount, requester):
        case = Refund(f"P-{next(self.numbers)}", requester, {"order": "1", "amount": amount})
        self.bot.start("g", case.request, id=case.id, requester=requester)
        case.begin(amount)
        self.cases.append(case)

    @rule(number=picks, user=st.sampled_from([BEN, CHO, ANA, HEAD]), by_api=st.booleans())
    def approve(self, number, user, by_api):
        self.act(number, user, "approve", 0, 0, by_api)

    @rule(number=picks, user=st.sampled_from([BEN, CHO]), amount=amounts, by_api=st.booleans())
    def edit(self, number, user, amount, by_api):
        self.act(number, user, "edit", amount, 0, by_api)

    @rule(
        number=picks,
        user=st.sampled_from([BEN, CHO, ANA, HEAD, DANA]),
        action=st.sampled_from(["reject", "approve", "edit"]),
        amount=amounts,
        behind=st.sampled_from([1, 0, 2]),
        by_api=st.booleans(),
    )
    def act(self, number, user, action, amount, behind, by_api):
        """Anyone, on a card that may be out of date."""
        case = self.pick(number)
        if not case.seen:
            return
        version = max(case.version - behind, 1)
        counts = case.vote(user, version, action, amount)
        values = {"amount": amount} if action == "edit" else None
        if by_api:
            response = decide(self.bot, case.id, action, version, user, values=values)
            assert response.status_code in ([200] if counts else [403, 409]), response.text
        else:
            before = len(self.bot.slack.private(user))
            response = answer(self.bot, case.seen[version], action.capitalize(), values, user)
            refusal = response.text or self.bot.slack.private(user)[before:]
            assert bool(refusal) != counts, refusal
        self.tally.add(action if counts else "refused")

    @rule(number=picks, amount=st.none() | amounts)
    def restart_or_cancel(self, number, amount):
        case = self.pick(number)
        verb, body = (
            ("restart", {"input": {"order": "1", "amount": amount}}) if amount else ("cancel", {})
        )
        allowed = case.status == "waiting" or (case.status == "cancelled" and amount)
        response = self.bot.api("POST", f"/api/cases/{case.id}/{verb}", body)
        assert response.status_code == (200 if allowed else 409), response.text
        self.bot.settle()
        if allowed:
            self.tally.add(verb)
            case.status = "cancelled"
            if amount:
                case.begin(amount)

    @rule(number=picks)
    def deploy_and_repeat_a_request(self, number):
        self.bot.restart_bot()
        case = self.pick(number)
        self.bot.start("g", case.request, id=case.id, requester=case.requester)

    @rule(hours=st.sampled_from([5, 1, 3, 25, 720]))
    def time_passes(self, hours):
        heard = self.reminders()
        self.bot.advance_clock(timedelta(hours=hours))
        due = set().union(*(case.wait(hours) for case in self.cases))
        assert {user for user, count in self.reminders().items() if count > heard[user]} == due
        self.tally.update(["reminded"] if due else [])
        self.open_homes()  # after an hour, they are no longer followed

    def reminders(self):
        slack = self.bot.slack
        cards = [card for case in self.cases for card in self.bot.cards(case.id)]
        nudged = [
            user for card in cards for reply in slack.replies(card) for user in reply.mentions
        ]
        return {u: nudged.count(u) + len(slack.dms(u)) for u in (*APPROVERS, HEAD)}

    @invariant()
    def the_bot_agrees_with_the_model(self):
        for case in self.cases:
            real = self.bot.case(case.id)
            assert real["status"] == case.status
            payments = [Decimal(str(effect["result"]["amount"])) for effect in real["executed"]]
            assert payments == ([case.paid] if case.paid else [])
            self.tally.update(["paid"] if case.paid and case.decisions else [])
            events = kinds(self.bot, case.id)
            assert events.count("decided") == events.count("resumed") == case.decisions
            asking = [card for card in self.bot.cards(case.id) if card.buttons]
            waiting = [q for q in real["questions"] if q["status"] == "open"]
            assert len(asking) == len(waiting) == (case.status == "waiting")
            for card, question in zip(asking, waiting, strict=True):
                assert question["version"] == case.version and question["next_reminder"]
                assert [vote["by"] for vote in question["votes"]] == case.votes
                assert set(question["waiting_for"]) == case.eligible - set(case.votes)
                assert card is self.bot.card(case.id, case.version)
                assert f"{case.amount:,}" in card.text
                case.seen.setdefault(case.version, card.copy())

    @invariant()
    def nothing_is_stale(self):
        assert_nothing_is_stale(self.bot, [case.id for case in self.cases], WATCHING)

    def teardown(self):
        for case in self.cases:  # the next example shares the bot
            self.bot.api("POST", f"/api/cases/{case.id}/cancel", {})
        self.bot.settle()


def explore(serve, examples, steps):
    """Returns the kinds of thing that happened."""
    bot = serve(
        approvers=sorted(APPROVERS),
        quorum=QUORUM,
        remind_every=f"{REMIND}h",
        escalate_after=f"{ESCALATE}h",
        escalate_to=[HEAD],
        options={"http": True},
    )
    numbers, tally = itertools.count(1), set()
    options = settings(
        max_examples=examples,
        stateful_step_count=steps,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],  # shrinking would take minutes
    )
    run_state_machine_as_test(lambda: Promises(bot, numbers, tally), settings=options)
    return tally


@pytest.mark.timeout(300)
def test_a_short_walk(serve):
    assert explore(serve, examples=4, steps=12)


@pytest.mark.faults
@pytest.mark.timeout(900)
def test_a_long_walk(serve):
    happened = explore(serve, examples=25, steps=20)
    assert happened == {
        *("approve", "edit", "reject", "refused", "restart", "cancel", "reminded", "paid")
    }
