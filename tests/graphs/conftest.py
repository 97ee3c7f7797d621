import pytest

from sayso_bot.testing import Client
from tests.graphs import samples
from tests.graphs.driving import Case, deploy, sections


@pytest.fixture(scope="module")
def database(request, sayso_cluster):
    return sayso_cluster.ensure_database(request.module.__name__.replace(".", "_"))


@pytest.fixture(scope="module")
def bot(request, database):
    """One bot for a module, which serves that module's GRAPHS."""
    with Client(sections(request.module.GRAPHS), database) as client:
        yield client
    assert client.slack.violations == []


@pytest.fixture
def run(bot):
    """`run(graph)` starts a case on a graph of the test's own. GRAPHS must include ANY."""

    def start(graph, input=None, *, section="any", **options):
        deploy(graph)
        return Case(bot, section, input, **options)

    return start


@pytest.fixture(autouse=True)
def empty_ledger():
    samples.forget()
