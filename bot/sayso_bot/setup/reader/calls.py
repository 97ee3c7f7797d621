"""Turns calls into terms: `interrupt()` itself, builtins, methods, and the project's helpers."""

import ast
import dataclasses
import enum
import json
import re
import types
import typing
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from sayso_bot.setup.reader import terms
from sayso_bot.setup.reader.expressions import Expressions
from sayso_bot.setup.reader.source import Function, attribute, function_of, is_interrupt
from sayso_bot.setup.reader.terms import Term
from sayso_bot.setup.reader.uses import Site

_BUILTINS = (str, bool, int, float, len, any, all, isinstance, type, json.loads)
_TEXT_METHODS = terms.TIDYING | {"startswith", "endswith", "split", "partition", "isdigit"}
_PATTERN_METHODS = "match", "fullmatch", "search"
_LOGGING = {"print", "pprint", "debug", "info", "warning", "error", "exception"}
_UPDATES = "update"  # the argument of a Command that is written to the state


class Calls(Expressions):
    """The part of a walker that reads calls."""

    @abstractmethod
    def follow(
        self, function: Function, args: Sequence[Term], named: Mapping[str, Term]
    ) -> Term | None:
        """Walk a helper and return its result, or None if it is not to be followed."""

    def call(self, node: ast.Call) -> Term:
        owner, name = None, node.func.id if isinstance(node.func, ast.Name) else ""
        if isinstance(node.func, ast.Attribute):
            owner, name = self.term(node.func.value), node.func.attr
            callee = attribute(owner.value, name) if owner.op == "object" else terms.opaque(owner)
        else:
            callee = self.term(node.func)
        args = [self.term(arg) for arg in node.args]
        named = {keyword.arg or "**": self.term(keyword.value) for keyword in node.keywords}
        known = owner and self._method(owner, name, args)
        known = known or self._library_call(node, callee, args, named)
        if known:
            return known
        given = [*args, *named.values()]
        if not any(term.sites for term in given) and name not in _LOGGING:
            self.note("passed", terms.opaque(), node, name)  # it may do anything, so it counts
        if (helper := _function(callee)) and (result := self.follow(helper, args, named)):
            return result
        return self._unknown_call(node, name, callee, args, named)

    def _unknown_call(
        self, node: ast.Call, name: str, callee: Term, args: list[Term], named: dict[str, Term]
    ) -> Term:
        if name in _LOGGING and not callee.sites:
            return terms.constant(None)
        if name == "Command" and _UPDATES in named:
            self.store(named.pop(_UPDATES), node)
        given = [callee, *args, *named.values()]
        for callback in [term for term in given[1:] if term.op == "function" or _is_plain(term)]:
            if (helper := _function(callback)) and (result := self.follow(helper, [], {})):
                given.append(result)
        for term in given:
            if term.sites:
                self.note("passed", term, node, name)
        return terms.opaque(*given)

    def store(self, update: Term, node: ast.AST) -> None:
        """Note what a node writes to the state."""
        if update.op == "if":
            before = self.reach
            condition, then, otherwise = update.args
            for holds, option in (condition, then), (terms.negated(condition), otherwise):
                self.reach = terms.both(before, holds)
                self.store(option, node)
            self.reach = before
            return
        entries = terms.entries(update)
        for key, value in entries.items():
            self.note("stored", value, node, key if isinstance(key, str) else "")
        self.note("returned", terms.opaque() if entries else update, node)

    def _method(self, owner: Term, name: str, args: list[Term]) -> Term | None:
        if name == "get" and args and owner.op != "object":
            return self.item(owner, args[0], args[1] if args[1:] else terms.constant(None))
        if name == "result" and owner.sites and not args:  # the future of a @task
            return owner
        if name in _TEXT_METHODS and owner.op != "object":
            return terms.make("method", owner, *args, value=name)
        if name == "format" and owner.op == "constant" and args:
            return terms.make("format", owner, *args)
        if name in _PATTERN_METHODS and isinstance(owner.value, re.Pattern) and len(args) == 1:
            return terms.make("pattern", args[0], value=(owner.value, name))
        if name in _PATTERN_METHODS and owner.value is re and len(args) > 1:
            return _pattern(name, *args)
        if name in ("model_validate", "parse_obj") and len(args) == 1:
            return _model(owner.value, args[0])
        return None

    def _library_call(
        self, node: ast.Call, callee: Term, args: list[Term], named: dict[str, Term]
    ) -> Term | None:
        code = callee.value if callee.op == "object" else None
        if is_interrupt(code) and not self.function.is_framework:
            payload = args[0] if args else named.get("value", terms.constant(None))
            schema = named.get("response_schema", terms.constant(None))
            has_schema = schema.op != "constant" or schema.value is not None
            number = len(self.notes.sites)
            self.notes.sites.append(Site(number, payload, self.function.line_of(node), has_schema))
            self.note("passed", payload, node, "interrupt")
            return terms.answer(number)
        if code is typing.cast and len(args) == 2:
            self.note("declared", args[1], node, ast.unparse(node.args[0]))
            return args[1]
        if any(code is builtin for builtin in _BUILTINS) and args and not named:
            return terms.make(typing.cast(Any, code).__name__, *args)
        if not isinstance(code, type):
            return None
        if issubclass(code, enum.Enum) and len(args) == 1:
            return terms.make("member", args[0], value=tuple(member.value for member in code))
        if list(named) == ["**"] and not args:
            return _model(code, named["**"])
        if issubclass(code, dict) and not args:  # also a TypedDict
            return terms.mapping(named)
        return None


def _function(term: Term) -> Function | None:
    if term.op == "function":
        return typing.cast(Function, term.value)
    return function_of(term.value) if term.op == "object" else None


def _is_plain(term: Term) -> bool:
    return isinstance(term.value, types.FunctionType | types.MethodType)


def _pattern(method: str, pattern: Term, text: Term, *flags: Term) -> Term | None:
    if pattern.op != "constant" or any(flag.op != "constant" for flag in flags):
        return None
    compiled = re.compile(pattern.value, *(flag.value for flag in flags))
    return terms.make("pattern", text, value=(compiled, method))


def _model(kind: Any, data: Term) -> Term | None:
    """Return a pydantic model or a dataclass that is made from a dict.

    Its value lists required keys.
    """
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        fields = {name: field.is_required() for name, field in kind.model_fields.items()}
    elif isinstance(kind, type) and dataclasses.is_dataclass(kind):
        missing = dataclasses.MISSING
        fields = {
            f.name: f.default is f.default_factory is missing for f in dataclasses.fields(kind)
        }
    else:
        return None
    return terms.make("model", data, value=fields)
