"""The Web API, through Slack's own client."""

from datetime import UTC, datetime

import aiohttp
import pytest
from slack_sdk.errors import SlackApiError

from sayso_bot.sandbox import Person, Sandbox
from sayso_bot.sandbox.rates import Rates
from tests.sandbox.lunch import ANA, BEN, CHANNEL, VISITOR, client_for, literal, section


async def refusal(call):
    with pytest.raises(SlackApiError) as caught:
        await call
    return caught.value.response


async def error(call):
    return (await refusal(call))["error"]


async def test_tokens_are_checked(space, web):
    assert (await web.auth_test())["url"] == space.url
    assert await error(client_for(space, "xoxb-wrong").auth_test()) == "invalid_auth"
    assert await error(client_for(space, space.app_token).auth_test()) == "not_allowed_token_type"
    wrong_kind = web.apps_connections_open(app_token=space.bot_token)
    assert await error(wrong_kind) == "not_allowed_token_type"
    space.revoke_token()
    assert await error(web.auth_test()) == "token_revoked"
    space.heal()
    assert (await web.auth_test())["ok"]


async def test_scopes_are_listed_and_needed(space, web):
    assert (await web.usergroups_users_list(usergroup="S0COOKS"))["users"] == [ANA]
    assert await error(web.usergroups_users_list(usergroup="S0NONE")) == "no_such_subteam"
    space.scopes.remove("usergroups:read")
    response = await refusal(web.usergroups_users_list(usergroup="S0COOKS"))
    assert (response["error"], response["needed"]) == ("missing_scope", "usergroups:read")
    assert set(response.headers["x-oauth-scopes"].split(",")) == space.scopes


async def test_a_dm_is_updated_by_its_own_channel_id(space, web):
    posted = await web.chat_postMessage(channel=ANA, text="Hello")
    assert await error(web.chat_update(channel=ANA, ts=posted["ts"], text="x")) == (
        "channel_not_found"
    )
    await web.chat_update(channel=posted["channel"], ts=posted["ts"], text="Hello again")
    assert [message.text for message in space.dms(ANA)] == ["Hello again"]


async def test_an_ephemeral_message_is_for_one_person(space, web):
    await web.chat_postEphemeral(channel=CHANNEL, user=ANA, text="Psst")
    assert [message.text for message in space.private(ANA)] == ["Psst"]
    assert space.private(BEN) == space.messages(CHANNEL) == []


async def test_an_update_without_blocks_removes_them(web, card):
    await web.chat_update(channel=CHANNEL, ts=card.ts, text="Gone")
    assert (card.text, card.blocks) == ("Gone", [])


async def test_a_reply_to_a_deleted_card_lands_in_the_channel(space, web, card):
    space.delete(card)
    posted = await web.chat_postMessage(channel=CHANNEL, thread_ts=card.ts, text="Still there?")
    assert "thread_ts" not in posted["message"]
    assert [message.text for message in space.messages(CHANNEL)] == ["Still there?"]
    assert await error(web.chat_update(channel=CHANNEL, ts=card.ts, text="x")) == (
        "message_not_found"
    )
    assert (await web.chat_getPermalink(channel=CHANNEL, message_ts=card.ts))["ok"]


async def test_a_thread_outlives_its_deleted_card(space, web, card):
    await web.chat_postMessage(channel=CHANNEL, thread_ts=card.ts, text="One")
    await web.chat_delete(channel=CHANNEL, ts=card.ts)
    await web.chat_postMessage(channel=CHANNEL, thread_ts=card.ts, text="Two")
    assert [reply.text for reply in space.replies(card)] == ["One", "Two"]


async def test_channel_trouble(space, web):
    assert await error(web.chat_postMessage(channel="#lunch", text="x")) == "channel_not_found"
    space.remove_bot(CHANNEL)
    assert await error(web.chat_postMessage(channel=CHANNEL, text="x")) == "not_in_channel"
    space.archive(CHANNEL)
    assert await error(web.chat_postMessage(channel=CHANNEL, text="x")) == "is_archived"
    info = (await web.conversations_info(channel=CHANNEL))["channel"]
    assert (info["is_member"], info["is_archived"]) == (False, True)
    space.restore(CHANNEL)
    assert (await web.chat_postMessage(channel=CHANNEL, text="x"))["ok"]


async def test_a_stale_hash_is_refused(web):
    home = {"type": "home", "blocks": [section("Hello")]}
    stale = (await web.views_publish(user_id=ANA, view=home))["view"]["hash"]
    await web.views_publish(user_id=ANA, view=home, hash=stale)
    assert await error(web.views_publish(user_id=ANA, view=home, hash=stale)) == "hash_conflict"


