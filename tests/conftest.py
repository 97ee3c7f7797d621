import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from sayso_bot import testing
from sayso_bot.testing.client import Client
from tests.blockkit import recording

pytest.register_assert_rewrite("tests.support", "tests.faults.matrix", "tests.faults.driving")

sayso_cluster, sayso_database, start_bot = (
    testing.sayso_cluster,
    testing.sayso_database,
    testing.start_bot,
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ENVIRONMENT = (
    *("DATABASE_URL", "SAYSO_API_KEY", "SAYSO_APPROVER_KEYS", "SAYSO_REFUND_URL", "SAYSO_URL"),
    *("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "SLACK_SIGNING_SECRET", "SLACK_API_URL"),
    *("SAYSO_LESSON_MODEL", "SAYSO_LESSON_DIR"),
)


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    """A developer's own tokens and addresses must never reach a test."""
    for name in ENVIRONMENT:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def record_slack(monkeypatch):
    """`make test` names a folder, in which `make slack-types` then finds what each bot has sent."""
    if folder := os.environ.get("RECORD_SLACK_IN"):
        stop = Client.__exit__

        def stop_and_record(bot, *exception):
            stop(bot, *exception)
            recording.record(bot.slack, folder)

        monkeypatch.setattr(Client, "__exit__", stop_and_record)


@pytest.fixture
def serve(start_bot):
    """`serve(graph, **keys)` runs one graph, named "g". The sandbox must have refused nothing."""
    from tests.support import REFUND, config

    bots = []

    def start(graph=REFUND, *, options=None, **keys):
        bots.append(start_bot(config(graph, **keys), **(options or {})))
        return bots[-1]

    yield start
    assert [violation for bot in bots for violation in bot.slack.violations] == []


@pytest.fixture
def data_dir():
    """For a kept cluster. As root, Postgres runs as a user who cannot enter tmp_path."""
    with tempfile.TemporaryDirectory(prefix="sayso-data-") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)
