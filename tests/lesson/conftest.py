import sys

import pytest

from tests.lesson.support import LESSON, PROVIDER, Script


@pytest.fixture(autouse=True)
def media(tmp_path, monkeypatch, clean_environment):
    monkeypatch.setenv("SAYSO_LESSON_DIR", str(tmp_path / "media"))
    return tmp_path / "media"


@pytest.fixture
def bot(serve):
    return serve(LESSON)


@pytest.fixture
def model(tmp_path, monkeypatch):
    """`model(*replies)` names a scripted model, for this process and those that it starts."""
    monkeypatch.syspath_prepend(PROVIDER)
    monkeypatch.setenv("PYTHONPATH", str(PROVIDER))

    def script(*replies):
        made = Script(tmp_path, *replies)
        monkeypatch.setenv("SAYSO_LESSON_MODEL", made.name)
        return made

    yield script
    sys.modules.pop("langchain_ollama", None)
