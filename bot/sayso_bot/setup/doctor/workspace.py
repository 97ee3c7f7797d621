"""Checks of the Slack app, and of the channels and people that sayso.toml names."""

from collections.abc import AsyncIterator, Iterator, Mapping

from sayso_bot import settings
from sayso_bot.config import GraphConfig
from sayso_bot.rules.durations import counted
from sayso_bot.rules.errors import SetupError
from sayso_bot.rules.ids import ANYONE, is_group
from sayso_bot.rules.seats import Seats, unfilled
from sayso_bot.setup.doctor.finding import Finding
from sayso_bot.slack.connection import check_tokens
from sayso_bot.slack.gateway import CHANNEL_FIXES, Gateway, SlackFault, Workspace

Sections = Mapping[str, GraphConfig]
_ADD_SCOPE = "Add it under OAuth & Permissions, and reinstall the app."
_FIXES = {
    **CHANNEL_FIXES,
    "user_not_found": "Use Copy member ID in the person's profile.",
    "no_such_subteam": "Use the group's id (S…), from its page under People.",
    "plan_upgrade_required": "User groups need a paid plan. List the people instead.",
}


async def check_slack(sections: Sections) -> AsyncIterator[Finding]:
    try:
        slack = settings.slack_settings()
        gateway = Gateway(slack)
        try:
            await check_tokens(gateway, slack)
            mode = "Socket Mode" if slack.app_token else "HTTP; only a click can test the secret"
            yield Finding("ok", "tokens", f"Slack accepts them ({mode}).")
            async for finding in _in_workspace(gateway, sections):
                yield finding
        finally:
            await gateway.close()
    except SetupError as error:
        yield Finding("fault", "tokens", str(error))
    except SlackFault as fault:
        yield Finding("fault", "tokens", f"{fault}. Check the network, and SLACK_API_URL if set.")


def _scopes(workspace: Workspace, sections: Sections) -> Finding:
    if workspace.scopes is None:
        return Finding("warning", "scopes", "Slack did not list them. Compare `sayso manifest`.")
    needed = {"chat:write", "commands"}
    needed |= {"usergroups:read"} if any(s.groups for s in sections.values()) else set()
    needed |= {"users:read"} if workspace.enterprise else set()
    if lacking := ", ".join(sorted(needed - workspace.scopes)):
        return Finding("fault", "scopes", f"The app lacks {lacking}. {_ADD_SCOPE}")
    return Finding("ok", "scopes", "The app has those that this config needs.")


async def _in_workspace(gateway: Gateway, sections: Sections) -> AsyncIterator[Finding]:
    yield _scopes(await gateway.workspace(), sections)
    for channel in dict.fromkeys(section.channel for section in sections.values()):
        yield await _channel(gateway, channel)
    people: dict[str, set[str]] = {}  # whom each listed name stands for, where Slack could say
    for name in sorted({n for section in sections.values() for n in section.everyone} - {ANYONE}):
        try:
            people[name], finding = await (_group if is_group(name) else _person)(gateway, name)
        except SlackFault as fault:
            finding = _refused("approvers", name, fault)
        yield finding
    for name, section in sections.items():
        for finding in _quorums(name, section, people):
            yield finding


async def _channel(gateway: Gateway, channel: str) -> Finding:
    try:
        found = (await gateway.call("conversations.info", channel=channel))["channel"]
    except SlackFault as fault:
        return _refused("channels", channel, fault)
    if found.get("is_archived"):
        return Finding("fault", "channels", f"{channel} is archived. {_FIXES['is_archived']}")
    if not found.get("is_member"):
        return Finding(
            "fault", "channels", f"The app is not in {channel}. Type /invite @sayso there."
        )
    return Finding("ok", "channels", f"The app is in {channel} (#{found.get('name')}).")


async def _person(gateway: Gateway, id: str) -> tuple[set[str], Finding]:
    user = (await gateway.call("users.info", user=id))["user"]
    workspace = await gateway.workspace()
    in_grid = (user.get("enterprise_user") or {}).get("enterprise_id", "") == workspace.enterprise
    bars = {
        "deactivated": user.get("deleted"),
        "a bot": user.get("is_bot"),
        "outside your organisation": user.get("team_id") != workspace.team and not in_grid,
    }
    if bar := next((text for text, holds in bars.items() if holds), None):
        message = f"{id} is {bar}, and cannot decide. List someone else."
        return set(), Finding("fault", "approvers", message)
    return {id}, Finding("ok", "approvers", f"{id} is {user.get('real_name') or user.get('name')}.")


async def _group(gateway: Gateway, id: str) -> tuple[set[str], Finding]:
    workspace = await gateway.workspace()
    team = {"team_id": workspace.team} if workspace.enterprise else {}
    members = set((await gateway.call("usergroups.users.list", usergroup=id, **team))["users"])
    if not members:
        return members, Finding("fault", "approvers", f"{id} has no members. Add some in Slack.")
    return members, Finding("ok", "approvers", f"{id} has {counted(len(members), 'member')}.")


def _quorums(name: str, section: GraphConfig, people: dict[str, set[str]]) -> Iterator[Finding]:
    own = Seats(section.approvers, section.quorum)
    needs = {"quorum": [own]}
    for number, rule in enumerate(section.rules, 1):
        needs[f"rules[{number}]"] = [own, Seats(rule.approvers, rule.quorum)]
    for key, seats in needs.items():
        listed = {approver for row in seats for approver in row.approvers}
        if listed <= people.keys():
            everyone = set().union(*(people[approver] for approver in listed))
            if unfilled(seats, [[n for n in listed if one in people[n]] for one in everyone]):
                fix = "too few people can fill its seats. Add approvers, or lower a quorum."
                yield Finding("fault", "approvers", f"graphs.{name}.{key}: {fix}")
                return


def _refused(check: str, name: str, fault: SlackFault) -> Finding:
    if fault.error in _FIXES:
        return Finding("fault", check, f"{name}: Slack says {fault.error}. {_FIXES[fault.error]}")
    fix = "Run this again in a minute."
    if fault.error == "missing_scope":
        fix = "Give the app the scopes in `sayso manifest`, and reinstall it."
    return Finding("warning", check, f"{name} was not checked ({fault}). {fix}")
