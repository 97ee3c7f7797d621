"""Being away: the setting in Home, its form, and the answers to `/approvals away` and `back`."""

from collections.abc import Sequence
from datetime import date

from sayso_bot.cases.absences import Receipt
from sayso_bot.rules.absences import Absence, Wish
from sayso_bot.slack.views import inputs
from sayso_bot.slack.views.blocks import (
    Block,
    Message,
    actions,
    button,
    context,
    header,
    message,
    plain_text,
    section,
    when,
)

AWAY, BACK = "away", "back"
_MOST_COVERED = 10
_EFFECT = (
    "While you are away you get no reminders. Your cover is asked in your place where a "
    "workflow allows that, except on requests that either of you made."
)


def in_home(person: str, absences: Sequence[Absence]) -> list[Block]:
    """Make the part of Home that says who is away.

    `absences` are this person's own, and those that name them as cover.
    """
    own = next((absence for absence in absences if absence.person == person), None)
    lines = [_standing(own) if own else "You are not away."]
    covered = [absence for absence in absences if absence is not own][:_MOST_COVERED]
    lines += [f"You cover for <@{each.person}> until {when(each.until)}." for each in covered]
    buttons = [button("Change", AWAY, AWAY), button("I am back", BACK, BACK)]
    return [
        header("Away"),
        section("\n".join(lines)),
        actions(*(buttons if own else [button("Set away", AWAY, AWAY)])),
    ]


def form(last_day: date, cover: str | None) -> Block:
    day = {"type": "datepicker", "initial_date": last_day.isoformat()}
    person = {"type": "users_select", **({"initial_user": cover} if cover else {})}
    return {
        "type": "modal",
        "callback_id": AWAY,
        "title": plain_text("Away"),
        "submit": plain_text("Save"),
        "close": plain_text("Go back"),
        "blocks": [
            inputs.block("until", "Until", day, optional=False, hint="Your last day away."),
            inputs.block("cover", "Cover", person, optional=True),
            context(_EFFECT),
        ],
    }


def wish_of(view: Block) -> Wish:
    state = {name: inner["value"] for name, inner in view["state"]["values"].items()}
    return Wish(
        date.fromisoformat(state["until"]["selected_date"]), state["cover"].get("selected_user")
    )


def receipt(stored: Receipt) -> Message:
    ending = "Type `/approvals back` to end it sooner."
    return message("You are away", [section(_explained(stored)), context(f"{_EFFECT} {ending}")])


def saved_with_warnings(stored: Receipt) -> Block:
    title, close = plain_text("Saved"), plain_text("Close")
    return {
        "type": "modal",
        "title": title,
        "close": close,
        "blocks": [section(_explained(stored))],
    }


def back(*, was_away: bool) -> Message:
    text = "Welcome back. You are asked and reminded again." if was_away else "You were not away."
    return message(text, [section(text)])


def _standing(absence: Absence) -> str:
    cover = f"<@{absence.cover}> covers for you" if absence.cover else "Nobody covers for you"
    return f"*You are away* until {when(absence.until)}. {cover}."


def _explained(stored: Receipt) -> str:
    lines, cover = [_standing(stored.absence)], stored.absence.cover
    if stored.uncovered:
        graphs = ", ".join(f"`{name}`" for name in stored.uncovered[:10])
        why = "`may_cover` does not list them"
        lines.append(f"*But <@{cover}> cannot decide for you in {graphs}*: {why}.")
    if stored.cover_is_away:
        lines.append(f"*But <@{cover}> is away too*, and cover is not passed on.")
    return "\n".join(lines)
