"""The Web API methods, each a function from the workspace and arguments to an answer."""

from collections.abc import Callable
from typing import NamedTuple

from . import checks, lookups, payloads
from .arguments import named_person, required, visible_channel
from .errors import Refusal
from .model import BOT_ID, BOT_USER_ID, Message, View
from .reading import Json
from .workspace import Workspace

SPLIT_AT = 4_000


class Method(NamedTuple):
    run: Callable[[Workspace, Json], Json]
    scope: str | None = None
    reads_json: bool = True


def auth_test(space: Workspace, args: Json) -> Json:
    return {
        "url": space.url,
        "team": "Sandbox",
        "team_id": space.enterprise_id if space.org_wide else space.team_id,
        "user": "approvals",
        "user_id": BOT_USER_ID,
        "bot_id": BOT_ID,
        "is_enterprise_install": space.org_wide,
        **({"enterprise_id": space.enterprise_id} if space.enterprise_id else {}),
    }


def post_message(space: Workspace, args: Json) -> Json:
    channel = _writable(space, _destination(space, args))
    text, blocks = checks.message(args)
    # Slack splits a long plain message, and answers with the last piece only.
    pieces = (
        [text] if blocks else [text[at : at + SPLIT_AT] for at in range(0, len(text), SPLIT_AT)]
    )
    for piece in pieces:
        message = space.post(channel, piece, blocks, thread_ts=_thread_ts(args))
    return {"channel": channel, "ts": message.ts, "message": payloads.message(space, message)}


def post_ephemeral(space: Workspace, args: Json) -> Json:
    channel = _writable(space, _destination(space, args))
    user = named_person(space, args, "user").id
    text, blocks = checks.message(args)
    message = space.post(channel, text, blocks, thread_ts=_thread_ts(args), only_for=user)
    # The call names no interaction, so credit this person's longest unanswered one.
    waiting = [action for action in space.unacked if action.user == user]
    if waiting:
        min(waiting, key=lambda action: len(action.private)).private.append(message)
    return {"message_ts": message.ts}


def update_message(space: Workspace, args: Json) -> Json:
    message = _editable(space, args)
    message.fallback, message.blocks = checks.update(args, message.blocks)
    message.updates += 1
    return {
        "channel": message.channel,
        "ts": message.ts,
        "text": message.fallback,
        "message": payloads.message(space, message),
    }


def delete_message(space: Workspace, args: Json) -> Json:
    message = _editable(space, args)
    space.delete(message)
    return {"channel": message.channel, "ts": message.ts}


def get_permalink(space: Workspace, args: Json) -> Json:
    channel, ts = visible_channel(space, required(args, "channel")), required(args, "message_ts")
    if not space.find(channel, ts):  # a deleted message still has a link
        raise Refusal("message_not_found")
    return {
        "channel": channel,
        "permalink": f"{space.url}archives/{channel}/p{ts.replace('.', '')}",
    }


def open_view(space: Workspace, args: Json) -> Json:
    definition = checks.view(args.get("view"), "modal")
    user = _triggering_user(space, args)
    space.modals[user].clear()
    return {"view": payloads.view(space, space.push_modal(user, definition))}


def push_view(space: Workspace, args: Json) -> Json:
    definition = checks.view(args.get("view"), "modal")
    user = _triggering_user(space, args)
    if not space.modal(user):
        raise Refusal("not_found")
    return {"view": payloads.view(space, space.push_modal(user, definition))}


def update_view(space: Workspace, args: Json) -> Json:
    if external_id := args.get("external_id"):
        views = reversed(space.views.values())
        view = next((v for v in views if v.definition.get("external_id") == external_id), None)
    else:
        view = space.views.get(required(args, "view_id"))
    if not view or (view.type == "modal" and view not in space.modals[view.user]):
        raise Refusal("not_found")
    return _redraw(space, view, args)


def publish_view(space: Workspace, args: Json) -> Json:
    user = named_person(space, args, "user_id").id
    if home := space.home(user):
        return _redraw(space, home, args)
    home = space.homes[user] = space.new_view(user, checks.view(args.get("view"), "home"))
    return {"view": payloads.view(space, home)}


METHODS = {
    "auth.test": Method(auth_test),
    "chat.postMessage": Method(post_message, "chat:write"),
    "chat.postEphemeral": Method(post_ephemeral, "chat:write"),
    "chat.update": Method(update_message, "chat:write"),
    "chat.delete": Method(delete_message, "chat:write"),
    "chat.getPermalink": Method(get_permalink),
    "views.open": Method(open_view),
    "views.push": Method(push_view),
    "views.update": Method(update_view),
    "views.publish": Method(publish_view),
    "auth.teams.list": Method(lookups.list_teams, reads_json=False),
    "usergroups.list": Method(lookups.list_groups, "usergroups:read", reads_json=False),
    "usergroups.users.list": Method(lookups.group_members, "usergroups:read", reads_json=False),
    "users.info": Method(lookups.user_info, "users:read", reads_json=False),
    "users.lookupByEmail": Method(lookups.user_by_email, "users:read.email", reads_json=False),
    "users.conversations": Method(lookups.own_channels, reads_json=False),
    "conversations.info": Method(lookups.channel_info, reads_json=False),
    "conversations.list": Method(lookups.list_channels, reads_json=False),
    "conversations.members": Method(lookups.channel_members, reads_json=False),
}


def _thread_ts(args: Json) -> str | None:
    return required(args, "thread_ts") if args.get("thread_ts") else None


def _destination(space: Workspace, args: Json) -> str:
    channel = required(args, "channel")
    person = space.people.get(channel)
    return space.dm_channel(channel) if person and not person.deleted else channel


def _writable(space: Workspace, channel: str, *, if_archived: str = "is_archived") -> str:
    if visible_channel(space, channel) in space.archived:
        raise Refusal(if_archived)
    if channel in space.left:
        raise Refusal("not_in_channel")
    return channel


def _editable(space: Workspace, args: Json) -> Message:
    channel = _writable(space, required(args, "channel"), if_archived="is_inactive")
    message = space.find(channel, required(args, "ts"))
    if not message or message.deleted or message.only_for:
        raise Refusal("message_not_found")
    return message


def _triggering_user(space: Workspace, args: Json) -> str:
    action = space.interactions.get(required(args, "trigger_id"))
    if not action:
        raise Refusal("invalid_trigger_id")
    action.use_trigger()
    return action.user


def _redraw(space: Workspace, view: View, args: Json) -> Json:
    definition = checks.view(args.get("view"), view.type)
    if args.get("hash") not in (None, "", view.hash):
        raise Refusal("hash_conflict")
    view.redraw(definition)
    return {"view": payloads.view(space, view)}
