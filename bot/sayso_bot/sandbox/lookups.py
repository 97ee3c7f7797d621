"""The Web API methods that say who and what is in the workspace."""

from typing import Any

from . import payloads
from .arguments import named_person, require_scope, required, visible_channel
from .errors import Refusal
from .model import Person
from .reading import Json
from .workspace import Workspace


def user_info(space: Workspace, args: Json) -> Json:
    return {"user": _user(space, named_person(space, args, "user"))}


def user_by_email(space: Workspace, args: Json) -> Json:
    """Find a person by e-mail address. As in Slack, a deactivated one is not found."""
    email = required(args, "email").lower()
    for person in space.people.values():
        if (person.email or "").lower() == email and not person.deleted:
            return {"user": _user(space, person)}
    raise Refusal("users_not_found")


def list_groups(space: Workspace, args: Json) -> Json:
    _check_groups_offered(space, args)
    groups = []
    for id, members in space.groups.items():
        disabled = id in space.disabled_groups
        if disabled and not _is_set(args, "include_disabled"):
            continue
        users = {"users": list(members)} if _is_set(args, "include_users") else {}
        handle = space.group_handle(id)
        groups.append(
            {"id": id, "handle": handle, "name": handle, "date_delete": int(disabled), **users}
        )
    return {"usergroups": groups}


def group_members(space: Workspace, args: Json) -> Json:
    _check_groups_offered(space, args)
    group = required(args, "usergroup")
    if group not in space.groups:
        raise Refusal("no_such_subteam")
    return {"users": list(space.groups[group])}


def channel_info(space: Workspace, args: Json) -> Json:
    return {"channel": _channel(space, _readable(space, args))}


def channel_members(space: Workspace, args: Json) -> Json:
    channel = _readable(space, args)
    return _page("members", [id for id in space.people if space.is_in(id, channel)], args)


def list_channels(space: Workspace, args: Json) -> Json:
    """Return every public channel, and on request the private ones that the app is in."""
    return _page("channels", _channels(space, args), args)


def own_channels(space: Workspace, args: Json) -> Json:
    return _page("channels", [each for each in _channels(space, args) if each["is_member"]], args)


def list_teams(space: Workspace, args: Json) -> Json:
    return _page("teams", [{"id": space.team_id, "name": "Sandbox"}], args)


def _user(space: Workspace, person: Person) -> Json:
    profile = {"real_name": person.name, "display_name": person.name, "title": person.title}
    if person.email and "users:read.email" in space.scopes:
        profile["email"] = person.email
    user: Json = {
        "id": person.id,
        "team_id": person.team_id,
        "name": payloads.handle(person),
        "real_name": person.name,
        "deleted": person.deleted,
        "is_bot": False,
        "is_restricted": False,
        "is_ultra_restricted": False,
        "tz": person.timezone,
        "profile": profile,
    }
    if space.is_outsider(person):
        user["is_stranger"] = True
    if enterprise_id := space.enterprise_of(person):
        user["enterprise_user"] = {
            "id": person.id,
            "enterprise_id": enterprise_id,
            "teams": [person.team_id],
        }
    return user


def _channel(space: Workspace, channel: str) -> Json:
    return {
        "id": channel,
        "name": space.channels.get(channel, "directmessage"),
        "is_private": channel.startswith("G"),
        "is_im": space.is_dm(channel),
        "is_member": channel not in space.left,
        "is_archived": channel in space.archived,
        "is_ext_shared": channel in space.shared,
    }


def _channels(space: Workspace, args: Json) -> list[Json]:
    _check_team(space, args)
    types = str(args.get("types", "public_channel")).split(",")
    ids: list[str] = []
    if "public_channel" in types:
        require_scope(space, "channels:read")
        ids += (id for id in space.channels if not id.startswith("G"))
    if "private_channel" in types:
        require_scope(space, "groups:read")
        ids += (id for id in space.channels if id.startswith("G") and id not in space.left)
    hidden = space.archived if _is_set(args, "exclude_archived") else ()
    return [_channel(space, id) for id in ids if id not in hidden]


def _readable(space: Workspace, args: Json) -> str:
    channel = visible_channel(space, required(args, "channel"))
    require_scope(space, {"G": "groups:read", "D": "im:read"}.get(channel[0], "channels:read"))
    return channel


def _check_groups_offered(space: Workspace, args: Json) -> None:
    if space.free_plan:
        raise Refusal("plan_upgrade_required")
    _check_team(space, args)


def _check_team(space: Workspace, args: Json) -> None:
    """Refuse a call that lacks its workspace.

    A token for a whole organisation must say which workspace it means.
    """
    if space.org_wide and args.get("team_id") != space.team_id:
        raise Refusal("team_access_not_granted" if args.get("team_id") else "missing_argument")


def _page(key: str, items: list[Any], args: Json) -> Json:
    start = int(args.get("cursor") or 0)
    end = start + min(int(args.get("limit") or 100), 1000)
    cursor = str(end) if end < len(items) else ""
    return {key: items[start:end], "response_metadata": {"next_cursor": cursor}}


def _is_set(args: Json, name: str) -> bool:
    return str(args.get(name)).lower() in ("1", "true")
