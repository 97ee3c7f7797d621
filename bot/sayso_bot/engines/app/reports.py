"""What an application says about a thread, and the engine's result that this amounts to."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from sayso._plain import fingerprint, plain
from sayso_bot.engines.base import Paused, Result, Waits
from sayso_bot.rules.calls import pending_calls
from sayso_bot.rules.case import Effect
from sayso_bot.rules.outcomes import Ended, Failed, Fate, NotSent, Taken, Unsure, Void
from sayso_bot.rules.question import Pause, Task

_Storable = AfterValidator(plain)  # spells out the characters that Postgres cannot hold
Data = Annotated[Any, _Storable]
Object = Annotated[dict[str, Any], _Storable]
Text = Annotated[str, _Storable]
Name = Annotated[str, StringConstraints(min_length=1, max_length=500), _Storable]

_NOT_USED = "The application says that the thread no longer asks this."
_NO_REASON = "The application gave no reason."
_STILL_ASKED = "The application could not use the answer, and yet the thread asks the same."


class _Sent(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class ToolCall(_Sent):
    """A call of the model's last turn that has no result yet."""

    id: Name | None = None
    name: Name
    args: Object


class ToolMessage(_Sent):
    """The result of a tool call that was waiting when the question was reported."""

    tool_call_id: Name
    name: Name | None = None
    content: Data = None
    status: Literal["success", "error"] | None = None


class Executed(_Sent):
    """A side effect. Without `known`, it was attempted and may or may not have happened."""

    name: Annotated[Text, Field(min_length=1)]
    result: Data = None
    known: bool = True
    confirmed_by: list[Name] = []
    tool_call_id: Name | None = None
    skipped: Annotated[int, Field(ge=0)] = 0


class Interrupt(_Sent):
    """One thing that a thread asks. All of it is handed back with the answer."""

    id: Name
    value: Data
    mark: Data = None  # tells apart two questions that have the same id and value
    memo: Data = None  # like `mark`, but a change in it does not make a new question
    node: Name = "graph"
    task: Name | None = None  # tells apart the branches in which one node runs
    response_schema: Object | None = None
    tool_calls: list[ToolCall] = []

    @property
    def key(self) -> str:
        return fingerprint([self.id, self.mark, self.value])[:32]

    def paused(self) -> Paused:
        pause = Pause(key=self.key, checkpoint="", tasks=[Task("", "", self.task or self.node)])
        calls = pending_calls([{"tool_calls": [call.model_dump() for call in self.tool_calls]}])
        return Paused(pause, self.node, self.value, self.response_schema, calls=calls)


def _each_id_once(interrupts: list[Interrupt]) -> list[Interrupt]:
    if len({interrupt.id for interrupt in interrupts}) < len(interrupts):
        raise ValueError("two have the same id, so one answer would go to both")
    return interrupts


class Report(_Sent):
    """Where a thread stands. With no interrupts and no error, it has ended."""

    interrupts: Annotated[list[Interrupt], AfterValidator(_each_id_once)]
    error: Text | None = None  # why the thread cannot go on
    state: Data = None
    executed: list[Executed] = []

    @property
    def keys(self) -> set[str]:
        return {interrupt.key for interrupt in self.interrupts}

    def as_result(self, fates: dict[str, Fate] | None = None, error: str | None = None) -> Result:
        """Turn this report into an engine's result.

        `error` is a reason to fail the case, in place of the report's own.
        """
        stand: Failed | Waits | Ended = Ended()
        if error := error or self.error:
            stand = Failed(error)
        elif self.interrupts:
            stand = Waits([interrupt.paused() for interrupt in self.interrupts])
        effects = [Effect(**effect.model_dump()) for effect in self.executed]
        seen = [interrupt.value for interrupt in self.interrupts]
        return Result(stand, fates or {}, self.state, seen, effects)


class ClaimOutcome(Report):
    """What came of a claim, and where its thread stands afterwards."""

    result: Literal["taken", "void", "unsure", "failed"]
    reason: Text | None = None  # why the answer is void or unsure
    tool_messages: list[ToolMessage] = []

    def as_result(self, fates: dict[str, Fate] | None = None, error: str | None = None) -> Result:
        messages = [message.model_dump() for message in self.tool_messages]
        return replace(super().as_result(fates, error), tool_messages=messages)

    def of_answer(self, key: str) -> Result:
        """Return the result of handing over the answer to the pause with this key."""
        match self.result:
            case "taken":
                return self.as_result({key: Taken()})
            case "unsure":
                return self.as_result({key: Unsure(self.reason or self.error or _NO_REASON)})
            case "failed":
                return self.as_result({key: NotSent()}, self.error or self.reason or _NO_REASON)
        # To ask such a question again would have people answer it for ever.
        error = _STILL_ASKED if key in self.keys else None
        return self.as_result({key: Void(self.reason or _NOT_USED)}, error)
