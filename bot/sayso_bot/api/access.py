"""What a request's key may see and do. A case that it may not read does not exist for it."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

from fastapi import Request

from sayso_bot.cases import public, reading, starting
from sayso_bot.cases.desk import Desk
from sayso_bot.cases.masking import off_the_loop
from sayso_bot.rules import ids, visibility
from sayso_bot.rules.case import Case
from sayso_bot.rules.errors import NotAllowed, NotFound, Refusal, no_such_case
from sayso_bot.rules.keys import Grant, Verb
from sayso_bot.store.listings import Scope


def desk_of(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


def grant_of(request: Request) -> Grant:
    """Return what the request's key allows.

    An approver's key has an unlimited grant, because policy is what limits a person.
    """
    grant: Grant = request.state.grant
    return grant


def require(request: Request, verb: Verb) -> None:
    """Refuse a key that lacks this verb. Only services start cases and resume threads."""
    grant = grant_of(request)
    if request.state.caller.id and verb in ("start", "resume"):
        raise NotAllowed(f"An approver's key cannot {verb} a case. Use SAYSO_API_KEY.")
    if verb not in grant.may:
        raise NotAllowed(f'This key may not {verb}. Add "{verb}" to may in [keys.{grant.name}].')


def graph_for(request: Request, typed: str, verb: Verb) -> str:
    """Return the graph that a request names, if its key may do this.

    Other keys' graphs go unmentioned.
    """
    require(request, verb)
    covered = [name for name in desk_of(request).startable if grant_of(request).covers(name)]
    return starting.graph_named(covered, typed)


async def scope_for(request: Request) -> Scope:
    """Return the cases that this key may list."""
    require(request, "read")
    desk, grant = desk_of(request), grant_of(request)
    scope = reading.scope_of(desk, await desk.identify(request.state.caller))
    return replace(scope, sections=[name for name in scope.sections if grant.covers(name)])


async def has_a_say(request: Request) -> bool:
    """Say whether any graph's config could give this key's person something to decide."""
    desk = desk_of(request)
    names = (await desk.identify(request.state.caller)).names
    lists = ([*each.everyone, *each.may_name, *each.may_cover] for each in desk.sections.values())
    return any(not names.isdisjoint(listed) for listed in lists)


async def part_for(request: Request, case: Case) -> Case:
    """Return what a key may see of a case that it has just changed. That may be very little."""
    desk = desk_of(request)
    scope = reading.scope_of(desk, await desk.identify(request.state.caller))
    return scope.part_of(case) or visibility.with_only(case, [], sees_trouble=False)


@contextlib.asynccontextmanager
async def case_for(request: Request, typed: str, verb: Verb) -> AsyncIterator[str]:
    """Give the id of the case that a request names, for the block to act on.

    Where the key may not see the case, the request ends exactly as if there were none. A person's
    attempt is let through to policy first, so that the record keeps its refusal.
    """
    desk, grant, caller = desk_of(request), grant_of(request), request.state.caller
    missing = no_such_case(ids.case_id(typed))
    if verb not in grant.may and "read" not in grant.may:
        raise NotFound(f'{missing.message} [keys.{grant.name}] has no "{verb}" in may.')
    found = await reading.locate(desk, ids.case_id(typed))
    if found is None or not grant.covers(found.section):
        raise missing
    require(request, verb)
    try:
        yield found.id
    except Refusal as refusal:
        if caller.id and refusal.code != "unchecked":  # else Slack could not say who they are
            try:
                await reading.get(desk, found.id, await desk.identify(caller))
            except NotFound:
                raise missing from None
        raise


async def shown(request: Request, case: Case, state: Any) -> public.CaseReply:
    """Return a case in a reply, as far as the key may read it."""
    policy = desk_of(request).policy(case)
    if "read" not in grant_of(request).may:
        return public.outline_json(case, policy)
    return await off_the_loop(policy, public.case_json, case, policy, state)
