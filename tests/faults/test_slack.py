"""Slack refuses, stalls, loses replies and goes away."""

import pytest

from sayso_bot.sandbox import SandboxError
from tests.faults import graphs
from tests.faults.driving import (
    approve,
    asked,
    calls,
    card_of,
    closes,
    health,
    is_down,
    metrics,
    reaches,
    shows,
    start,
    told,
)
from tests.support import ANA, BEN, CHANNEL, eventually, kinds

long = pytest.mark.faults
POST, UPDATE = "chat.postMessage", "chat.update"


@pytest.fixture
def bot(serve):
    return serve(graphs.graph)


def by_dm(bot, name):
    return [m for user in (ANA, BEN) for m in bot.slack.dms(user) if f"\n{name} · " in m.text]


def retry_now(bot):
    """Ends the back-off of every job that has one."""
    bot.advance_clock("1s")


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 503},
        pytest.param({"status": 500, "error": "internal_error"}, marks=long),
        pytest.param({"error": "service_unavailable"}, marks=long),
    ],
    ids=lambda fault: str(fault.get("error", "error page")),
)
def test_server_errors_delay_a_card_and_never_undo_a_decision(bot, tmp_path, fault):
    bot.slack.fail(POST, **fault, times=None)
    start(bot, tmp_path, "R-1")
    eventually(lambda: metrics(bot)["undelivered_cards"] == 1)
    assert "undelivered (" in bot.command("", user=ANA).text
    bot.slack.heal()
    retry_now(bot)
    card = card_of(bot, "R-1")
    eventually(lambda: metrics(bot)["undelivered_cards"] == 0)

    bot.slack.fail(UPDATE, **fault, times=None)
    approve(bot, card, "R-1")
    reaches(bot, "R-1", "done")
    eventually(lambda: calls(bot, UPDATE))
    bot.click(card, "Approve", user=BEN, settle=False)
    assert told(bot, BEN, "Already decided")[0].mentions == {ANA}
    bot.slack.heal()
    retry_now(bot)
    closes(card)
    assert bot.cards("R-1") == [card] and len(graphs.steps(tmp_path, "R-1", "pay")) == 1


@pytest.mark.parametrize("clicked", [0, pytest.param(1, marks=long)])
def test_a_lost_reply_leaves_two_cards_for_one_decision(bot, tmp_path, clicked):
    bot.slack.fail(POST, lose_reply=True)
    start(bot, tmp_path, "R-1")
    eventually(lambda: len(bot.cards("R-1")) == 2)
    bot.settle()
    stray, known = cards = bot.cards("R-1")
    bot.slack.fail(UPDATE, lose_reply=True)
    approve(bot, cards[clicked], "R-1")
    closes(known)
    if cards[clicked] is known:
        bot.click(stray, "Approve", user=BEN)
        told(bot, BEN, "Already decided")
    closes(stray)
    assert kinds(bot, "R-1").count("decided") == len(graphs.steps(tmp_path, "R-1", "pay")) == 1


@long
def test_a_duplicate_of_a_withdrawn_card_closes_when_it_is_clicked(bot, tmp_path):
    bot.slack.fail(POST, lose_reply=True)
    start(bot, tmp_path, "R-1")
    eventually(lambda: len(bot.cards("R-1")) == 2)
    bot.api("POST", "/api/cases/R-1/cancel", {})
    stray, _ = bot.cards("R-1")
    bot.click(stray, "Approve", user=ANA)
    told(bot, ANA, "withdrawn")
    eventually(lambda: not stray.buttons)


@long
def test_a_post_that_hangs_is_given_up_and_holds_up_no_other(bot, tmp_path):
    bot.slack.fail(POST, delay=3600)
    start(bot, tmp_path, "R-1")
    eventually(lambda: calls(bot, POST))
    asked(bot, tmp_path, "R-2")
    assert card_of(bot, "R-1").buttons


@pytest.mark.parametrize(
    ("spoil", "fix"),
    [("archive", "Unarchive"), pytest.param("remove_bot", "Invite the app", marks=long)],
)
def test_when_the_channel_is_the_trouble_approvers_get_the_card_by_dm(bot, tmp_path, spoil, fix):
    getattr(bot.slack, spoil)(CHANNEL)
    for name in "R-1", "R-2":
        start(bot, tmp_path, name)
        eventually(lambda name=name: len(by_dm(bot, name)) == 2)
    copies = by_dm(bot, "R-1")
    assert {copy.channel for copy in copies} == {bot.slack.dm_channel(u) for u in (ANA, BEN)}
    assert all(fix in copy.text for copy in copies)
    assert metrics(bot)["undelivered_cards"] == 2

    approve(bot, bot.slack.dms(ANA)[0], "R-1")
    for copy in copies:
        closes(copy)
    eventually(lambda: metrics(bot)["undelivered_cards"] == 1)

    bot.slack.restore(CHANNEL)
    bot.settle()
    retry_now(bot)
    [card] = eventually(lambda: [m for m in bot.slack.messages(CHANNEL) if m.buttons])
    approve(bot, card, "R-2", BEN)
    for copy in card, *by_dm(bot, "R-2"):
        closes(copy)
    assert len(by_dm(bot, "R-2")) == 2 and metrics(bot)["undelivered_cards"] == 0


@long
def test_a_channel_that_is_archived_under_a_card(bot, tmp_path):
    card = asked(bot, tmp_path, "R-1")
    bot.settle()
    bot.slack.archive(CHANNEL)
    bot.advance_clock("4h")
    copy = eventually(lambda: by_dm(bot, "R-1"))[0]
    approve(bot, copy, "R-1")
    closes(copy)
    bot.slack.restore(CHANNEL)
    bot.settle()
    retry_now(bot)
    closes(card)


