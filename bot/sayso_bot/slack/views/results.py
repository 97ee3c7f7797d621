"""What happened after a decision. It is said only when it is known, on the card that caused it."""

from sayso_bot.rules.appearance import CardConfig
from sayso_bot.rules.case import Case, Effect, FollowUp
from sayso_bot.rules.question import Question
from sayso_bot.slack.views import errors, heading
from sayso_bot.slack.views.blocks import (
    Block,
    date_leaf,
    fitting,
    labelled,
    leaf,
    line,
    people,
    quote,
)
from sayso_bot.slack.views.labels import readable
from sayso_bot.slack.views.text import clip, short
from sayso_bot.slack.views.values import Group, brief

_MORE = "…and {} more."
_FOLLOW_UPS = {
    "pending": "The follow-up {} is under way.",
    "delivered": "The follow-up {} is done.",
    "failed": "The follow-up {} did not finish.",
}


def of_card(case: Case, question: Question | None) -> list[Block]:
    # Whoever may press Retry sees all that has run.
    if question is None or heading.shows_trouble(case, question):
        return of_case(case)
    if question.status == "open":
        return earlier(case)
    caused = [effect for effect in case.executed if question.number in effect.questions]
    if question.epoch < case.epoch:
        started_over = line("The request was started over, so this card no longer counts.")
        return [*_effects(case, caused), started_over]
    lines = _effects(case, caused)
    if question.number == _last_card(case):
        unasked = [effect for effect in _this_epoch(case) if not effect.questions]
        lines = _ending(case, [*caused, *unasked])
    lines += [_skipped(e) for e in case.executed if question.number in e.skipped_after]
    if question.live and any(q.pause == question.pause for q in case.open_questions):
        lines.append(line("This takes effect when the rest of its batch is decided."))
    if question.number == case.focus:
        lines += _with_the_application(case)
    if case.failure and case.failure.card == question.number:
        lines += _failure(case)
    rejected = question.decision and question.decision.action == "reject"
    return [*lines, *_stop(case)] if case.status == "cancelled" and not rejected else lines


def of_case(case: Case, *, in_full: bool = False) -> list[Block]:
    """Return all that a case has done since it last began, and why it has stopped if it has."""
    done = _ending(case, _this_epoch(case), in_full=in_full)
    return [*done, *_with_the_application(case), *_failure(case, in_full=in_full), *_stop(case)]


def earlier(case: Case) -> list[Block]:
    """Return what ran before a restart, so that nobody approves a payment twice."""
    done = _effects(case, [effect for effect in case.executed if effect.epoch < case.epoch], 700)
    return [line(leaf("Before this was started over:", bold=True)), *done] if done else []


def _effects(case: Case, done: list[Effect], room: int = 1200) -> list[Block]:
    return fitting([_effect(effect, _settings(case, effect)) for effect in done], room, _MORE)


def _settings(case: Case, effect: Effect) -> CardConfig:
    """Return the card settings for an effect.

    A result is shown with the `card` table of the question that led to it.
    """
    question = case.question(effect.questions[-1]) if effect.questions else None
    return question.prompt.card if question else CardConfig()


def _ending(case: Case, done: list[Effect], *, in_full: bool = False) -> list[Block]:
    """Say how a case has ended.

    The graph's own summary takes the place of its effects, except of those that are in doubt.
    """
    if case.summary and not in_full:
        done = [effect for effect in done if effect.confirmed_by or not effect.known]
    summary = [_summary(case.summary)] if case.summary else []
    return [*summary, *_effects(case, done), *_follow_ups(case)]


def _summary(text: str) -> Block:
    """Show the graph's own summary.

    It has a label and only one line, so that it cannot pass for a line of Sayso's.
    """
    return labelled("Result", short(text, 600))


def _name(effect: Effect) -> str:
    """Name an effect for a reader.

    A tool that uses `once` puts its call's id in the name, which means nothing to a reader.
    """
    name = effect.name.removesuffix(effect.tool_call_id or "").rstrip(" :-_/") or effect.name
    return short(readable(name), 60)


def _skipped(effect: Effect) -> Block:
    return labelled("Not run again", f"{_name(effect)} had run earlier in this case.")


def _effect(effect: Effect, card: CardConfig) -> Block:
    name = _name(effect)
    if effect.confirmed_by:
        return labelled("Done", f"{name}, says ", *people(effect.confirmed_by, 2))
    if not effect.known and effect.is_tool_result:
        error = f" ({short(brief(effect.result, 400, card), 300)})" if effect.result else ""
        return labelled("Attempted", f"{name}, which reported an error{error}")
    if not effect.known:
        return labelled("Attempted", f"{name}. Nobody knows whether it went through.")
    result = effect.result
    if type(result) in (int, float):  # the name tells whether it is a sum
        result = Group({effect.name: result}, card).text(effect.name)
    told = "" if result in (None, "") else f" ({short(brief(result, 400, card), 300)})"
    return labelled("Done", name + told)


def _this_epoch(case: Case) -> list[Effect]:
    return [effect for effect in case.executed if effect.epoch == case.epoch]


def _last_card(case: Case) -> int | None:
    """Return the card whose answer the graph took last, which is the one that led to its end."""
    taken = [q for q in case.this_epoch if q.applied and q.pause.key in case.sent]
    approved = [q for q in taken if q.approved is not None]
    return (approved or taken)[-1].number if taken and case.ended else None


def _follow_ups(case: Case) -> list[Block]:
    def told(entry: FollowUp) -> Block:
        if entry.summary:
            return _summary(entry.summary)
        return line(_FOLLOW_UPS[entry.delivery].format(entry.id))

    return fitting([told(e) for e in case.follow_ups if e.epoch == case.epoch], 1500, _MORE)


def _with_the_application(case: Case) -> list[Block]:
    if case.unclaimed:
        return [line("The application has not picked this up yet.")]
    if case.handed_over:
        return [line("The application has picked this up, and has not reported back yet.")]
    return []


def _failure(case: Case, *, in_full: bool = False) -> list[Block]:
    """Say why the case has failed, and who has tried again. Both stay if it is then cancelled."""
    if case.status != "failed" and not (case.status == "cancelled" and case.error):
        return _retries(case)
    recorded = case.error or "No reason was given."
    error = clip(recorded if in_full else errors.in_words(recorded), 600)
    return [line(leaf("What went wrong:", bold=True)), quote(error), *_retries(case)]


def _retries(case: Case) -> list[Block]:
    failure = case.failure
    if not (failure and failure.retried_at):
        return []
    who = people([failure.retried_by]) if failure.retried_by else [leaf("The application")]
    result = ", and it failed again" if case.status == "failed" or case.error else ""
    count = f" That makes {failure.retries} retries." if failure.retries > 1 else ""
    return [line(*who, " tried again, ", date_leaf(failure.retried_at), f"{result}.{count}")]


def _stop(case: Case) -> list[Block]:
    if case.status == "cancelled":
        by = people([case.cancelled_by]) if case.cancelled_by else [leaf("the application")]
        return [line(leaf("Cancelled", bold=True), " by ", *by, ". It went no further.")]
    if case.stop and case.status == "failed":
        return [line("It will stop as soon as Sayso has checked what it did.")]
    if case.stop and case.in_trouble:
        return [line("It will stop as soon as the step in progress ends.")]
    return []
