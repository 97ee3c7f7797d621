"""Cases as the terminal shows them, from the API's JSON."""

import json
from collections.abc import Iterable
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from sayso_bot.cli.terminal import text

_COLOURS = {"waiting": "yellow", "running": "cyan", "done": "green", "failed": "red"}
# The timeline's details that say something the questions above it do not.
_TOLD = (
    "action",
    "version",
    "route",
    "reason",
    "error",
    "to",
    "name",
    "follow_up",
    "status",
    "on_behalf_of",
    "covers",
    "snoozed",
    "away",
)


def case_table(cases: list[Any]) -> Table:
    table = _table("Case", "Graph", "Status", "Started (UTC)", "Waits for", "About")
    for column in table.columns[2:4]:
        column.no_wrap = True
    for case in cases:
        waiting = open_questions(case)
        people = dict.fromkeys(name for question in waiting for name in question["waiting_for"])
        titles = [question["title"] for question in waiting or case["questions"][-1:]]
        about = " ".join((case["error"] or "; ".join(titles)).split())
        table.add_row(
            text(case["id"], "bold"),
            text(case["graph"]),
            _status(case),
            text(_time(case["created_at"])[:-3]),
            text(", ".join(people)),
            text(about if len(about) <= 80 else f"{about[:79]}…"),
        )
    return table


def summary(case: Any) -> RenderableType:
    heading = Text.assemble(text(case["id"], "bold"), " is ", _status(case))
    executed = [f"{effect['name']}: {_value(effect['result'])}" for effect in case["executed"]]
    executed += [f"{name}: attempted, outcome unknown" for name in case["attempted"]]
    ended = case["status"] in ("done", "cancelled")
    facts = {
        "Graph": f"{case['graph']}, epoch {case['epoch']}, thread {case['thread_id']}",
        "Requester": case["requester"],
        "Subject": case["subject"],
        "Erased": case["erased"] and f"its {case['erased']}",
        "Stopping": case["stopping"]
        and f"a {case['stopping']} waits for the result of the last run",
        "Error": case["error"],
        "Still needed": "; ".join(
            f"version {question['version']}: {', '.join(question['waiting_for']) or 'nobody can'}"
            for question in open_questions(case)
        ),
        "Executed": "\n".join(executed) or (ended and "not reported"),
        "Follow-ups": ", ".join(f"{f['id']} ({f['delivery']})" for f in case["follow_ups"]),
    }
    return Group(heading, _facts(facts.items()))


def question_view(question: Any) -> RenderableType:
    """Lay a question out whole, so that nothing which a vote is for is cut."""
    is_open, decision = question["status"] == "open", question["decision"] or {}
    heading = text(f"Version {question['version']}, {question['status']}: ", "bold")
    after = question["approved"]
    if after is None and question["edits"]:
        after = {**question["requested"], **question["edits"]}
    second = [] if after is None else ["Approved" if question["approved"] else "Edited to"]
    fields = _table("Field", "Requested", *second)
    for name in {**question["requested"], **(after or {})}:
        sides = [question["requested"], *([] if after is None else [after])]
        shown = [_value(side[name]) if name in side else "" for side in sides]
        style = "bold" if len(set(shown)) > 1 else ""
        fields.add_row(text(name), *(text(value, style) for value in shown))
    labels, proposal = question["labels"], question.get("proposal")
    actions = (f"{a} ({labels[a]})" if a in labels else a for a in question["actions"])
    facts = {
        "Note": question["note"],
        "Proposed reply": proposal and f"{_value(proposal['reply'])} (by {proposal['by']})",
        "Remarks": "\n".join(f"{r['by']}: {r['text']}" for r in question.get("remarks", ())),
        "Votes": ", ".join(map(_vote, question["votes"])),
        "Decision": decision and f"{decision['action']} by {', '.join(decision['by'])}",
        "Reply": "reply" in decision and _value(decision["reply"]),
        "Reason": decision.get("reason"),
        "Used": decision and ("yes" if question["used"] else "no, the graph has not taken it"),
        "Withdrawn": question["withdrawn_because"],
        "Actions": is_open and ", ".join(actions),
        "Editable": is_open and ", ".join(question["editable"]),
        "Reply form": is_open and question["form"] and _value(question["form"].get("properties")),
        "Next reminder": question["next_reminder"] and f"{_time(question['next_reminder'])} UTC",
    }
    title = Text.assemble(heading, text(question["title"]))
    return Group("", title, *([fields] if fields.rows else []), _facts(facts.items()))


def state_view(values: Any) -> RenderableType:
    table = _table("State", "Value")
    for name, value in (values if isinstance(values, dict) else {"": values}).items():
        shown = _value(value)
        cut = f"{shown[:300]}… (cut; --json has all of it)"
        table.add_row(text(name), text(shown if len(shown) <= 300 else cut))
    return Group("", table) if table.rows else Group()


def timeline(answer: Any) -> RenderableType:
    table = _table("When (UTC)", "Event", "Who", "Details")
    table.columns[0].no_wrap = True
    if answer["earlier"]:
        table.add_row("…", "", "", f"{answer['earlier']:,} earlier: see `sayso audit export`")
    for event in answer["events"]:
        details = event["details"]
        told = ", ".join(f"{key} {_words(details[key])}" for key in _TOLD if details.get(key))
        row = _time(event["at"]), event["kind"], event["actor"] or "", told
        table.add_row(*map(text, row))
    return Group("", table)


def open_questions(case: Any) -> list[Any]:
    return [question for question in case["questions"] if question["status"] == "open"]


def _vote(vote: Any) -> str:
    covered = f" for {vote['on_behalf_of']}" if "on_behalf_of" in vote else ""
    return f"{vote['by']}{covered} ({vote['action']})"


def _table(*headings: str) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for heading in headings:
        table.add_column(heading, overflow="fold")
    return table


def _facts(facts: Iterable[tuple[str, Any]]) -> RenderableType:
    table = _table("", "")
    table.show_header, table.columns[0].no_wrap = False, True
    for name, value in facts:
        if value:
            table.add_row(text(name, "dim"), text(value))
    return table if table.rows else Group()


def _status(case: Any) -> Text:
    return text(case["status"], _COLOURS.get(case["status"], ""))


def _time(stamp: str) -> str:
    return stamp[:19].replace("T", " ")


def _value(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _words(value: Any) -> str:
    return " ".join(map(_value, value)) if isinstance(value, list) else _value(value)
