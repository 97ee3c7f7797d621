"""What was decided and what then happened, as cards, DMs and inspect all tell it."""

from sayso_bot.rules.case import Case, Effect
from sayso_bot.rules.question import Question
from sayso_bot.slack.views import fields
from sayso_bot.slack.views.blocks import Block, clip, fitting, leaf, line, people

_VERDICTS = {
    "approve": "Approved",
    "edit": "Approved with changes",
    "reject": "Rejected",
    "reply": "Answered",
}
_MORE = "…and {} more; `sayso show` lists them."


def verdict(question: Question) -> str:
    if question.decision is None:
        return "Withdrawn" if question.status == "withdrawn" else "Waiting"
    action = question.decision.action
    label = question.prompt.labels.get(action)
    return f"Answered “{label}”" if label else _VERDICTS[action]


def progress(question: Question) -> list[Block]:
    """The edits and votes of a question that is still open."""
    lines = changes(question)
    for edit in (vote for vote in question.votes if vote.action == "edit"):
        lines.append(line(leaf("Edited by ", bold=True), *people([edit.by])))
        lines += [labelled("Reason", fields.brief(edit.reason, 300))] if edit.reason else []
    voters = people([vote.by for vote in question.votes])
    return [*lines, line(leaf("Voted so far: ", bold=True), *voters)] if voters else lines


def decided(question: Question) -> list[Block]:
    """Who decided, what changed, and why."""
    lines: list[Block] = []
    if decision := question.decision:
        lines.append(line(leaf(verdict(question), bold=True), " by ", *people(decision.by)))
        lines += changes(question) if decision.action == "edit" else []
        if decision.shown_reply is not None:
            lines.append(labelled("Reply", fields.brief(decision.shown_reply, 500)))
        if decision.reason:
            lines.append(labelled("Reason", fields.brief(decision.reason, 500)))
    if question.withdrawn_because:
        lines.append(labelled("Withdrawn", clip(question.withdrawn_because, 400)))
    return lines


def changes(question: Question) -> list[Block]:
    return fitting(fields.changes(question), 900, "…and {} more changes.")


def result(case: Case, question: Question | None = None) -> list[Block]:
    return [*ending(case), *executed(case, question)]


def ending(case: Case) -> list[Block]:
    """How the case stands, once it has ended or failed."""
    if case.status == "failed":
        lines = [labelled("Failed", fields.brief(case.error, 600))]
    elif case.status == "cancelled":
        by = people([case.cancelled_by]) if case.cancelled_by else [leaf("the application")]
        lines = [line(leaf("Cancelled", bold=True), " by ", *by, ". The graph went no further.")]
    else:
        lines = [labelled("Closed", "the graph has ended.")]
    mine = [entry for entry in case.follow_ups if entry.epoch == case.epoch]
    deliveries = [labelled("Delivery", f"{entry.delivery} ({entry.id})") for entry in mine]
    return [*lines, *fitting(deliveries, 600, _MORE)]


def executed(case: Case, question: Question | None = None) -> list[Block]:
    """With a question, without what ran on other answers."""
    effects = [effect for effect in case.executed if effect.epoch == case.epoch]
    its_own = (
        e for e in effects if not (question and e.questions) or question.number in e.questions
    )
    lines = [_effect("Executed", effect) for effect in its_own]
    unknown = "not reported so far" if case.status in ("running", "waiting") else "not reported"
    unknown = "nothing on this answer" if effects else unknown
    return fitting(lines, 900, _MORE) or [labelled("Executed", unknown)]


def executed_earlier(case: Case, epoch: int) -> list[Block]:
    """So that nobody approves a payment twice across a restart."""
    earlier = (effect for effect in case.executed if effect.epoch < epoch)
    return fitting([_effect(f"Epoch {e.epoch} executed", e) for e in earlier], 700, _MORE)


def labelled(label: str, text: str) -> Block:
    return line(leaf(f"{label}: ", bold=True), text)


def _effect(label: str, effect: Effect) -> Block:
    name = fields.brief(effect.name, 60)
    if effect.confirmed_by:
        return line(
            leaf(f"{label}: ", bold=True), f"{name}, says ", *people(effect.confirmed_by, 2)
        )
    if not effect.known:
        return labelled(label, f"{name} was attempted, and its outcome is unknown")
    if isinstance(effect.result, dict):
        return labelled(label, f"{name} ({fields.brief(effect.result, 250)})")
    return labelled(label, f"{name}: {clip(fields.show(effect.name, effect.result), 250)}")
