"""429 and Retry-After."""

import time
from collections import Counter

import pytest

from sayso_bot.store import cards
from tests.faults import graphs
from tests.faults.driving import approve, asked, calls, card_of, closes, start
from tests.support import CHANNEL, eventually, sql

POST, UPDATE = "chat.postMessage", "chat.update"
pytestmark = pytest.mark.timeout(400)


@pytest.mark.faults
def test_retry_after_binds_every_replica_and_only_what_it_names(fleet, tmp_path):
    bot = fleet("graphs:graph")
    first = bot.launch()
    earlier = asked(bot, tmp_path, "R-0")
    bot.settle()
    bot.slack.fail(POST, retry_after=10)
    start(bot, tmp_path, "R-1")
    eventually(lambda: sql(bot.database_url, "select scope from sayso.slack_pauses"))
    bot.settle()
    first.kill()  # so that no replica that is left has heard it

    names = ["R-1"]
    for replica in [bot.launch(wait=False) for _ in range(2)]:
        bot.use(replica.wait_until_healthy())
        names.append(f"R-{replica.port}")
        start(bot, tmp_path, names[-1])
    approve(bot, earlier, "R-0")
    closes(earlier)
    assert all(card_of(bot, name).buttons for name in names)
    _, refused, *later = calls(bot, POST)
    assert refused.error == "ratelimited" and len(later) == 3
    assert min(call.at for call in later) >= refused.at + 10
    assert not [call for call in calls(bot, UPDATE) if call.error]


def test_a_redraw_waits_out_retry_after(serve, sayso_database, tmp_path):
    bot = serve(graphs.graph)
    card = asked(bot, tmp_path, "R-1", "block")
    bot.slack.fail(UPDATE, retry_after=2)
    approve(bot, card, "R-1")
    [refused] = eventually(lambda: calls(bot, UPDATE)[:1])
    eventually(lambda: sql(sayso_database, "select scope from sayso.slack_pauses"))
    graphs.release(tmp_path)
    closes(card)
    assert calls(bot, UPDATE)[1].at >= refused.at + 2


def name_on(card):
    return card.text.splitlines()[-1].split()[0]


@pytest.mark.faults
def test_a_burst_of_500_cases_at_slacks_limits(serve, tmp_path, monkeypatch):
    """At one post a second it would take over eight minutes, so time runs ten times as fast."""
    monkeypatch.setattr(cards, "_SPACING", cards._SPACING / 10)
    bot = serve(graphs.graph, options={"rate_limits": True, "rate_scale": 10})
    names = [f"R-{number}" for number in range(500)]
    began = time.monotonic()
    for name in names:
        start(bot, tmp_path, name)

    def posted():
        return len(bot.slack.messages(CHANNEL))

    # The length of the line is the clock here: it moves at Slack's pace on any machine.
    for card in bot.slack.messages(CHANNEL)[:5]:
        name, before = name_on(card), posted()
        approve(bot, card, name)
        closes(card)
        assert posted() - before < 100
    print(f"decided cards closed with {500 - posted()} still in line")
    eventually(lambda: posted() >= 500, 300)
    print(f"{time.monotonic() - began:.0f} s", Counter(call.error for call in calls(bot, POST)))
    bot.settle()
    assert sorted(map(name_on, bot.slack.messages(CHANNEL))) == sorted(names)
    assert len(calls(bot, POST)) < 1500, "the line must not hammer Slack"
