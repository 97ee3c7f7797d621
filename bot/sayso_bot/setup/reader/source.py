"""Finds the syntax tree of a loaded function, and the objects that its names stand for."""

import ast
import builtins
import contextlib
import functools
import inspect
import linecache
import sys
import types
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sayso_bot.rules.readings import Line
from sayso_bot.setup.reader import terms
from sayso_bot.setup.reader.terms import Term

Tree = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_MISSING = object()
_FRAMEWORKS = "langgraph.", "langchain.", "langchain_core.", "sayso._"


@dataclass(frozen=True)
class Function:
    tree: Tree
    file: str
    lines: tuple[str, ...]
    module: Mapping[str, Any]  # its globals
    closure: Mapping[str, Term]
    defaults: Mapping[str, Term] = field(default_factory=dict)
    bound: tuple[Term, ...] = ()  # `self`, and what functools.partial has given already

    @property
    def package(self) -> str:
        return str(self.module.get("__name__")).partition(".")[0]

    @property
    def is_framework(self) -> bool:
        """Say whether this is LangGraph's or LangChain's code, or Sayso's own `ask` and `once`."""
        return str(self.module.get("__name__")).startswith(_FRAMEWORKS)

    def belongs_with(self, package: str) -> bool:
        """Say whether this is the project's own code, as opposed to a library's."""
        installed = "site-packages" in self.file or "dist-packages" in self.file
        library = installed or self.package in sys.stdlib_module_names
        return not self.is_framework and (self.package == package or not library)

    def line_of(self, node: ast.AST) -> Line:
        number = getattr(node, "lineno", self.tree.lineno)
        return Line(self.file, number, self.lines[number - 1].strip())

    def look_up(self, name: str) -> Term:
        if name in self.closure:
            return self.closure[name]
        found = self.module.get(name, vars(builtins).get(name, _MISSING))
        return terms.opaque() if found is _MISSING else terms.of_object(found)


def function_of(code: Any, depth: int = 0) -> Function | None:
    """See through methods, partials, decorators and callable objects. None without source.

    A decorator that calls `interrupt()` is not seen through, since it is the code that asks.
    """
    if depth > 10 or isinstance(code, type):
        return None
    if isinstance(code, types.MethodType):
        return _given(function_of(code.__func__, depth + 1), [code.__self__], {})
    if isinstance(code, functools.partial):
        return _given(function_of(code.func, depth + 1), code.args, code.keywords)
    wrapped = inspect.getattr_static(code, "__wrapped__", None)
    if wrapped is not None:
        inner = function_of(wrapped, depth + 1)
        if not _asks(code, inner.package if inner else "", [wrapped]):
            return inner
    if isinstance(code, types.FunctionType):
        return _read(code)
    call = inspect.getattr_static(type(code), "__call__", None)
    return _given(_read(call), [code], {}) if isinstance(call, types.FunctionType) else None


def is_interrupt(code: Any) -> bool:
    is_function = isinstance(code, types.FunctionType)
    return is_function and (code.__module__, code.__name__) == ("langgraph.types", "interrupt")


def _asks(code: Any, package: str, seen: list[Any]) -> bool:
    """Say whether a function names `interrupt`, itself or through helpers not in `seen`."""
    if not isinstance(code, types.FunctionType) or any(code is other for other in seen):
        return False
    seen.append(code)
    if is_interrupt(code):
        return True
    function = _read(code)
    if function is None or not function.belongs_with(package):
        return False
    names = code.__code__.co_names
    if "interrupt" in names:
        return True
    named = (function.look_up(name).value for name in (*names, *code.__code__.co_freevars))
    return any(_asks(each, package, seen) for each in named)


def attribute(owner: Any, name: str) -> Term:
    """Look an attribute up without running a property or a `__getattr__`."""
    found = inspect.getattr_static(owner, name, _MISSING)
    if isinstance(found, classmethod):
        found = types.MethodType(found.__func__, owner if isinstance(owner, type) else type(owner))
    elif isinstance(found, staticmethod):
        found = found.__func__
    elif isinstance(found, types.FunctionType) and not isinstance(owner, type):
        is_method = inspect.getattr_static(type(owner), name, None) is found
        found = types.MethodType(found, owner) if is_method else found
    elif found is _MISSING or inspect.isdatadescriptor(found):
        return terms.opaque()
    return terms.of_object(found)


def _given(function: Function | None, args: Any, keywords: Mapping[str, Any]) -> Function | None:
    if function is None:
        return None
    named = {name: terms.of_object(value) for name, value in keywords.items()}
    bound = (*function.bound, *map(terms.of_object, args))
    return replace(function, bound=bound, defaults={**function.defaults, **named})


def _read(function: types.FunctionType) -> Function | None:
    code = function.__code__
    tree, lines = _tree_of(code.co_filename, code)
    if tree is None:
        return None
    closure = {}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # the variable has no value yet
            closure[name] = terms.of_object(cell.cell_contents)
    last_first = reversed(code.co_varnames[: code.co_argcount])
    given = dict(zip(last_first, reversed(function.__defaults__ or ()), strict=False))
    given |= function.__kwdefaults__ or {}
    defaults = {name: terms.of_object(value) for name, value in given.items()}
    return Function(tree, code.co_filename, lines, function.__globals__, closure, defaults)


@functools.lru_cache(maxsize=4096)
def _tree_of(file: str, code: types.CodeType) -> tuple[Tree | None, tuple[str, ...]]:
    """Parse a function's source.

    The result is kept, because the file may change on disk while this code still runs.
    """
    linecache.checkcache(file)
    lines = tuple(linecache.getlines(file))
    found = _functions_in(lines).get((code.co_name, code.co_firstlineno), [])
    if len(found) > 1:  # several lambdas on one line; the columns of the bytecode tell which
        spots = {(line, column) for line, _, column, end in code.co_positions() if end}
        found = [tree for tree in found if spots & _spots(tree)][-1:]
    return (found[0] if found else None), lines


def _spots(tree: Tree) -> set[tuple[int, int]]:
    """Say where the expressions of a lambda begin, without those of lambdas inside it."""
    inner = [node.body for node in ast.walk(tree) if isinstance(node, ast.Lambda)]
    own, *nested = ([n for n in ast.walk(body) if isinstance(n, ast.expr)] for body in inner)
    return {(n.lineno, n.col_offset) for n in own if not any(n in each for each in nested)}


@functools.lru_cache(maxsize=64)
def _functions_in(lines: tuple[str, ...]) -> dict[tuple[str, int], list[Tree]]:
    """Index a file's functions by name and first line, as their code objects give those."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse("".join(lines))
    except (SyntaxError, ValueError, RecursionError):
        return {}
    index: dict[tuple[str, int], list[Tree]] = {}
    for node in ast.walk(module):
        if isinstance(node, ast.Lambda):
            index.setdefault(("<lambda>", node.lineno), []).append(node)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            first = node.decorator_list[0] if node.decorator_list else node
            index.setdefault((node.name, first.lineno), []).append(node)
    return index
