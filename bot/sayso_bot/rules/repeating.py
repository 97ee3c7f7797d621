"""What the question "Run it again?" is about.

`once` knows only the name of its effect. The values to check, and those that decide who must
approve, come from the approvals that led to the attempt, or else from the case's input.
"""

from typing import Any

from sayso_bot.rules.calls import Call
from sayso_bot.rules.case import Case
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Prompt, Question, Values

_LONGEST_FACT = 200  # characters


def add_facts(prompt: Prompt, case: Case, policy: Policy, state: Any) -> None:
    """Add what was first requested to a question about repeating an effect.

    `state` is the graph's, and is redacted.
    """
    approvals = _approvals(case, prompt.requested.get("effect"))
    for question in approvals:
        assert not question.abridged  # rules would miss its values
        requested = question.prompt.unredacted or question.prompt.requested
        both = [requested, {**requested, **question.edits}]
        prompt.covered += both
        prompt.calls += question.prompt.calls
        prompt.calls += [Call(tool, values) for values in both if (tool := question.prompt.tool)]
    if len(approvals) == 1:
        facts = _facts_of(approvals[0])
    elif approvals:
        facts = {f"approval {place}": _facts_of(q) for place, q in enumerate(approvals, 1)}
    else:
        given = _single_values(case.input)
        prompt.covered = [given, {**given, **_single_values(state)}]
        facts = case.redactor(policy.redact)(given)
    own = prompt.requested
    facts = {f"{name} (requested)" if name in own else name: facts[name] for name in facts}
    prompt.requested = {**facts, **own}


def _approvals(case: Case, name: Any) -> list[Question]:
    """Return the approvals that led to the attempt.

    If that is not on record, it may be any of the case's.
    """
    approved = [q for q in case.this_epoch if q.approved is not None and not q.prompt.repeats]
    attempts = [e for e in case.executed if (e.epoch, e.name) == (case.epoch, name)]
    numbers = {number for attempt in attempts for number in attempt.questions}
    return [question for question in approved if question.number in numbers] or approved


def _facts_of(question: Question) -> Values:
    title, values = question.prompt.title, question.current
    return values if title in values.values() else {"request": title, **values}


def _single_values(data: Any) -> Values:
    """Pick the fields that are numbers or short texts, such as an amount or an order's number."""
    fields = data.items() if isinstance(data, dict) else ()
    return {
        name: value
        for name, value in fields
        if isinstance(value, str | int | float) and len(str(value)) <= _LONGEST_FACT
    }
