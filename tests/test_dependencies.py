"""Every package that the source imports is declared, and an older LangGraph is warned of."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from sayso_bot.config import parse_config
from sayso_bot.engines.hosted import versions
from tests.engines.app.driver import in_app
from tests.support import config

ROOT = Path(__file__).parent.parent


def imported_in(folder):
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def name_in(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


@pytest.mark.parametrize(("project", "source"), [(".", "bot"), (".", "graph"), ("graph", "graph")])
def test_every_import_is_declared(project, source):
    table = tomllib.loads((ROOT / project / "pyproject.toml").read_text())["project"]
    lists = [table["dependencies"], *table.get("optional-dependencies", {}).values()]
    declared = {name_in(requirement) for each in lists for requirement in each}
    modules = set(imported_in(ROOT / source)) - sys.stdlib_module_names - {"sayso", "sayso_bot"}
    owners = packages_distributions()
    assert modules
    assert [m for m in modules if declared.isdisjoint(map(name_in, owners[m]))] == []


@pytest.mark.parametrize(
    ("installed", "settings", "warnings"),
    [("1.1.3", config(), 1), ("1.1.3", in_app(), 0), ("1.2.0", config(), 0), ("1.10", config(), 0)],
)
def test_an_old_prebuilt_is_warned_of_if_it_runs_a_graph(
    monkeypatch, installed, settings, warnings
):
    monkeypatch.setattr(versions, "version", lambda name: installed)
    assert len(versions.version_warnings(parse_config(settings, Path()))) == warnings
