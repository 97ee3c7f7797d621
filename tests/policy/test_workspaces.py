"""Workspaces that differ from the usual one: many groups, a free plan, guests, a whole Grid."""

import asyncio

import httpx
import pytest

from sayso_bot.sandbox import Person
from tests.policy.support import GROUPS, SUPPORT, by_button
from tests.support import ANA, BEN, config, eventually, refund


def test_one_look_up_serves_two_dozen_groups(serve):
    groups = {f"S0G{n}": [f"U0P{n}"] for n in range(24)}
    bot = serve(approvers=list(groups), quorum=3, options={"groups": groups})
    refund(bot)
    bot.advance_clock("1m")
    before = len(bot.slack.calls)
    assert "R-1" in bot.command(user="U0P23").text
    assert [c.method for c in bot.slack.calls[before:] if "group" in c.method] == [
        "usergroups.list"
    ]
    assert [by_button(bot, "R-1", f"U0P{n}") for n in (0, 11, 23)] == [""] * 3


def test_a_deleted_group_and_a_free_plan_are_named_as_the_reason(serve):
    bot = serve(approvers=[SUPPORT], options={"groups": GROUPS})
    refund(bot)
    bot.slack.disabled_groups.add(SUPPORT)
    assert "deleted or disabled" in by_button(bot, "R-1", ANA)
    bot.slack.free_plan = True
    assert "paid Slack plan" in by_button(bot, "R-1", ANA)


def test_an_outsider_sees_nothing_in_home_and_covers_for_nobody(serve):
    bot = serve(approvers=["anyone"], may_cover=["anyone"])
    bot.slack.people["U0VISITOR"] = Person("U0VISITOR", "Visitor", team_id="T0PARTNER")
    refund(bot)
    home = bot.home("U0VISITOR")
    assert ("88213" in home.text, home.buttons, "88213" in bot.home(ANA).text) == (False, [], True)
    assert "no active person" in bot.command("away for 1d <@U0VISITOR>", user=ANA).text


def test_an_app_that_is_installed_for_a_whole_organisation_knows_its_workspaces(serve):
    bot = serve(options={"groups": GROUPS, "enterprise_id": "E0OURS"})
    bot.slack.org_wide = True
    bot.restart_bot(config(approvers=["@support"], channel="#g"))
    refund(bot)
    assert by_button(bot, "R-1", BEN) == ""
    assert {c.args["team_id"] for c in bot.slack.calls if c.method == "usergroups.list"} == {
        bot.slack.team_id
    }


def test_slacks_unsigned_check_of_the_certificate_is_answered(serve):
    bot = serve(options={"http": True})
    with httpx.Client(trust_env=False) as client:
        for form, status in ({"ssl_check": "1", "token": "x"}, 200), ({"command": "/a"}, 401):
            assert client.post(f"{bot.url}/slack/events", data=form).status_code == status


@pytest.mark.faults
def test_a_socket_outlasts_a_short_silence_and_a_lost_one_is_logged(serve, caplog):
    bot = serve()
    refund(bot)
    [(socket, request)] = bot.slack._link.sockets.items()

    async def fall_silent():
        request.transport.pause_reading()
        await asyncio.sleep(6)
        request.transport.resume_reading()

    bot.run(fall_silent())
    assert (by_button(bot, "R-1", ANA), list(bot.slack._link.sockets)) == ("", [socket])
    bot.run(bot.slack.drop_sockets())
    eventually(lambda: "reconnect" in caplog.text)
