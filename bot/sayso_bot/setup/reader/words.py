"""What common words and names mean. The lists of yes and no are in order of preference."""

import re

from sayso_bot.rules import yes_words

YES = yes_words.YES
NO = (
    *("reject", "rejected", "no", "n", "deny", "denied", "decline", "declined", "refuse"),
    *("cancel", "cancelled", "canceled", "abort", "stop", "discard", "ignore", "false"),
    *("quit", "exit", "q"),
    *("nein", "non", "não", "nao", "nee", "nej", "nie", "hayır", "нет", "ні"),
    *("tidak", "لا", "नहीं", "abgelehnt", "ablehnen", "abbrechen", "refuser", "rejeter", "annuler"),
    *("rechazar", "rechazado", "rejeitar", "cancelar", "rifiuta", "отклонить", "отмена"),
    *("否", "不", "拒绝", "拒絕", "取消", "不同意", "いいえ", "却下", "拒否"),
    *("아니오", "아니요", "거절", "거부", "반려", "취소"),
)
# Answers that stand beside yes and no, and are neither.
ASIDES = frozenset({"edit", "edited", "modify", "revise", "update", "feedback", "response", ""})

_YES_FLAG = re.compile(
    r"approv(e|ed|al)|confirm(ed|ation)?|accept(ed)?|allow(ed)?|ok(ay)?|proceed|continue|granted"
    r"|agreed?|consent|authori[sz]ed?|go|yes"
)
_ACTION = re.compile(r"send|run|execute|publish|post|deploy|apply|pay|buy|book|merge|save")
# Parts of a name that leave its meaning as it is, and parts that may turn it around.
_FILLER = re.compile(r"is|was|has|should|user|human|")
_TWIST = re.compile(r"needs?|requires?|required|pending|skip|back|edit(s|ing)?|revis\w+|retry")
_NO_FLAG = re.compile(r"reject(ed)?|den(y|ied)|declined?|cancel(l?ed)?|abort(ed)?|stop|veto|not?")
_REASON = re.compile(r"reason|why|feedback|comments?|notes?|message|explanation|remarks?")
_PERSON = re.compile(r"by|who|approver|reviewer|user(name)?|actor|operator")
_VERDICT = re.compile(r"answers?|decision|verdict|action|type|status|result|outcome|response|log")
_TEXT = re.compile(
    r"name|text|feedback|comments?|notes?|draft|edit(ed|s)?|content|message|query|input|email"
    r"|address|city|topic|subject|title|description|instructions?|clarification|details|age|date"
)
_OPEN_QUESTION = re.compile(
    r"(^|[.:!,]\s+)(please\s+)?(what|which|who|whom|where|when|how|why|enter|provide|describe"
    r"|give|tell|write|specify|your)\b",
    re.IGNORECASE,
)
_CLOSED_QUESTION = re.compile(r"approv|confirm|yes\W+(or\W+)?no|y/n|true\W+(or\W+)?false", re.I)
_FEEDBACK = re.compile(r"feedback|change|comment|note|remark|suggest|edit|revis|improve", re.I)
_EMPTY_MEANS_YES = re.compile(r"(empty|blank|enter)\W+to (approve|accept|continue|proceed)", re.I)


def tidy(word: str) -> str:
    return word.casefold().strip(" []/!.:")


def best(found: list[str], meaning: tuple[str, ...]) -> str | None:
    """Return the most usual of the found words that has this meaning, as the source spells it."""
    return next((word for usual in meaning for word in found if tidy(word) == usual), None)


def opposite_of(no: str) -> str:
    """Return a yes for a node that looks only for this no, and takes anything else for a yes."""
    return {"no": "yes", "n": "y", "rejected": "approved"}.get(tidy(no), "approve")


def flag_value(name: object) -> bool | None:
    """Return what a flag of this name holds for a yes.

    That is True for "is_approved", and False for "rejected".

    It is None for a name that can be read both ways, such as "cancel_order" or "needs_approval".
    """
    if _has(_REASON, name) or _has(_PERSON, _parts(name)[-1]) or _has(_TWIST, name):
        return None
    if _has(_NO_FLAG, name):
        return False if len(telling_parts(name)) == 1 else None
    is_an_order = "should" in _parts(name) and _has(_ACTION, name)
    return True if is_an_order or _has(_YES_FLAG, name) else None


def telling_parts(name: object) -> list[str]:
    """Return the words of a name that carry its meaning: "cancel" for "should_cancel"."""
    return [part for part in _parts(name) if not _FILLER.fullmatch(part)]


def template_for(key: object) -> str | None:
    """Return the template that belongs under a key such as "reason" or "approved_by"."""
    return "$reason" if _has(_REASON, key) else "$who" if _has(_PERSON, key) else None


def names_a_verdict(name: object) -> bool:
    return _has(_VERDICT, name) or flag_value(name) is not None


def names_text(name: object) -> bool:
    return _has(_TEXT, name)


def is_open_question(text: str) -> bool:
    return bool(_OPEN_QUESTION.search(text))


def is_closed_question(text: str) -> bool:
    return bool(_CLOSED_QUESTION.search(text))


def invites_feedback(text: str) -> bool:
    return bool(_FEEDBACK.search(text))


def offers_an_empty_answer(text: str) -> bool:
    """Say whether a question reads like "Say what to change, or leave this empty to approve"."""
    return bool(_EMPTY_MEANS_YES.search(text))


def _has(pattern: re.Pattern[str], name: object) -> bool:
    return any(pattern.fullmatch(part) for part in _parts(name))


def _parts(name: object) -> list[str]:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", str(name)).lower().split("_")
