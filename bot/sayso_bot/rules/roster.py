"""What is known about people at one moment. Use cases look it up, and hand it to the rules."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from sayso_bot.rules.ids import ANYONE, is_group, is_person

Members = Mapping[str, Collection[str]]  # the people in each user group, or in each channel


@dataclass(frozen=True)
class Roster:
    groups: Members = field(default_factory=dict)  # one that Slack did not tell of is left out
    away: Mapping[str, str | None] = field(default_factory=dict)  # each with their cover, if any
    channels: Members = field(default_factory=dict)
    snoozed: Collection[str] = ()

    def names_of(self, person: str) -> frozenset[str]:
        """Return all that a person goes by: their id, their groups and "anyone"."""
        groups = (group for group, people in self.groups.items() if person in people)
        return frozenset({person, ANYONE, *groups})

    def people_in(self, names: Iterable[str]) -> list[str]:
        """List the people whom these names are known to stand for."""
        found = (p for name in names for p in sorted(self.groups.get(name, [name])))
        return list(dict.fromkeys(filter(is_person, found)))

    def unknown_groups(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if is_group(name) and name not in self.groups]

    def is_in(self, person: str, channel: str) -> bool:
        """Say whether a person is in a channel.

        Where Slack does not say who is in a channel, everybody is taken to be.
        """
        return channel not in self.channels or person in self.channels[channel]
