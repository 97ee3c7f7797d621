"""Which people a card needs, and where a message must go for Slack to notify each of them."""

import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sayso_bot.rules import eligibility
from sayso_bot.rules.case import Case
from sayso_bot.rules.cover import Capacity, cover_for
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Question
from sayso_bot.rules.roster import Roster
from sayso_bot.rules.seats import MOST_COPIES
from sayso_bot.rules.tally import Tally


@dataclass(frozen=True)
class Needed:
    names: list[str]  # as config lists them, followed by the covers
    present: list[str]  # the people to ask, covers included
    away: list[str]
    covers: dict[str, str]  # for each who is away, who is asked


@dataclass(frozen=True)
class Reach:
    in_channel: dict[str, list[str]]  # the people who hear a mention in each channel
    by_dm: list[str]

    @property
    def people(self) -> list[str]:
        return [*(person for people in self.in_channel.values() for person in people), *self.by_dm]


def needed(
    case: Case,
    question: Question | None,
    policy: Policy,
    roster: Roster,
    *,
    with_escalation: bool = True,
) -> Needed:
    """Find the people whose click would move a question, or the case's trouble, on."""
    listed = eligibility.listed_for(case, question, policy, with_escalation=with_escalation)
    tally = Tally(case, question, policy, with_escalation=with_escalation) if question else None

    def would_help(capacity: Capacity) -> bool:
        return tally is None or tally.needs(capacity)

    people = [p for p in roster.people_in(listed) if would_help(Capacity(p, roster.names_of(p)))]
    away = [person for person in people if person in roster.away]
    offers = ((absent, cover_for(case, policy, roster, absent)) for absent in away)
    covers = {
        absent: cover.person
        for absent, cover in offers
        if cover and cover.person not in roster.away and would_help(cover)
    }
    present = [*(person for person in people if person not in roster.away), *covers.values()]
    return Needed([*listed, *covers.values()], list(dict.fromkeys(present)), away, covers)


def reach(
    case: Case,
    people: Sequence[str],
    names: Collection[str],
    channels: Sequence[str],
    roster: Roster,
) -> Reach:
    """Sort people into those who are in one of the channels, and those who need a DM.

    `names` are those by which they are listed. Of the outsiders who are listed only through a
    group, `MOST_COPIES` a group get a DM. Each case picks others, so that the work is spread.
    """
    in_channel: dict[str, list[str]] = {channel: [] for channel in channels}
    outside: list[str] = []
    for person in people:
        home = next((channel for channel in channels if roster.is_in(person, channel)), None)
        (in_channel[home] if home else outside).append(person)
    in_turn = sorted(outside, key=lambda person: zlib.crc32(f"{person} {case.id}".encode()))
    chosen = set(names)
    for group in roster.groups.keys() & names:
        chosen.update([p for p in in_turn if p in roster.groups[group]][:MOST_COPIES])
    if roster.unknown_groups(names):  # they were in one of those when it was last known
        chosen.update(in_turn[:MOST_COPIES])
    return Reach(in_channel, [person for person in outside if person in chosen])
