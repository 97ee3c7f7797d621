"""Sample policies, each way of deciding behind one signature, and other shorthand."""

import contextlib
import re

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from sayso_bot import app, trial
from tests.support import ANA, BEN, CHO, answer, decide, eventually

HEAD, FINN = "U0HEAD", "U0FINN"
SUPPORT, FINANCE = "S0SUPPORT", "S0FINANCE"
GROUPS = {SUPPORT: [ANA, BEN], FINANCE: [CHO, FINN]}
OVER_A_MILLION = {"when": {"field": "amount", "over": 1_000_000}, "approvers": [FINANCE]}


def one_node(node):
    return StateGraph(dict).add_node("node", node).add_edge(START, "node").compile()


def asks_its_input():
    return one_node(lambda state: {"answer": interrupt(state["payload"])})


def question(bot, case_id):
    return bot.case(case_id)["questions"][-1]


def voters(bot, case_id):
    return [vote["by"] for vote in question(bot, case_id)["votes"]]


def by_button(bot, case_id, user):
    return answer(bot, bot.card(case_id), "Approve", user=user).text


def by_modal(bot, case_id, user):
    """Edit with nothing changed is an approval."""
    bot.slack.close_modal(user)
    response = bot.click(bot.card(case_id), "Edit", user=user)
    return (bot.submit(user=user) if response.modal else response).text


def by_home(bot, case_id, user):
    """On a Home tab that was drawn while it still offered the card's buttons."""
    bot.slack.close_modal(user)
    tab = bot.home(user).copy()
    tab.definition["blocks"] = bot.card(case_id).blocks
    return bot.click(tab, "Approve", user=user).text


def by_api(bot, case_id, user):
    response = decide(bot, case_id, "approve", question(bot, case_id)["version"], user)
    return "" if response.is_success else response.json()["message"]


# Each approves, and returns the refusal, or "".
ROUTES = {"button": by_button, "modal": by_modal, "home": by_home, "api": by_api}


def nudges(bot, case_id):
    return [m for m in bot.slack.replies(bot.card(case_id)) if m.text.startswith("Reminder")]


@contextlib.contextmanager
def hearing(bot):
    """Gives a dict that is then filled with who was notified during the block, and how often."""
    before = {person: len(bot.slack.notifications(person)) for person in bot.slack.people}
    heard = {}
    yield heard
    for person in bot.slack.people:
        if count := len(bot.slack.notifications(person)) - before.get(person, 0):
            heard[person] = count


def named_in(message):
    """The cases of a list, in its order."""
    return re.findall(r"^([A-Z]+-\d+)  ", message.text, re.MULTILINE)


def start_many(bot, count, graph="g", stem="R"):
    """Refunds, each older than the next."""
    case_ids = [f"{stem}-{number}" for number in range(1, count + 1)]
    for case_id in case_ids:
        case = bot.start(graph, {"order": "1", "amount": 500_000}, id=case_id, settle=False)
        eventually(lambda case=case: bot.case(case["id"])["questions"])
    bot.settle()
    return case_ids


@contextlib.contextmanager
def second_bot(bot):
    """Another replica, on the same database, clock and sandbox."""
    with app.listen("127.0.0.1", 0) as listener:
        graphs = app.import_graphs(bot._config)
        setup = app.Setup(
            bot._config, graphs, bot._database_url, bot._keys, listener, clock=bot._clock
        )
        stack = contextlib.AsyncExitStack()
        bot.run(stack.enter_async_context(trial.running(setup, bot.slack)))
        try:
            yield
        finally:
            bot.run(stack.aclose())
