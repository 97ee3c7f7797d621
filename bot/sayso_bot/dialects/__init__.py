"""Dialects. A new one is a module like these, and a line in `_DIALECTS`."""

from collections.abc import Sequence
from typing import Any

from sayso._plain import plain
from sayso_bot.dialects import (
    agent_inbox,
    ask,
    breakpoint,
    plain_interrupt,
    response_schema,
    tool_batch,
    tool_call,
    unknown_outcome,
)
from sayso_bot.dialects.base import Dialect, Raised
from sayso_bot.rules.question import Prompt, Question

PLAIN = "plain"

# The first that reads a payload has it. The names are stored with each question.
_DIALECTS: dict[str, Dialect] = {
    "breakpoint": breakpoint,
    "ask": ask,
    "unknown_outcome": unknown_outcome,
    "tool_batch": tool_batch,
    "tool_call": tool_call,
    "agent_inbox": agent_inbox,
    "response_schema": response_schema,
    PLAIN: plain_interrupt,
}


# Sayso's own questions, and LangChain's middleware, take their own answers and no others.
_GIVE_WAY_TO_CONFIG = "tool_batch", "agent_inbox", "response_schema"
_MIDDLEWARE = "HumanInTheLoopMiddleware"


def read(raised: Raised) -> list[Prompt]:
    """Make the prompts for a payload. Answers in config win over a format that is detected."""
    name, prompts = next((n, found) for n, d in _DIALECTS.items() if (found := d.read(raised)))
    gives_way = name in _GIVE_WAY_TO_CONFIG and _MIDDLEWARE not in raised.node
    if gives_way and raised.settings.says_how_to_answer:
        name, prompts = PLAIN, plain_interrupt.in_place_of(prompts, raised)
    for prompt in prompts:
        prompt.dialect = name
        prompt.title, prompt.note = plain(prompt.title), plain(prompt.note)
        # Every card can be rejected. Where the graph has no answer that means no, Reject ends it.
        prompt.stop_on_reject |= "reject" not in prompt.actions
        offered = {*prompt.actions, "reject"}
        prompt.actions = [a for a in ("approve", "edit", "reply", "reject") if a in offered]
    return prompts


def answer(raised: Raised, questions: Sequence[Question]) -> Any:
    return _DIALECTS[questions[0].prompt.dialect].answer(raised, questions)
