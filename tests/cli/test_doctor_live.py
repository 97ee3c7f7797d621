"""`sayso doctor --live`, against the sandbox."""

import pytest

from tests.cli.test_doctor import found, write_config
from tests.support import ANA, BEN, CHANNEL


@pytest.fixture
def slack(start_bot, tmp_path):
    write_config(tmp_path)
    return start_bot(tmp_path / "sayso.toml").slack


@pytest.fixture
def live(slack, sayso, sayso_database):
    settings = {
        "DATABASE_URL": sayso_database,
        "SAYSO_API_KEY": "key",
        "SLACK_API_URL": slack.api_url,
        "SLACK_BOT_TOKEN": slack.bot_token,
        "SLACK_APP_TOKEN": slack.app_token,
    }
    return lambda *words: sayso("doctor", "--json", "--live", *words, **settings)


def test_each_kind_is_posted_updated_and_removed(slack, live):
    slack.fail("chat.postMessage", error="ratelimited", status=429, retry_after=0)
    ran = live("--channel", CHANNEL)
    assert found(ran) == []
    assert len([line for line in found(ran, "ok") if line.startswith("live: Slack posted")]) == 9
    writes = [c for c in slack.calls if c.method.startswith("chat.") and not c.error]
    assert [c.method for c in writes] == ["chat.postMessage", "chat.update", "chat.delete"] * 9
    kinds = {block["type"] for call in writes for block in call.args.get("blocks", ())}
    assert kinds == {"header", "rich_text", "table", "divider", "section", "actions", "context"}
    assert (slack.messages(CHANNEL), slack.violations) == ([], [])
    assert slack.notifications(ANA) == slack.notifications(BEN) == []


def test_each_refusal_is_reported_and_the_rest_are_still_tried(slack, live):
    slack.fail("chat.postMessage", error="invalid_blocks")
    slack.fail("chat.update", error="msg_blocks_too_long")
    slack.fail("chat.delete", error="cant_delete_message")
    assert [line.partition(")")[0] for line in found(live("--channel", CHANNEL))] == [
        "live: Slack would not post a card with values (invalid_blocks",
        "live: Slack would not update a card with prose and code (msg_blocks_too_long",
        "live: Slack would not remove a card with prose and code (cant_delete_message",
    ]
    assert len(slack.messages(CHANNEL)) == 1


def test_it_needs_a_channel_that_the_app_can_write_in(live):
    [fault] = found(live("--channel", "C0NOWHERE"))
    assert "channel_not_found. Check the channel id" in fault
    assert live().code == 2
