"""Whom the sandbox notifies, and its look-ups of people, groups and channels."""

from sayso_bot.sandbox import Person
from tests.sandbox.lunch import ANA, BEN, CHANNEL, literal, section
from tests.sandbox.test_web_api import error


async def test_only_a_dm_or_a_new_mention_in_ones_channel_notifies(space, web):
    async def post(text, channel=CHANNEL, **args):
        return await web.chat_postMessage(channel=channel, text="x", blocks=[section(text)], **args)

    def heard(user):
        return [message.ts for message in space.notifications(user)]

    space.leave(CHANNEL, BEN)
    both = await post(f"<@{ANA}> <@{BEN}>")
    quiet = await post("Nobody")
    await web.chat_update(channel=CHANNEL, ts=quiet["ts"], text="x", blocks=[section(f"<@{ANA}>")])
    await web.chat_postMessage(channel=CHANNEL, text="x", blocks=[literal(f"<@{ANA}>")])
    await web.chat_postEphemeral(channel=CHANNEL, user=ANA, text=f"<@{ANA}>")
    group = await post("<!subteam^S0COOKS>", thread_ts=quiet["ts"])
    direct = await post("Hello", BEN)
    await post("Unnamed, in a thread", BEN, thread_ts=direct["ts"])
    assert (heard(ANA), heard(BEN)) == ([both["ts"], group["ts"]], [direct["ts"]])

    space.join(CHANNEL, BEN)
    assert (await post(f"<@{BEN}>"))["ts"] == heard(BEN)[-1]


async def test_an_address_finds_an_active_person_and_needs_its_scope(space, web):
    space.people[ANA] = Person(ANA, "Ana", email="Ana@example.com")
    space.people[BEN] = Person(BEN, "Ben", email="ben@example.com", deleted=True)
    assert (await web.users_lookupByEmail(email="ana@example.com"))["user"]["id"] == ANA
    assert await error(web.users_lookupByEmail(email="ben@example.com")) == "users_not_found"
    space.scopes.remove("users:read.email")
    assert await error(web.users_lookupByEmail(email="ana@example.com")) == "missing_scope"
    assert "email" not in (await web.users_info(user=ANA))["user"]["profile"]


async def test_lists_come_in_pages_and_leave_out_what_was_not_asked_for(space, web):
    space.channels["G0SECRET"] = "secret"
    space.leave(CHANNEL, ANA)
    pages = [
        page["members"] async for page in await web.conversations_members(channel=CHANNEL, limit=1)
    ]
    assert pages == [[person] for person in space.people if person != ANA]
    assert [each["id"] for each in (await web.conversations_list())["channels"]] == [CHANNEL]
    space.remove_bot(CHANNEL)
    own = await web.users_conversations(types="public_channel,private_channel")
    assert [each["name"] for each in own["channels"]] == ["secret"]

    [cooks] = (await web.usergroups_list(include_users=True))["usergroups"]
    assert (cooks["handle"], cooks["users"]) == ("cooks", [ANA])
    space.disabled_groups.add("S0COOKS")
    assert (await web.usergroups_list())["usergroups"] == []
    space.free_plan = True
    assert await error(web.usergroups_list()) == "plan_upgrade_required"
