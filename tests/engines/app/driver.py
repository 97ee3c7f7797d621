import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore

from tests.engines import sample
from tests.support import ANA, BEN, CHANNEL, answer, sql


def in_app(**keys):
    section = {"runs_in": "app", "channel": CHANNEL, "approvers": [ANA, BEN]}
    return {"graphs": {"g": {**section, **keys}}}


def at(thread_id):
    return {"configurable": {"thread_id": thread_id}}


def let_holds_lapse(database_url):
    """What half a minute without a renewal would bring about."""
    lapse = "update sayso.holds set until = now(), turns_wait_until = now() where until is not null"
    sql(database_url, lapse)


class AppDriver:
    """An application in the test's own process."""

    def __init__(self, bot, graph, **options):
        compiled = graph.compile() if hasattr(graph, "compile") else graph
        self.graph = compiled.copy({"checkpointer": InMemorySaver(), "store": InMemoryStore()})
        self.bot, self.approvals = bot, bot.connect("g", self.graph, **options)

    def turn(self, thread_id, input, **options):
        with self.approvals.turn(at(thread_id), **options) as turn:
            self.graph.invoke(input, at(thread_id))
        self.settle()
        return turn.case and turn.case["id"]

    def press(self, case_id, label, values=None):
        answer(self.bot, self.bot.card(case_id), label, values)

    def status(self, case_id):
        """None for a case that does not exist."""
        return self.bot.api("GET", f"/api/cases/{case_id}").json().get("status")

    def values(self, thread_id):
        return self.graph.get_state(at(thread_id)).values

    def log(self, thread_id):
        return self.values(thread_id)["log"]

    def settle(self):
        self.bot.settle()


@pytest.fixture
def application(start_bot):
    """`application(graph, settings, **options)` takes the options of the client's `connect`."""
    bots = []

    def start(graph=sample.builder, settings=sample.SETTINGS, **options):
        bots.append(start_bot(in_app(**settings)))
        return AppDriver(bots[-1], graph, **options)

    yield start
    assert [violation for bot in bots for violation in bot.slack.violations] == []


@pytest.fixture
def app(application):
    return application()
