"""Any value, in every state of a card, fits Slack's limits and is never cut silently."""

import copy
import json
from datetime import timedelta

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from sayso._plain import plain
from sayso_bot import dialects
from sayso_bot.cases.reading import Inspection, Item, Page
from sayso_bot.config import NodeConfig
from sayso_bot.dialects.base import Raised
from sayso_bot.rules import forms, lifecycle, reminders, runs, voting
from sayso_bot.rules.case import Actor, Effect, FollowUp, Stop
from sayso_bot.rules.outcomes import Failed, Outcome, Taken
from sayso_bot.rules.roster import Roster
from sayso_bot.sandbox import checks, reading
from sayso_bot.slack.gateway import Workspace
from sayso_bot.slack.views import card, home, lists, modals, outcome, reports
from sayso_bot.slack.views.conversation import is_conversation
from sayso_bot.slack.views.labels import readable
from sayso_bot.slack.views.text import clip, short, visible
from sayso_bot.slack.views.values import Group, literal
from tests.rules.making import MONDAY, policy, waiting_case

PEOPLE = [f"U{number:030}" for number in range(12)]
RULES = [{"when": {"field": "<&>" * 60, "over": n}, "approvers": PEOPLE} for n in range(7)]
POLICY = policy(approvers=PEOPLE, rules=RULES, escalate_after="1h", escalate_to=PEOPLE)
WORKSPACE = Workspace("T0", None, "https://example.com/", None)
LITERAL = ("text", "raw_text", "plain_text")
LATER = MONDAY + timedelta(days=400)

pieces = st.text(max_size=4) | st.sampled_from(
    ["&", "<!here>", "\n", "\r\n", " ", '"', "\u202e", "\x00", "\ud800", "😀", "가", "2027-02-30"]
)
repeats = st.sampled_from([1, 1, 1, 1, 70, 201, 1400, 3001])
texts = st.builds(lambda piece, times: piece * times, pieces, repeats)
names = st.sampled_from(["amount", "title", "sql", "currency", "content", "role", ""]) | texts
scalars = st.one_of(
    *(texts, texts, st.none(), st.booleans(), st.integers(), st.floats(), st.decimals()),
    *(st.dates(), st.datetimes(), st.binary(), st.uuids(), st.builds(object), st.timedeltas()),
)
values = st.recursive(
    scalars,
    lambda inner: st.one_of(
        st.lists(inner, max_size=4),
        st.lists(st.fixed_dictionaries({"amount": inner, "sku": inner}), max_size=3),
        st.frozensets(texts, max_size=3),
        st.dictionaries(names | st.integers(), inner, max_size=4),
        st.lists(st.fixed_dictionaries({"role": st.just("user"), "content": inner}), max_size=5),
    ),
    max_leaves=6,
)
payloads = values | st.dictionaries(names, values, min_size=1, max_size=6)


def act(case, person, action, **contents):
    ballot = voting.Ballot(action, case.questions[0].version, **contents)
    voting.vote(case, POLICY, Actor(person, "test", frozenset([person])), ballot, MONDAY)
    return case


def states(payload, noise):
    """`noise` stands in for every other text: reasons, errors, edits and results."""
    [prompt] = dialects.read(Raised(payload, None, "node", NodeConfig(reply=True)))
    prompt.actions.insert(1, "edit")
    prompt.edit_form = forms.form_of({name: {} for name in prompt.requested} or {"new": {}})
    case = waiting_case(POLICY, prompt, id="𝐑" * 200, graph=noise, requester="U0DANA")
    yield case

    said = {"reason": noise[:3000]}
    yield act(copy.deepcopy(case), PEOPLE[0], "reject", **said)
    yield act(copy.deepcopy(case), PEOPLE[0], "reply", text=f"{noise}.")
    case.epoch = case.questions[0].epoch = 2
    effects = [Effect(name=f"{n}{noise}", result=plain(payload), epoch=1) for n in range(9)]
    case.executed = effects
    reminders.remind(case, POLICY, Roster(), LATER)
    edits = {name: [noise] for name in prompt.edit_form["properties"]}
    yield act(case, PEOPLE[0], "edit", values=edits, **said)
    for person in PEOPLE[1:8]:
        act(case, person, "approve")
    yield case

    reminders.remind(case, POLICY, Roster(), LATER)
    yield case
    case.follow_ups = [FollowUp(id="F" * 200, graph="g", epoch=2)] * 9
    taken = {case.questions[0].pause.key: Taken()}
    runs.record(case, POLICY, Outcome(Failed(noise), taken, effects=copy.deepcopy(effects)), LATER)
    yield case
    lifecycle.withdraw(case, case.questions[0], noise, LATER)
    lifecycle.stop(case, POLICY, Stop(kind="cancel", by=PEOPLE[0], route="test"), LATER)
    yield case


