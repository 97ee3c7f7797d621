"""The examples of docs/workflows.md and docs/durability.md, and the latter's benchmark."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support import decide

ROOT = Path(__file__).parents[2]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", ["workflows.md", "durability.md"])
def test_the_examples_run(start_bot, page):
    [config] = map(tomllib.loads, examples(page, "toml"))
    bot = start_bot(config)
    bodies = {body["graph"]: body for body in map(json.loads, examples("workflows.md", "json"))}
    for graph in config["graphs"]:
        case = bot.start(**bodies[graph])
        decide(bot, case["id"], "approve", user="U0123ABCD")
        assert bot.case(case["id"])["values"]["outcome"] == "approved"


@pytest.mark.faults
def test_the_benchmark_counts_the_checkpoints_that_the_docs_give():
    command = [sys.executable, "-m", "bench.durability", "--cases", "2"]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    counts = r"(\d+)[ |]+([\d,]+)[ |]+`?(sync|async|exit)`?[ |]+(\d+) "
    measured = re.findall(counts, printed)
    assert len(measured) == 9
    assert measured == re.findall(counts, (ROOT / "docs/durability.md").read_text())
