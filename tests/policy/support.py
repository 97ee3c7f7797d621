"""Each way of deciding, behind one signature, and the sample policies."""

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from tests.support import ANA, BEN, CHO, answer, decide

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
