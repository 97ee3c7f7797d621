"""Service keys: which graphs an application's key covers, and what it may do with them."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from sayso_bot.rules.policy import Names, Table, listed

Verb = Literal["start", "read", "manage", "resume"]
VERBS: tuple[Verb, ...] = ("start", "read", "manage", "resume")


def _variable(text: str) -> str:
    # The message leaves the text out, because the usual mistake is to write the secret itself.
    if not re.fullmatch(r"[A-Za-z_]\w*", text.strip(), re.ASCII) or "whsec_" in text:
        raise ValueError("give the name of an environment variable, and keep the secret in that")
    return text.strip()


def _verb(text: object) -> object:
    verb = str(text).strip().lower()
    if verb not in VERBS:
        raise ValueError(
            f"{text!r} is not one of {', '.join(VERBS)}. A service's key can never decide"
        )
    return verb


Variable = Annotated[str, AfterValidator(_variable)]
Variables = Annotated[tuple[Variable, ...], BeforeValidator(listed), Field(min_length=1)]


class KeyConfig(Table):
    """A [keys.<name>] table."""

    env: Variables
    graphs: Annotated[Names, Field(min_length=1)]
    may: Annotated[
        tuple[Annotated[Verb, BeforeValidator(_verb)], ...],
        BeforeValidator(listed),
        Field(min_length=1),
    ]


@dataclass(frozen=True)
class Grant:
    """What a key allows. The defaults limit nothing, which is what SAYSO_API_KEY gets."""

    name: str | None = None
    graphs: tuple[str, ...] | None = None  # None stands for every graph
    may: tuple[Verb, ...] = VERBS

    def covers(self, graph: str) -> bool:
        return self.graphs is None or graph in self.graphs
