"""From `sayso decide`'s arguments to a ballot, which never answers what was not seen."""

import sys
from typing import Any, get_args

from rich.console import Console

from sayso_bot.cli import inputs, views
from sayso_bot.cli.client import Api
from sayso_bot.cli.terminal import Exit, Failure
from sayso_bot.rules.errors import SetupError
from sayso_bot.rules.question import Action


def ballot(
    api: Api, case_id: str, action: str, version: int | None, pairs: list[str], source: str | None
) -> dict[str, Any]:
    action = action.strip().lower()
    if action not in get_args(Action):
        raise SetupError(f"The action must be one of {', '.join(get_args(Action))}.")
    values = inputs.json_from(source, "--values")
    if not isinstance(values, dict | None):
        raise SetupError('--values must be a JSON object, such as {"amount": 50000}')
    if version is None or pairs:
        case = api.get(case_id)
        if version is None:
            version = _confirmed(case, action)
        # Where there is no such version, the server says why.
        for question in (q for q in case["questions"] if q["version"] == version and pairs):
            values = {**(values or {}), **inputs.assignments(pairs, question)}
    return {"action": action, "expected_version": version, "values": values}


def _confirmed(case: Any, action: str) -> int:
    waiting = views.open_questions(case)
    if not waiting:
        raise Failure(Exit.CONFLICT, f"Case {case['id']} is {case['status']}, and asks nothing.")
    if len(waiting) > 1 or not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise SetupError(
            f"Say which question you answer: read `sayso show {case['id']}`, "
            "then pass its version with --version."
        )
    # On stderr, so that it is seen wherever the result goes.
    Console(stderr=True).print(views.summary(case), views.question_view(waiting[0]), "")
    print(f"{action.capitalize()}? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise Failure(Exit.FAULT, "Nothing was decided.", "declined")
    return int(waiting[0]["version"])
