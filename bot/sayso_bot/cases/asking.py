"""Between a graph's pauses and people's questions, in both directions."""

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from sayso._plain import fingerprint, plain
from sayso_bot import dialects
from sayso_bot.config import GraphConfig, NodeConfig
from sayso_bot.dialects import PLAIN
from sayso_bot.dialects.base import Raised
from sayso_bot.dialects.settings import at_breakpoint, for_plain_interrupt, meaning, settings_for
from sayso_bot.engines.base import AnswerUnfit, Paused, not_accepted
from sayso_bot.rules import holds, templates
from sayso_bot.rules.breakpoints import Breakpoint
from sayso_bot.rules.calls import pending_calls
from sayso_bot.rules.case import Case
from sayso_bot.rules.entries import comment, entries_of
from sayso_bot.rules.outcomes import Asked
from sayso_bot.rules.question import Pause, Prompt, Question
from sayso_bot.rules.readings import Reading
from sayso_bot.rules.turns import last_request, last_turns

_ASKED_ANEW = "The question changed after it was shown, so it is asked anew."


def ask(paused: Paused, config: GraphConfig, case: Case, root_state: Any) -> Asked:
    """Make the questions for a pause. They are not redacted yet."""
    state = paused.state or (root_state if isinstance(root_state, dict) else {})
    raised, prompts, within = _read(paused, config, _tools_around(paused, state))
    for prompt in prompts:
        prompt.calls += [] if prompt.tool else paused.calls
        prompt.within, prompt.made_with = within, fingerprint(meaning(raised.settings))
        settings = raised.settings
        if prompt.tool and prompt.dialect != PLAIN:
            settings = settings_for(config, paused.node, [*within, prompt.tool])
            _narrow_edit(prompt, config.tools.get(prompt.tool))
        prompt.card = settings.card
        prompt.stop_on_reject |= bool(settings.stop_on_reject)
        if prompt.dialect == PLAIN:
            _heed_source(prompt, paused, settings, config, case)
        elif len(prompts) == 1 and _would_fail_on_its_format(prompt, paused):
            prompt.actions = ["reject"]
            holds.hold(prompt, _fix(paused.readings, config, case))
        _show_state(prompt, settings, state)
    pause = paused.pause.model_copy(update={"fingerprint": _fingerprint(paused, raised)})
    return Asked(pause, paused.node, prompts)


def resume_value(config: GraphConfig, questions: Sequence[Question], paused: Paused) -> Any:
    """Make the value that gives these decisions to a pause, as its engine finds it now."""
    first = questions[0]
    raised = _raised(paused, _settings(config, first.node, first.pause, first.prompt))
    if _fingerprint(paused, raised) != first.pause.fingerprint or _is_unsafe(
        first, raised, config, paused
    ):
        raise AnswerUnfit(_ASKED_ANEW)
    try:
        return dialects.answer(raised, questions)
    except ValidationError as error:
        raise AnswerUnfit(not_accepted(error)) from None
    except templates.MissingField:
        raise AnswerUnfit(_ASKED_ANEW) from None


def writes_state(config: GraphConfig, question: Question) -> bool:
    """Say whether the answer to a breakpoint changes the state before the graph goes on."""
    settings = _settings(config, question.node, question.pause, question.prompt)
    is_rejected = question.decision and question.decision.action == "reject"
    return bool(settings.on_reject if is_rejected else settings.on_approve or question.edits)


def outdated(case: Case, config: GraphConfig) -> list[Pause]:
    """Find the pauses that were answered under config which has changed since.

    A Retry asks these again, instead of replaying an answer that may be why the node failed. Only
    the last answer that each task was given is considered.
    """
    last = {q.pause.tasks[0]: q for q in case.this_epoch if q.pause.tasks}
    return [
        q.pause
        for q in last.values()
        if q.applied
        and q.pause.key in case.sent
        and q.prompt.dialect in (PLAIN, "agent_inbox")
        and _sends_otherwise(q, config)
    ]


def _sends_otherwise(question: Question, config: GraphConfig) -> bool:
    settings = _settings(config, question.node, question.pause, question.prompt)
    made_with = question.prompt.made_with or fingerprint({})
    return settings.says_how_to_answer and fingerprint(meaning(settings)) != made_with


def _tools_around(paused: Paused, state: dict[str, Any]) -> list[str]:
    """Name the tools that a pause was raised in, so that their tables can apply.

    If the engine does not know them and just one tool is being called, it is taken to be that one.
    """
    if paused.within is not None:
        return list(paused.within)
    names = {call.tool for call in paused.calls or pending_calls(state.get("messages"))}
    return list(names) if len(names) == 1 else []


def _read(
    paused: Paused, config: GraphConfig, within: list[str]
) -> tuple[Raised, list[Prompt], list[str]]:
    """Read a payload with its settings. Which settings those are depends on what it holds."""
    if isinstance(stop := paused.value, Breakpoint):
        raised = _raised(paused, at_breakpoint(config, stop.before, stop.after))
        return raised, dialects.read(raised), []
    detected = dialects.read(_raised(paused, NodeConfig()))
    if any(prompt.tool for prompt in detected):
        own = [prompt.tool for prompt in detected if prompt.tool]
        within = [tool for tool in within if tool not in own] + (own if len(detected) == 1 else [])
    settings = settings_for(config, paused.node, within)
    if detected[0].dialect == PLAIN:
        settings = for_plain_interrupt(config, settings)
    raised = _raised(paused, settings)
    return (
        raised,
        dialects.read(raised) if meaning(settings) or settings.answers else detected,
        within,
    )


