"""Shorthand for the graph in graphs.py, on a Fleet or on the test client."""

import asyncio
import contextlib
import json
import re
import time

from prometheus_client.parser import text_string_to_metric_families

from sayso_bot.sandbox import SandboxError
from tests.support import ANA, eventually

PATIENCE = 20


def start(bot, folder, name, then=None, **more):
    data = {"folder": str(folder), "name": name, "then": then, **more}
    body = {"graph": "g", "id": name, "input": data}
    while (answer := bot.api("POST", "/api/cases", body)).status_code == 503:
        time.sleep(0.5)
    assert answer.is_success, answer.text


def asked(bot, folder, name, then=None, **more):
    start(bot, folder, name, then, **more)
    return card_of(bot, name)


def card_of(bot, name):
    return eventually(lambda: bot.cards(name), PATIENCE)[0]


def approve(bot, card, name, user=ANA):
    """Again if the click was not recorded, as a person would on a machine that is busy."""
    shown = card.copy()

    def decided():
        with contextlib.suppress(SandboxError):
            bot.click(shown, "Approve", user=user, settle=False)
        return bot.api("GET", f"/api/cases/{name}").json().get("questions", [{}])[0].get("decision")

    eventually(decided, PATIENCE)


def reaches(bot, name, status):
    def read():
        case = bot.api("GET", f"/api/cases/{name}").json()
        return case.get("status") == status and case

    return eventually(read, PATIENCE)


def shows(card, text):
    eventually(lambda: text in card.text, PATIENCE)


def closes(card):
    """The card says that the case was paid, or that it was rejected."""
    eventually(lambda: re.search("Done: Payout|Result: |⛔ Rejected", card.text), PATIENCE)
    assert card.buttons == []


def told(bot, user, text):
    """A private reply may follow the ack."""
    return eventually(lambda: [m for m in bot.slack.private(user) if text in m.text], PATIENCE)


def at_once(bot, acts):
    async def together():
        return await asyncio.gather(*acts, return_exceptions=True)

    return bot.run(together())


def calls(bot, method):
    return [call for call in list(bot.slack.calls) if call.method == method]


def health(bot):
    answer = bot.api("GET", "/healthz")
    parts = answer.json()
    assert answer.status_code == (200 if parts.pop("ok") else 503)
    assert answer.is_success == all(parts.values())
    return {part for part, up in parts.items() if not up}


def is_down(bot, *parts):
    """Until exactly these parts are. With none, until all is well."""
    eventually(lambda: health(bot) == set(parts), PATIENCE)


def metrics(bot):
    families = text_string_to_metric_families(bot.api("GET", "/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return {s.name.removeprefix("sayso_"): s.value for s in samples if not s.labels}


def log_lines(replica):
    return [json.loads(line) for line in replica.log.split("\n")[:-1]]
