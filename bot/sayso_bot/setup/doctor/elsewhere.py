"""Checks of the graphs that Sayso does not run, and whose source it cannot read."""

from collections.abc import Iterator

from sayso_bot.config import Config, GraphConfig
from sayso_bot.settings import Keys
from sayso_bot.setup.doctor.finding import Finding


def check_applications(config: Config, keys: Keys) -> Iterator[Finding]:
    for name, section in config.graphs.items():
        if section.place != "app":
            continue
        grants = keys.services.values()
        if keys.application or any(g.covers(name) and "resume" in g.may for g in grants):
            yield Finding("ok", "graphs", f"{name} runs in your application.")
        else:
            fix = 'Set SAYSO_API_KEY, or give it a [keys.<name>] table with may = ["resume"].'
            yield Finding("fault", "graphs", f"No key lets {name}'s application in. {fix}")
        yield from check_unread_source(name, section)
        if not section.self_approval:
            message = (
                f"{name}: where a turn names no requester, Sayso cannot stop people from "
                "approving their own request. Pass requester= to approvals.turn."
            )
            yield Finding("warning", "graphs", message)


def check_unread_source(name: str, section: GraphConfig) -> Iterator[Finding]:
    tables = [section, *section.nodes.values(), *section.tools.values()]
    if not any(table.says_how_to_answer for table in tables):
        message = (
            f"Sayso cannot read {name}'s source, so a plain interrupt() there has no Approve. "
            f"If it has any, say in [graphs.{name}] what they return, as in "
            "answers = { approve = true, reject = false }."
        )
        yield Finding("warning", "answers", message)
