import contextlib
from pathlib import Path

import pytest

from sayso_bot.postgres import throwaway_cluster
from tests.processes import Fleet
from tests.support import ANA, BEN, CHANNEL


@pytest.fixture
def own_cluster():
    """A Postgres that the test may stop."""
    with throwaway_cluster() as cluster:
        yield cluster


@pytest.fixture
def fleet(tmp_path, sayso_database, monkeypatch):
    """`fleet(graph)` serves one graph of this package, named "g". `launch` adds the replicas."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    with contextlib.ExitStack() as stack:

        def start(
            graph, settings="", *, approvers=(ANA, BEN), url=sayso_database, place=None, **options
        ):
            path = tmp_path / "sayso.toml"
            place = place or f'graph = "tests.faults.{graph}"'
            path.write_text(
                f'[graphs.g]\n{place}\nchannel = "{CHANNEL}"\n'
                f"approvers = {list(approvers)}\n{settings}\n"
            )
            bot = stack.enter_context(Fleet(path, url, **{"fork": True, "http": True, **options}))
            stack.callback(_show_trouble, bot)
            return bot

        yield start


def _show_trouble(bot):
    """pytest prints it if the test has failed."""
    for replica in bot.replicas:
        lines = [line for line in replica.log.splitlines() if '"level": "info"' not in line]
        print(*lines[-20:], sep="\n", end="\n" * bool(lines))
