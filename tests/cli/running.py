"""Running the `sayso` command in this process."""

import json
import os
import sys
from dataclasses import dataclass
from unittest import mock

import pytest

from sayso_bot.cli import main


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def sayso(tmp_path, monkeypatch, capsys):
    """`sayso(*arguments, NAME=value)`, in an empty folder. What .env sets lasts for one command."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SAYSO_DATA_DIR", str(tmp_path / "data"))

    def run(*arguments, **environment):
        capsys.readouterr()
        with (
            mock.patch.dict(os.environ, environment),
            mock.patch.object(sys, "argv", ["sayso", *map(str, arguments)]),
            pytest.raises(SystemExit) as stopped,
        ):
            main()
        return Ran(stopped.value.code or 0, *capsys.readouterr())

    return run


def client_settings(bot, *people):
    """What a terminal needs to reach a test client's bot."""
    sent = bot.api("GET", "/api/cases").request
    for person in people:
        bot.api("GET", "/api/cases", user=person)
    return {
        "SAYSO_URL": bot.url,
        "SAYSO_API_KEY": sent.headers["X-API-Key"],
        "SAYSO_APPROVER_KEYS": ",".join(f"{person}:key-of-{person}" for person in people),
    }
