"""People's names and e-mail addresses in the record, as Slack had them at the time.

No decision waits for Slack, so a name is looked up after its event has been written. It goes into
a table of its own, which has a row for each time that someone's name or address was found changed.
The rows form a hash chain, and `after_event` gives each a place among the events, so that a head
covers them too.
"""

import json
from dataclasses import dataclass, replace
from datetime import datetime
from typing import LiteralString

from sayso_bot.store.audit_format import digest, stamp
from sayso_bot.store.database import AUDIT_LOCK, LOCK_SPACE, Connection, rows, transaction

# Selects the name and address that the actor of an event `e` had at its time.
OF_ACTOR: LiteralString = """select name, email from sayso.audit_identities
    where person = e.actor and since <= e.at and sandbox = (e.data->>'sandbox' is not null)
    order by since desc, position desc limit 1"""


@dataclass(frozen=True)
class Identity:
    person: str
    sandbox: bool  # the sandbox's sample people go by the real approvers' ids
    since: datetime  # the time of the event for which it was looked up
    name: str
    email: str | None


@dataclass(frozen=True)
class Link:
    """An identity as it stands in the chain."""

    identity: Identity
    position: int
    after_event: int  # the id of the newest event when it was added
    hash: str = ""

    def hash_after(self, previous: str) -> str:
        """Hash this entry onto the chain. This is stored, so what goes into it must not change."""
        it = self.identity
        facts = json.dumps([it.person, it.sandbox, stamp(it.since), it.name, it.email])
        return digest(previous, self.position, self.after_event, facts)


async def note(conn: Connection, identity: Identity) -> None:
    """Add an identity, unless the record has the same for that time already."""
    if await _is_known(conn, identity):
        return
    async with transaction(conn):
        await conn.execute("lock sayso.audit_identities in share row exclusive mode")
        # As for events: `sayso audit verify` waits for this lock before it makes a head.
        await conn.execute("select pg_advisory_xact_lock_shared(%s, %s)", [LOCK_SPACE, AUDIT_LOCK])
        if await _is_known(conn, identity):
            return
        last = """select (select max(position) from sayso.audit_identities),
            (select hash from sayso.audit_identities order by position desc limit 1),
            (select max(id) from sayso.audit_events)"""
        [(length, previous, newest_event)] = await rows(conn, last)
        link = Link(identity, (length or 0) + 1, newest_event or 0)
        link = replace(link, hash=link.hash_after(previous or ""))
        sql = """insert into sayso.audit_identities values (%(position)s, %(after_event)s,
            %(person)s, %(sandbox)s, %(since)s, %(name)s, %(email)s, %(hash)s)"""
        await conn.execute(sql, vars(identity) | vars(link))


async def chain(conn: Connection) -> list[Link]:
    sql = """select position, after_event, hash, person, sandbox, since, name, email
        from sayso.audit_identities order by position"""
    return [
        Link(Identity(*identity), position, after_event, link)
        for position, after_event, link, *identity in await rows(conn, sql)
    ]


async def _is_known(conn: Connection, identity: Identity) -> bool:
    sql = """select name, email from sayso.audit_identities
        where person = %(person)s and since <= %(since)s and sandbox = %(sandbox)s
        order by since desc, position desc limit 1"""
    return await rows(conn, sql, vars(identity)) == [(identity.name, identity.email)]
