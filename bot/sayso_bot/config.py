"""Reads and checks sayso.toml."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from sayso_bot.rules.answers import AnswerSettings, Asking
from sayso_bot.rules.appearance import CardConfig
from sayso_bot.rules.erasure import Keep
from sayso_bot.rules.errors import SetupError
from sayso_bot.rules.keys import KeyConfig
from sayso_bot.rules.policy import Names, Policy, Table
from sayso_bot.rules.servers import ServerConfig
from sayso_bot.rules.webhooks import Receiver
from sayso_bot.textfiles import read_text

Durability = Literal["sync", "async", "exit"]
Place = Literal["hosted", "app", "server"]  # where a graph runs
_Lowered = BeforeValidator(lambda text: text.strip().lower() if isinstance(text, str) else text)

_KINDS = {
    "tuple": "a list, in [ ]; each rule is a [[graphs.<name>.rules]] table",
    "model": "a table, such as { key = value }",
    "dict": "a table, such as { key = value }",
    "int": "a whole number",
    "bool": "true or false",
    "decimal": "a number, such as 1000000",
    "string": "text, in quotes",
}
_EXAMPLES = {
    "graph": 'graph = "./agent.py:graph"',
    "channel": 'channel = "C0123ABCD"',
    "approvers": 'approvers = ["U0123ABCD"], or ["anyone"]',
    "when": 'when = { field = "amount", over = 1000 }',
    "timezone": 'timezone = "Asia/Seoul"',
    "graphs": "a [graphs.<name>] section; `sayso init` writes one",
    "env": 'env = ["SHOP_KEY"], the name of the variable that holds the key',
    "secret_env": 'secret_env = "HOOK_SECRET", the name of the variable that holds the secret',
    "events": 'events = ["case.done"], or leave the key out for all events',
    "may": 'may = ["start", "read"]',
}


class NodeConfig(AnswerSettings):
    """The settings of one node, or of one tool."""

    card: CardConfig = CardConfig()


class GraphConfig(Policy, Asking):
    """One [graphs.<name>] section."""

    graph: Annotated[str, AfterValidator(str.strip)] = ""
    runs_in: Annotated[Literal["app"] | None, _Lowered] = None
    server: ServerConfig | None = None
    durability: Annotated[Durability, _Lowered] = "sync"
    max_runs: Annotated[int | None, Field(ge=1)] = None
    invoke: bool = False  # run it with invoke(), for code that cannot run under ainvoke()
    executed: str | None = None
    keep: Keep = Keep()
    allow_types: Names = ()
    assume_booleans: bool = True
    card: CardConfig = CardConfig()
    nodes: dict[str, NodeConfig] = Field(default_factory=dict)
    tools: dict[str, NodeConfig] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _runs_in_one_place(self) -> "GraphConfig":
        given = [key for key in ("graph", "runs_in", "server") if getattr(self, key)]
        if len(given) > 1:
            raise ValueError(f"a graph runs in one place, so give {' or '.join(given)}, not both")
        if not given:
            raise ValueError(f"graph is missing. Add {_EXAMPLES['graph']}, or runs_in, or server")
        return self

    @model_validator(mode="after")
    def _writes_no_state_on_a_server(self) -> "GraphConfig":
        for name, node in self.nodes.items() if self.server else ():
            if node.on_approve or node.on_reject:
                raise ValueError(
                    f"remove on_approve and on_reject from node {name}, and call interrupt() in "
                    "it. An Agent Server cannot change the state and go on in one step"
                )
        return self

    @property
    def place(self) -> Place:
        return "server" if self.server else self.runs_in or "hosted"

    def for_follow_up(self, graph: str, section: "GraphConfig | None" = None) -> "GraphConfig":
        """Return the same channel and policy, without what is particular to the parent's graph.

        If that graph has a `section` of its own, the answers come from there.
        """
        own: dict[str, Any] = {"graph": graph, "executed": None, "nodes": {}, "tools": {}}
        own |= {"runs_in": None, "server": None, "invoke": False}
        own |= {**dict(Asking()), "card": CardConfig()}
        if section:
            own |= {**section.asking_keys(), "nodes": section.nodes, "tools": section.tools}
        return self.model_copy(update=own)


class _File(Table):
    graphs: Annotated[dict[str, GraphConfig], Field(min_length=1)]
    keys: dict[str, KeyConfig] = Field(default_factory=dict)
    webhooks: tuple[Receiver, ...] = ()


@dataclass(frozen=True)
class Config:
    graphs: Mapping[str, GraphConfig]
    folder: Path  # what "./agent.py" is relative to
    keys: Mapping[str, KeyConfig] = field(default_factory=dict)
    webhooks: tuple[Receiver, ...] = ()


def load_config(path: Path) -> Config:
    if not path.exists():
        raise SetupError(f"{path}: not found. Run `sayso init`, or name it with --config.")
    try:
        data = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise SetupError(f"{path}: cannot be read as TOML: {error}.") from None
    return parse_config(data, path.resolve().parent, path.name)


def parse_config(data: Mapping[str, Any], folder: Path, source: str = "sayso.toml") -> Config:
    try:
        file = _File.model_validate(data)
    except ValidationError as error:
        # A misspelt key is also a missing one; the misspelling is the cause.
        first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise SetupError(f"{source}: {_explain(first)}") from None
    for table, names in ("graphs", file.graphs), ("keys", file.keys):
        for name in names:
            if not re.fullmatch(r"[\w.-]{1,100}", name):
                fix = 'use letters, digits, ".", "_" and "-"'
                raise SetupError(f"{source}: {table}.{name!r}: {fix}.")
    for name, key in file.keys.items():
        _check_graphs(key.graphs, file, f"{source}: keys.{name}.graphs")
    for number, receiver in enumerate(file.webhooks, 1):
        place = f"{source}: webhooks[{number}]"
        _check_graphs(receiver.graphs or (), file, f"{place}.graphs")
        if any(earlier.url == receiver.url for earlier in file.webhooks[: number - 1]):
            raise SetupError(f"{place}.url: an earlier table has this address. Merge the two.")
    return Config(file.graphs, folder, file.keys, file.webhooks)


def _check_graphs(names: Names, file: _File, place: str) -> None:
    for name in names:
        if name not in file.graphs:
            known = ", ".join(file.graphs)
            raise SetupError(f"{place}: there is no graph {name!r}. The graphs are: {known}.")


def _explain(fault: ErrorDetails) -> str:
    key = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in fault["loc"])[1:]
    name = str(fault["loc"][-1])
    if fault["type"] in ("missing", "too_short"):
        lists_graphs = name == "graphs" and key != name
        example = 'graphs = ["<name>"]' if lists_graphs else _EXAMPLES.get(name, name)
        return f"{key} is missing. Add {example}."
    if fault["type"] == "extra_forbidden":
        known = _keys_at(fault["loc"][:-1])
        close = difflib.get_close_matches(name.lower(), known, n=1)
        fix = f"Did you mean {close[0]}?" if close else f"The keys here are {', '.join(known)}."
        return f"{key} is not a setting. {fix}"
    if key == "webhooks":
        return "webhooks must be a list of tables. Write [[webhooks]], with two brackets."
    kind, _, problem = fault["type"].partition("_")
    if kind in _KINDS and problem in ("type", "parsing"):  # pydantic would name Python's types
        return f"{key} must be {_KINDS[kind]}."
    message = fault["msg"].removeprefix("Value error, ")
    return f"{key}: {message}" if message.endswith("?") else f"{key}: {message}."


def _keys_at(place: tuple[int | str, ...]) -> list[str]:
    """List the keys of the table at this place in the file, by following the models' fields."""
    table: type[BaseModel] = _File
    for step in place:
        fields = {info.alias or name: info for name, info in table.model_fields.items()}
        if step in fields:  # other steps are the user's own names, and places in a list
            table = _table_in(fields[str(step)].annotation) or table
    return [info.alias or name for name, info in table.model_fields.items()]


def _table_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_table_in, get_args(annotation))), None)
