"""Looking up what the rules need to know about people."""

import asyncio
import contextlib
from collections.abc import Collection
from dataclasses import replace

from sayso_bot.cases.desk import Desk
from sayso_bot.rules.errors import SlackUnavailable
from sayso_bot.rules.roster import Roster
from sayso_bot.store import absences


async def look_up(desk: Desk, groups: Collection[str]) -> Roster:
    """Find out who is in these groups, and who is away."""
    members = await desk.directory.members(groups)
    async with desk.pool.connection() as conn:
        return Roster(members, await absences.away(conn, desk.clock.now()))


async def with_channels(
    desk: Desk, roster: Roster, channels: Collection[str]
) -> tuple[Roster, bool]:
    """Add who is in these channels. Also returns whether Slack has answered for all of them."""
    answers: dict[str, frozenset[str] | None] = {}

    async def ask(channel: str) -> None:
        with contextlib.suppress(SlackUnavailable):
            answers[channel] = await desk.directory.in_channel(channel)

    await asyncio.gather(*map(ask, channels))
    known = {channel: people for channel, people in answers.items() if people is not None}
    return replace(roster, channels=known), len(answers) == len(channels)
