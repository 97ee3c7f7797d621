"""What the image relies on, checked without Docker."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from sayso_bot import settings
from sayso_bot.rules.errors import SetupError
from tests.support import eventually, refund

DOCKERFILE = (Path(__file__).parents[1] / "Dockerfile").read_text()


def test_the_health_check_passes_while_slack_is_down(serve):
    bot = serve()
    bot.slack.fail("*", error="token_revoked", times=None)
    refund(bot, settle=False)
    eventually(lambda: bot.api("GET", "/healthz").status_code == 503)
    _, *arguments = json.loads(re.search(r"HEALTHCHECK .*\n +CMD (.*)", DOCKERFILE)[1])
    check = [argument.replace("http://127.0.0.1:8000", bot.url) for argument in arguments]
    assert check != arguments
    subprocess.run([sys.executable, *check], check=True, env={})


def test_another_users_env_file_is_skipped_only_if_the_database_is_known(
    tmp_path, monkeypatch, caplog
):
    (tmp_path / ".env").write_text("DATABASE_URL=postgresql://db/from_file\n")
    denied = PermissionError(13, "Permission denied")  # root can read a file of any mode
    with (
        mock.patch.object(os, "access", return_value=False),
        mock.patch.object(Path, "read_text", side_effect=denied),
    ):
        with pytest.raises(SetupError, match="Permission denied"):
            settings.load_env_file(tmp_path)
        monkeypatch.setenv("DATABASE_URL", "postgresql://db/passed_in")
        settings.load_env_file(tmp_path)
    assert ".env is not readable" in caplog.text
