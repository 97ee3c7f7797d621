"""Checks configured answers against what a node's source would do with them."""

from typing import Any

from sayso_bot.rules import templates
from sayso_bot.rules.answers import Answers, AnswerSettings
from sayso_bot.rules.readings import Wants
from sayso_bot.setup.reader import terms
from sayso_bot.setup.reader.clues import Clues
from sayso_bot.setup.reader.evaluation import Unknown
from sayso_bot.setup.reader.suggesting import OTHER_TEXT, Suggestion, Try

_ALIKE = "it would treat the answers for Approve and Reject alike"


def objection(
    wants: Wants, found: Suggestion | None, clues: Clues, attempt: Try, settings: AnswerSettings
) -> str | None:
    """Say how the node would misread these settings, or return None if the source shows no harm."""
    if wants == "nothing":
        carries_on = settings.stop_on_reject is False
        return "it ignores its answer, so it would carry on after a Reject" if carries_on else None
    if missing := _missing_field(clues, settings):
        return missing
    answers = settings.answers or Answers()
    if settings.takes != "approval":
        if wants == "booleans" and answers.reply is None and () not in clues.exact_flags:
            return 'it would take any reply for a yes, even "No"'
        return None
    yes, no = attempt(_sample(answers.yes)), attempt(_sample(answers.no))
    sends_no = not settings.stop_on_reject
    refuses_on_purpose = wants == "booleans" and answers.yes is True
    if yes.failure or (yes.refuses and yes.is_sure and not refuses_on_purpose):
        return "it would not accept the answer for Approve"
    if sends_no and no.failure:
        return "it would fail on the answer for Reject"
    if not found or found.yes is None:
        is_tested = yes.is_sure and bool(clues.words) and sends_no
        return _ALIKE if is_tested and yes.conduct == no.conduct else None
    real_yes = attempt(found.yes).conduct
    real_no = attempt(OTHER_TEXT if found.no is None else found.no).conduct
    if real_yes == real_no:  # the answer is only handed on, so trials show nothing
        return None
    if sends_no and no.conduct == real_yes:
        return "it would take the answer for Reject as a yes"
    if sends_no and (reasons := reasons_meaning_yes(found, clues, attempt, settings)):
        return f'it would take a Reject with the reason "{reasons[0]}" as a yes'
    if yes.conduct == real_no:
        return "it would take the answer for Approve as a no"
    if sends_no and yes.conduct == no.conduct:
        return _ALIKE
    reply = OTHER_TEXT if answers.reply is None else _sample(answers.reply)
    if (settings.reply or answers.reply is not None) and attempt(reply).conduct == real_yes:
        return 'it would take a Reply for a yes, even "No, do not"'
    return None


def reasons_meaning_yes(
    found: Suggestion | None, clues: Clues, attempt: Try, settings: AnswerSettings
) -> list[str]:
    """List the reasons that would turn a Reject into a yes, of the words that the source names."""
    no = (settings.answers or Answers()).no
    if not found or found.yes is None or not templates.uses(no, "reason"):
        return []
    real_yes = attempt(found.yes).conduct
    if real_yes == attempt(OTHER_TEXT if found.no is None else found.no).conduct:
        return []
    reasons = "", *clues.words.get(found.path, ())
    return [reason for reason in reasons if attempt(_sample(no, reason)).conduct == real_yes]


def _missing_field(clues: Clues, settings: AnswerSettings) -> str | None:
    """Name a field in `editable` that the payload lacks, if the source spells the payload out."""
    fields = terms.entries(clues.site.payload)
    is_spelt_out = clues.site.payload.op != "state" and fields and ... not in fields
    is_a_tool_call = any(str(field).startswith("action_request") for field in fields)
    missing = [name for name in settings.editable if name not in fields]
    if settings.edits_payload and is_spelt_out and not is_a_tool_call and missing:
        present = ", ".join(map(str, fields))
        return f'its payload has no field "{missing[0]}" to edit. The fields are: {present}'
    return None


def _sample(answer: Any, reason: str = OTHER_TEXT) -> Any:
    """Fill the templates in. What the payload and an edit hold cannot be known here."""
    if isinstance(answer, dict):
        return {key: _sample(value, reason) for key, value in answer.items()}
    if isinstance(answer, list | tuple):
        return [_sample(item, reason) for item in answer]
    if templates.uses(answer, "payload") or templates.uses(answer, "values"):
        return Unknown.RELATED
    return templates.expand(answer, {"who": OTHER_TEXT, "text": OTHER_TEXT, "reason": reason})
