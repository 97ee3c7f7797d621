"""Sample people, and shorthand that many tests share."""

import itertools
import sys
import time
import types

import httpx
import psycopg

ANA, BEN, CHO, DANA, EVE = "U0ANA", "U0BEN", "U0CHO", "U0DANA", "U0EVE"
CHANNEL = "C0APPROVALS"
REFUND = "sayso.workflows.refund:graph"

_graphs = sys.modules.setdefault("graphs_under_test", types.ModuleType("graphs_under_test"))
_numbers = itertools.count()

# For a client of another program's server, which may close an idle connection after 5 seconds.
BRIEF_IDLE = httpx.Limits(keepalive_expiry=3)


def reference(graph):
    """A "module:attr" for a graph that a test has made."""
    if isinstance(graph, str):
        return graph
    name = f"graph{next(_numbers)}"
    setattr(_graphs, name, graph)
    return f"graphs_under_test:{name}"


def config(graph=REFUND, **keys):
    section = {"graph": reference(graph), "channel": CHANNEL, "approvers": [ANA, BEN]}
    return {"graphs": {"g": {**section, **keys}}}


def refund(bot, id="R-1", amount=500_000, **options):
    return bot.start("g", {"order": "88213", "amount": amount}, id=id, **options)


def answer(bot, card, label, values=None, user=ANA):
    """Press a button, and submit the modal if one opens."""
    bot.slack.close_modal(user)
    response = bot.click(card, label, user=user)
    return bot.submit(values, user=user) if response.modal else response


def decide(bot, case_id, action, version=1, user=ANA, **body):
    body = {"action": action, "expected_version": version, **body}
    response = bot.api("POST", f"/api/cases/{case_id}/decision", body, user=user)
    bot.settle()
    return response


def events(bot, case_id):
    return bot.api("GET", f"/api/cases/{case_id}/events").json()["events"]


def kinds(bot, case_id):
    return [event["kind"] for event in events(bot, case_id)]


def sql(url, statement, params=None):
    with psycopg.connect(url, autocommit=True) as conn:
        cursor = conn.execute(statement, params)
        return cursor.fetchall() if cursor.description is not None else None


def eventually(check, patience=30):
    """For what another thread or process does. Returns the first true result."""
    deadline = time.monotonic() + patience
    while not (result := check()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return result
