"""What a thread shows of a static breakpoint."""

from dataclasses import dataclass

from sayso_bot.rules.question import Schema, Values

SENT = "sent_to_nodes"  # shown beside the state: the input that each `Send` carries


@dataclass(frozen=True)
class Breakpoint:
    """Stands in for the payload, which a breakpoint does not have."""

    before: list[str]
    after: list[str]
    state: Values
    editable: dict[str, Schema]
