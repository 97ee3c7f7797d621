"""`sayso doctor --live`: post, update and remove sample messages, and report what Slack said."""

import asyncio
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import Any

from sayso_bot import settings
from sayso_bot.rules.errors import SetupError, UnknownName
from sayso_bot.rules.names import is_name
from sayso_bot.setup.doctor.finding import Finding
from sayso_bot.setup.doctor.samples import Sample, samples
from sayso_bot.slack.gateway import POST_OPTIONS, Gateway, SlackFault, remarks_in
from sayso_bot.slack.lookups import Lookups

_MOST_WAITS = 3  # for one call, when Slack's rate limit asks for a wait
_REPORT = "Real cards of this kind fall back on a simpler layout. Please report this answer."


async def check_live(channel: str) -> AsyncIterator[Finding]:
    """Try sample messages in a real channel.

    The samples mention only the app itself, so that nobody is notified of them by name.
    """
    try:
        gateway = Gateway(settings.slack_settings())
    except SetupError:
        yield Finding("fault", "live", "Nothing was posted, because the tokens are not set.")
        return
    try:
        if is_name(channel):
            channel = await Lookups(gateway).id_of(channel.lower())
        own_id = (await gateway.call("auth.test"))["user_id"]
        for sample in samples(own_id, datetime.now(UTC)):
            for finding in await _tried(gateway, channel, sample):
                yield finding
    except UnknownName as error:
        yield Finding("fault", "live", error.message)
    except SlackFault as fault:
        fix = fault.channel_fix or "Mend that, and run this again."
        yield Finding("fault", "live", f"{channel}: Slack says {fault.error}. {fix}")
    finally:
        await gateway.close()


async def _tried(gateway: Gateway, channel: str, sample: Sample) -> list[Finding]:
    """Raise `SlackFault` where the fault is not this sample's, and so would meet the rest too."""
    try:
        posted = await _call(
            gateway, "chat.postMessage", channel=channel, **POST_OPTIONS, **sample.posted
        )
    except SlackFault as fault:
        if not fault.too_large:
            raise
        return [_refused("post", sample, fault)]
    place = {"channel": posted["channel"], "ts": posted["ts"]}
    faults, remarks = [], remarks_in(posted.data)
    try:
        updated = await _call(gateway, "chat.update", **place, parse="none", **sample.updated)
        remarks += remarks_in(updated.data)
    except SlackFault as fault:
        faults.append(_refused("update", sample, fault))
    finally:  # after Ctrl-C too
        try:
            await _call(gateway, "chat.delete", **place)
        except SlackFault as fault:
            left = f"Slack would not remove {sample.name} ({fault.error}). Delete it by hand."
            faults.append(Finding("fault", "live", left))
    done = f"Slack posted, updated and removed {sample.name}"
    if remarks and not faults:
        return [Finding("warning", "live", f"{done}, and said: {' '.join(remarks)}")]
    return faults or [Finding("ok", "live", f"{done}.")]


def _refused(verb: str, sample: Sample, fault: SlackFault) -> Finding:
    said = "; ".join([fault.error, *fault.details])
    fix = _REPORT if fault.too_large else fault.channel_fix or "Run this again in a minute."
    return Finding("fault", "live", f"Slack would not {verb} {sample.name} ({said}). {fix}")


async def _call(gateway: Gateway, method: str, **args: Any) -> Any:
    for _ in range(_MOST_WAITS):
        try:
            return await gateway.call(method, **args)
        except SlackFault as fault:
            if fault.retry_after is None:
                raise
            await asyncio.sleep(fault.retry_after)
    return await gateway.call(method, **args)
