"""Turning the names in a request, or in config, into Slack's ids."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from pydantic import ValidationError

from sayso_bot.cases.desk import Desk
from sayso_bot.config import GraphConfig
from sayso_bot.rules import names
from sayso_bot.rules.errors import Invalid, NotAllowed, SetupError, SlackUnavailable, UnknownName
from sayso_bot.rules.ids import ANYONE, is_person
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.roster import Roster
from sayso_bot.store import names as stored
from sayso_bot.store.names import Known

log = logging.getLogger(__name__)

MOST_NAMED = 25
_TRUSTED_FOR = timedelta(hours=1)  # Slack looks up only 50 addresses a minute


@dataclass(frozen=True)
class People:
    """The people of a request, as `Case.requester` and `Case.named` take them."""

    requester: str | None
    named: dict[str, list[str]]


async def people_of(
    desk: Desk, policy: Policy, requester: str | None, approvers: Sequence[str] | None = None
) -> People:
    """Resolve a request's `requester` and `approvers`, and check the latter against `may_name`.

    It may call Slack, so call it outside a transaction. Every failure is a `Refusal`.
    """
    person = None if requester is None else await person_id(desk, requester, "requester")
    named = await _named(desk, policy, approvers) if approvers else {}
    others = [name for name in named if name != person or policy.self_approval]
    if named and all(map(is_person, named)) and len(others) < policy.quorum:
        besides = "" if len(others) == len(named) else " besides the requester"
        raise Invalid(f"quorum is {policy.quorum}, but approvers names {len(others)}{besides}.")
    return People(person, named)


async def person_id(desk: Desk, text: str, key: str) -> str:
    """Resolve a member id or an e-mail address. `key` is what an error calls the value."""
    return await _id_of(desk, _read(names.person, text, key))


async def resolve_config(desk: Desk, sections: Mapping[str, GraphConfig]) -> dict[str, GraphConfig]:
    """Return the sections with ids in place of names. Raises SetupError for one that has none.

    A name that was known once keeps its id, so that neither an outage nor one person's leaving
    stops the service from starting.
    """
    ids: dict[str, str] = {}
    slack_answers = True
    for section, config in sections.items():
        for name in config.names_to_look_up:
            if name in ids:
                continue
            known = await _known(desk, name)
            try:
                if known is None:
                    ids[name] = await _ask_patiently(desk, name)
                else:
                    ids[name] = await _ask_slack(desk, name) if slack_answers else known.id
            except (UnknownName, SlackUnavailable) as error:
                if known is None:
                    raise SetupError(f"graphs.{section}: {error.message}") from None
                log.warning("%s Its last known id, %s, is used.", error.message, known.id)
                ids[name], slack_answers = known.id, isinstance(error, UnknownName)
    return {name: with_ids(name, config, ids) for name, config in sections.items()}


def with_ids(section: str, config: GraphConfig, ids: Mapping[str, str]) -> GraphConfig:
    """Put ids in place of names. Raises SetupError if the people then turn out to be too few."""
    try:
        return config.with_ids(ids) if config.names_to_look_up else config
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise SetupError(f"graphs.{section}, with its names looked up: {cause}.") from None


async def _named(desk: Desk, policy: Policy, approvers: Sequence[str]) -> dict[str, list[str]]:
    if not policy.may_name:
        raise NotAllowed("This graph lets no request name approvers. Set may_name.", "not_nameable")
    if len(approvers) > MOST_NAMED:
        raise Invalid(f"approvers may list at most {MOST_NAMED}. Use a user group for more.")
    groups = policy.groups.intersection(policy.may_name)
    members = await desk.directory.members(groups)
    named = {}
    for text in approvers:
        name = _read(names.approver, text, "approvers")
        if name == ANYONE:
            raise Invalid('approvers: a request names people or groups, and not "anyone".')
        approver = await _id_of(desk, name)
        goes_by = Roster(members).names_of(approver) if is_person(approver) else {approver}
        named[approver] = sorted(set(goes_by).intersection(policy.may_name))
        if not named[approver] and len(members) < len(groups):
            raise SlackUnavailable("Slack could not be asked who is in may_name. Try again.")
        if not named[approver]:
            raise NotAllowed(f"approvers: {name} is not within may_name.", "not_nameable")
        profile = await desk.directory.profile(approver) if is_person(approver) else None
        if profile and not profile.can_decide:
            raise Invalid(f"approvers: {name} is no active person of this organisation.")
    return named


def _read(reader: Callable[[str], str], text: str, key: str) -> str:
    try:
        return reader(text)
    except ValueError as error:
        raise Invalid(f"{key}: {error}.") from None


async def _id_of(desk: Desk, name: str) -> str:
    if not names.is_name(name):
        return name
    known = await _known(desk, name)
    if known and abs(desk.clock.now() - known.seen_at) < _TRUSTED_FOR:
        return known.id
    try:
        return await _ask_slack(desk, name)
    except SlackUnavailable:
        if known is None:
            raise
        return known.id


async def _known(desk: Desk, name: str) -> Known | None:
    async with desk.pool.connection() as conn:
        return await stored.known(conn, name, sandbox=desk.sandbox)


async def _ask_slack(desk: Desk, name: str) -> str:
    found = await desk.directory.id_of(name)
    async with desk.pool.connection() as conn:
        await stored.remember(conn, name, Known(found, desk.clock.now()), sandbox=desk.sandbox)
    return found


async def _ask_patiently(desk: Desk, name: str) -> str:
    """Wait out Slack's rate limit, which a config with many addresses meets at its first start."""
    while True:
        try:
            return await _ask_slack(desk, name)
        except SlackUnavailable as error:
            if error.retry_after is None:
                raise
            log.info("Slack asks for a pause of %.0f s before more names", error.retry_after)
            await asyncio.sleep(error.retry_after)
