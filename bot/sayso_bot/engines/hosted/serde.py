"""Reading checkpoints with an allow-list that the user's own types are on."""

import dataclasses
import sys
import sysconfig
import threading
from collections.abc import Iterable
from enum import Enum
from pathlib import Path
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.pregel import Pregel
from langgraph.types import Interrupt
from pydantic import BaseModel

from sayso._plain import plain
from sayso_bot.engines.hosted import internals

_INSTALLED = {Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")}
_DEFAULT_FORMATS = ("msgpack", "json", "null", "bytes", "bytearray")
_HARMLESS = {("pydantic.types", "SecretStr"), ("pydantic.types", "SecretBytes")}


class BlockedType(Exception):
    """A checkpoint holds a type that may not be loaded.

    Without this error, LangGraph would hand the graph a dict in its place, and say nothing.
    """


class _AllowList(threading.local):
    def __init__(self, named: set[tuple[str, ...]], package: str) -> None:
        self.named, self.package = named, package
        self.blocked: tuple[str, str] | None = None

    def __contains__(self, key: object) -> bool:
        assert isinstance(key, tuple)
        if key in self.named or self._is_own_data(*key):
            return True
        self.blocked = key
        return False

    def _is_own_data(self, module_name: str, name: str) -> bool:
        # Only modules that are loaded already: a checkpoint must not cause an import.
        module = sys.modules.get(module_name)
        file = getattr(module, "__file__", None)
        if module is None or file is None:
            return False
        installed = any(Path(file).is_relative_to(folder) for folder in _INSTALLED)
        if installed and module_name.partition(".")[0] != self.package:
            return False
        if name not in vars(module):  # a nested or local class, of which LangGraph builds nothing
            return "__getattr__" not in vars(module)
        kind = vars(module)[name]
        return isinstance(kind, type) and (
            issubclass(kind, BaseModel | Enum)
            or dataclasses.is_dataclass(kind)
            or (issubclass(kind, tuple) and hasattr(kind, "_fields"))
        )


class Serde(JsonPlusSerializer):
    def __init__(self, package: str, allow_types: Iterable[str]) -> None:
        """`package` is the graph's own, which may be installed like any library."""
        self._named: set[tuple[str, ...]] = {tuple(name.split(":")) for name in allow_types}
        self._named |= _HARMLESS
        self._allowed = _AllowList(self._named, package)
        super().__init__(
            allowed_msgpack_modules=None, __unpack_ext_hook__=internals.unpacker(self._allowed)
        )

    def learn(self, graph: internals.Graph) -> None:
        """Allow the types that the graph's schemas declare."""
        for part in (graph, *(sub for _, sub in graph.get_subgraphs(recurse=True))):
            if isinstance(part, Pregel):
                self._named |= internals.declared_types(part)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        self._allowed.blocked = None
        value = super().loads_typed(data)
        if blocked := self._allowed.blocked:
            raise BlockedType(
                f"A checkpoint holds the type {':'.join(blocked)}, which is not allowed. If it is "
                "meant to, add it to allow_types in this graph's section of sayso.toml, and Retry."
            )
        return value

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        try:
            return super().dumps_typed(obj)
        except TypeError:
            if not (isinstance(obj, list | tuple) and all(isinstance(i, Interrupt) for i in obj)):
                raise
        # A payload is only ever shown, so one that cannot be stored is stored as it reads.
        shown = [dataclasses.replace(i, value=_storable(plain(i.value))) for i in obj]
        return super().dumps_typed(shown)


@dataclasses.dataclass(frozen=True)
class _OwnSerde(SerializerProtocol):
    """A graph's own serializer, which can also read what was stored before it was used."""

    own: SerializerProtocol
    default: Serde

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        return self.own.dumps_typed(obj)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        try:
            return self.own.loads_typed(data)
        except Exception:
            if data[0] not in _DEFAULT_FORMATS:
                raise
            return self.default.loads_typed(data)


def serde_for(graph: internals.Graph, default: Serde) -> SerializerProtocol:
    """Keep the serializer that a graph's own checkpointer was given, such as one that encrypts."""
    own = getattr(graph.checkpointer, "serde", BaseCheckpointSaver.serde)
    return default if own is BaseCheckpointSaver.serde else _OwnSerde(own, default)


def _storable(value: Any) -> Any:
    match value:
        case dict():
            return {key: _storable(item) for key, item in value.items()}
        case list():
            return [_storable(item) for item in value]
        case int() if value.bit_length() > 63:
            return str(value)
    return value
