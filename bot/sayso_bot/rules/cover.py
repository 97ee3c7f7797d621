"""Who may act for someone who is away, and in which capacity a person acts."""

from dataclasses import dataclass

from sayso_bot.rules.case import Actor, Case
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.roster import Roster


@dataclass(frozen=True)
class Capacity:
    """A person acting for themselves, or for one other."""

    person: str
    names: frozenset[str]  # those of whomever they act for
    on_behalf_of: str | None = None

    @property
    def people(self) -> set[str]:
        return {self.person, self.on_behalf_of or self.person}


def cover_for(case: Case, policy: Policy, roster: Roster, absent: str) -> Capacity | None:
    """Return who may act for this person in this case.

    A cover gets the absent person's own names and nothing that they cover in turn, so cover is
    never passed on.
    """
    cover = roster.away.get(absent)
    if cover is None or why_barred(case, policy, roster, absent):
        return None
    return Capacity(cover, roster.names_of(absent), absent)


def why_barred(case: Case, policy: Policy, roster: Roster, absent: str) -> str | None:
    """Say, to the cover whom this person has named, why they cannot act in this case."""
    cover = roster.away[absent]
    assert cover
    if case.requester == cover:
        return "This is your own request, so someone else must decide."
    if case.requester == absent:
        return f"You cannot cover for <@{absent}> on a request that they made."
    if roster.names_of(cover).isdisjoint(policy.may_cover):
        return f"You cannot cover for <@{absent}> here, since may_cover does not list you."
    return None


def absent_for(actor: Actor) -> list[str]:
    """List the people who have named this actor as their cover. An outsider covers for nobody."""
    away = actor.roster.away if actor.names else {}
    return sorted(absent for absent, cover in away.items() if cover == actor.id)


def capacities_of(case: Case, policy: Policy, actor: Actor) -> list[Capacity]:
    """List the ways in which a person may act. Their own right comes first."""
    assert actor.id
    covering = (cover_for(case, policy, actor.roster, absent) for absent in absent_for(actor))
    return [Capacity(actor.id, actor.names), *filter(None, covering)]
