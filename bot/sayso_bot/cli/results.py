"""How a command about one case ends: what it prints, and its exit code."""

from typing import Any

import typer

from sayso_bot.cli import terminal, views
from sayso_bot.cli.client import Api
from sayso_bot.cli.terminal import Exit


def report(
    api: Api,
    case: Any,
    wait: float | None,
    as_json: bool,
    *,
    whole: bool = False,
    answered: int | None = None,
) -> None:
    if wait is not None:
        case = api.await_end(case, wait)
    events = api.get(case["id"], "/events") if whole else {}
    if as_json:
        terminal.show_json({**case, **events})
    elif whole:
        questions = map(views.question_view, case["questions"])
        state, timeline = views.state_view(case["values"]), views.timeline(events)
        terminal.show(views.summary(case), *questions, state, timeline, *_next_steps(case))
    else:
        # An edit that still needs votes has moved on to a later version.
        mine = [q for q in case["questions"] if q["version"] == answered]
        shown = mine or (views.open_questions(case) if answered else [])
        terminal.show(views.summary(case), *map(views.question_view, shown))
    if wait is not None and case["status"] != "done":
        unfinished = case["status"] in ("running", "waiting")
        raise typer.Exit(Exit.UNFINISHED if unfinished else Exit.FAULT)


def _next_steps(case: Any) -> list[Any]:
    steps = [
        f"sayso decide {case['id']} {'|'.join(question['actions'])} --version {question['version']}"
        for question in views.open_questions(case)
    ]
    if case["status"] == "failed":
        steps += [f"sayso retry {case['id']}", f"sayso cancel {case['id']}"]
    return ["", *map(terminal.text, steps)] if steps else []
