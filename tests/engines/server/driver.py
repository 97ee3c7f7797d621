import pytest

from tests.engines import sample
from tests.support import ANA, BEN, CHANNEL


def config(url, assistant, server=None, **keys):
    """One section, "g". Its server is searched at the start, and then only when a test says so."""
    server = {"url": url, "assistant": assistant, "discover_every": "1h", **(server or {})}
    return {
        "graphs": {"g": {"server": server, "channel": CHANNEL, "approvers": [ANA, BEN], **keys}}
    }


class ServerDriver:
    def __init__(self, start_bot, server):
        self._server, self._assistant = server, server.assistant("sample")
        self.bot = start_bot(config(server.url, self._assistant, **sample.SETTINGS))
        self.threads = set()

    def turn(self, thread_id, input):
        self.threads.add(thread_id)
        self._server.run(thread_id, self._assistant, input=input, if_not_exists="create")
        self.bot.discover()
        return self.bot.api("GET", "/api/cases").json()["cases"][0]["id"]

    def log(self, thread_id):
        return self._server.state(thread_id)["values"]["log"]

    def settle(self):
        self.bot.settle()


def _driving(start_bot, server):
    driver = ServerDriver(start_bot, server)
    yield driver
    assert driver.bot.slack.violations == []
    for thread_id in driver.threads:  # the next test uses the same id
        server.call("DELETE", f"/threads/{thread_id}")


@pytest.fixture
def on_python(start_bot, python_server):
    yield from _driving(start_bot, python_server)


@pytest.fixture
def on_typescript(start_bot, typescript_server):
    yield from _driving(start_bot, typescript_server)
