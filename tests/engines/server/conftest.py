import pytest

from sayso_bot.engines.server import engine
from tests.engines.server.driver import config
from tests.engines.server.relay import relaying
from tests.support import ANA, answer

YES_NO = {"approve": True, "reject": False}


@pytest.fixture(params=["python", "typescript"])
def server(request):
    return request.getfixturevalue(f"{request.param}_server")


@pytest.fixture
def relay(server):
    with relaying(server) as relay:
        yield relay


class Watched:
    """A bot that watches one assistant, which no other test uses."""

    def __init__(self, bot, server, assistant):
        self.bot, self.server, self.assistant = bot, server, assistant

    def paused(self, input=None, **run):
        """Start a thread as its owner would, and have Sayso find it."""
        thread = self.server.start(self.assistant, input, **run)
        self.bot.discover()
        return thread

    def press(self, case_id, label, values=None, user=ANA):
        return answer(self.bot, self.bot.card(case_id), label, values, user)

    def stands(self, case_id):
        """The status of a case, and then of each of its questions."""
        case = self.bot.case(case_id)
        return [case["status"], *(question["status"] for question in case["questions"])]

    def case_ids(self):
        return sorted(case["id"] for case in self.bot.api("GET", "/api/cases").json()["cases"])


@pytest.fixture
def watch(server, relay, start_bot, monkeypatch):
    """`watch(graph, **keys)`. Sayso reaches the server through `relay`."""
    monkeypatch.setattr(engine, "RETRY_AFTER", 0.2)
    bots = []

    def start(graph, **keys):
        assistant = server.assistant(graph)
        bots.append(start_bot(config(relay.url, assistant, **{"answers": YES_NO, **keys})))
        bots[-1].discover()  # returns once the pass at the start is over
        return Watched(bots[-1], server, assistant)

    yield start
    assert [violation for bot in bots for violation in bot.slack.violations] == []
