"""The shapes and lengths of the Block Kit that the sandbox can draw. All else is refused."""

from .shapes import Shape, boolean, integer, many, record, string, tagged

NUMBER = r"-?([0-9]+\.?[0-9]*|\.[0-9]+)"
DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"


def _plain(longest: int) -> Shape:
    return tagged(plain_text=record({"text": string(longest)}, emoji=boolean))


def _text(longest: int) -> Shape:
    return tagged(
        plain_text=record({"text": string(longest)}, emoji=boolean),
        mrkdwn=record({"text": string(longest)}, verbatim=boolean),
    )


_ID = string(255)
_BUTTON_STYLE = string(pattern="primary|danger")
_BUTTON = record(
    {"text": _plain(75)},
    action_id=_ID,
    value=string(2000),
    url=string(3000),
    style=_BUTTON_STYLE,
    accessibility_label=string(75),
    confirm=record(
        {"title": _plain(100), "text": _text(300), "confirm": _plain(30), "deny": _plain(30)},
        style=_BUTTON_STYLE,
    ),
)

_STYLE = record(bold=boolean, italic=boolean, strike=boolean, code=boolean)
_LITERAL_LEAVES = {
    "text": record({"text": string()}, style=_STYLE),
    "link": record({"url": string(3000)}, text=string(), unsafe=boolean, style=_STYLE),
}
_LEAVES = many(
    tagged(
        **_LITERAL_LEAVES,
        user=record({"user_id": _ID}, style=_STYLE),
        usergroup=record({"usergroup_id": _ID}, style=_STYLE),
        channel=record({"channel_id": _ID}, style=_STYLE),
        broadcast=record({"range": string(pattern="here|channel|everyone")}),
        emoji=record({"name": string()}, unicode=string()),
        date=record({"timestamp": integer(0, 2**40), "format": string()}, fallback=string()),
    )
)
_RICH_SECTION = record({"elements": _LEAVES})
_RICH_PART = tagged(
    rich_text_section=_RICH_SECTION,
    rich_text_quote=record({"elements": _LEAVES}, border=integer(0, 1)),
    rich_text_preformatted=record(
        {"elements": many(tagged(**_LITERAL_LEAVES))}, border=integer(0, 1)
    ),
    rich_text_list=record(
        {
            "style": string(pattern="bullet|ordered"),
            "elements": many(tagged(rich_text_section=_RICH_SECTION)),
        },
        indent=integer(0, 8),
        border=integer(0, 1),
    ),
)

_MENU_OPTION = record({"text": _plain(75), "value": string(150)}, description=_plain(75))
_TICK_OPTION = record({"text": _text(75), "value": string(150)}, description=_text(75))
_CONTROL: dict[str, Shape] = {"action_id": _ID, "focus_on_load": boolean}
_BOX = {**_CONTROL, "placeholder": _plain(150)}
_INPUT = tagged(
    plain_text_input=record(
        **_BOX,
        initial_value=string(3000),
        multiline=boolean,
        min_length=integer(0, 3000),
        max_length=integer(1, 3000),
    ),
    number_input=record(
        {"is_decimal_allowed": boolean},
        **_BOX,
        initial_value=string(pattern=NUMBER),
        min_value=string(pattern=NUMBER),
        max_value=string(pattern=NUMBER),
    ),
    static_select=record({"options": many(_MENU_OPTION, 100)}, **_BOX, initial_option=_MENU_OPTION),
    multi_static_select=record(
        {"options": many(_MENU_OPTION, 100)},
        **_BOX,
        initial_options=many(_MENU_OPTION, 100),
        max_selected_items=integer(1, 100),
    ),
    checkboxes=record(
        {"options": many(_TICK_OPTION, 10)}, **_CONTROL, initial_options=many(_TICK_OPTION, 10)
    ),
    radio_buttons=record(
        {"options": many(_TICK_OPTION, 10)}, **_CONTROL, initial_option=_TICK_OPTION
    ),
    users_select=record(**_BOX, initial_user=string(pattern="[UW][A-Z0-9]+")),
    datepicker=record(**_BOX, initial_date=string(pattern=DATE)),
)

_RICH_TEXT = record({"elements": many(_RICH_PART)}, block_id=_ID)
_CELL = tagged(raw_text=record({"text": string()}), rich_text=_RICH_TEXT)
_COLUMN = record(align=string(pattern="left|center|right"), is_wrapped=boolean)

_BLOCK = tagged(
    header=record({"text": _plain(150)}, block_id=_ID),
    section=record(
        block_id=_ID,
        text=_text(3000),
        fields=many(_text(2000), 10),
        accessory=tagged(button=_BUTTON),
        expand=boolean,
    ),
    context=record({"elements": many(_text(3000), 10)}, block_id=_ID),
    divider=record(block_id=_ID),
    actions=record({"elements": many(tagged(button=_BUTTON), 25)}, block_id=_ID),
    rich_text=_RICH_TEXT,
    table=record(
        {"rows": many(many(_CELL, 20), 100)}, column_settings=many(_COLUMN, 20), block_id=_ID
    ),
    input=record(
        {"label": _plain(2000), "element": _INPUT},
        block_id=_ID,
        hint=_plain(2000),
        optional=boolean,
        dispatch_action=boolean,
    ),
)

_VIEW_IDS = {
    "private_metadata": string(3000, empty=True),
    "callback_id": string(255, empty=True),
    "external_id": string(255, empty=True),
}
MESSAGE_BLOCKS = many(_BLOCK, 50, empty=True)
MODAL = tagged(
    modal=record(
        {"title": _plain(24), "blocks": many(_BLOCK, 100, empty=True)},
        **_VIEW_IDS,
        submit=_plain(24),
        close=_plain(24),
        clear_on_close=boolean,
        notify_on_close=boolean,
    )
)
HOME = tagged(home=record({"blocks": many(_BLOCK, 100, empty=True)}, **_VIEW_IDS))
