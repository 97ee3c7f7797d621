"""Between a graph's pauses and people's questions, in both directions."""

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from sayso._plain import fingerprint
from sayso_bot import dialects
from sayso_bot.config import GraphConfig, NodeConfig
from sayso_bot.dialects.base import Raised
from sayso_bot.engines.base import AnswerUnfit, Paused, not_accepted
from sayso_bot.rules.outcomes import Asked
from sayso_bot.rules.question import Question


def ask(paused: Paused, config: GraphConfig) -> Asked:
    """Make the questions for a pause. They are not redacted yet."""
    raised = _raised(paused, config)
    prompts = dialects.read(raised)
    for prompt in prompts:
        prompt.calls = [] if prompt.tool else list(paused.calls)
    pause = paused.pause.model_copy(update={"fingerprint": _fingerprint(paused, raised)})
    return Asked(pause, paused.node, prompts)


def resume_value(config: GraphConfig, questions: Sequence[Question], paused: Paused) -> Any:
    """Make the value that gives these decisions to a pause, as its engine finds it now."""
    raised = _raised(paused, config)
    if _fingerprint(paused, raised) != questions[0].pause.fingerprint:
        raise AnswerUnfit("The question changed after it was shown, so it is asked anew.")
    try:
        return dialects.answer(raised, questions)
    except ValidationError as error:
        raise AnswerUnfit(not_accepted(error)) from None


def _raised(paused: Paused, config: GraphConfig) -> Raised:
    settings = config.nodes.get(paused.node, NodeConfig())
    return Raised(paused.value, paused.schema, paused.node, settings, paused.tools)


def _fingerprint(paused: Paused, raised: Raised) -> str:
    """Cover what was asked, and the settings that decide what a button means.

    Fingerprints are stored with waiting questions, so what goes into one must not change.
    """
    settings = raised.settings.model_dump(exclude_defaults=True, exclude={"card"})
    return paused.pause.fingerprint or fingerprint([paused.value, paused.schema, settings])
