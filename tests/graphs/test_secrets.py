"""A redacted value stays masked wherever a graph keeps it or repeats it."""

import json

import pytest
from langgraph.func import entrypoint, task
from langgraph.types import interrupt
from pydantic import BaseModel

import sayso
from tests.graphs.driving import Case
from tests.graphs.samples import State, chain
from tests.support import ANA, DANA, events

SECRET = "sample-secret-0123456789-abcdefghij"


class Billing(State):
    token: str


class Charge(BaseModel):
    payee: str


@task
def look_up():
    return {"token": SECRET}


@entrypoint()
def in_a_task(given: dict):
    return interrupt(f"Charge {look_up().result()['token']}?")


def declined(state):
    interrupt("Charge?")
    raise RuntimeError(f"declined: {state['token']}")


def invalid(state):
    interrupt("Charge?")
    Charge(token=state["token"])


def named(state):
    interrupt("Charge?")
    for secret in state["token"]:
        sayso.once(f"charge {secret}", lambda key: "paid")


def shows_its_input(state):
    return {"answer": interrupt(state)}


def asks(state):
    sayso.ask("Go on?", {})


def repeats_the_state(state):
    return {"log": [f"charged {state['token']}"]}


billing = chain(Billing, load=lambda state: {"token": SECRET}, charge=declined).compile()
PLACES = {
    "subgraph": (chain(billing=billing), {"amount": 5}),
    "task": (in_a_task, {}),
    "pydantic": (chain(dict, charge=invalid), {"token": SECRET}),
    "once": (chain(dict, charge=named), {"token": [SECRET, "another-secret"]}),
    "path": (chain(dict, show=shows_its_input), {"orders": [{"card": {"number": SECRET}}]}),
}
GRAPHS = {name: (g, {"redact": ["token", "card.number"]}) for name, (g, _) in PLACES.items()}
charging = chain(Billing, load=lambda state: {"token": SECRET}, charge=repeats_the_state).compile()
GRAPHS["later"] = (
    chain(charging=charging, confirm=asks),
    {"redact": ["token"]},
)


@pytest.mark.parametrize("place", PLACES)
def test_no_part_of_it_shows(bot, place):
    case = Case(bot, place, PLACES[place][1], requester=DANA)
    case.press("Approve")
    shown = json.dumps(
        [
            *(bot.case(case.id), events(bot, case.id), case.card().text),
            *(bot.command(case.id, user=ANA).text, bot.slack.dms(DANA)[-1].text),
        ]
    )
    assert ("Charge.payee: Field required" if place == "pydantic" else "[redacted]") in shown
    assert SECRET[:13] not in shown and SECRET[-10:] not in shown
    assert len(case["executed"]) == (2 if place == "once" else 0)


def test_a_mask_hides_no_more_than_it_must(bot):
    given = {"token": "0000", "amount": "10000000", "number": 7, "memo": "PIN 0000"}
    assert Case(bot, "path", given)["questions"][0]["requested"] == {
        **given,
        "token": "[redacted]",
        "memo": "PIN [redacted]",
    }


def test_a_secret_stays_masked_when_its_source_is_out_of_sight(bot):
    """One is in a subgraph that has ended, and one in the context."""
    hidden = {"token": "sample-of-the-context"}
    given = {"amount": 5, "log": [f"for {hidden['token']}"]}
    case = Case(bot, "later", given, context=hidden, requester=DANA)
    inspected = bot.command(case.id, user=ANA).text
    assert "charged [redacted]" in inspected
    case.press("Reject", {"Reason": f"not with {SECRET}, nor {hidden['token']}"})
    assert case["questions"][0]["decision"]["reason"] == "not with [redacted], nor [redacted]"
    shown = [inspected, bot.case(case.id), events(bot, case.id), bot.slack.dms(DANA)[-1].text]
    assert "sample-" not in json.dumps([*shown, case.card().text])


def test_a_credential_in_an_exception_stays_off_the_card(serve):
    def connect(state):
        raise RuntimeError("no route to postgresql://shop:sample-password@localhost/shop")

    bot = serve(chain(dict, connect=connect))
    case = Case(bot, "g")
    assert "postgresql://[redacted]@" in case.card().text
    assert "sample-password" not in json.dumps([bot.case(case.id), events(bot, case.id)])
