"""The README's graph and config, under the test in docs/testing.md, as a user would run them."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_examples_run(tmp_path):
    for page in ROOT / "README.md", ROOT / "docs/testing.md":
        for name, text in re.findall(r"```\w+\n# (\S+)\n(.*?)```", page.read_text(), re.DOTALL):
            (tmp_path / name).write_text(text)
    command = [sys.executable, "-m", "pytest", "-q", "test_agent.py"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 passed" in result.stdout, result.stdout


def test_every_link_between_pages_leads_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    ]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []
