"""Looking at cases, as far as the caller may."""

import difflib
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sayso_bot.cases.desk import Desk
from sayso_bot.cases.masking import off_the_loop
from sayso_bot.cases.starting import graph_named
from sayso_bot.engines.base import Look
from sayso_bot.rules import eligibility, ids, reminders
from sayso_bot.rules.case import Actor, Case
from sayso_bot.rules.errors import NotFound, NotNow, SetupError, no_such_case
from sayso_bot.rules.events import Entry
from sayso_bot.rules.question import Question, Wait
from sayso_bot.store import audit, cards, cases, listings
from sayso_bot.store.cards import Card
from sayso_bot.store.database import Connection
from sayso_bot.store.listings import Place, Scope

STATS_COVER = timedelta(days=30)


@dataclass(frozen=True)
class Item:
    """Something that waits for people: a question, or without one, a case's trouble."""

    case: Case
    question: Question | None
    card: Card | None = None

    @property
    def number(self) -> int:
        """Return the number of the card that shows this item."""
        return self.question.number if self.question else self.case.focus

    @property
    def wait(self) -> Wait:
        wait = self.question.wait if self.question else self.case.wait
        assert wait
        return wait


@dataclass(frozen=True)
class Page:
    items: list[Item]
    next: Place | None


@dataclass(frozen=True)
class Inspection:
    case: Case
    events: list[Entry]
    live: Look | None  # None if the graph cannot be reached
    state: Any


def scope_of(desk: Desk, actor: Actor, channel: str | None = None) -> Scope:
    if actor.id is None:
        return Scope(list(desk.sections))
    if not actor.names:
        return Scope([], names=())
    sections = desk.sections.items()
    mine = [n for n, c in sections if c.channel == channel or actor.names & c.regulars]
    return Scope(mine, actor.id, actor.names | ({channel} if channel else set()))


async def get(desk: Desk, case_id: str, actor: Actor) -> tuple[Case, Any]:
    """Return as much of a case as the actor may see, and its state."""
    async with desk.pool.connection() as conn:
        whole = await cases.load(conn, case_id)
        if whole:
            desk.policy(whole)  # which refuses a case that only a newer replica knows
        case = whole and scope_of(desk, actor).part_of(whole)
        if case is None:
            raise no_such_case(case_id)
        return case, None if case.is_partial else await cases.state(conn, case_id)


async def locate(desk: Desk, typed: str) -> listings.Located | None:
    """Say which case an id means, and whose policy it has. It does not check who asks."""
    async with desk.pool.connection() as conn:
        return await listings.locate(conn, typed)


async def newest(
    desk: Desk, scope: Scope, wanted: listings.Filters, limit: int
) -> list[tuple[int, Case, Any]]:
    """List cases, each with its ordinal and its state."""
    async with desk.pool.connection() as conn:
        found = await listings.newest(conn, scope, wanted, limit)
    parts = ((ordinal, scope.part_of(case), state) for ordinal, case, state in found)
    return [(n, part, None if part.is_partial else state) for n, part, state in parts if part]


async def graph_meant(desk: Desk, scope: Scope, typed: str) -> str | None:
    """Return the graph that a filter names, or None for an empty filter. May raise `Invalid`."""
    name = typed.replace("\x00", "").strip()
    if not name:
        return None
    # A follow-up's graph, or that of a requester's own case, is among no sections of the scope.
    if name in scope.sections or await newest(desk, scope, listings.Filters(graph=name), 1):
        return name
    return graph_named(scope.sections, name)


async def state_of(desk: Desk, case: Case) -> Any:
    if case.is_partial:
        return None
    async with desk.pool.connection() as conn:
        return await cases.state(conn, case.id)


async def make_whole(desk: Desk, case: Case) -> None:
    """Read the payloads that a change to the case has had no need of."""
    if any(question.abridged for question in case.questions):
        async with desk.pool.connection() as conn:
            await cases.make_whole(conn, case)


async def timeline(desk: Desk, case: Case, most: int) -> list[Entry]:
    async with desk.pool.connection() as conn:
        entries = await audit.timeline(conn, case.id, most)
    seen = {question.number for question in case.questions}
    return [e for e in entries if not case.is_partial or e.data.get("question") in seen]


async def find(desk: Desk, spellings: list[str], actor: Actor, channel: str | None) -> Case:
    """Find a case by an id as someone typed it.

    `spellings` holds its readings, the most literal first.
    """
    scope = scope_of(desk, actor, channel)
    async with desk.pool.connection() as conn:
        for text in spellings:
            named = await listings.named(conn, text)
            seen = [part for case in named if (part := scope.part_of(case))]
            exact = [case for case in seen if case.id == text]
            if exact or len(seen) == 1:
                return (exact or seen)[0]
            if seen:
                raise NotFound(f"Which one: {', '.join(case.id for case in seen[:5])}?")
        nearby = await listings.ids_near(conn, text, scope)
    by_fold = {ids.folded(case_id): case_id for case_id in nearby}
    close = difflib.get_close_matches(ids.folded(text), by_fold, n=3)
    hint = f" Did you mean {', '.join(by_fold[name] for name in close)}?" if close else ""
    raise NotFound(no_such_case(text).message + hint)