def _settings(config: GraphConfig, node: str, pause: Pause, prompt: Prompt) -> NodeConfig:
    """Return the present settings of a question that has been asked."""
    if pause.breakpoints:
        places = [place.partition(":") for place in pause.breakpoints]
        before, after = ([n for side, _, n in places if side == s] for s in ("before", "after"))
        return at_breakpoint(config, before, after)
    settings = settings_for(config, node, prompt.within)
    return for_plain_interrupt(config, settings) if prompt.dialect == PLAIN else settings


def _raised(paused: Paused, settings: NodeConfig) -> Raised:
    return Raised(paused.value, paused.schema, paused.node, settings, paused.tools)


def _fingerprint(paused: Paused, raised: Raised) -> str:
    """Cover what was asked, and the settings that decide what a button means.

    Fingerprints are stored with waiting questions, so what goes into one must not change.
    """
    settings = meaning(raised.settings)
    return paused.pause.fingerprint or fingerprint([paused.value, paused.schema, settings])


def _heed_source(
    prompt: Prompt, paused: Paused, settings: NodeConfig, config: GraphConfig, case: Case
) -> None:
    """Hold a question that True and False may not answer, and stop a node that would not listen."""
    readings = _readings(paused)
    prompt.stop_on_reject |= _ignores_a_no(readings, settings)
    for reading in readings:
        prompt.reasons_meaning_yes += reading.reasons_meaning_yes(settings)
    if _lacks_answers(readings, settings, config):
        holds.hold(prompt, _fix(readings, config, case))


def _would_fail_on_its_format(prompt: Prompt, paused: Paused) -> bool:
    """Say whether the node's source shows that it cannot take its own format's answer.

    An example is a node that raises a lone Agent Inbox request and expects a dict, not a list.
    """
    asking = holds.fitting(paused.readings, paused.value)
    return bool(asking) and all(prompt.dialect in reading.fails_on for reading in asking)


def _fix(readings: Sequence[Reading], config: GraphConfig, case: Case) -> str:
    """Say what sayso.toml needs, in text that can be appended to it."""
    if case.graph != case.section:
        fix = f'Give this follow-up a section with graph = "{case.graph}", and answers in that:'
        return f"{comment(fix)}\n{comment(readings[0].summary)}\n"
    entry = entries_of(case.section, readings)[0]
    if config.place != "hosted":
        return entry.toml_for_elsewhere()
    return entry.toml(has_table=entry.name in getattr(config, entry.kind))


def _readings(paused: Paused) -> Sequence[Reading]:
    plain_ones = [reading for reading in paused.readings if not reading.standard]
    return plain_ones or [Reading("unknown", node=paused.node)]


def _lacks_answers(readings: Sequence[Reading], settings: NodeConfig, config: GraphConfig) -> bool:
    # Elsewhere there is no source to read, and nothing was ever sent that could be kept working.
    assume = config.assume_booleans and config.place == "hosted"
    doubts = (holds.rules_out_booleans(reading, assume_booleans=assume) for reading in readings)
    return not settings.says_how_to_answer and any(doubts)


def _ignores_a_no(readings: Sequence[Reading], settings: NodeConfig) -> bool:
    return settings.stop_on_reject is None and any(r.wants == "nothing" for r in readings)


def _is_unsafe(question: Question, raised: Raised, config: GraphConfig, paused: Paused) -> bool:
    """Say whether the answer would now be misread, as after a deploy that changed the node."""
    action, settings = question.decision and question.decision.action, raised.settings
    if question.pause.breakpoints:
        [now] = dialects.read(raised)
        return bool(now.needs_setup) or (action == "reject" and now.stop_on_reject)
    if question.prompt.dialect != PLAIN or action == "reply":
        return False
    readings = _readings(paused)
    is_ignored = action == "reject" and _ignores_a_no(readings, settings)
    return is_ignored or _lacks_answers(readings, settings, config)


def _narrow_edit(prompt: Prompt, table: NodeConfig | None) -> None:
    """Limit the Edit that a tool's format offers to the fields in its `editable`."""
    if prompt.edit_form and table and table.editable:
        fields = prompt.edit_form["properties"].items()
        prompt.edit_form["properties"] = {k: v for k, v in fields if k in table.editable}


def _show_state(prompt: Prompt, settings: NodeConfig, state: dict[str, Any]) -> None:
    """Put the state keys that config names beside the payload, or else the last turns."""
    if prompt.dialect == "breakpoint":
        return  # it shows all of the state
    says_little = (
        all(isinstance(v, str) for v in prompt.requested.values()) and len(prompt.requested) < 2
    )
    if settings.show is None and prompt.tool:
        prompt.turns = last_request(state.get("messages"))
    elif settings.show is None and says_little and prompt.dialect in (PLAIN, "response_schema"):
        prompt.turns = last_turns(state.get("messages"))
    for key in settings.show or ():
        if key in state and prompt.requested.get(key) != state[key]:
            name = f"{key} (state)" if key in prompt.requested else key
            prompt.requested[name] = plain(state[key])
            prompt.from_state.append(name)
