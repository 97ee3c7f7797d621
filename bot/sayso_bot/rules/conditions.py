"""The `when` of a rule or a route."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from sayso_bot.rules.calls import Call


def _scalar(value: object) -> object:
    if not isinstance(value, str | int | float):
        raise ValueError("write text in quotes, a number, true or false")
    return value


_Key = Annotated[str, StringConstraints(strip_whitespace=True)]
_Scalar = Annotated[bool | int | float | str, BeforeValidator(_scalar)]


@dataclass(frozen=True)
class Facts:
    """What a condition is tested against."""

    tool: str | None = None
    values: Sequence[Mapping[str, Any]] = ({},)  # several when an edit is judged with the request
    calls: Sequence[Call] = ()
    context: Any = None


class Condition(BaseModel):
    """A test of a tool's name, of one value, or of both."""

    model_config = ConfigDict(extra="forbid", frozen=True, serialize_by_alias=True)

    field: _Key | None = None
    context: _Key | None = None
    equals: _Scalar | None = Field(None, alias="is")
    among: tuple[_Scalar, ...] | None = Field(None, alias="in")
    over: Decimal | None = None
    under: Decimal | None = None
    tool: _Key | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        keys = [key for key in (self.field, self.context) if key is not None]
        bounded = self.over is not None or self.under is not None
        tests = sum([self.equals is not None, self.among is not None, bounded])
        if (
            len(keys) > 1
            or tests != len(keys)
            or "" in (*keys, self.tool)
            or not (keys or self.tool)
        ):
            raise ValueError(
                'write { field = "amount", over = 1000 }, { tool = "name" }, or both. '
                "context may replace field, and is, in or under may replace over"
            )
        if self.among == ():
            raise ValueError("in lists nothing, so this could never match. Add a value")
        if self.over is not None and self.under is not None and self.over >= self.under:
            raise ValueError("no number is both over the one and under the other. Swap them")
        return self

    @property
    def is_narrow(self) -> bool:
        """Say whether a large enough value does not make it match."""
        return bool(self._options) or self.under is not None

    def covers(self, tool: str | None) -> bool:
        return not self.tool or self.tool.casefold() == (tool or "").casefold()

    def why(self, facts: Facts, *, if_missing: bool) -> str | None:
        """Say why the condition matches, or return None if it does not.

        `if_missing` is whether a value that is absent, or of the wrong kind, counts as a match.
        """
        subjects = [(facts.tool, facts.values)]
        subjects += [(call.tool, [call.arguments]) for call in facts.calls if self.tool]
        for tool, values in subjects:
            if not self.covers(tool):
                continue
            reasons = [f"the tool is {self.tool}"] if self.tool else []
            if not (key := self.field or self.context):
                return reasons[0]
            verdicts = [
                self._holds(_at(v, key)) for v in (values if self.field else [facts.context])
            ]
            if any(verdicts):
                return " and ".join([*reasons, f"{key} is {self._wanted}"])
            if None in verdicts and if_missing:
                doubt = "missing" if self._options else "missing or not a number"
                return " and ".join([*reasons, f"{key} is {doubt}"])
        return None

    @property
    def _options(self) -> tuple[Any, ...]:
        return self.among or (() if self.equals is None else (self.equals,))

    @property
    def _wanted(self) -> str:
        if self._options:
            return " or ".join(map(str, self._options))
        bounds = {"over": self.over, "under": self.under}
        return " and ".join(f"{word} {n:,f}" for word, n in bounds.items() if n is not None)

    def _holds(self, value: Any) -> bool | None:
        """Say whether the condition holds for a value.

        None means that the value cannot be judged.
        """
        if self._options:
            if value is None or isinstance(value, Mapping | list):
                return None
            return any(_same(value, option) for option in self._options)
        if (amount := _number(value)) is None:
            return None
        is_over = self.over is None or amount > self.over
        return is_over and (self.under is None or amount < self.under)


def _at(values: Any, path: str) -> Any:
    if isinstance(values, Mapping) and path in values:
        return values[path]
    for name in path.split("."):
        values = values.get(name) if isinstance(values, Mapping) else None
    return values


def _same(value: Any, option: Any) -> bool:
    """Compare two values leniently. A model may write "eu" for "EU", or "5" for 5."""
    if isinstance(option, str | bool):
        return str(value).strip().casefold() == str(option).strip().casefold()
    return _number(value) == _number(option)


def _number(value: Any) -> Decimal | None:
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        return None
    return number if number.is_finite() else None
