"""The JSON that Slack sends to an app."""

import re
import secrets

from .interactions import Interaction
from .model import APP_ID, BOT_ID, BOT_USER_ID, Message, Person, View
from .reading import Json
from .workspace import Workspace

COMMAND = "/approvals"
_LEGACY_TOKEN = "sandbox-verification-token"


def message(space: Workspace, posted: Message) -> Json:
    return {
        "type": "message",
        "user": BOT_USER_ID,
        "bot_id": BOT_ID,
        "app_id": APP_ID,
        "team": space.team_id,
        "ts": posted.ts,
        "text": posted.fallback,
        **({"blocks": posted.blocks} if posted.blocks else {}),
        **({"thread_ts": posted.thread_ts} if posted.thread_ts else {}),
    }


def view(space: Workspace, shown: View, state: Json | None = None) -> Json:
    person = space.people.get(shown.user)
    return {
        "private_metadata": "",
        "callback_id": "",
        "external_id": "",
        **shown.definition,
        "id": shown.id,
        "hash": shown.hash,
        "state": {"values": state or {}},
        "root_view_id": shown.root_id,
        "previous_view_id": shown.previous_id,
        "team_id": person.team_id if person else space.team_id,
        "app_installed_team_id": space.team_id,
        "app_id": APP_ID,
        "bot_id": BOT_ID,
    }


def block_actions(
    space: Workspace, action: Interaction, where: Message | View, block_id: str, button: Json
) -> Json:
    pressed: Json = {
        **{key: button[key] for key in ("action_id", "text", "value", "style") if key in button},
        "type": "button",
        "block_id": block_id,
        "action_ts": space.next_ts(),
    }
    person = space.people[action.user]
    if isinstance(where, View):
        origin: Json = {
            "container": {"type": "view", "view_id": where.id},
            "view": view(space, where),
        }
        team_id = person.team_id
    else:
        origin = _message_origin(space, action, where)
        team_id = space.team_id  # even for an outsider: only `user.team_id` gives them away
    return {**_interaction(space, action, "block_actions", team_id), **origin, "actions": [pressed]}


def view_submission(space: Workspace, action: Interaction, shown: View, state: Json) -> Json:
    team_id = space.people[action.user].team_id
    return {
        **_interaction(space, action, "view_submission", team_id),
        "view": view(space, shown, state),
        "response_urls": [],
    }


def slash_command(space: Workspace, action: Interaction, channel: str, text: str) -> Json:
    enterprise = {"enterprise_id": space.enterprise_id, "enterprise_name": "Sandbox"}
    return {
        "token": _LEGACY_TOKEN,
        "api_app_id": APP_ID,
        "team_id": space.team_id,
        "team_domain": "sandbox",
        **(enterprise if space.enterprise_id else {}),
        "is_enterprise_install": "false",
        "channel_id": channel,
        "channel_name": space.channels.get(channel, "directmessage"),
        "user_id": action.user,
        "user_name": handle(space.people[action.user]),
        "command": COMMAND,
        "text": _with_mentions(space, text),
        "response_url": _response_url(space, action),
        "trigger_id": action.id,
    }


def app_home_opened(space: Workspace, user: str) -> Json:
    home = space.home(user)
    return {
        "type": "event_callback",
        "token": _LEGACY_TOKEN,
        "team_id": space.team_id,
        "api_app_id": APP_ID,
        "event_id": f"Ev{secrets.token_hex(5).upper()}",
        "event_time": int(space.now().timestamp()),
        "is_ext_shared_channel": False,
        "authorizations": [
            {
                "enterprise_id": space.enterprise_id,
                "team_id": space.team_id,
                "user_id": BOT_USER_ID,
                "is_bot": True,
                "is_enterprise_install": False,
            }
        ],
        "event": {
            "type": "app_home_opened",
            "user": user,
            "channel": space.dm_channel(user),
            "tab": "home",
            "event_ts": space.next_ts(),
            **({"view": view(space, home)} if home else {}),
        },
    }


def handle(person: Person) -> str:
    return person.name.lower().replace(" ", ".")


def _with_mentions(space: Workspace, text: str) -> str:
    """Return a command's text as Slack sends it: each @name that it knows carries its id."""
    tokens = {handle(person): f"@{person.id}" for person in space.people.values()}
    tokens |= {space.group_handle(group): f"!subteam^{group}" for group in space.groups}

    def escaped(typed: re.Match[str]) -> str:
        name = typed[1].lower()
        return f"<{tokens[name]}|{name}>" if name in tokens else typed[0]

    return re.sub(r"(?<!\S)@([\w.-]*\w)", escaped, text)


def _interaction(space: Workspace, action: Interaction, kind: str, team_id: str) -> Json:
    person = space.people[action.user]
    name = handle(person)
    enterprise_id = space.enterprise_id if team_id == space.team_id else person.enterprise_id
    return {
        "type": kind,
        "token": _LEGACY_TOKEN,
        "api_app_id": APP_ID,
        "user": {"id": person.id, "username": name, "name": name, "team_id": person.team_id},
        "team": {"id": team_id, "domain": "sandbox" if team_id == space.team_id else "elsewhere"},
        "enterprise": {"id": enterprise_id, "name": "Sandbox"} if enterprise_id else None,
        "is_enterprise_install": False,
        "trigger_id": action.id,
    }


def _message_origin(space: Workspace, action: Interaction, where: Message) -> Json:
    return {
        "container": {
            "type": "message",
            "message_ts": where.ts,
            "channel_id": where.channel,
            "is_ephemeral": where.only_for is not None,
            **({"thread_ts": where.thread_ts} if where.thread_ts else {}),
        },
        "channel": {
            "id": where.channel,
            "name": space.channels.get(where.channel, "directmessage"),
        },
        **({} if where.only_for else {"message": message(space, where)}),
        "state": {"values": {}},
        "response_url": _response_url(space, action),
    }


def _response_url(space: Workspace, action: Interaction) -> str:
    return f"{space.url}respond/{action.id}"
