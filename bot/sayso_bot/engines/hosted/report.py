"""What a run leaves behind, as plain data with the secrets taken out."""

import json
from typing import Any

from sayso._host import EFFECT_PREFIX, FOLLOW_UP_PREFIX, namespace
from sayso._plain import plain
from sayso_bot import dialects
from sayso_bot.config import GraphConfig
from sayso_bot.engines.hosted import internals
from sayso_bot.engines.hosted.importing import describe
from sayso_bot.engines.hosted.position import Position
from sayso_bot.engines.hosted.saver import RunSaver
from sayso_bot.rules.calls import Call, pending_calls
from sayso_bot.rules.case import Case, Effect
from sayso_bot.rules.question import Pause, Prompt
from sayso_bot.rules.redaction import Redactor
from sayso_bot.rules.runs import Asked, Outcome

_LONGEST_ERROR = 2000


async def report(
    outcome: Outcome, position: Position | None, saver: RunSaver, case: Case, config: GraphConfig
) -> Outcome:
    """Complete `outcome` with the state, the questions and the effects."""
    state = plain(position.state.values) if position and position.head else None
    asks: list[Asked] = []
    if position and outcome.asks is not None:
        try:
            asks = [Asked(w.pause, w.node, dialects.read(w.raised)) for w in position.waiting]
        except Exception as error:
            outcome.asks, outcome.error = None, f"The question cannot be read: {describe(error)}"
    for asked in asks:
        for prompt in (prompt for prompt in asked.prompts if not prompt.tool):
            prompt.calls = await _calls_under_way(saver, asked.pause, state)
    stored = await _stored(saver, case)
    effects = [_effect(item) for key, item in stored.items() if key.startswith(EFFECT_PREFIX)]
    if not effects and outcome.asks == [] and not asks and isinstance(state, dict):
        effects = [Effect(name=key, result=state[key]) for key in state if key == config.executed]

    earlier = [[q.prompt.unredacted, q.decision and q.decision.reply] for q in case.this_epoch]
    payloads = [prompt.requested for asked in asks for prompt in asked.prompts]
    results = [{effect.name: effect.result} for effect in effects]
    sources = case.input, case.context, state, plain(saver.seen), earlier, payloads, results
    redact, names = Redactor(config.redact, *sources), set()
    for effect, result in zip(effects, results, strict=True):
        effect.result, effect.name = redact(result)[effect.name], redact(effect.name)
        while effect.name in names:  # they differed only in a secret
            effect.name += "′"
        names.add(effect.name)
    for asked in asks:
        for prompt in asked.prompts:
            _redact_prompt(prompt, redact)
    outcome.asks = None if outcome.asks is None else asks
    outcome.state, outcome.effects = redact(state), effects
    outcome.error = outcome.error and _shortened(redact(plain(outcome.error)))
    outcome.void = redact(outcome.void)
    outcome.follow_ups = {k: item for k, item in stored.items() if k.startswith(FOLLOW_UP_PREFIX)}
    return outcome


async def _calls_under_way(saver: RunSaver, pause: Pause, state: Any) -> list[Call]:
    """In the graph, and in each subgraph down to the one that asks."""
    lists = [state.get("messages")] if isinstance(state, dict) else []
    for task in (task for task in pause.tasks if task.namespace):
        saved = await saver.aget_tuple(internals.at(saver.thread_id, task))
        lists.append(saved and plain(saved.checkpoint["channel_values"].get("messages")))
    return [call for messages in lists for call in pending_calls(messages)]


async def _stored(saver: RunSaver, case: Case) -> dict[str, Any]:
    """What `once` and `follow_up` have recorded. Most runs can know that there is nothing."""
    by_this_run = saver.host.has_effects or saver.host.follow_ups
    if by_this_run or case.executed or case.open_runs or case.adopted:
        return await internals.stored_under(saver, namespace(case.thread_id))
    return {}


def _effect(record: dict[str, Any]) -> Effect:
    return Effect(
        name=record["name"],
        result=json.loads(record.get("result", "null")),
        known="result" in record,
        confirmed_by=record.get("confirmed_by", []),
    )


def _redact_prompt(prompt: Prompt, redact: Redactor) -> None:
    real, prompt.requested = prompt.requested, redact(prompt.requested)
    prompt.title, prompt.note = redact(prompt.title), redact(prompt.note)
    if prompt.requested != real:
        prompt.unredacted = real
    if form := prompt.edit_form:
        # Nobody can edit what they cannot see whole.
        form["properties"] = {
            name: schema
            for name, schema in form["properties"].items()
            if not redact.hides(name) and prompt.requested.get(name) == real.get(name)
        }
        if not form["properties"] and "approve" in prompt.actions:
            prompt.edit_form = None
            prompt.actions.remove("edit")


def _shortened(error: str) -> str:
    more = len(error) - _LONGEST_ERROR
    return error if more <= 0 else f"{error[:_LONGEST_ERROR]}… ({more:,} more characters)"
