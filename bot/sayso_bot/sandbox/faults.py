"""Failures that a test has ordered for coming Web API calls."""

from dataclasses import dataclass

from .reading import Json


@dataclass(eq=False)
class Fault:
    method: str
    error: str | None = None
    status: int = 200
    retry_after: float | None = None
    lose_reply: bool = False
    delay: float = 0
    channel: str | None = None
    times: int | None = 1


def take(faults: list[Fault], method: str, args: Json) -> Fault | None:
    """Use up one turn of the first fault that applies to this call."""
    for fault in faults:
        if fault.method in (method, "*") and fault.channel in (None, args.get("channel")):
            if fault.times is not None:
                fault.times -= 1
                if fault.times <= 0:
                    faults.remove(fault)
            return fault
    return None