@long
def test_a_revoked_token_shows_in_health_and_loses_nothing(bot, tmp_path):
    card = asked(bot, tmp_path, "R-1")
    bot.slack.revoke_token()
    start(bot, tmp_path, "R-2")
    is_down(bot, "slack")
    eventually(lambda: metrics(bot)["undelivered_cards"] == 1)
    approve(bot, card, "R-1")
    reaches(bot, "R-1", "done")
    is_down(bot, "slack")

    bot.slack.heal()
    is_down(bot)
    retry_now(bot)
    closes(card)
    assert card_of(bot, "R-2").buttons


@pytest.mark.parametrize(
    "cut",
    ["drop_sockets", *(pytest.param(f"{c}_sockets", marks=long) for c in ("silence", "refresh"))],
)
def test_a_socket_that_is_lost_shows_in_health_and_is_replaced(bot, tmp_path, cut):
    card = asked(bot, tmp_path, "R-1")
    bot.slack.fail("apps.connections.open", status=503, times=None)
    bot.run(getattr(bot.slack, cut)())
    if cut != "refresh_sockets":  # that one works on until its successor is there
        eventually(lambda: health(bot) == {"slack"}, 60)  # a ping and its pong take up to 24 s
        with pytest.raises(SandboxError, match="No bot is connected"):
            bot.click(card, "Approve", user=ANA)
    else:
        eventually(lambda: calls(bot, "apps.connections.open")[-1].error)
        bot.run(bot.slack.drop_sockets())
    bot.slack.heal()
    eventually(lambda: bot.slack.sockets, 60)
    is_down(bot)
    approve(bot, card, "R-1")
    closes(card)


@long
def test_a_socket_address_that_failed_once_is_not_tried_for_ever(bot):
    bot.slack.fail("socket", times=2)
    bot.run(bot.slack.drop_sockets())
    eventually(lambda: bot.slack.sockets)
    is_down(bot)


@long
def test_a_bot_that_starts_while_slack_is_down_catches_up(fleet, tmp_path):
    bot = fleet("graphs:graph", http=False)
    bot.slack.fail("*", status=503, times=None)
    replica = bot.launch(wait=False)
    eventually(lambda: "serving at" in replica.log, 90)
    start(bot, tmp_path, "R-1")
    reaches(bot, "R-1", "waiting")
    is_down(bot, "slack")
    bot.slack.heal()
    is_down(bot)
    approve(bot, card := card_of(bot, "R-1"), "R-1")
    closes(card)


@long
def test_a_click_for_a_question_that_this_database_lacks_changes_nothing(bot, tmp_path):
    card = asked(bot, tmp_path, "R-1")
    bot.settle()
    [approve_button, *_] = next(b for b in card.blocks if b["type"] == "actions")["elements"]
    value = approve_button["value"]
    for foreign in value.replace("R-1", "R-9"), value.replace(value.split()[2], "other-seal"):
        blocks = [
            {"type": "actions", "block_id": "b", "elements": [{**approve_button, "value": foreign}]}
        ]
        other = bot.slack.post(CHANNEL, "From another deployment", blocks)
        before = len(bot.slack.private(ANA))
        bot.click(other, "Approve", user=ANA)
        [reply] = eventually(lambda before=before: bot.slack.private(ANA)[before:])
        assert "no case R-9" in reply.text or "has changed since" in reply.text
        assert other.updates == 0
    assert bot.case("R-1")["questions"][0]["votes"] == []


@long
@pytest.mark.parametrize("fault", [{"error": "expired_trigger_id"}, {"delay": 5}], ids=str)
def test_a_form_that_does_not_open_decides_nothing_and_says_so(bot, tmp_path, fault):
    card = asked(bot, tmp_path, "R-1")
    bot.slack.fail("views.open", **fault)
    assert bot.click(card, "Reject", user=ANA).modal is None  # it raises if the ack is late
    [reply] = eventually(lambda: bot.slack.private(ANA))
    assert "try again" in reply.text.lower()
    assert bot.case("R-1")["questions"][0]["status"] == "open"
    assert bot.click(card, "Reject", user=ANA).modal


@long
def test_a_private_reply_that_hangs_does_not_hold_up_the_ack(bot, tmp_path):
    card = asked(bot, tmp_path, "R-1")
    bot.slack.fail("response_url", delay=4)
    bot.click(card, "Approve", user="U0STRANGER", settle=False)
    told(bot, "U0STRANGER", "not an approver")


@long
def test_no_link_preview_or_unsigned_request_decides(serve, tmp_path):
    bot = serve(graphs.graph, options={"http": True})
    card = asked(bot, tmp_path, "R-1")
    bot.settle()
    before = bot.case("R-1"), kinds(bot, "R-1")
    routes = [*bot.api("GET", "/openapi.json").json()["paths"], "/slack/events"]
    assert "/api/cases/{id}/decision" in routes
    for route in routes:
        path = route.replace("{id}", "R-1") + "?action=approve&expected_version=1"
        for method in "GET", "HEAD":
            for user in None, ANA:
                assert bot.api(method, path, user=user).status_code < 500

    assert bot.api("POST", "/slack/events", {"type": "block_actions"}).status_code == 401
    secret, bot.slack.signing_secret = bot.slack.signing_secret, "another app's secret"
    with pytest.raises(SandboxError, match="HTTP 401"):
        bot.click(card, "Approve", user=ANA)
    bot.settle()
    assert (bot.case("R-1"), kinds(bot, "R-1")) == before
    bot.slack.signing_secret = secret
    approve(bot, card, "R-1")
    shows(card, "Approved")
