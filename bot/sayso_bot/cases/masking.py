"""Keeping redaction off the event loop, where a megabyte of it would delay the acks of clicks."""

import asyncio
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from sayso_bot.rules.policy import Policy

P = ParamSpec("P")
T = TypeVar("T")


async def off_the_loop(
    policy: Policy, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Call a function that redacts on another thread, unless the policy leaves it nothing to do."""
    if not policy.redact:
        return function(*args, **kwargs)
    return await asyncio.to_thread(function, *args, **kwargs)
