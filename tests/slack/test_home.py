"""App Home."""

from dataclasses import replace
from datetime import timedelta

import pytest
from langgraph.types import interrupt

from sayso_bot.slack import homes
from tests.policy.support import one_node, start_many
from tests.support import ANA, BEN, DANA, EVE, answer, refund


def parts(home):
    waiting, _, rest = home.text.partition("Your requests\n")
    return waiting, *rest.split("Recent decisions\n")


@pytest.mark.faults
def test_each_person_sees_their_own_and_decides_in_place(serve):
    bot = serve()
    for case_id in "R-1", "R-2", "R-3":
        refund(bot, case_id, requester=DANA)
    home = bot.home(ANA)
    assert home.buttons == ["Approve", "Edit", "Ask", "Reject"] * 3 + ["Set away"]
    bot.click(home, "Approve", user=ANA)
    answer(bot, home, "Edit", {"amount": "9000"})
    assert (bot.case("R-1")["values"]["paid"], bot.case("R-2")["values"]["paid"]) == (500_000, 9000)
    assert bot.card("R-2").buttons == []

    waiting, requests, decisions = parts(home)  # redrawn without being opened again
    assert ("R-2" in waiting, "R-3" in waiting, requests) == (False, True, "You have made none.\n")
    assert decisions.splitlines() == [
        f"✅ Approved with changes: Refund order 88213 · 9,000 KRW · R-2 · decided by <@{ANA}>",
        f"✅ Approved: Refund order 88213 · 500,000 KRW · R-1 · decided by <@{ANA}>",
    ]
    waiting, requests, _ = parts(bot.home(DANA))
    assert "Nothing waits for you" in waiting
    states = [line.partition(":")[0] for line in requests.splitlines()]
    assert states == ["🟡 Waiting for a decision", "✅ Approved with changes", "✅ Approved"]
    assert "R-" not in bot.home(EVE).text


def test_a_tab_that_has_fallen_behind_says_who_decided_and_catches_up(serve):
    bot = serve()
    refund(bot)
    home = bot.home(ANA)
    bot.advance_clock("61m")  # by now the tab is taken to be closed
    answer(bot, bot.card("R-1"), "Reject", user=BEN)
    assert f"Already decided by <@{BEN}>: reject" in bot.click(home, "Approve", user=ANA).text
    assert home.buttons == ["Set away"]


@pytest.mark.faults
def test_a_long_queue_is_cut_and_says_so(serve):
    bot = serve()
    start_many(bot, 9)
    home = bot.home(ANA)
    assert (home.buttons.count("Approve"), "More appear" in home.text) == (8, True)
    bot.click(home, "Approve", user=ANA)
    assert ("R-9 ·" in home.text, "More appear" in home.text) == (True, False)


def published(bot):
    return [call.args["user_id"] for call in bot.slack.calls if call.method == "views.publish"]


def test_a_tab_catches_up_after_an_older_drawing_has_overtaken_its_opening(serve, monkeypatch):
    bot = serve()
    bot.home(ANA)
    old = [call.args for call in bot.slack.calls if call.method == "views.publish"][-1]
    refund(bot)
    paced, races = homes.Gateway.paced, []

    async def overtaken(gateway, pool, method, args):
        await paced(gateway, pool, method, args)
        if method == "views.publish" and not races:  # what a slower job does at this moment
            races.append(await paced(gateway, pool, method, old))
            async with pool.connection() as conn:
                tab = replace(await homes.homes.tab_of(conn, ANA), drawn="the old drawing")
                await homes.homes.note_drawn(conn, tab, [ANA], [], [])

    monkeypatch.setattr(homes.Gateway, "paced", overtaken)
    assert "R-1" in bot.home(ANA).text and races


@pytest.mark.faults
def test_an_open_tab_follows_its_cases_and_no_other_is_published(serve):
    bot = serve(one_node(lambda state: {"both": [interrupt("First?"), interrupt("Second?")]}))
    mine, requester, _ = bot.home(ANA), bot.home(DANA), bot.home(EVE)
    bot.start("g", {}, id="C-1", requester=DANA)
    assert ("To decide: First?" in mine.text, "Waiting for a" in requester.text) == (True, True)
    bot.click(mine, "Approve", user=ANA)
    assert "To decide: Second?" in mine.text
    answer(bot, bot.card("C-1"), "Reject", user=BEN)
    assert ("Nothing waits" in mine.text, mine.buttons) == (True, ["Set away"])
    assert "1 approved, 1 rejected" in requester.text
    assert (published(bot).count(EVE), BEN in published(bot)) == (1, False)


@pytest.mark.faults
def test_tabs_catch_up_at_slacks_pace_and_the_last_opened_goes_first(serve, monkeypatch):
    bot = serve(approvers=[ANA, BEN, DANA, EVE])
    tabs = [bot.home(person) for person in (ANA, BEN, DANA, EVE)]
    bot.advance_clock("1m")
    monkeypatch.setattr(homes, "_BURST", timedelta(seconds=2))
    refund(bot)
    assert all("Approve" in tab.buttons for tab in tabs)
    assert published(bot)[4:] == [EVE, DANA, BEN, ANA]
    first, *_, last = [call for call in bot.slack.calls if call.method == "views.publish"][4:]
    assert last.at - first.at > 1  # two go at once, and then one a second


def test_a_tab_that_slack_refuses_holds_up_no_other_and_is_tried_again(serve):
    bot = serve()
    other, refused = bot.home(BEN), bot.home(ANA)
    bot.slack.fail("views.publish", error="internal_error", times=None)
    refund(bot)
    assert (refused.buttons, set(published(bot)[2:])) == (["Set away"], {ANA, BEN})
    bot.slack.heal()
    bot.advance_clock("5s")
    assert refused.buttons == other.buttons == ["Approve", "Edit", "Reject", "Set away"]


def test_a_failed_case_shows_what_retry_would_run_however_long_that_is(serve):
    def fails_after_two_answers(state):
        interrupt("Go on?")
        interrupt({"order": "A-17", "amount": 500, "currency": "KRW", "terms": "x" * 5000})
        raise RuntimeError("The bank is closed.")

    bot = serve(one_node(fails_after_two_answers), card={"title": "Refund {order}"})
    bot.start("g", {}, id="C-1")
    bot.click(bot.card("C-1"), "Approve", user=ANA)
    answer(bot, bot.card("C-1"), "Review")
    assert "but it failed: Refund A-17\nAmount: 500 KRW" in bot.home(ANA).text
