"""What Slack would refuse, the sandbox refuses, and says why."""

import pytest
from slack_sdk.errors import SlackApiError

from sayso_bot.sandbox import checks
from sayso_bot.sandbox.errors import Violation
from tests.sandbox.lunch import (
    CHANNEL,
    actions,
    button,
    field,
    literal,
    modal,
    options,
    plain,
    section,
)

BAD_MESSAGES = {
    "51 items": [section("x")] * 51,
    "3001 characters": [section("x" * 3001)],
    "11 items": [{"type": "section", "fields": [plain("x")] * 11}],
    "2001 characters": [{"type": "section", "fields": [plain("x" * 2001)]}],
    "151 characters": [{"type": "header", "text": plain("x" * 151)}],
    "76 characters": [actions(button("x" * 76))],
    "has type 'mrkdwn'": [{"type": "header", "text": {"type": "mrkdwn", "text": "x"}}],
    "has type 'alert'": [{"type": "alert"}],
    "needs text or fields": [{"type": "section"}],
    "text must not be empty": [literal("")],
    "elements must not be empty": [actions()],
    "value must not be empty": [actions(button("Go", value=""))],
    "does not match primary": [actions(button("Go", style="default"))],
    "unknown key 'colour'": [section("x", colour="red")],
    "unknown key 'verbatim'": [{"type": "section", "text": {**plain("x"), "verbatim": True}}],
    "repeats the block_id": [section("x", block_id="a"), section("y", block_id="a")],
    "repeats the action_id": [actions(button("Go"), button("Go"))],
    "only modals allow": [field("N", "number_input", is_decimal_allowed=True)],
    "msg_blocks_too_long": [literal("x" * 11_001)],
    "no_text": [],
}


def form(*blocks):
    return modal(*blocks, submit=plain("Save"))


BAD_MODALS = {
    "25 characters": modal(title=plain("x" * 25)),
    "101 items": modal(*[section("x")] * 101),
    "no submit": modal(field("A", "plain_text_input")),
    "private_metadata has 3001": modal(private_metadata="x" * 3001),
    "initial_value has 3001": form(field("A", "plain_text_input", initial_value="x" * 3001)),
    "from 1 to 3000": form(field("A", "plain_text_input", max_length=3001)),
    "lacks 'is_decimal_allowed'": form(field("A", "number_input")),
    "must be a string": form(field("A", "number_input", is_decimal_allowed=True, min_value=1)),
    "11 items": form(field("A", "checkboxes", options=options(*"abcdefghijk"))),
    "not among its options": form(
        field("A", "static_select", options=options("a"), initial_option=options("b")[0])
    ),
    "view_too_large": modal(*[section("x" * 3000)] * 90),
}


@pytest.mark.parametrize("reason", BAD_MESSAGES)
def test_bad_messages(reason):
    with pytest.raises(Violation, match=reason):
        checks.message({"blocks": BAD_MESSAGES[reason]})


@pytest.mark.parametrize("reason", BAD_MODALS)
def test_bad_modals(reason):
    with pytest.raises(Violation, match=reason):
        checks.view(BAD_MODALS[reason], "modal")


def test_a_message_right_at_the_limits_passes():
    blocks = [section("한" * 3000), literal("x" * 8000), *({"type": "divider"} for _ in range(48))]
    assert len(checks.message({"blocks": blocks})[1]) == 50


async def test_refused_updates_are_recorded_and_change_nothing(space, web):
    ts = (await web.chat_postMessage(channel=CHANNEL, text="x", blocks=[literal("First")]))["ts"]
    with pytest.raises(SlackApiError, match="msg_too_long"):
        await web.chat_update(channel=CHANNEL, ts=ts, text="한" * 1334, blocks=[literal("Next")])
    with pytest.raises(SlackApiError, match="block_mismatch"):
        await web.chat_update(channel=CHANNEL, ts=ts, text="x", blocks=[section("Next")])
    assert space.messages(CHANNEL)[0].text == "First"
    assert "4002 bytes" in space.violations[0]
    assert len(space.violations) == 2
