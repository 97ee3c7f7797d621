"""Where cards stand in Slack."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sayso_bot.rules.case import Case
from sayso_bot.store.cases import parse, selecting
from sayso_bot.store.database import Connection, rows, value
from sayso_bot.store.slack_line import SLOWED

IN_CHANNEL = ""

# A card shows one question's values. A message to the requester tells of them all.
_FOR_SLOT = selecting("q.number::text = %(slot)s or %(slot)s !~ '^[0-9]+$'")


@dataclass(frozen=True)
class Card:
    case_id: str
    slot: str  # a card's number, or the name of a message to the requester
    recipient: str = IN_CHANNEL  # tells the copies of one card apart; slack/copies.py lists them
    channel: str | None = None
    ts: str | None = None
    drawn: str | None = None  # the fingerprint of what it shows
    trouble: str | None = None  # why it is undelivered
    sent_to: str | None = None  # the channel as config named it; Slack may answer with another id
    occasion: str | None = None  # what `told` is about, such as one version of a question
    told: Sequence[str] = ()  # the people and groups whom it, or a reply to it, has notified
    relayed: int = 0  # how many of the question's remarks are in its thread

    @property
    def is_in_a_dm(self) -> bool:
        return bool(self.channel and self.channel.startswith("D"))


@dataclass(frozen=True)
class Sheet:
    """All that drawing one card needs, read in one round trip."""

    case: Case
    copies: dict[str, Card]  # by recipient
    paused: frozenset[str]  # the scopes in which a call must take its turn


async def sheet(conn: Connection, case_id: str, slot: str) -> Sheet:
    sql = f"""select
        (select json_agg(k) from sayso.cards k where k.case_id = c.id and k.slot = %(slot)s),
        {SLOWED}, {_FOR_SLOT}
        from sayso.cases c where c.id = %(case)s"""
    [(copies, paused, *whole)] = await rows(conn, sql, {"slot": slot, "case": case_id})
    cards = {copy["recipient"]: Card(**copy) for copy in copies or ()}
    return Sheet(parse(*whole), cards, frozenset(paused))


async def keep(conn: Connection, card: Card) -> int:
    """Store a copy of a card, and return the case's revision now.

    That shows whether the card is out of date already.
    """
    sql = """insert into sayso.cards
        values (%(case_id)s, %(slot)s, %(recipient)s, %(channel)s, %(ts)s, %(drawn)s, %(trouble)s,
                %(sent_to)s, %(occasion)s, %(told)s, %(relayed)s)
        on conflict (case_id, slot, recipient) do update set channel = excluded.channel,
            ts = excluded.ts, drawn = excluded.drawn, trouble = excluded.trouble,
            sent_to = excluded.sent_to, occasion = excluded.occasion, told = excluded.told,
            relayed = excluded.relayed
        returning (select revision from sayso.cases where id = %(case_id)s)"""
    return int(await value(conn, sql, {**vars(card), "told": list(card.told)}))


async def doubt(conn: Connection, case_id: str, slot: str, *, dms_too: bool = False) -> None:
    """Make the next draw write the card again, which reveals one that was deleted."""
    sql = """update sayso.cards set drawn = null
        where case_id = %s and slot = %s and (%s or recipient = '' or recipient ~ '^[CG]')"""
    await conn.execute(sql, [case_id, slot, dms_too])


async def add_stray(conn: Connection, card: Card) -> bool:
    """Take on a duplicate that a click has revealed. False if the message was known."""
    sql = """insert into sayso.cards (case_id, slot, recipient, channel, ts)
        select %(case_id)s, %(slot)s, %(recipient)s, %(channel)s, %(ts)s
        where exists (select from sayso.cases where id = %(case_id)s)
          and not exists (select from sayso.cards where case_id = %(case_id)s and ts = %(ts)s)
        on conflict do nothing returning true"""
    return bool(await value(conn, sql, vars(card)))


async def in_channel(conn: Connection, case_ids: Collection[str]) -> dict[tuple[str, str], Card]:
    """Return the main copy of each of these cases' cards, by case and slot."""
    return await _sent_to(conn, case_ids, IN_CHANNEL)


async def nearest(
    conn: Connection, case_ids: Collection[str], person: str | None
) -> dict[tuple[str, str], Card]:
    """Find cards as `in_channel` does, but prefer the copy that this person has by DM."""
    found = await in_channel(conn, case_ids)
    for key, own in (await _sent_to(conn, case_ids, person) if person else {}).items():
        if own.ts and key in found:
            found[key] = replace(found[key], channel=own.channel, ts=own.ts)
    return found


async def _sent_to(
    conn: Connection, case_ids: Collection[str], recipient: str
) -> dict[tuple[str, str], Card]:
    sql = """select case_id, slot, recipient, channel, ts, drawn, trouble, sent_to from sayso.cards
        where case_id = any(%s) and recipient = %s"""
    found = await rows(conn, sql, [list(case_ids), recipient])
    return {(row[0], row[1]): Card(*row) for row in found}
