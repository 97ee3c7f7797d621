"""The examples in docs/answers.md, as a user would run them."""

import re
import sys
from pathlib import Path

import pytest

from sayso_bot.testing import Client
from tests.graphs.driving import Case
from tests.support import ANA, CHANNEL

PAGE = (Path(__file__).parents[2] / "docs/answers.md").read_text()
FILES = dict(re.findall(r"```python\n# (\S+)\n(.*?)```", PAGE, re.DOTALL))
FROM_INIT, *TABLES = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name, text in FILES.items():
        (tmp_path / name).write_text(f"# {name}\n{text}")
    yield tmp_path
    for name in FILES:
        sys.modules.pop(name.removesuffix(".py"), None)


def test_init_writes_the_entry_that_the_page_shows(project, sayso):
    assert sayso("init", "./shop.py:graph").code == 0
    assert FROM_INIT in (project / "sayso.toml").read_text()


def test_the_tables_answer_the_graph(project, sayso_database, caplog):
    section = f'graph = "./post.py:graph"\nchannel = "{CHANNEL}"\napprovers = ["{ANA}"]\n'
    (project / "sayso.toml").write_text("\n".join(["[graphs.post]", section, *TABLES]))
    with Client(project / "sayso.toml", sayso_database) as bot:
        assert "graphs.post" not in caplog.text
        case = Case(bot, "post", {"brief": "Announce the move", "draft": "We moved"})
        case.press("Reply", {"Reply": "News"})
        case.press("Reply", {"Choice": "Staff"})
        assert "Announce the move" in case.card().text
        case.press("Edit", {"draft": "We have moved"})
        assert case["values"]["outcome"] == f"Passed by {ANA}"
        case.press("Approve")
        wanted = {"subject": "News", "audience": "Staff", "draft": "We have moved"}
        assert case["values"].items() >= {**wanted, "outcome": "Sent"}.items()
