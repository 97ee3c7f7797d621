import pytest

from tests.engines import sample


class HostedDriver:
    def __init__(self, bot):
        self.bot = bot

    def turn(self, thread_id, input):
        self._last = self.bot.start("g", input, thread_id=thread_id)["id"]
        return self._last

    def log(self, thread_id):
        return self.bot.case(self._last)["values"]["log"]

    def settle(self):
        self.bot.settle()


@pytest.fixture
def hosted(serve):
    return HostedDriver(serve(sample.builder, **sample.SETTINGS))
