"""`sayso serve`, as a process, for a user's own unchanged graph."""

import signal

import pytest

from tests.processes import Fleet
from tests.support import ANA, CHANNEL, answer, eventually

AGENT = """
from typing import TypedDict
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt
from graph import send

class State(TypedDict, total=False):
    to: str
    sent: bool

def confirm(state):
    if interrupt({"question": "Send the mail?", "to": state["to"]}):
        send(state["to"])
        return {"sent": True}
    return {"sent": False}

graph = StateGraph(State).add_node(confirm).add_edge(START, "confirm").compile()
"""
THEIR_GRAPH_PY = """
def send(to):
    with open("sent.txt", "a") as outbox:
        print(to, file=outbox)
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "agent.py").write_text(AGENT)
    (tmp_path / "graph.py").write_text(THEIR_GRAPH_PY)
    (tmp_path / "sayso.toml").write_text(
        f'[graphs.mail]\ngraph = "./agent.py:graph"\nchannel = "{CHANNEL}"\napprovers = ["{ANA}"]\n'
        'remind_every = "2s"\n'
    )
    return tmp_path


@pytest.mark.faults
def test_a_card_posted_before_a_kill_works_after_it(project, sayso_database):
    with Fleet(project / "sayso.toml", sayso_database, http=True) as bot:
        first = bot.launch()
        bot.start("mail", {"to": "a@example.com"}, id="M-1")
        card = bot.card("M-1")
        assert "Send the mail?" in card.text
        reminder = eventually(lambda: bot.slack.replies(card))[0]
        assert reminder.mentions == {ANA}
        first.kill()

        second = bot.launch(env={"SLACK_CLIENT_ID": "1.2", "SLACK_CLIENT_SECRET": "unrelated"})
        bot.click(card, "Approve", user=ANA)
        assert bot.case("M-1")["values"]["sent"] is True
        bot.start("mail", {"to": "b@example.com"}, id="M-2")
        answer(bot, bot.card("M-2"), "Reject")
        assert bot.case("M-2")["values"]["sent"] is False
        assert (project / "sent.txt").read_text() == "a@example.com\n"
        assert card.buttons == []

        second.process.send_signal(signal.SIGTERM)
        assert second.process.wait(30) == 0
        assert "Traceback" not in second.log
        assert '"case": "M-1"' in second.log
        assert bot.slack.bot_token not in second.log


@pytest.mark.faults
def test_with_no_database_url_a_private_postgres_keeps_the_cases(project, data_dir):
    with Fleet(project / "sayso.toml", None) as bot:
        first = bot.launch(env={"SAYSO_DATA_DIR": str(data_dir)})
        bot.start("mail", {"to": "a@example.com"}, id="M-1", settle=False)
        [card] = eventually(lambda: bot.cards("M-1"))
        assert list(data_dir.glob("*/data/postmaster.pid"))
        first.process.send_signal(signal.SIGINT)
        assert first.process.wait(30) == 0
        assert not list(data_dir.glob("*/data/postmaster.pid"))

        second = bot.launch(env={"SAYSO_DATA_DIR": str(data_dir)})
        bot.click(card, "Approve", user=ANA, settle=False)
        assert bot.api("GET", "/api/cases/M-1?wait=30").json()["status"] == "done"
        second.process.terminate()
        assert second.process.wait(30) == 0
