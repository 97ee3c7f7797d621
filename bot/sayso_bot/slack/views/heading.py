"""A card's first line begins with its state: a mark and a word or two."""

from typing import NamedTuple

from sayso_bot.rules.case import OWN_CARD, Case, Effect
from sayso_bot.rules.question import Question


class State(NamedTuple):
    mark: str
    words: str

    def __str__(self) -> str:
        return f"{self.mark} {self.words}"


_VERDICTS = {
    "approve": State("✅", "Approved"),
    "edit": State("✅", "Approved with changes"),
    "reject": State("⛔", "Rejected"),
    "reply": State("💬", "Answered"),
}
_STATUSES = {
    "running": State("⏳", "In progress"),
    "waiting": State("🟡", "Waiting for a decision"),
    "done": State("✅", "Done"),
    "failed": State("⚠️", "Failed"),
    "cancelled": State("🚫", "Cancelled"),
}
_HELD = State("🔧", "Needs set-up")
_WITHDRAWN = State("⚪", "Withdrawn")
_RESTARTED = State("🔄", "Started over")
_STILL_RUNNING = State("⏳", "Still running")


def of_card(case: Case, question: Question | None) -> State:
    """Say a card's state as a mark and a few words.

    The state is the case's as well as the vote's, so a cancelled case never reads "Approved".
    """
    if question is None:
        return of_case(case)
    if question.status == "open" and question.prompt.needs_setup:
        return _HELD
    if question.status == "open":
        deciding = not {"approve", "edit"}.isdisjoint(question.actions)
        return State("🟡", ("To decide" if deciding else "To answer") + _place(case, question))
    rejected = question.decision and question.decision.action == "reject"
    if question.epoch < case.epoch and not rejected:
        return _RESTARTED
    if case.status == "cancelled" and not rejected:
        return _STATUSES["cancelled"]
    state = verdict(question)
    if not shows_trouble(case, question):
        caused = [effect for effect in case.executed if question.number in effect.questions]
        return state if rejected else _with_doubts(state, caused)
    if case.status == "failed":
        return State("⚠️", f"{state.words}, but it failed")
    return State("⏳", f"{state.words}, but still running")


def of_case(case: Case) -> State:
    """Say a case's state as a mark and a few words.

    A plain "done" would mislead someone whose request was turned down, wholly or in part.
    """
    if case.status == "running" and case.in_trouble:
        return _STILL_RUNNING
    actions = [q.decision.action for q in case.this_epoch if q.decision and q.status == "decided"]
    rejected = actions.count("reject")
    approved = actions.count("approve") + actions.count("edit")
    if case.ended and rejected and not approved:
        return _VERDICTS["reject"]
    if case.status != "done" or not actions:
        return _STATUSES[case.status]
    if rejected:
        return State("☑️", f"{approved} approved, {rejected} rejected")
    state = _VERDICTS["edit" if "edit" in actions else "approve" if approved else "reply"]
    return _with_doubts(state, [effect for effect in case.executed if effect.epoch == case.epoch])


def verdict(question: Question) -> State:
    """Return what people made of a question, whatever became of its case."""
    if question.status == "withdrawn":
        return _WITHDRAWN
    return decision(question) if question.decision else _STATUSES["waiting"]


def decision(question: Question) -> State:
    """Return the answer that was given, in its button's own words if it has any."""
    assert question.decision
    action = question.decision.action
    label = question.prompt.labels.get(action)
    return State("💬", f"Answered “{label}”") if label else _VERDICTS[action]


def shows_trouble(case: Case, question: Question | None) -> bool:
    """Say whether this is the one card that says that its case has failed or is stuck."""
    return case.in_trouble and case.focus == (question.number if question else OWN_CARD)


def _with_doubts(state: State, effects: list[Effect]) -> State:
    """Change a heading where an effect is in doubt.

    A green tick would say that all went well, which nobody knows of an attempt.
    """
    attempts = [effect for effect in effects if not effect.known]
    if not attempts:
        return state
    if all(attempt.is_tool_result for attempt in attempts):
        return State("⚠️", f"{state.words}, but there was an error")
    return State("⚠️", f"{state.words}, but the outcome is unknown")


def _place(case: Case, question: Question) -> str:
    """Say which of a batch a question is, since none takes effect until all are decided."""
    batch = [q.number for q in case.this_epoch if q.pause == question.pause and q.live]
    return f", {batch.index(question.number) + 1} of {len(batch)}" if len(batch) > 1 else ""