async def test_grid_colleagues_share_an_enterprise():
    people = [
        Person(ANA, "Ana"),
        Person(BEN, "Ben", team_id="T0SIBLING", enterprise_id="E0GRID"),
        Person(VISITOR, "Vic", team_id="T0ELSEWHERE"),
    ]
    async with Sandbox(people, enterprise_id="E0GRID") as space:
        users = [(await client_for(space).users_info(user=each.id))["user"] for each in people]
    enterprises = [user.get("enterprise_user", {}).get("enterprise_id") for user in users]
    assert enterprises == ["E0GRID", "E0GRID", None]


async def test_timestamps_follow_the_clock_and_never_repeat():
    async with Sandbox([Person(ANA, "Ana")], now=lambda: datetime(2027, 1, 4, tzinfo=UTC)) as space:
        for _ in range(2):
            await client_for(space).chat_postMessage(channel=ANA, text="Hello")
    assert [each.ts for each in space.dms(ANA)] == ["1799020800.000000", "1799020800.000001"]


async def test_text_is_what_a_reader_sees(space, web):
    blocks = [
        section("*Bold* `a_b_c *d*` snake_case_name &lt;@U0BEN&gt; <@U0ANA> @here"),
        section("<https://example.com|Link> <!date^1799020800^{time}|noon> <!subteam^S0COOKS>"),
        literal("*kept* &amp; <!channel>"),
    ]
    await web.chat_postMessage(channel=CHANNEL, text="Fallback", blocks=blocks)
    [message] = space.messages(CHANNEL)
    assert message.text.splitlines() == [
        "Bold a_b_c *d* snake_case_name <@U0BEN> <@U0ANA> @here",
        "Link noon <!subteam^S0COOKS>",
        "*kept* &amp; <!channel>",
    ]
    assert message.mentions == {ANA, "S0COOKS"}


async def test_ordered_faults_come_in_turn(space, web):
    space.fail("chat.postMessage", retry_after=7)
    space.fail("chat.postMessage", status=503)
    space.fail("chat.postMessage", error="fatal_error")
    space.fail("chat.postMessage", lose_reply=True)

    limited = await refusal(web.chat_postMessage(channel=CHANNEL, text="1"))
    assert (limited.status_code, limited.headers["Retry-After"]) == (429, "7")
    assert (await refusal(web.chat_postMessage(channel=CHANNEL, text="2"))).status_code == 503
    assert await error(web.chat_postMessage(channel=CHANNEL, text="3")) == "fatal_error"
    with pytest.raises(aiohttp.ClientConnectionError):
        await web.chat_postMessage(channel=CHANNEL, text="4")
    await web.chat_postMessage(channel=CHANNEL, text="5")

    assert [message.text for message in space.messages(CHANNEL)] == ["4", "5"]
    errors = [call.error for call in space.calls]
    assert errors == ["ratelimited", "http_503", "fatal_error", None, None]


async def test_a_lasting_fault_can_keep_to_one_channel(space, web):
    space.fail("chat.postMessage", error="restricted_action", channel=CHANNEL, times=None)
    for _ in range(3):
        assert await error(web.chat_postMessage(channel=CHANNEL, text="x")) == "restricted_action"
    await web.chat_postMessage(channel=ANA, text="x")
    space.heal()
    assert (await web.chat_postMessage(channel=CHANNEL, text="x"))["ok"]


async def test_a_burst_meets_the_rate_limit():
    async with Sandbox(channels={CHANNEL: "lunch"}, rate_limits=True, rate_scale=0.001) as space:
        web = client_for(space)
        for _ in range(3):
            await web.chat_postMessage(channel=CHANNEL, text="x")
        limited = await refusal(web.chat_postMessage(channel=CHANNEL, text="x"))
    assert (limited.status_code, limited.headers["Retry-After"]) == (429, "3000")


@pytest.mark.parametrize("scale", [1, 10])
def test_rates_are_per_method_and_per_channel(scale):
    rates = Rates(scale)
    assert [rates.retry_after("chat.update", "C1", 0) for _ in range(51)][-2:] == [None, 60 / scale]
    assert rates.retry_after("chat.update", "C1", 60 / scale) is None
    assert [rates.retry_after("chat.postMessage", "C1", 0) for _ in range(4)][-1] == 3 / scale
    assert rates.retry_after("chat.postMessage", "C2", 0) is None


async def test_the_eleventh_socket_is_turned_away_and_pings_are_answered(space, web):
    async with aiohttp.ClientSession() as session:
        sockets, greetings = [], []
        for _ in range(11):
            url = (await web.apps_connections_open(app_token=space.app_token))["url"]
            sockets.append(await session.ws_connect(url, autoping=False))
            greetings.append(await sockets[-1].receive_json())
        assert [each["type"] for each in greetings] == ["hello"] * 10 + ["disconnect"]
        await sockets[0].ping(b"there?")
        pong = await sockets[0].receive()
        assert (pong.type, pong.data) == (aiohttp.WSMsgType.PONG, b"there?")
