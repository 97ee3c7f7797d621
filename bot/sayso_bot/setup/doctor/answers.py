"""Checks a graph's config against what its source shows. `serve` logs the same at its start."""

import logging
from collections.abc import Iterator

from sayso_bot.config import GraphConfig, NodeConfig
from sayso_bot.dialects.settings import for_plain_interrupt, settings_for
from sayso_bot.rules import holds
from sayso_bot.rules.entries import Entry, entries_of, toml_key
from sayso_bot.rules.readings import Reading, Survey
from sayso_bot.setup.doctor.finding import Finding, some

log = logging.getLogger(__name__)

_CHECK = "answers"


def check_answers(name: str, config: GraphConfig, survey: Survey) -> Iterator[Finding]:
    for entry in entries_of(name, survey.readings):
        yield from _missing(entry, config)
    for reading in survey.readings:
        yield from _contradiction(name, reading, config)
    for node, table in config.nodes.items():
        yield from _idle_node_table(name, node, table, survey)
    for tool, table in config.tools.items():
        yield from _idle_tool_table(name, tool, table, survey)


def log_answers(name: str, config: GraphConfig, survey: Survey) -> None:
    for finding in check_answers(name, config, survey):
        log.warning("%s", "\n".join(filter(None, [finding.message, finding.entry])))


def _settings(reading: Reading, config: GraphConfig) -> NodeConfig:
    own = settings_for(config, reading.node, [reading.tool] if reading.tool else [])
    return for_plain_interrupt(config, own)


def _missing(entry: Entry, config: GraphConfig) -> Iterator[Finding]:
    bare = [r for r in entry.readings if not _settings(r, config).says_how_to_answer]
    held = [r for r in bare if holds.rules_out_booleans(r, assume_booleans=config.assume_booleans)]
    unknown = [r for r in bare if r.wants == "unknown" and not r.standard]
    toml = entry.toml(has_table=entry.name in getattr(config, entry.kind))
    if held:
        message = (
            f"In {entry.graph}, {held[0].summary}. Its questions are held, with no Approve, "
            f"until [{entry.key}] says how to answer them."
        )
        yield Finding("fault", _CHECK, message, toml)
    elif unknown:
        message = (
            f"In {entry.graph}, {unknown[0].summary}. It gets True and False. "
            f"If that is right, say so in [{entry.key}]."
        )
        yield Finding("warning", _CHECK, message, toml)


def _contradiction(name: str, reading: Reading, config: GraphConfig) -> Iterator[Finding]:
    settings = _settings(reading, config)
    is_held = holds.rules_out_booleans(reading, assume_booleans=config.assume_booleans)
    if not settings.says_how_to_answer and is_held:
        return
    if objection := reading.objection(settings):
        [entry] = entries_of(name, [reading])
        message = (
            f"In {name}, the config contradicts the source: {reading.summary}, and {objection}. "
            f"Correct that in [{entry.key}]."
        )
        yield Finding("warning", _CHECK, message)


def _idle_node_table(name: str, node: str, table: NodeConfig, survey: Survey) -> Iterator[Finding]:
    key = f"graphs.{toml_key(name)}.nodes.{toml_key(node)}"
    inside = [r for r in survey.readings if r.node.startswith(f"{node}/")]
    asks_itself = any(reading.node == node for reading in survey.readings)
    is_about_answers = table.says_how_to_answer or table.reply or table.stop_on_reject
    if node not in survey.nodes:
        nodes = some(list(dict.fromkeys(survey.nodes)), 30)
        message = f"{key} matches no node that Sayso can see. The nodes are: {nodes}."
        yield Finding("warning", _CHECK, message)
    elif inside and is_about_answers and not asks_itself:
        right = [f"nodes.{toml_key(r.node)}" for r in inside]
        right += [f"tools.{toml_key(r.tool)}" for r in inside if r.tool]
        message = (
            f"{key} matches no question, since those are asked further in. "
            f"The keys for them are: {some(list(dict.fromkeys(right)), 30)}."
        )
        yield Finding("warning", _CHECK, message)
    elif node in survey.breakpoints and table.says_how_to_answer and not asks_itself:
        message = (
            f"{key} says how to answer an interrupt(), and Sayso sees none in that node. Its "
            "static breakpoint takes no answer: write a verdict with on_approve and on_reject."
        )
        yield Finding("warning", _CHECK, message)
    elif table.editable and asks_itself and not (table.answers and table.answers.edit):
        message = (
            f"{key}.editable gives a plain interrupt no Edit without answers.edit, "
            'such as edit = { text = "$values.draft" }.'
        )
        yield Finding("warning", _CHECK, message)


def _idle_tool_table(name: str, tool: str, table: NodeConfig, survey: Survey) -> Iterator[Finding]:
    key = f"graphs.{toml_key(name)}.tools.{toml_key(tool)}"
    if table.on_approve or table.on_reject:
        message = (
            f"{key} has on_approve or on_reject, which are written only at a node's static "
            "breakpoint. Use answers here."
        )
        yield Finding("warning", _CHECK, message)
    # A request in a standard format may name an action that is no tool of the graph.
    actions = [text for r in survey.readings if r.standard for text in r.payload_texts]
    if tool not in (*survey.tools, *actions):
        tools = some(list(dict.fromkeys(survey.tools)), 30)
        known = f"The tools are: {tools}." if tools else "It sees no tool in this graph."
        yield Finding("warning", _CHECK, f"{key} matches no tool that Sayso can see. {known}")
