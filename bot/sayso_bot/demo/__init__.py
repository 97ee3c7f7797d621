"""The demo's sample people, config and cases."""

import contextlib
from collections.abc import AsyncIterator
from datetime import UTC, timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sayso_bot import trial
from sayso_bot.cases import absences, deciding, starting
from sayso_bot.cases.desk import Caller
from sayso_bot.clock import Clock
from sayso_bot.config import Config, parse_config
from sayso_bot.demo.chat import conversation
from sayso_bot.rules.absences import Wish
from sayso_bot.sandbox import Person, Sandbox

_PEOPLE = [
    Person("U0ANA", "Ana", "Support lead"),
    Person("U0BEN", "Ben", "Support"),
    Person("U0CHO", "Cho", "Finance"),
    Person("U0FINN", "Finn", "Europe, on holiday"),
    Person("U0HEAD", "Eli", "Head of finance"),
    Person("U0DANA", "Dana", "Makes the requests"),  # the page offers the last as the requester
]
_GROUPS = {"S0SUPPORT": ["U0ANA", "U0BEN"], "S0FINANCE": ["U0CHO"]}
_SECTIONS: dict[str, dict[str, Any]] = {
    "refund": {
        "graph": "sayso.workflows.refund:graph",
        "channel": "C0REFUNDS",
        "approvers": ["S0SUPPORT"],
        "escalate_after": "1d",
        "escalate_to": ["U0HEAD"],
        "rules": [{"when": {"field": "amount", "over": 1_000_000}, "approvers": ["S0FINANCE"]}],
        "routes": [
            {
                "when": {"field": "currency", "is": "EUR"},
                "channel": "#europe",
                "approvers": "U0FINN",
            }
        ],
        "may_cover": ["S0SUPPORT"],
    },
    "lesson": {
        "graph": "sayso.workflows.lesson:graph",
        "channel": "C0LESSONS",
        "approvers": ["S0SUPPORT"],
        "remind_every": "1d",
    },
    "agent": {
        "graph": "sayso_bot.demo.agent:graph",
        "channel": "C0AGENT",
        "approvers": ["S0SUPPORT"],
        "remind_every": "8h",
    },
    "replacement": {
        "graph": "sayso_bot.demo.replacement:graph",
        "channel": "C0REPLACEMENTS",
        "approvers": ["S0SUPPORT"],
        "remind_every": "8h",
        "executed": "shipment",
        "nodes": {
            "choose_way": {"ask": "choice", "choices": "$payload.options", "show": ["problem"]},
            "write_note": {"ask": "text", "show": ["order", "item", "problem", "way"]},
        },
    },
    "chat": {
        "runs_in": "app",
        "channel": "C0CHAT",
        "approvers": ["S0SUPPORT"],
        "remind_every": "8h",
    },
}
INPUTS: dict[str, Any] = {
    "refund": {"order": "90417", "amount": 320_000, "reason": "Wrong size"},
    "lesson": {
        "topic": "The water cycle",
        "notes": "Sunlight evaporates water from the sea. The vapour cools and condenses into "
        "clouds. Rain carries the water back to the ground.",
    },
    "agent": {"messages": [{"role": "user", "content": "Close the account of customer 4411."}]},
    "replacement": {"order": "88302", "item": "kettle", "problem": "The lid does not close"},
}
# Its second sentence is too long, so that review sends the first draft back.
_NOTES = (
    "Plants make their own food from light. Roots draw water from the soil and send it all the "
    "way up the stem to the leaves, and the leaves take in carbon dioxide through tiny pores that "
    "are called stomata.\n\nChlorophyll absorbs the light. Its energy turns the water and the "
    "carbon dioxide into sugar. The oxygen that is left over goes into the air."
)
_CASES = [
    ("R-1041", "refund", {"order": "88190", "amount": 2_400_000, "reason": "Charged twice"}),
    ("R-1042", "refund", {"order": "88213", "amount": 500_000, "reason": "Arrived damaged"}),
    ("R-1043", "refund", {"order": "88240", "amount": 180_000, "reason": "Never delivered"}),
    ("R-1044", "refund", {"order": "70562", "amount": 240, "currency": "EUR", "reason": "Late"}),
    ("L-12", "lesson", {"topic": "Photosynthesis", "notes": _NOTES}),
    ("A-7", "agent", INPUTS["agent"]),
    ("S-31", "replacement", INPUTS["replacement"]),
]


def config() -> Config:
    """Make the demo's config. The agent is left out without the `langchain` extra."""
    sections = {n: s for n, s in _SECTIONS.items() if n != "agent" or find_spec("langchain")}
    return parse_config({"graphs": sections}, Path(__file__).parents[2])


def sandbox(config: Config, clock: Clock) -> Sandbox:
    return trial.sandbox_for(config, clock, _PEOPLE, _GROUPS)


@contextlib.asynccontextmanager
async def cases(running: trial.Trial, api_key: str) -> AsyncIterator[None]:
    """Start the sample cases. The chat's application runs for the length of the block."""
    desk = running.service.desk
    await absences.go_away(desk, Caller("U0FINN", "demo"), Wish(timedelta(weeks=2), "U0BEN"), UTC)
    for case_id, graph, data in _CASES:
        if graph in desk.startable:
            await starting.start(
                desk, starting.Request(graph, data, id=case_id, requester="U0DANA"), "demo"
            )
            await running.settle()  # so that the cards come in this order
    question = "Has the parcel arrived by now?"
    await deciding.ask_requester(desk, "R-1044", Caller("U0BEN", "demo"), 1, question)
    async with conversation(running.service.url, api_key):
        await running.settle()
        yield
