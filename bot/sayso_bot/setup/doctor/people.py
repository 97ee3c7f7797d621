"""Checks of the channels and people that sayso.toml names."""

from collections.abc import AsyncIterator, Collection, Iterator, Mapping

from sayso_bot.cases import naming
from sayso_bot.config import GraphConfig
from sayso_bot.rules.durations import counted
from sayso_bot.rules.errors import SetupError, UnknownName
from sayso_bot.rules.ids import ANYONE, is_group
from sayso_bot.rules.names import DM
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.seats import MOST_COPIES, Seats, unfilled
from sayso_bot.setup.doctor.finding import Finding, some
from sayso_bot.slack.gateway import CHANNEL_FIXES, Gateway, SlackFault
from sayso_bot.slack.lookups import FREE_PLAN, Group, Lookups, why_barred

_FIXES = {
    **CHANNEL_FIXES,
    "user_not_found": "Use their e-mail address, or Copy member ID in their profile.",
    FREE_PLAN: "User groups need a paid plan. List the people instead.",
}
_SHARED = (
    "is shared with another company. Its people cannot decide, but they can read every card. "
    'Use another channel, or "dm".'
)


class PeopleCheck:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway, self._lookups = gateway, Lookups(gateway)
        self._ids: dict[str, str] = {}  # by name
        self._groups: dict[str, Group] | None = None
        self._people: dict[str, set[str]] = {}  # whom each listed id stands for, where Slack says
        self._inside: dict[str, frozenset[str]] = {}  # by channel
        self._private: set[str] = set()  # channels

    async def findings(self, written: Mapping[str, GraphConfig]) -> AsyncIterator[Finding]:
        for name in sorted({name for s in written.values() for name in s.names_to_look_up}):
            yield await self._name(name)
        sections = {}
        for name, section in written.items():
            try:
                if self._ids.keys() >= set(section.names_to_look_up):
                    sections[name] = naming.with_ids(name, section, self._ids)
            except SetupError as error:
                yield Finding("fault", "approvers", str(error))
        for channel in dict.fromkeys(c for section in sections.values() for c in section.channels):
            try:
                yield await self._channel(channel)
            except SlackFault as fault:
                yield _refused("channels", channel, fault)
        listed = {n for s in sections.values() for n in (*s.everyone, *s.may_name, *s.may_cover)}
        for id in sorted(listed - {ANYONE}):
            try:
                yield await (self._group(id) if is_group(id) else self._person(id))
            except SlackFault as fault:
                yield _refused("approvers", id, fault)
        for name, section in sections.items():
            key = f"graphs.{name}"
            for finding in *self._quorums(key, section), *self._outside(key, section):
                yield finding
        for finding in check_routes(sections, self._private):
            yield finding

    async def _name(self, name: str) -> Finding:
        try:
            self._ids[name] = await self._lookups.id_of(name)
        except UnknownName as error:
            return Finding("fault", "names", error.message)
        except SlackFault as fault:
            return _refused("names", name, fault)
        return Finding("ok", "names", f"{name} is {self._ids[name]}.")

    async def _channel(self, channel: str) -> Finding:
        found = (await self._gateway.call("conversations.info", channel=channel))["channel"]
        if found.get("is_archived"):
            return Finding("fault", "channels", f"{channel} is archived. {_FIXES['is_archived']}")
        if not found.get("is_member"):
            message = f"The app is not in {channel}. Type /invite @sayso there."
            return Finding("fault", "channels", message)
        self._inside[channel] = await self._lookups.channel_members(channel)
        if found.get("is_private"):
            self._private.add(channel)
        if found.get("is_ext_shared"):
            return Finding("warning", "channels", f"{channel} {_SHARED}")
        return Finding("ok", "channels", f"The app is in {channel} (#{found.get('name')}).")

    async def _person(self, id: str) -> Finding:
        user = await self._lookups.user(id)
        bar = why_barred(user, await self._gateway.workspace())
        self._people[id] = set() if bar else {id}
        if bar:
            message = f"{id} is {bar}, and cannot decide. List someone else."
            return Finding("fault", "approvers", message)
        return Finding("ok", "approvers", f"{id} is {user.get('real_name') or user.get('name')}.")

    async def _group(self, id: str) -> Finding:
        if self._groups is None:
            self._groups = await self._lookups.groups()
        group = self._groups.get(id)
        if group is None or group.disabled:
            message = f'{id}: Slack has no such user group, or it is disabled. Write its "@name".'
            return Finding("fault", "approvers", message)
        self._people[id] = set(group.members)
        if not group.members:
            return Finding("fault", "approvers", f"{id} has no members. Add some in Slack.")
        return Finding("ok", "approvers", f"{id} has {counted(len(group.members), 'member')}.")

    def _quorums(self, section: str, policy: Policy) -> Iterator[Finding]:
        own = Seats(policy.approvers, policy.quorum)
        needs = {"quorum": [own]}
        for number, rule in enumerate(policy.rules, 1):
            needs[f"rules[{number}]"] = [own, Seats(rule.approvers, rule.quorum)]
        for number, route in enumerate(policy.routes, 1):
            needs[f"routes[{number}]"] = [Seats(route.approvers or own.approvers, own.count)]
        for key, seats in needs.items():
            listed = {approver for row in seats for approver in row.approvers}
            if listed <= self._people.keys():
                everyone = set().union(*(self._people[approver] for approver in listed))
                names = [[n for n in listed if one in self._people[n]] for one in everyone]
                if unfilled(seats, names):
                    fix = "too few people can fill its seats. Add approvers, or lower a quorum."
                    yield Finding("fault", "approvers", f"{section}.{key}: {fix}")
                    return

    def _outside(self, section: str, policy: Policy) -> Iterator[Finding]:
        """Say who will get their cards by DM, and which groups are too large for that."""
        in_rules = {name for rule in policy.rules for name in rule.approvers}
        asked = {policy.channel: {*policy.approvers, *in_rules}}
        for route in policy.routes:
            names = asked.setdefault(route.channel or policy.channel, set(in_rules))
            names.update(route.approvers or policy.approvers)
        for channel, names in asked.items():
            if channel != DM and channel not in self._inside:
                continue
            inside = self._inside.get(channel, frozenset())
            outside = {name: self._people.get(name, set()) - inside for name in sorted(names)}
            many = [name for name, people in outside.items() if len(people) > MOST_COPIES]
            few = sorted({p for name in outside if name not in many for p in outside[name]})
            if few and channel != DM:
                message = f"{section}: not in {channel}: {some(few)}. They get their cards by DM."
                yield Finding(
                    "warning", "approvers", f"{message} Invite them, if that is not meant."
                )
            for group in many:
                message = (
                    f"{section}: {len(outside[group]):,} members of {group} can only be reached by "
                    f"DM, and at most {MOST_COPIES} get each card. Use a channel that they are in."
                )
                yield Finding("warning", "approvers", message)


def check_routes(sections: Mapping[str, Policy], private: Collection[str]) -> Iterator[Finding]:
    """Warn of a route to one of the `private` channels that a payload could dodge."""
    for name, policy in sections.items():
        for number, route in enumerate(policy.routes, 1):
            is_more_private = route.channel in private and policy.channel not in (DM, route.channel)
            if route.when.field and is_more_private:
                message = (
                    f"graphs.{name}.routes[{number}] is private, but depends on the payload's "
                    f"{route.when.field}. A question without that field goes to {policy.channel}. "
                    "Match on context or tool instead."
                )
                yield Finding("warning", "routes", message)


def _refused(check: str, name: str, fault: SlackFault) -> Finding:
    if fault.error in _FIXES:
        return Finding("fault", check, f"{name}: Slack says {fault.error}. {_FIXES[fault.error]}")
    fix = "Run this again in a minute."
    if fault.error == "missing_scope":
        fix = "Give the app the scopes in `sayso manifest`, and reinstall it."
    return Finding("warning", check, f"{name} was not checked ({fault}). {fix}")