def accepted(message):
    """As the sandbox stores it, which raises on what Slack's limits forbid."""
    stored = checks.update(json.loads(json.dumps(message)), [])[1]
    assert reading.mentions(stored) <= {*PEOPLE, "U0DANA"}
    return stored


def whole_text(shown):
    leaves = (node["text"] for node in reading.walk(shown) if node.get("type") in LITERAL)
    return "".join(leaves)


def atoms(value, name=""):
    """Each way in which each key and scalar of a value may rightly be written."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from atoms(key)
            yield from atoms(item, key)
    elif isinstance(value, list):
        for item in value:
            yield from atoms(item)
    elif isinstance(value, str):
        quoted = (json.dumps(value, ensure_ascii=escaped)[1:-1] for escaped in (False, True))
        forms = [value, literal(value), readable(value), Group({name: value}).text(name), *quoted]
        yield [visible(form, one_line=flat) for form in forms for flat in (False, True)]
    else:
        yield [json.dumps(value), Group({name: value}).text(name)]


def check_nothing_is_hidden(question, shown):
    text = whole_text(shown)
    for name, value in question.current.items():
        if is_conversation(value):
            value = [turn["content"] for turn in value]
        nameless = value == question.prompt.title or question.current.keys() == {"value"}
        part = value if nameless else {name: value}
        for spellings in atoms(part):
            assert any(spelling in text for spelling in spellings)


@pytest.mark.faults
@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(payloads, texts.map(plain))
@example({f"field {number}": number for number in range(400)}, "x")
@example({"a": "x" * 3700}, "\u202e" * 3000)
@example({"a": "😀" * 3700}, "😀" * 3000)
@example({"a": "\r\n" * 3000 + "end", "amount": 1e300}, "\r\n" * 400)
@example(["x" * 300_000], "")
@example(None, " ")
def test_every_state_of_every_view_fits_and_what_can_be_approved_is_shown_whole(payload, noise):
    for case in states(payload, noise):
        [question] = case.questions
        shown = accepted(card.card(case, 1, POLICY))
        accepted(card.card(case, 1, POLICY, card.SMALLEST))
        accepted(card.card(case, 0, POLICY))
        accepted(outcome.outcome(case))
        case.events = len(case.unsaved.events)
        found = Inspection(case, case.unsaved.events, None, plain(payload))
        accepted(reports.inspection(found, POLICY))

        buttons = {button["action_id"] for _, button in reading.buttons(shown)}
        if "vote:approve" in buttons:
            check_nothing_is_hidden(question, shown)
        elif question.status == "open":
            assert any(s in reading.text(shown) for s in ("cannot show it all", "earlier turn"))
            assert "open:approve" in buttons or "sayso decide" in reading.text(shown)
        assert ("open:reject" in buttons) == (question.status == "open")
        for action in (b.removeprefix("open:") for b in buttons if b.startswith("open:")):
            view = checks.view(modals.modal(case.id, question, action), "modal")
            if action in ("approve", "reply"):
                check_nothing_is_hidden(question, view["blocks"])

        if (question.status == "open" and question.votes) or case.status == "failed":
            item = Item(case, question if question.status == "open" else None)
            items = [
                Item(case.model_copy(update={"id": f"{n}" * 200}), item.question) for n in range(10)
            ]
            accepted(lists.nudge(item, PEOPLE * 6, LATER))
            accepted(lists.digest(items, 10**6, None, WORKSPACE, LATER))
            page = Page(items, (LATER, 1))
            accepted(lists.queue(page, "mine", WORKSPACE, LATER))
            decided = [(case, 1)] * 10 if question.decision else []
            checks.view(home.home(page, [case] * 10, decided, lambda _: POLICY, {}), "home")


@given(texts, st.sampled_from([1, 80, 500]))
@example("\r\n" * 60 + "end", 80)
def test_clipping_says_so(text, most):
    whole = visible(text)
    assert clip(text, most) == whole or "(cut; " in clip(text, most)
    assert short(text, most) == whole.replace("\n", " ") or short(text, most)[-1] == "…"


@given(st.integers() | st.floats(allow_nan=False, allow_infinity=False))
def test_formatting_keeps_every_digit_of_a_sum(number):
    assert type(number)(Group({"amount": number}).text("amount").replace(",", "")) == number
