"""The real bot with the sandbox in place of Slack: for the demo, `serve --sandbox` and tests."""

import asyncio
import contextlib
import re
import zlib
from collections.abc import AsyncIterator, Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sayso_bot import app
from sayso_bot.cases import naming
from sayso_bot.cases.work import Job
from sayso_bot.clock import Clock
from sayso_bot.config import Config
from sayso_bot.rules.durations import spoken
from sayso_bot.rules.ids import ANYONE, is_group, is_person
from sayso_bot.sandbox import Person, Sandbox
from sayso_bot.settings import SlackSettings
from sayso_bot.store import audit, job_tables, nudges

REQUESTER = Person(
    "U0REQUESTER", "Sample requester", "Not an approver", email="requester@example.com"
)
_RETRIES_AWAITED = 2.5  # seconds; a job that backs off for longer is not waited for


def sandbox_for(
    config: Config,
    clock: Clock,
    people: Iterable[Person] = (),
    groups: Mapping[str, Iterable[str]] | None = None,
    **options: Any,
) -> Sandbox:
    """Make a sandbox with a sample person for each approver.

    Each group gets enough of them for its quorum.
    """
    members = {group: list(names) for group, names in (groups or {}).items()}
    cast = {person.id: person for person in people}
    addresses = {person.email: person.id for person in cast.values()}
    named = [name for section in config.graphs.values() for name in section.names_to_look_up]
    ids = {name: addresses.get(name) or sample_id(name) for name in named}
    name_of = {id: name for name, id in ids.items()}
    channels: dict[str, str] = {}
    for name, written in config.graphs.items():
        section = naming.with_ids(name, written, ids)
        for channel in section.channels:
            channels.setdefault(channel, name_of.get(channel, name).removeprefix("#"))
        seats = section.quorum + sum(rule.quorum for rule in section.rules)
        others = sorted({*section.everyone, *section.may_name, *section.may_cover} - {ANYONE})
        anyone = [ANYONE] if ANYONE in section.everyone else []
        for listed in dict.fromkeys([*section.approvers, *others, *anyone]):
            if is_person(listed):
                email = name_of.get(listed)
                sample = Person(listed, email or listed, f"Listed for {name}", email=email)
                cast.setdefault(listed, sample)
            elif listed not in members:
                stem = listed[1:] if is_group(listed) else "0ANYONE"
                samples = [f"U{stem}{n}" for n in range(1, max(seats, 2) + 1)]
                cast.update({id: Person(id, id, f"Sample member of {listed}") for id in samples})
                members.update({listed: samples} if is_group(listed) else {})
    for person in (person for names in members.values() for person in names):
        cast.setdefault(person, Person(person, person))
    everyone = [*cast.values(), *([] if people else [REQUESTER])]
    sandbox = Sandbox(everyone, members, channels, now=clock.now, **options)
    sandbox.group_names = {id: name[1:] for name, id in ids.items() if is_group(id)}
    return sandbox


def sample_id(name: str) -> str:
    """Make up the sandbox's id for a name: U0ANA for ana@example.com, S0SUPPORT for @support."""
    initial = {"@": "S", "#": "C"}.get(name[0], "U")
    stem = name.lower().removesuffix("@example.com").lstrip("@#")
    letters = re.sub("[^a-z0-9]", "", stem)[:20]
    # Names that differ only in what is left out must not share an id.
    distinct = "" if letters == stem else f"{zlib.crc32(name.lower().encode()):08X}"
    return f"{initial}0{letters.upper()}{distinct}"


@dataclass(frozen=True)
class Trial:
    service: app.Service
    sandbox: Sandbox

    async def settle(self, listened_to: Collection[str] = ()) -> None:
        """Return when no job is left to run, and these graphs' applications have reported."""
        while True:
            if pending := self.service.slack.clicks.after_ack:
                await asyncio.wait(pending)
            async with self.service.desk.pool.connection() as conn:
                if await job_tables.is_idle(conn, _RETRIES_AWAITED, listened_to):
                    return
            await asyncio.sleep(0.01)

    async def skip(self, length: timedelta) -> None:
        await self.service.discovery.look_now()  # as it would have in that time
        self.service.desk.clock.skip(length)
        async with self.service.desk.pool.connection() as conn:
            await job_tables.make_all_due(conn)
        await self.service.desk.enqueue(*(Job(name, {}, key=name) for name in ("remind", "retain")))

    async def skip_to_next_reminder(self) -> str:
        desk = self.service.desk
        async with desk.pool.connection() as conn:
            due = await nudges.next_due(conn)
        if due is None:
            return "Nothing is waiting, so there is no reminder to skip to."
        length = max(due - desk.clock.now(), timedelta()) + timedelta(seconds=1)
        await self.skip(length)
        return f"Skipped {spoken(length)}. Look in the card's thread, or in Direct messages."


@contextlib.asynccontextmanager
async def running(
    setup: app.Setup, sandbox: Sandbox, *, http: bool = False
) -> AsyncIterator[Trial]:
    """Run the bot against a sandbox for as long as the block lasts.

    `sandbox` has been started. Slack's side is Socket Mode, or with `http`, signed requests.
    """
    app_token = None if http else sandbox.app_token
    slack = SlackSettings(sandbox.bot_token, app_token, sandbox.signing_secret, sandbox.api_url)
    async with app.running(setup, slack, sandbox=True) as service:
        # The record may be ahead of the clock, if time was skipped before a restart.
        async with service.desk.pool.connection() as conn:
            if last := await audit.last_moment(conn):
                setup.clock.skip(max(last - setup.clock.now(), timedelta()))
        sandbox.request_urls = [f"{service.url}/slack/events"] if http else []
        while not await service.slack.healthy():
            await asyncio.sleep(0.01)
        yield Trial(service, sandbox)
