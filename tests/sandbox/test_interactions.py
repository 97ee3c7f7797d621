"""People act, and a real Bolt app answers, in Socket Mode and over signed HTTP."""

import asyncio

import pytest
from slack_sdk.errors import SlackApiError
from slack_sdk.webhook.async_client import AsyncWebhookClient

from sayso_bot.sandbox import SandboxError, interactions, link
from tests.sandbox.lunch import ANA, BEN, CHANNEL, FORM, VISITOR, actions, button, until


@pytest.fixture
async def idle(space, web, seen):
    """A message that has just been clicked, with the trigger id and response URL unused."""
    await web.chat_postMessage(channel=CHANNEL, text="Idle", blocks=[actions(button("Idle"))])
    message = space.messages(CHANNEL)[-1]
    await space.click(ANA, message, "Idle")
    return message


async def test_a_click_updates_the_card_and_a_copy_stays_stale(space, seen, card):
    stale = card.copy()
    await space.click(ANA, card, "Ord")
    assert seen[-1]["actions"][0]["value"] == "order-1"
    assert (card.text, card.buttons) == ("Lunch for four\nOrdered by <@U0ANA>", [])

    with pytest.raises(SandboxError, match="No button 'Order'"):
        await space.click(BEN, card, "Order")
    await space.click(BEN, stale, "Order")
    assert (card.updates, stale.updates) == (2, 0)


async def test_simultaneous_clicks_each_get_their_own_private_reply(space, seen, card):
    responses = await asyncio.gather(*(space.click(ANA, card, "Price") for _ in range(20)))
    assert [response.text for response in responses] == ["That is 36,000."] * 20
    assert (len(space.private(ANA)), space.private(BEN)) == (20, [])
    assert space.messages(CHANNEL) == [card]


async def test_a_modal_is_filled_in_by_label(space, seen, card):
    form = (await space.click(ANA, card, "Change")).modal
    assert (form.inputs["Portions"], form.inputs["Size"], form.inputs["Note"]) == (
        "4",
        "Small",
        None,
    )

    response = await space.submit(ANA, {"size": "Large", "Extras": ["Egg"], "Day": "2027-01-04"})
    state = {id: each["value"] for id, each in seen[-1]["view"]["state"]["values"].items()}
    assert response.modal is None
    assert (state["portions"]["value"], state["note"]["value"]) == ("4", None)
    assert state["size"]["selected_option"]["value"] == "large"
    assert [option["value"] for option in state["extras"]["selected_options"]] == ["egg"]
    assert state["day"]["selected_date"] == "2027-01-04"
    with pytest.raises(SandboxError, match="no open modal"):
        await space.submit(ANA)


async def test_the_client_checks_inputs_before_the_bot_sees_them(space, seen, card):
    await space.click(ANA, card, "Change")
    for label, value, complaint in [
        ("Portions", "", "required"),
        ("Portions", "many", "Enter a number"),
        ("Portions", 1.5, "whole number"),
        ("Portions", 0, "at least 1"),
        ("Note", "x" * 41, "at most 40"),
        ("Day", "2027-02-30", "valid date"),
    ]:
        assert complaint in (await space.submit(ANA, {label: value})).errors[label]
    for values, problem in [({"Colour": "red"}, "No input"), ({"Size": "Huge"}, "No option")]:
        with pytest.raises(SandboxError, match=problem):
            await space.submit(ANA, values)
    assert [payload["type"] for payload in seen] == ["block_actions"]


async def test_response_actions(space, seen, card):
    form = (await space.click(ANA, card, "Change")).modal
    refused = await space.submit(ANA, {"Portions": 13})
    assert (refused.errors, refused.modal) == ({"Portions": "Not thirteen."}, form)

    assert "Are you sure?" in (await space.submit(ANA, {"Portions": 16})).text
    space.close_modal(ANA)
    assert space.modal(ANA) is form
    assert "a party" in (await space.submit(ANA, {"Portions": 15})).text
    assert space.violations == []


async def test_acks_are_checked_too(space, seen, card):
    await space.click(ANA, card, "Change")
    with pytest.raises(SandboxError, match="not an input block"):
        await space.submit(ANA, {"Portions": 14})
    with pytest.raises(SandboxError, match="must not be empty"):
        await space.command(ANA, "broken")
    assert len(space.violations) == 2


async def test_a_command_is_answered_privately(space, seen):
    assert (await space.command(ANA)).text == "Nothing waits for you."
    assert seen[-1]["channel_name"] == "directmessage"
    response = await space.command(ANA, "환불 & more", channel=CHANNEL)
    assert (response.text, response.private[0].channel) == ("You said 환불 & more", CHANNEL)


async def test_a_click_in_the_home_tab_has_no_channel(space, seen):
    home = await space.open_home(ANA)
    assert home.text == "Hungry, <@U0ANA>?"
    assert (await space.click(ANA, home, "Change")).modal.title == "Change order"
    assert not seen[-1].keys() & {"channel", "message", "response_url"}


async def test_an_outsider_can_click_but_not_run_commands(space, seen, card):
    await space.click(VISITOR, card, "Change")
    await space.submit(VISITOR)
    click, submission = seen
    assert (click["team"]["id"], click["user"]["team_id"]) == (space.team_id, "T0ELSEWHERE")
    assert submission["team"]["id"] == "T0ELSEWHERE"
    assert submission["view"]["app_installed_team_id"] == space.team_id
    with pytest.raises(SandboxError, match="another workspace"):
        await space.command(VISITOR)


async def test_a_trigger_works_once_and_not_for_long(space, web, seen, idle, monkeypatch):
    await web.views_open(trigger_id=seen[-1]["trigger_id"], view=FORM)
    with pytest.raises(SlackApiError, match="exchanged_trigger_id"):
        await web.views_open(trigger_id=seen[-1]["trigger_id"], view=FORM)

    await space.click(ANA, idle, "Idle")
    monkeypatch.setattr(interactions, "TRIGGER_SECONDS", 0)
    with pytest.raises(SlackApiError, match="expired_trigger_id"):
        await web.views_open(trigger_id=seen[-1]["trigger_id"], view=FORM)


async def test_a_response_url_overwrites_by_default_and_works_five_times(seen, idle):
    hook = AsyncWebhookClient(seen[-1]["response_url"])
    statuses = [(await hook.send(text=f"Use {use}")).status_code for use in range(1, 7)]
    assert (statuses, idle.text) == ([200] * 5 + [404], "Use 5")


@pytest.mark.parametrize("seen", ["socket"], indirect=True)
async def test_a_missing_ack_is_an_error(space, web, seen, monkeypatch):
    monkeypatch.setattr(link, "ACK_SECONDS", 0.05)
    await web.chat_postMessage(channel=CHANNEL, text="?", blocks=[actions(button("Unheard"))])
    with pytest.raises(SandboxError, match="no ack"):
        await space.click(ANA, space.messages(CHANNEL)[0], "Unheard")


@pytest.mark.parametrize("seen", ["socket"], indirect=True)
async def test_the_bot_comes_back_after_a_dropped_socket(space, seen):
    await space.drop_sockets()
    assert space.sockets == 0
    await until(lambda: space.sockets)
    assert (await space.command(ANA)).private


@pytest.mark.parametrize("seen", ["http"], indirect=True)
async def test_requests_are_really_signed(space, seen):
    space.signing_secret = "another"
    with pytest.raises(SandboxError, match="HTTP 401"):
        await space.command(ANA)


async def test_without_a_bot_nothing_can_be_clicked(space, card):
    with pytest.raises(SandboxError, match="No bot is connected"):
        await space.click(ANA, card, "Order")