async def inspect(desk: Desk, case: Case, most_events: int) -> Inspection:
    if case.is_partial:
        return Inspection(case, await timeline(desk, case, most_events), None, None)
    if case.erased:  # a thread that was left may still hold the values
        return Inspection(case, await timeline(desk, case, most_events), None, {})
    policy = desk.policy(case)
    try:
        live = await (await desk.engine(case)).look(case.thread_id)
    except (SetupError, NotNow):
        live = None
    events = await timeline(desk, case, most_events)
    state = live.state if live and live.state is not None else await state_of(desk, case)
    inner = [paused.state for paused in live.pauses] if live else []  # of subgraphs
    hidden = [[q.prompt.unredacted, q.decision and q.decision.reply] for q in case.this_epoch]
    redact = await off_the_loop(policy, case.redactor, policy.redact, hidden, inner, state)
    return Inspection(case, events, live, await off_the_loop(policy, redact, state))


async def my_queue(desk: Desk, actor: Actor, after: Place | None, length: int) -> Page:
    assert actor.id
    found: list[tuple[Place, list[Item]]] = []
    async with desk.pool.connection() as conn:
        # The index knows who is listed; only the rules know who is still needed.
        while len(found) <= length:
            batch = await listings.queue(conn, actor.names, after, length + 1)
            for after, case in batch:
                policy = desk.policy(case)
                mine = [
                    item
                    for item in items_of(case)
                    if eligibility.is_needed(case, item.question, policy, actor.id, actor.names)
                ]
                found += [(after, mine)] if mine else []
            if len(batch) <= length:
                break
        return await _page(conn, found, length, actor.id)


async def whole_queue(desk: Desk, scope: Scope, after: Place | None, length: int) -> Page:
    async with desk.pool.connection() as conn:
        batch = await listings.queue(conn, scope, after, length + 1)
        found = [(place, items_of(part)) for place, case in batch if (part := scope.part_of(case))]
        return await _page(conn, found, length, scope.requester)


async def recently_decided(desk: Desk, scope: Scope, limit: int) -> list[tuple[Case, int]]:
    """List the last decisions within a scope: each one's case, and the number of its question."""
    async with desk.pool.connection() as conn:
        found = await listings.recently_decided(conn, scope, limit)
    parts = ((scope.part_of(case), number) for case, number in found)
    return [(part, number) for part, number in parts if part and part.question(number)]


async def still_waiting(
    desk: Desk, named: list[tuple[str, int]], reader: str | None = None
) -> list[Item]:
    """Return those of these questions and troubles that nobody has dealt with since."""
    items: list[Item] = []
    async with desk.pool.connection() as conn:
        for case_id, number in named:
            case = await cases.load(conn, case_id, whole=False)
            assert case
            items += [item for item in items_of(case) if item.number == number]
        return await _with_cards(conn, items, reader)


async def leading_card(desk: Desk, case: Case, reader: str | None) -> Card | None:
    """Find the card that waits for a click, or else the one that was decided last."""
    number = case.open_questions[0].number if case.open_questions else case.focus
    async with desk.pool.connection() as conn:
        return (await cards.nearest(conn, [case.id], reader)).get((case.id, str(number)))


async def stats(desk: Desk, scope: Scope) -> listings.Stats:
    async with desk.pool.connection() as conn:
        return await listings.stats(conn, scope, desk.clock.now() - STATS_COVER)


def items_of(case: Case) -> list[Item]:
    """List all that waits for people in a case."""
    return [Item(case, q) for q, _ in reminders.waits_of(case) if q or case.in_trouble]


async def _page(
    conn: Connection, found: list[tuple[Place, list[Item]]], length: int, reader: str | None
) -> Page:
    items = [item for _, of_case in found[:length] for item in of_case]
    following = found[length - 1][0] if len(found) > length else None
    return Page(await _with_cards(conn, items, reader), following)


async def _with_cards(conn: Connection, items: list[Item], reader: str | None) -> list[Item]:
    """Add each item's card. A failure is shown with a settled question, so read its payload too."""
    for item in items:
        if shown := item.case.question(item.number):
            await cases.make_whole(conn, item.case, [shown])
    posted = await cards.nearest(conn, {item.case.id for item in items}, reader)
    return [Item(i.case, i.question, posted.get((i.case.id, str(i.number)))) for i in items]
