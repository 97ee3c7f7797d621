"""The settings of sayso.toml that say what a node or a tool takes for an answer."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, model_validator

from sayso_bot.rules import templates
from sayso_bot.rules.policy import Names, Table

MOST_CHOICES = 100  # what a menu in Slack can hold
_ALWAYS = "who", "reason", "values", "payload"


def _word(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _reply(value: object) -> object:
    if _word(value) == "feedback":
        return "feedback"
    try:
        return TypeAdapter(bool).validate_python(value)
    except ValueError:
        raise ValueError('must be true, false or "feedback"') from None


def _choices(value: Any) -> Any:
    if isinstance(value, str) and templates.uses(value, "payload"):
        templates.check(value, ["payload"], "it")
        return value
    if not isinstance(value, list | tuple) or not 0 < len(value) <= MOST_CHOICES:
        raise ValueError(
            f'must be a list of 1 to {MOST_CHOICES} items, or a field such as "$payload.options"'
        )
    return value


class Answers(Table):
    """What `interrupt()` returns for each action. None stands for a key that was left out."""

    approve: Any = None
    reject: Any = None
    edit: Any = None
    reply: Any = None

    @property
    def yes(self) -> Any:
        return True if self.approve is None else self.approve

    @property
    def no(self) -> Any:
        return False if self.reject is None else self.reject

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if self.yes == self.no:
            raise ValueError("approve and reject are the same. The node could not tell them apart")
        for action in "approve", "reject", "edit":
            templates.check(getattr(self, action), _ALWAYS, action)
        templates.check(self.reply, ("text", "choice", *_ALWAYS), "reply")
        return self


class Asking(Table):
    """How a plain interrupt is asked and answered. A graph, a node or a tool may say so.

    These keys only make sense together, so the closest table that sets one supplies them all.
    """

    answers: Answers | None = None
    ask: Annotated[Literal["text", "choice"] | None, BeforeValidator(_word)] = None
    choices: Annotated[Any, AfterValidator(_choices)] = None
    multiple: bool = False

    @property
    def says_how_to_answer(self) -> bool:
        return any(key is not None for key in (self.answers, self.ask, self.choices))

    @property
    def takes(self) -> Literal["approval", "text", "choice"]:
        return self.ask or ("approval" if self.choices is None else "choice")

    def asking_keys(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in Asking.model_fields}

    @model_validator(mode="after")
    def _asks_one_way(self) -> Self:
        answers = self.answers or Answers()
        if self.takes == "choice" and self.choices is None:
            raise ValueError('ask = "choice" needs choices: a list, or "$payload.options"')
        if self.takes != "choice" and (self.choices is not None or self.multiple):
            raise ValueError('choices and multiple need ask = "choice"')
        if self.takes != "approval" and (answers.approve, answers.edit) != (None, None):
            raise ValueError(
                f'ask = "{self.takes}" has no Approve and no Edit. Drop those answers, or drop ask'
            )
        wrong, right = ("text", "choice") if self.takes == "choice" else ("choice", "text")
        if templates.uses(answers.reply, wrong):
            raise ValueError(f"answers.reply cannot use ${wrong} here. Use ${right}")
        drops_it = answers.reply is not None and not templates.uses(answers.reply, right)
        if self.takes != "approval" and drops_it:
            raise ValueError(f'answers.reply would drop the {right}. Put "${right}" in it')
        return self


class AnswerSettings(Asking):
    """All that a `nodes` or `tools` table says about answers."""

    reply: Annotated[bool | Literal["feedback"], BeforeValidator(_reply)] = False
    stop_on_reject: bool | None = None
    editable: Names = ()
    show: Names | None = None
    on_approve: dict[str, Any] = Field(default_factory=dict)
    on_reject: dict[str, Any] = Field(default_factory=dict)

    @property
    def edits_payload(self) -> bool:
        """Say whether `editable` names fields of a payload, and not state keys at a breakpoint."""
        return self.answers is not None and self.answers.edit is not None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        answers = self.answers or Answers()
        if answers.edit is not None and not self.editable:
            raise ValueError("answers.edit needs editable: the fields that Edit may change")
        if answers.edit is not None and not templates.uses(answers.edit, "values"):
            raise ValueError('answers.edit would drop the edit. Use "$values" or "$values.<field>"')
        if self.takes == "approval" and answers.reply is not None and answers.approve is None:
            raise ValueError('answers.reply needs answers.approve beside it, or ask = "text"')
        if self.on_reject and self.on_reject == self.on_approve:
            raise ValueError("on_approve and on_reject are the same. The graph could not tell")
        if self.on_reject and self.stop_on_reject:
            raise ValueError("on_reject would never be written, since stop_on_reject is set")
        templates.check(self.on_approve, ("who", "reason", "values"), "on_approve")
        templates.check(self.on_reject, ("who", "reason", "values"), "on_reject")
        return self
