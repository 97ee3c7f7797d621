"""Importing `module:attr` and `./file.py:attr`."""

import ast
import hashlib
import importlib
import importlib.util
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from sayso_bot.engines.errors import describe
from sayso_bot.rules.errors import SetupError


def import_object(reference: str, folder: Path) -> tuple[Any, str]:
    """Import what a reference names. Returns the object, and the name of its module."""
    source, colon, attribute = (part.strip() for part in reference.rpartition(":"))
    if not (source and colon and attribute):
        raise SetupError(f'{reference!r} must be "./file.py:attr" or "module:attr".')
    _search_in(folder)
    try:
        is_file = source.endswith(".py") or "/" in source
        module = _from_file(folder, source) if is_file else importlib.import_module(source)
    except SetupError:
        raise
    except (Exception, SystemExit) as error:
        raise SetupError(f"importing {source} failed: {describe(error)}") from None
    if not hasattr(module, attribute):
        raise SetupError(f"{source} has no {attribute}. Name the variable that holds the graph.")
    return getattr(module, attribute), module.__name__


def _from_file(folder: Path, source: str) -> ModuleType:
    """Import a file under the name that the user's process gives it, which checkpoints store."""
    path = (folder / source).resolve()
    if not path.is_file():
        raise SetupError(f"{source} does not exist. The path is relative to {folder}.")
    root, parts = path.parent, [] if path.stem == "__init__" else [path.stem]
    # A relative import shows that the folders above are packages too, even without __init__.py.
    depth = _deepest_relative_import(path) + len(parts)
    while (root / "__init__.py").is_file() or (len(parts) < depth and root.name):
        root, parts = root.parent, [root.name, *parts]
    _search_in(root)
    name = ".".join(parts)
    if _origin(name) == path:
        return importlib.import_module(name)
    # The name is taken: a second graph.py, or an email.py.
    name = f"{path.stem}_{hashlib.sha256(os.path.relpath(path, folder).encode()).hexdigest()[:8]}"
    if _origin(name) != path:
        spec = importlib.util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise SetupError(f"{source} is not a Python file.")
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _deepest_relative_import(path: Path) -> int:
    nodes = ast.walk(ast.parse(path.read_bytes(), path))
    return max((node.level for node in nodes if isinstance(node, ast.ImportFrom)), default=0)


def _origin(name: str) -> Path | None:
    try:
        spec = importlib.util.find_spec(name)
    except (ModuleNotFoundError, ValueError):
        return None
    return Path(spec.origin).resolve() if spec and spec.origin else None


def _search_in(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
