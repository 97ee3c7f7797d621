"""Who may decide on a graph's questions, and when they are reminded."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from decimal import Decimal, InvalidOperation
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    StringConstraints,
    model_validator,
)

from sayso_bot.rules.calls import Call
from sayso_bot.rules.durations import in_seconds, parse_duration
from sayso_bot.rules.hours import WorkingHours
from sayso_bot.rules.ids import ANYONE, is_group, is_person, slack_id
from sayso_bot.rules.seats import Seats, unfilled


def _approver(text: str) -> str:
    if text.strip().lower() == ANYONE:
        return ANYONE
    if found := slack_id(text, "UWS"):
        return found
    raise ValueError(
        f"{text!r} is no Slack id. Use a member id (U…, from the profile's Copy member ID), "
        'a user group id (S…) or "anyone"'
    )


def _channel(text: str) -> str:
    if found := slack_id(text, "CG"):
        return found
    raise ValueError(
        f"{text!r} is no channel id. Use the id (C…) at the foot of the channel's details"
    )


def _some(names: tuple[str, ...]) -> tuple[str, ...]:
    if not names:
        raise ValueError('nobody is listed. Add Slack ids, or "anyone" for the whole workspace')
    return names


def listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


People = Annotated[
    tuple[Annotated[str, AfterValidator(_approver)], ...],
    BeforeValidator(listed),
    AfterValidator(lambda names: tuple(dict.fromkeys(names))),
]
Names = Annotated[tuple[Annotated[str, AfterValidator(str.strip)], ...], BeforeValidator(listed)]
Duration = Annotated[
    timedelta,
    BeforeValidator(parse_duration),
    PlainSerializer(in_seconds),
]


class Table(BaseModel):
    """A table of sayso.toml."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Condition(Table):
    field: Annotated[str, StringConstraints(strip_whitespace=True)] | None = None
    over: Decimal | None = None
    tool: Annotated[str, StringConstraints(strip_whitespace=True)] | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        given = {self.field, self.tool} - {None}
        if (self.field is None) != (self.over is None) or not given or "" in given:
            raise ValueError('write { field = "amount", over = 1000 }, { tool = "name" }, or both')
        return self

    def covers(self, tool: str | None) -> bool:
        return not self.tool or self.tool.casefold() == (tool or "").casefold()

    def why(self, tool: str | None, values: Sequence[Mapping[str, Any]]) -> str | None:
        """Why it matches any of `values`; None if it matches none."""
        if not self.covers(tool):
            return None
        reasons = [f"the tool is {self.tool}"] if self.tool else []
        if self.field is not None and self.over is not None:
            amounts = [_amount(each, self.field) for each in values]
            if any(amount is not None and amount > self.over for amount in amounts):
                reasons.append(f"{self.field} is over {self.over:,f}")
            elif None in amounts:  # when in doubt, more people look
                reasons.append(f"{self.field} is missing or not a number")
            else:
                return None
        return " and ".join(reasons)


class Quorum(Table):
    approvers: Annotated[People, AfterValidator(_some)]
    quorum: Annotated[int, Field(ge=1, le=100, strict=True)] = 1

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if all(map(is_person, self.approvers)) and self.quorum > len(self.approvers):
            raise ValueError(
                f"quorum is {self.quorum}, but approvers lists only {len(self.approvers)}. "
                "Lower quorum or add approvers"
            )
        return self


class Rule(Quorum):
    when: Condition


class Policy(Quorum):
    channel: Annotated[str, AfterValidator(_channel)]
    rules: tuple[Rule, ...] = ()
    self_approval: bool = False
    remind_every: Duration = timedelta(hours=4)
    escalate_after: Duration | None = None
    escalate_to: People = ()
    working_hours: WorkingHours | None = None
    redact: Names = ()

    @model_validator(mode="after")
    def _workable(self) -> Self:
        if self.escalate_after and not self.escalate_to:
            raise ValueError("escalate_after needs escalate_to. List who is to be told")
        if ANYONE in self.escalate_to:
            raise ValueError('escalate_to cannot be "anyone". List who is to be told')
        for tool in dict.fromkeys(rule.when.tool for rule in self.rules):
            together: dict[str, Quorum] = {"quorum": self}
            together |= {
                f"rules[{n}]": rule
                for n, rule in enumerate(self.rules, 1)
                if rule.when.covers(tool)
            }
            _check_enough_people(together)
        return self

    @cached_property
    def everyone(self) -> frozenset[str]:
        """Every person and group that has a say in some question of this graph."""
        in_rules = (name for rule in self.rules for name in rule.approvers)
        return frozenset((*self.approvers, *in_rules, *self.escalate_to))

    @cached_property
    def groups(self) -> frozenset[str]:
        return frozenset(filter(is_group, self.everyone))

    @cached_property
    def in_force(self) -> dict[str, Any]:
        """For the record."""
        return self.model_dump(mode="json", include=set(Policy.model_fields), exclude_none=True)

    def seats(
        self, tool: str | None, *values: Mapping[str, Any], calls: Sequence[Call] = ()
    ) -> list[Seats]:
        """The graph's quorum, plus that of each rule which matches any of `values` or `calls`."""
        rows = [Seats(self.approvers, self.quorum)]
        for rule in self.rules:
            when = rule.when
            of_calls = (when.why(call.tool, [call.arguments]) for call in calls if when.tool)
            if why := when.why(tool, values) or next(filter(None, of_calls), None):
                rows.append(Seats(rule.approvers, rule.quorum, why))
        return rows

    def next_open(self, moment: datetime) -> datetime:
        return self.working_hours.next_open(moment) if self.working_hours else moment


def _check_enough_people(quorums: Mapping[str, Quorum]) -> None:
    """For quorums that one question can need together. A group's size is not known here."""
    counted = {key: q for key, q in quorums.items() if all(map(is_person, q.approvers))}
    people = {name for quorum in counted.values() for name in quorum.approvers}
    seats = [Seats(quorum.approvers, quorum.quorum) for quorum in counted.values()]
    if unfilled(seats, [[name] for name in people]):
        raise ValueError(
            f"{', '.join(counted)} together need {sum(row.count for row in seats)} different "
            "people, and too few are listed. Lower a quorum or add approvers"
        )


def _amount(values: Mapping[str, Any], path: str) -> Decimal | None:
    value: Any = values
    for name in [path] if path in values else path.split("."):
        value = value.get(name) if isinstance(value, Mapping) else None
    try:
        amount = Decimal(str(value))
    except InvalidOperation:
        return None
    return amount if amount.is_finite() else None
