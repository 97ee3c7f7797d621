"""Sample lessons, a scripted model, small graphs, and a look at what is stored."""

import json
import operator
from pathlib import Path
from typing import Annotated, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from sayso._host import namespace
from tests.support import sql

LESSON = "sayso.workflows.lesson:graph"
MODES = "sync", "async", "exit"
PROVIDER = Path(__file__).parent / "provider"

NOTES = (
    "Plants make sugar from light. Chlorophyll absorbs the light.\n"
    "Leaves take in carbon dioxide. About 21 percent of air is oxygen."
)
SOUND = f"""Title: How plants eat

{NOTES}

Q: What do plants make?
A: Sugar
Q: What absorbs the light?
A: Chlorophyll
Q: What do leaves take in?
A: Carbon dioxide"""
INVENTED = SOUND.replace("21 percent", "35 percent")


def lesson(bot, id="L-1", *, settle=True, requester=None, graph="g", **input):
    data = {"topic": "Photosynthesis", "notes": NOTES, **input}
    return bot.start(graph, data, id=id, settle=settle, requester=requester)


def asked(case):
    return case["questions"][-1]["requested"]


def stored(url, thread_id, kind="drafts"):
    """The keys, oldest first. None may have been written twice."""
    prefix = ".".join([*namespace(thread_id), "lesson", kind])
    query = "select key, updated_at = created_at from store where prefix = %s order by created_at"
    rows = sql(url, query, [prefix])
    assert all(written_once for _, written_once in rows)
    return [key for key, _ in rows]


def package(bot, case_id):
    [follow_up] = bot.case(case_id)["follow_ups"]
    return Path(bot.case(follow_up["id"])["values"]["package"])


class Script:
    """Drives provider/langchain_ollama.py, in this process or another."""

    def __init__(self, folder, *replies):
        self.name, self._calls = f"ollama:{folder}", folder / "calls.jsonl"
        self._calls.touch()
        (folder / "replies.json").write_text(json.dumps(replies))

    @property
    def calls(self):
        return [json.loads(line) for line in self._calls.read_text().split("\n")[:-1]]


class State(TypedDict, total=False):
    log: Annotated[list, operator.add]


def chain(*nodes, **options):
    return StateGraph(State).add_sequence(nodes).add_edge(START, nodes[0][0]).compile(**options)


def asks(*questions):
    return lambda state: {"log": [f"{q}={interrupt(q)}" for q in questions]}


def does(name):
    return lambda state: {"log": [name]}
