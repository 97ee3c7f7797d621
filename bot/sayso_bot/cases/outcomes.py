"""Making an engine's result fit to be recorded: pauses become questions, and secrets are masked."""

import dataclasses
import json
import logging
import re

from sayso._host import SUMMARY_KEY
from sayso._plain import plain
from sayso_bot import logs
from sayso_bot.cases import asking, tool_results
from sayso_bot.cases.masking import off_the_loop
from sayso_bot.config import GraphConfig
from sayso_bot.dialects import PLAIN
from sayso_bot.engines.base import Result, Waits
from sayso_bot.engines.errors import describe
from sayso_bot.rules import forms
from sayso_bot.rules.case import Case, Effect
from sayso_bot.rules.entries import toml_key
from sayso_bot.rules.outcomes import (
    Asks,
    Ended,
    Failed,
    Fate,
    Outcome,
    Stand,
    Unsure,
    Void,
)
from sayso_bot.rules.question import CHOICE, Prompt
from sayso_bot.rules.redaction import Redactor, without_credentials

log = logging.getLogger(__name__)

_LONGEST_TEXT = 2000  # characters that are kept of an error, a summary or a tool's result


async def outcome_of(result: Result, case: Case, config: GraphConfig) -> Outcome:
    """Turn what any engine reports into what `rules.runs.record` takes."""
    return await off_the_loop(config, _outcome_of, result, case, config)


def own_fault(what: str, error: Exception) -> Failed:
    """Log an error in Sayso's own code, and return the failure that points to it."""
    reference = logs.unexpected(log, what, error)
    return Failed(f"Sayso has a fault of its own. Its log has the cause, under {reference}.")


def _outcome_of(result: Result, case: Case, config: GraphConfig) -> Outcome:
    stand = _with_questions(result, case, config)
    prompts = [p for asked in stand.asked for p in asked.prompts] if isinstance(stand, Asks) else []
    effects = result.effects or _effect_in_state(result, config)
    results = tool_results.new_results(result, case)
    redact = case.redactor(
        config.redact,
        result.state,
        result.seen,
        [p.state for p in result.stand.pauses] if isinstance(result.stand, Waits) else [],
        [[q.prompt.unredacted, q.decision and q.decision.reply] for q in case.this_epoch],
        [prompt.requested for prompt in prompts],
        [{effect.name: effect.result} for effect in [*effects, *results]],
    )
    for prompt in prompts:
        _mask_prompt(prompt, redact)
    if isinstance(stand, Failed):
        error = _masked_error(stand.error, redact)
        stand = dataclasses.replace(stand, error=error + _hint(error, result, case))
    return Outcome(
        stand,
        {key: _masked_fate(fate, redact) for key, fate in result.fates.items()},
        redact(result.state),
        _masked_effects(effects, redact),
        result.follow_ups,
        result.rerouted,
        [_masked_result(effect, redact) for effect in results],
        _summary(result, case, redact),
        frozenset(redact.secrets),
        result.incomplete,
    )


def _with_questions(result: Result, case: Case, config: GraphConfig) -> Stand:
    if not isinstance(result.stand, Waits):
        return result.stand
    try:
        asks = [asking.ask(p, config, case, result.state) for p in result.stand.pauses]
        for paused, asked in zip(result.stand.pauses, asks, strict=True):
            tool_results.identify_calls(paused, asked.prompts, result.state)
        return Asks(asks)
    except Exception as error:
        logs.unexpected(log, "reading a question", error, level=logging.WARNING)
        return Failed(f"The question cannot be read: {describe(error)}")


def _hint(error: str, result: Result, case: Case) -> str:
    """Name the setting to look at, where a node seems to have failed on a True or a False."""
    sent = [q for q in case.this_epoch if q.pause.key in (result.fates or case.sent)]
    plain_ones = [q for q in sent if q.decision and q.prompt.dialect == PLAIN]
    if not plain_ones or not re.search(r"\b(bool|True|False)\b", error):
        return ""
    table = f"graphs.{toml_key(case.section)}.nodes.{toml_key(plain_ones[-1].node)}"
    return f" If the node wants another kind of answer, set answers in [{table}], and Retry."


def _effect_in_state(result: Result, config: GraphConfig) -> list[Effect]:
    """Find what a graph that has ended reports under the key that `executed` names."""
    state, key = result.state, config.executed
    if isinstance(result.stand, Ended) and isinstance(state, dict) and key and key in state:
        return [Effect(name=key, result=state[key])]
    return []


def _summary(result: Result, case: Case, redact: Redactor) -> str | None:
    """Return the graph's own words for what happened.

    On a shared thread they may be an earlier turn's.
    """
    said = result.state.get(SUMMARY_KEY) if isinstance(result.state, dict) else None
    is_own = case.turn == 1 and not (case.joined or case.adopted)
    return _cut(redact(said)) if is_own and isinstance(said, str) and said.strip() else None


def _masked_result(effect: Effect, redact: Redactor) -> Effect:
    """Mask and cut a tool's result, which may be a whole document, or an error with a password."""
    result = redact.field(effect.name, effect.result)
    text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
    safe = _cut(without_credentials(text))
    return effect.model_copy(update={"result": result if safe == text else safe})


def _masked_effects(effects: list[Effect], redact: Redactor) -> list[Effect]:
    masked: dict[str, Effect] = {}
    for effect in effects:
        name, result = redact(effect.name), redact.field(effect.name, effect.result)
        while name in masked:  # the names differed only in a secret
            name += "′"
        masked[name] = effect.model_copy(update={"name": name, "result": result})
    return list(masked.values())


def _mask_prompt(prompt: Prompt, redact: Redactor) -> None:
    real, prompt.requested = prompt.requested, redact(prompt.requested)
    prompt.title, prompt.note = redact(prompt.title), redact(prompt.note)
    if prompt.requested != real:
        prompt.unredacted = real
    prompt.from_state = redact(prompt.from_state)
    for turn in prompt.turns:
        turn.text = redact(turn.text)
        if prompt.tool:  # its card shows only the beginning, and each call of a batch has a copy
            turn.text = _cut(turn.text)
    if prompt.dialect == PLAIN and prompt.reply_form:
        menu = prompt.reply_form["properties"][CHOICE]
        menu = menu.get("items", menu)
        menu["enum"] = forms.distinct(redact(menu["enum"]))
    if form := prompt.edit_form:
        # Nobody can edit what they cannot see whole.
        form["properties"] = {
            name: schema
            for name, schema in form["properties"].items()
            if not redact.hides(name)
            and redact(name) == name
            and prompt.requested.get(name) == real.get(name)
        }
        if not form["properties"] and "approve" in prompt.actions:
            prompt.edit_form = None
            prompt.actions.remove("edit")


def _masked_fate(fate: Fate, redact: Redactor) -> Fate:
    match fate:
        case Void(reason):
            return Void(_masked_error(reason, redact))
        case Unsure(known):
            return Unsure(_masked_error(known, redact))
    return fate


def _masked_error(error: str, redact: Redactor) -> str:
    return _cut(without_credentials(redact(plain(error))))


def _cut(text: str) -> str:
    more = len(text) - _LONGEST_TEXT
    return text if more <= 0 else f"{text[:_LONGEST_TEXT]}… ({more:,} more characters)"
