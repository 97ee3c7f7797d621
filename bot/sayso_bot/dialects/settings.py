"""Which of a graph's tables apply to a question, and how they combine."""

from collections.abc import Iterable
from typing import Any

from sayso_bot.config import GraphConfig, NodeConfig
from sayso_bot.rules.answers import Answers, Asking


def settings_for(config: GraphConfig, node: str, tools: Iterable[str] = ()) -> NodeConfig:
    """Lay the tables of `tools`, outermost first, over the node's. The closest key wins."""
    tables = [config.nodes.get(node), *map(config.tools.get, tools)]
    settings = NodeConfig(card=config.card)
    for table in filter(None, tables):
        own = table.model_fields_set - Asking.model_fields.keys()
        keys = {key: getattr(table, key) for key in own}
        keys |= table.asking_keys() if table.says_how_to_answer else {}
        settings = settings.model_copy(update={**keys, "card": settings.card.under(table.card)})
    return settings


def for_plain_interrupt(config: GraphConfig, settings: NodeConfig) -> NodeConfig:
    """Add the graph's own answers, which are for plain interrupts that have none closer."""
    if settings.says_how_to_answer:
        return settings
    return settings.model_copy(update=config.asking_keys())


def at_breakpoint(config: GraphConfig, before: list[str], after: list[str]) -> NodeConfig:
    """Combine the tables of the nodes that one breakpoint holds up.

    A Reject goes on only if each of those nodes has a verdict for it. Another would run.
    """
    nodes = [*before, *after]
    tables = {name: config.nodes.get(name, NodeConfig()) for name in nodes}
    on_approve = {k: v for table in tables.values() for k, v in table.on_approve.items()}
    on_reject = {k: v for table in tables.values() for k, v in table.on_reject.items()}
    goes_on = all(tables[name].on_reject for name in before or after)
    verdicts = {"on_approve": on_approve, "on_reject": on_reject if goes_on else {}}
    return settings_for(config, nodes[0]).model_copy(update=verdicts)


def meaning(settings: NodeConfig) -> dict[str, Any]:
    """Return the keys that decide what a button means, without those that only spell out a default.

    This goes into fingerprints that are stored, so its result for a given config must not change.
    """
    keys = settings.model_dump(exclude_defaults=True, exclude={"card", "show", "answers"})
    given = (settings.answers or Answers()).model_dump(exclude_none=True)
    defaults = {"approve": True, "reject": False}
    keys["answers"] = {k: v for k, v in given.items() if v is not defaults.get(k)}
    return {key: value for key, value in keys.items() if value}
