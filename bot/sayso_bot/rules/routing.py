"""Which channel and which approvers a question gets.

Only config and the caller name people. A payload, which a model may have written, can only choose
among the routes of config. An edit may choose another route than the request did, and the question
is then judged under both, so that no edit can dodge anybody.
"""

from dataclasses import dataclass

from sayso_bot.rules.calls import Call, pending_calls
from sayso_bot.rules.case import Case
from sayso_bot.rules.conditions import Facts
from sayso_bot.rules.ids import ANYONE
from sayso_bot.rules.names import DM
from sayso_bot.rules.policy import Policy
from sayso_bot.rules.question import Question, Routing
from sayso_bot.rules.seats import Seats

_CHANGED = "the change sends it their way"


@dataclass(frozen=True)
class _Way:
    """Where one set of values leads."""

    channel: str
    approvers: tuple[str, ...]
    is_usual: bool  # neither a route nor the caller has had a say


def routing_of(case: Case, question: Question | None, policy: Policy) -> Routing:
    """Return the routing of a question, or without one, of the case's trouble.

    A closed question keeps the route that it took, since its values may be out of reach.
    """
    source = question or _source_of_trouble(case)
    if source is None or source.status == "open":
        return _worked_out(case, source, policy)
    if source.routing and source.routing.viewers is not None:
        return source.routing
    return Routing(channels=[policy.channel])


def channels_of(case: Case, question: Question | None, policy: Policy) -> list[str]:
    """List the channels in which a card belongs. A private one has none."""
    return [channel for channel in routing_of(case, question, policy).channels if channel != DM]


def seatings_of(case: Case, question: Question, policy: Policy) -> list[list[Seats]]:
    """List the seats that each of a question's routes requires. The same votes must fill all."""
    readings = _readings(case, question)
    by_rule = policy.seats_by_rule(_together(readings))
    first, *others = dict.fromkeys(way.approvers for way in _ways(case, readings, policy))
    own = [Seats(first, policy.quorum), *(Seats(each, policy.quorum, _CHANGED) for each in others)]
    return [[row, *by_rule] for row in own]


def handlers_of(case: Case, policy: Policy) -> list[str]:
    """List the approvers who are asked to deal with a case's trouble."""
    return routing_of(case, None, policy).approvers or list(policy.approvers)


def route_again(case: Case, policy: Policy) -> None:
    """Store the routing that the present policy gives to whatever may still need a click."""
    case.routing, source = _worked_out(case, None, policy), _source_of_trouble(case)
    for question in case.questions:
        if question.status == "open" or (question is source and not question.abridged):
            question.routing = _worked_out(case, question, policy)


def _worked_out(case: Case, question: Question | None, policy: Policy) -> Routing:
    readings = _readings(case, question)
    ways = _ways(case, readings, policy)
    channels = _channels(ways)
    if all(way.is_usual for way in ways):
        return Routing(channels=channels)
    approvers = list(dict.fromkeys(name for way in ways for name in way.approvers))
    by_rule = policy.seats_by_rule(_together(readings)) if question else []
    viewers = {*approvers, *policy.escalate_to, *channels}.union(*(r.approvers for r in by_rule))
    return Routing(channels=channels, viewers=sorted(viewers - {DM}), approvers=approvers)


def _source_of_trouble(case: Case) -> Question | None:
    return case.question(case.focus) or (case.questions[-1] if case.questions else None)


def _ways(case: Case, readings: list[Facts], policy: Policy) -> list[_Way]:
    # The caller's choice lasts for as long as `may_name` has an entry that allowed it.
    named = tuple(n for n, by in case.named.items() if not set(by).isdisjoint(policy.may_name))
    ways = []
    for route in map(policy.route_for, readings):
        channel, approvers = (route.channel, route.approvers) if route else (None, None)
        is_usual = not (route or named)
        ways.append(
            _Way(channel or policy.channel, named or approvers or policy.approvers, is_usual)
        )
    first, *others = ways
    if first.channel != DM:
        return ways
    # Its own approvers fill the seats of "anyone" too, so a private question need not be opened up.
    return [first, *(way for way in others if ANYONE not in way.approvers)]


def _channels(ways: list[_Way]) -> list[str]:
    """Choose the channels for a card.

    A private route keeps the card out of every channel, unless "anyone" must find it there.
    """
    if any(way.channel == DM for way in ways):
        first = ways[0]
        return [first.channel if ANYONE in first.approvers else DM]
    return list(dict.fromkeys(way.channel for way in ways))


def _readings(case: Case, question: Question | None) -> list[Facts]:
    """Return the question as it was requested, and then as people have changed it."""
    context = case.parent_context if case.context is None else case.context
    if question is None:
        return [Facts(context=context)]
    prompt, changes = question.prompt, question.edits
    if prompt.covered:
        return [Facts(prompt.tool, [values], prompt.calls, context) for values in prompt.covered]
    if question.proposal and isinstance(question.proposal.reply, dict):
        changes = {**changes, **question.proposal.reply}
    requested = prompt.unredacted or prompt.requested
    readings = [Facts(prompt.tool, [requested], prompt.calls, context)]
    if changes:
        calls = [Call(call.tool, {**call.arguments, **changes}) for call in prompt.calls]
        calls += pending_calls(changes.get("messages"))
        readings.append(Facts(prompt.tool, [{**requested, **changes}], calls, context))
    return readings


def _together(readings: list[Facts]) -> Facts:
    """Join several readings of a request into one set of facts.

    A rule that matches any of the readings binds them all.
    """
    values = [each for facts in readings for each in facts.values]
    calls = [call for facts in readings for call in facts.calls]
    return Facts(readings[0].tool, values, calls, readings[0].context)
