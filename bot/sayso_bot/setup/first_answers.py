"""The part of `sayso init` that loads a graph and writes down what its nodes take for an answer."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path

from sayso_bot.config import GraphConfig
from sayso_bot.engines.hosted.loading import Graphs
from sayso_bot.rules import holds
from sayso_bot.rules.entries import comment, entries_of
from sayso_bot.rules.errors import SetupError


@dataclass
class FirstAnswers:
    toml: str = ""  # goes after the graph's section
    notes: list[str] = field(default_factory=list)  # for the person who ran init


def first_answers(name: str, reference: str, folder: Path) -> FirstAnswers:
    config = GraphConfig.model_validate({"graph": reference, "channel": "C0", "approvers": ["U0"]})
    graphs = Graphs(folder)
    try:
        graphs.add(name, config)  # before any event loop runs, as `serve` does
        survey = asyncio.run(graphs.get(name, config)).sources.survey()
    except SetupError as error:
        note = (
            f"Could not load {name}, so its answers were not read. {error}\n"
            "Once it loads, `sayso doctor` prints the entries that it needs."
        )
        return FirstAnswers("\n" + "".join(f"{comment(x)}\n" for x in note.splitlines()), [note])
    found = FirstAnswers()
    for entry in entries_of(name, survey.readings):
        held = [r for r in entry.readings if holds.rules_out_booleans(r, assume_booleans=False)]
        if entry.settings:
            found.toml += f"\n{entry.toml()}"
            found.notes.append(f"Check [{entry.key}]: {entry.readings[0].summary}.")
        elif held:
            found.toml += f"\n{entry.toml()}"
            found.notes.append(
                f"Fill in [{entry.key}]: {held[0].summary}. Until then its questions are held."
            )
        else:
            lines = (comment(f"Needs no entry: {reading.summary}.") for reading in entry.readings)
            found.toml += "\n" + "".join(f"{line}\n" for line in lines)
    return found
