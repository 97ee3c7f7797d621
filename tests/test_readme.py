"""The README's graph and config, under the test in docs/testing.md, as a user would run them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.faults
def test_the_examples_run(tmp_path):
    for page in ROOT / "README.md", ROOT / "docs/testing.md":
        for name, text in re.findall(r"```\w+\n# (\S+)\n(.*?)```", page.read_text(), re.DOTALL):
            (tmp_path / name).write_text(text)
    command = [sys.executable, "-m", "pytest", "-q", "test_agent.py"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 passed" in result.stdout, result.stdout


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    prose = re.sub(r"(?s)```.*?```", "", page.read_text())
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_between_pages_leads_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        (page.name, page.parent / (path or page.name), anchor)
        for page in pages
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    ]
    assert len(links) > 10
    assert [link for link in links if not link[1].exists()] == []
    assert [(page, to.name, at) for page, to, at in links if at and at not in anchors(to)] == []


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[[^]]+\]\(docs/(\S+)\) \|", (ROOT / "README.md").read_text())
    assert sorted(listed) == sorted(page.name for page in (ROOT / "docs").glob("*.md"))
