"""Notifying people in a card's thread. An edit of the card notifies nobody, so this has to.

Each copy of a card remembers whom it has notified on the present occasion. Whoever is needed and is
not among them gets a mention in its thread, so nobody is missed and nobody is told twice.
"""

import logging
from collections.abc import Mapping
from dataclasses import replace

from sayso_bot.rules.case import Case
from sayso_bot.rules.ids import is_group, is_person
from sayso_bot.rules.question import Question
from sayso_bot.rules.reach import Needed
from sayso_bot.rules.roster import Roster
from sayso_bot.slack.copies import ASK, Copies
from sayso_bot.slack.gateway import SlackFault
from sayso_bot.slack.views import news, remarks
from sayso_bot.store.cards import Card

log = logging.getLogger(__name__)

MOST_MENTIONS = 50  # in one message


def occasion(case: Case, question: Question | None) -> str:
    """Name what people are told about. A new version, or a new failure, is told afresh."""
    if question:
        return f"version {question.version}"
    assert case.wait
    return f"trouble {case.wait.since.isoformat()}"


class Teller:
    def __init__(
        self, copies: Copies, case: Case, question: Question | None, needed: Needed, roster: Roster
    ) -> None:
        self._copies, self._case, self._question = copies, case, question
        self._needed, self._roster, self._occasion = needed, roster, occasion(case, question)

    async def tell(self, recipient: str, people: list[str]) -> None:
        """Mention, in this copy's thread, those of these people who have not been told."""
        copy = self._copies[recipient]
        # A run that merely takes long is announced by its first reminder.
        if not copy.ts or not (self._question or self._case.status == "failed"):
            return
        told = self._still_told(copy)
        names = self._names_to_mention(copy, self._untold(people), told)
        for start in range(0, len(names), MOST_MENTIONS):
            some = names[start : start + MOST_MENTIONS]
            is_changed = copy.occasion != self._occasion
            message = news.needed(self._case, self._question, some, is_changed=is_changed)
            if not await self._copies.reply(copy, message):
                return
            told += some
            await self._copies.keep(replace(copy, occasion=self._occasion, told=list(told)))
        await self._copies.keep(replace(copy, occasion=self._occasion, told=told))

    def _untold(self, people: list[str]) -> list[str]:
        current = [copy for copy in self._copies.proper() if copy.occasion == self._occasion]
        wait = self._question.wait if self._question else self._case.wait
        by_reminder = set(wait.told_of_escalation if wait else ())
        return [
            person
            for person in people
            if person not in by_reminder and not any(self._has_heard(person, c) for c in current)
        ]

    def _has_heard(self, person: str, copy: Card) -> bool:
        if is_person(copy.recipient):
            return person in copy.told
        is_there = self._roster.is_in(person, copy.sent_to or copy.channel or "")
        return is_there and not self._roster.names_of(person).isdisjoint(copy.told)

    def _still_told(self, copy: Card) -> list[str]:
        """Forget those who are no longer needed, so that they are told if they are needed again."""
        if copy.occasion != self._occasion:
            return []
        needed = self._needed
        if self._roster.unknown_groups(needed.names):
            return list(copy.told)
        wanted = {*needed.names, *needed.present, *needed.away}
        return [name for name in copy.told if name in wanted]

    def _names_to_mention(self, copy: Card, people: list[str], told: list[str]) -> list[str]:
        """Name people one by one, unless they are too many or Slack does not say who they are."""
        if is_person(copy.recipient):
            return people
        unknown = [g for g in self._roster.unknown_groups(self._needed.names) if g not in told]
        return [*unknown, *in_few_mentions(people, self._needed.names, self._roster)]


def in_few_mentions(people: list[str], names: list[str], roster: Roster) -> list[str]:
    """Put the groups among `names` in place of their people, if those are too many to mention."""
    if len(people) <= MOST_MENTIONS:
        return people
    groups = [n for n in names if is_group(n) and not set(people).isdisjoint(roster.people_in([n]))]
    return [*groups, *(p for p in people if roster.names_of(p).isdisjoint(groups))]


async def relay(
    copies: Copies, case: Case, question: Question, names: Mapping[str | None, str]
) -> None:
    """Put a question's remarks in the thread of each copy that lacks them."""
    for copy in copies.proper():
        for place in range(copy.relayed, len(question.remarks)):
            inquiry = copies[f"{ASK}{place}"]
            is_undelivered = bool(inquiry.trouble) and not is_person(copy.recipient)
            message = remarks.in_thread(case, question, place, names, with_button=is_undelivered)
            try:
                if not await copies.reply(copy, message):
                    break
            except SlackFault as fault:
                if not fault.lasting:
                    raise
                log.error("cannot reply in %s: %s", copy.channel, fault.error)
            await copies.keep(replace(copy, relayed=place + 1))
