"""`init`, `doctor`, the sandbox and the guide, for a graph that runs in an application."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.cli.running import sayso  # noqa: F401
from tests.cli.test_doctor import found
from tests.processes import Replica, free_port
from tests.support import ANA, BRIEF_IDLE, eventually

ROOT = Path(__file__).parents[3]


def test_init_writes_a_section_and_doctor_says_what_sayso_cannot_know(sayso, tmp_path):  # noqa: F811
    assert sayso("init", "--app", "./agent.py:graph").code == 2
    assert sayso("init", "--app", " support ").code == 0

    def doctor(level, **settings):
        return found(sayso("doctor", "--sandbox", "--json", **settings), level)

    [fault] = doctor("fault")
    assert "No key lets support's application in" in fault
    unread, unnamed = doctor("warning", SAYSO_API_KEY="key")
    assert "has no Approve" in unread and "approving their own request" in unnamed
    path = tmp_path / "sayso.toml"
    path.write_text(path.read_text().replace("# answers", "answers"))
    assert doctor("warning", SAYSO_API_KEY="key") == [unnamed]
    assert doctor("fault", SAYSO_API_KEY="key") == []


@pytest.mark.faults
def test_the_guide_runs(tmp_path):
    page = (ROOT / "docs/in-your-application.md").read_text()
    for name, text in re.findall(r"```\w+\n# (\S+)\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(text)
    command = [sys.executable, "-m", "pytest", "-q", "test_support.py"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 passed" in result.stdout, result.stdout


@pytest.mark.faults
def test_the_chat_example_takes_two_approvals_in_the_sandbox(tmp_path, sayso_database):
    for name in "agent.py", "service.py", "page.html", "sayso.toml":
        shutil.copy(ROOT / "examples/chat" / name, tmp_path)
    keys = {"SAYSO_API_KEY": "key", "SAYSO_APPROVER_KEYS": f"{ANA}:ana"}
    env = os.environ | keys | {"DATABASE_URL": sayso_database}
    bot, port = Replica(["serve", "--sandbox"], tmp_path, env), free_port()
    command = [sys.executable, "-m", "uvicorn", "service:app", "--port", str(port)]
    service = subprocess.Popen(command, cwd=tmp_path, env=env | {"SAYSO_URL": bot.url})
    transport = httpx.HTTPTransport(retries=8, limits=BRIEF_IDLE)
    chat = f"http://127.0.0.1:{port}/chats/c"
    try:
        bot.wait_until_healthy()
        with httpx.Client(transport=transport, timeout=30, trust_env=False) as http:
            for case_id, amount in ("c", 40), ("c.2", 15):
                said = {"text": f"refund {amount} on order 1001"}
                assert http.post(chat, json=said).json()["waiting"]
                assert http.post(chat, json=said).status_code == 409
                case, ana = f"{bot.url}/api/cases/{case_id}", {"X-API-Key": "ana"}
                vote = {"action": "approve", "expected_version": 1}
                assert http.post(f"{case}/decision", json=vote, headers=ana).is_success
                assert len(http.get(f"{case}?wait=25", headers=ana).json()["executed"]) == 1
                assert f"refunded ${amount}" in http.get(chat).json()["messages"][-1]["text"]
        eventually(lambda: "support runs in your application" in bot.log)
    finally:
        service.kill()
        service.wait()
        bot.kill()
