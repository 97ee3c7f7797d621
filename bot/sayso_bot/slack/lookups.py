"""Asks Slack who and what is in the workspace. `directory.py` keeps the answers for a while."""

import difflib
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import Any

from sayso_bot.cases.directory import Profile
from sayso_bot.rules.errors import UnknownName
from sayso_bot.rules.names import is_email
from sayso_bot.slack.gateway import Gateway, SlackFault, Workspace

Json = dict[str, Any]
Call = Callable[[str, Json], Awaitable[Any]]

FREE_PLAN = "plan_upgrade_required"
_PAGE = 999  # the most that every list takes
_SCOPES = {"@": "usergroups:read", "#": "channels:read"}


@dataclass(frozen=True)
class Group:
    id: str
    handle: str
    members: frozenset[str]
    disabled: bool


class Lookups:
    """Looks up people, groups and channels in Slack.

    Every method raises SlackFault if Slack refuses or does not answer.
    """

    def __init__(self, gateway: Gateway, call: Call | None = None) -> None:
        """`call` replaces the gateway's plain call, for one that shares Slack's rate limits."""
        self._gateway = gateway
        self._call: Call = call or (lambda method, args: gateway.call(method, **args))

    async def groups(self) -> dict[str, Group]:
        """List every user group with its members.

        It takes one call, since Slack allows only 20 a minute.
        """
        args = {"include_users": "true", "include_disabled": "true"}
        return {
            each["id"]: Group(
                each["id"],
                str(each.get("handle") or "").lower(),
                frozenset(each.get("users") or ()),
                disabled=bool(each.get("date_delete")),
            )
            for each in await self._in_each_team("usergroups.list", "usergroups", args)
        }

    async def channel_members(self, channel: str) -> frozenset[str]:
        args = {"channel": channel, "limit": _PAGE}
        return frozenset(await self._pages("conversations.members", "members", args))

    async def user(self, person: str) -> Json:
        user: Json = (await self._call("users.info", {"user": person}))["user"]
        return user

    async def profile(self, person: str) -> Profile:
        try:
            user = await self.user(person)
        except SlackFault as fault:
            if fault.error != "user_not_found":
                raise
            return Profile(person, None, None, can_decide=False)
        details = user.get("profile") or {}
        name = name_of(user) or person
        barred = why_barred(user, await self._gateway.workspace())
        return Profile(name, details.get("email"), user.get("tz"), can_decide=not barred)

    async def id_of(self, name: str) -> str:
        """Return the id behind an e-mail address, `@group` or `#channel`. May raise UnknownName."""
        try:
            if is_email(name):
                return str((await self._call("users.lookupByEmail", {"email": name}))["user"]["id"])
            return await (self._group_id(name) if name[0] == "@" else self._channel_id(name))
        except SlackFault as fault:
            scope = _SCOPES.get(name[0], "users:read.email")
            causes = {
                "users_not_found": "nobody who is active in Slack has this address. Check it",
                "missing_scope": f"to look this up, the app needs the scope {scope}. "
                "Add it and reinstall the app, or use the id",
                "enterprise_is_restricted": "Slack does not let the app look this up. Use the id",
                FREE_PLAN: "user groups need a paid Slack plan. List the people instead",
            }
            if fault.error not in causes:
                raise
            raise UnknownName(f"{name}: {causes[fault.error]}.") from None

    async def _group_id(self, name: str) -> str:
        groups = [group for group in (await self.groups()).values() if not group.disabled]
        handles = {group.id: f"@{group.handle}" for group in groups}
        return _only(name, handles, "user group", "For one person, use their e-mail address.")

    async def _channel_id(self, name: str) -> str:
        """Find a channel's id by its name.

        The app's own channels come first: it has to be in one, and that list is short.
        """
        scopes = (await self._gateway.workspace()).scopes
        sees_private = scopes is None or "groups:read" in scopes
        types = "public_channel,private_channel" if sees_private else "public_channel"
        names: dict[str, str] = {}
        for method in "users.conversations", "conversations.list":
            found = await self._in_each_team(method, "channels", {"types": types, "limit": _PAGE})
            names |= {each["id"]: f"#{each['name'].lower()}" for each in found}
            if name in names.values():
                break
        fix = "invite the app there" if sees_private else "use its id"
        return _only(name, names, "channel", f"If it is private, {fix}.")

    async def _in_each_team(self, method: str, key: str, args: Json) -> list[Any]:
        """Gather a list from every workspace.

        On an Enterprise Grid, a list is of one workspace, which the call must name.
        """
        workspace = await self._gateway.workspace()
        if not workspace.enterprise:
            return await self._pages(method, key, args)
        items = []
        for team in workspace.teams:
            items += await self._pages(method, key, {**args, "team_id": team})
        return items

    async def _pages(self, method: str, key: str, args: Json) -> list[Any]:
        items: list[Any] = []
        while True:
            page = await self._call(method, args)
            items += page[key]
            if not (cursor := (page.get("response_metadata") or {}).get("next_cursor")):
                return items
            args = {**args, "cursor": cursor}


def name_of(user: Json) -> str | None:
    details = user.get("profile") or {}
    name: str | None = user.get("real_name") or details.get("real_name") or user.get("name")
    return name


def why_barred(user: Json, workspace: Workspace) -> str | None:
    """Say why this user can never decide, in words that follow "is". Return None if they can."""
    enterprise = (user.get("enterprise_user") or {}).get("enterprise_id")
    in_our_grid = enterprise is not None and enterprise == workspace.enterprise
    bars = {
        "deactivated": user.get("deleted"),
        "a bot": user.get("is_bot"),
        "outside your organisation": user.get("team_id") not in workspace.teams and not in_our_grid,
    }
    return next((words for words, holds in bars.items() if holds), None)


def _only(name: str, names: dict[str, str], kind: str, hint: str) -> str:
    """Return the one id that has this name. `names` maps each id to its name."""
    ids = [id for id, its_name in names.items() if its_name == name]
    if len(ids) > 1:
        raise UnknownName(f"{name}: several {kind}s have this name. Use an id: {', '.join(ids)}.")
    if not ids:
        advice = _suggestion(name, names.values()) or hint
        raise UnknownName(f"{name}: Slack has no such {kind}. {advice}")
    return ids[0]


def _suggestion(name: str, known: Collection[str]) -> str | None:
    close = difflib.get_close_matches(name, known, n=1, cutoff=0.8)
    return f"Did you mean {close[0]}?" if close else None
