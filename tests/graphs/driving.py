"""Shorthand for taking a case through its cards."""

from tests.graphs.samples import State, chain, done
from tests.support import ANA, answer, config

_deployed = []


def deploy(graph):
    """From now on, the sections in ANY run this graph."""
    _deployed[:] = [graph]


class _AnyState(State):
    messages: list


def _factory(config):
    running = "thread_id" in config["configurable"]
    return _deployed[0] if running else chain(_AnyState, start=lambda state: {})


ANY = {"any": _factory, **{d: (_factory, {"durability": d}) for d in ("async", "exit")}}


def sections(graphs):
    """A config from {name: graph} or {name: (graph, keys)}."""
    pairs = {name: g if isinstance(g, tuple) else (g, {}) for name, g in graphs.items()}
    return {"graphs": {n: config(g, **keys)["graphs"]["g"] for n, (g, keys) in pairs.items()}}


class Case:
    """A case as it stands whenever it is read."""

    def __init__(self, bot, graph, input=None, **options):
        given = {"amount": 5} if input is None and "thread_id" not in options else input
        self.bot, self.id = bot, bot.start(graph, given, **options)["id"]

    def __getitem__(self, key):
        return self.bot.case(self.id)[key]

    @property
    def done(self):
        return done(self)

    @property
    def asks(self):
        """The titles of its open questions."""
        return [q["title"] for q in self["questions"] if q["status"] == "open"]

    def card(self, title=None):
        """The card of the open question with this title, else the one that a person would use."""
        if title is None:
            return self.bot.card(self.id)
        questions = [q for q in self["questions"] if (q["title"], q["status"]) == (title, "open")]
        assert questions, self.bot.case(self.id)
        return self.bot.card(self.id, questions[0]["version"])

    def press(self, label, values=None, *, on=None, user=ANA):
        return answer(self.bot, self.card(on), label, values, user)

    def post(self, action, body=None, user=None):
        response = self.bot.api("POST", f"/api/cases/{self.id}/{action}", body or {}, user=user)
        self.bot.settle()
        return response
