"""Who may decide on a graph's questions, and when they are reminded."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    model_validator,
)

from sayso_bot.rules import names
from sayso_bot.rules.conditions import Condition, Facts
from sayso_bot.rules.durations import in_seconds, parse_duration
from sayso_bot.rules.hours import WorkingHours
from sayso_bot.rules.ids import ANYONE, is_group, is_person
from sayso_bot.rules.names import DM
from sayso_bot.rules.seats import Seats, unfilled

_LISTS_OF_PEOPLE = ("approvers", "escalate_to", "may_name", "may_cover")


def _some(people: tuple[str, ...]) -> tuple[str, ...]:
    if not people:
        raise ValueError('nobody is listed. Add Slack ids, or "anyone" for the whole workspace')
    return people


def listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


People = Annotated[
    tuple[Annotated[str, AfterValidator(names.approver)], ...],
    BeforeValidator(listed),
    AfterValidator(lambda people: tuple(dict.fromkeys(people))),
]
Channel = Annotated[str, AfterValidator(names.channel)]
Names = Annotated[tuple[Annotated[str, AfterValidator(str.strip)], ...], BeforeValidator(listed)]
Duration = Annotated[
    timedelta,
    BeforeValidator(parse_duration),
    PlainSerializer(in_seconds),
]


class Table(BaseModel):
    """A table of sayso.toml."""

    model_config = ConfigDict(extra="forbid", frozen=True)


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


class Route(Table):
    """Sends the questions that match to another channel, other approvers, or both."""

    when: Condition
    channel: Channel | None = None
    approvers: Annotated[People, AfterValidator(_some)] | None = None

    @model_validator(mode="after")
    def _leads_somewhere(self) -> Self:
        if not (self.channel or self.approvers):
            raise ValueError("a route changes nothing by itself. Add channel, approvers or both")
        return self


class Policy(Quorum):
    channel: Channel
    rules: tuple[Rule, ...] = ()
    routes: tuple[Route, ...] = ()
    may_name: People = ()
    may_cover: People = ()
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
        self._check_route("quorum", self.channel, self.approvers)
        for n, route in enumerate(self.routes, 1):
            approvers = route.approvers or self.approvers
            self._check_route(f"routes[{n}]", route.channel or self.channel, approvers)
        return self

    def _check_route(self, key: str, channel: str, approvers: tuple[str, ...]) -> None:
        in_rules = (name for rule in self.rules for name in rule.approvers)
        if channel == DM and ANYONE in (*approvers, *in_rules):
            raise ValueError('channel = "dm" cannot reach "anyone". List the approvers')
        own = {key: Seats(approvers, self.quorum)}
        _check_enough_people(own)
        for tool in dict.fromkeys(rule.when.tool for rule in self.rules):
            rules = {
                f"rules[{n}]": Seats(rule.approvers, rule.quorum)
                for n, rule in enumerate(self.rules, 1)
                if rule.when.covers(tool)
            }
            # Rules on `is`, `in` or `under` often exclude each other, so each is tried alone.
            apart = [f"rules[{n}]" for n, rule in enumerate(self.rules, 1) if rule.when.is_narrow]
            together = own | {name: row for name, row in rules.items() if name not in apart}
            _check_enough_people(together)
            for name in apart:
                _check_enough_people(own | {name: rules[name]} if name in rules else own)

    @cached_property
    def regulars(self) -> frozenset[str]:
        """Return the people and groups that have a say in questions which take no route."""
        in_rules = (name for rule in self.rules for name in rule.approvers)
        return frozenset((*self.approvers, *in_rules, *self.escalate_to))

    @cached_property
    def everyone(self) -> frozenset[str]:
        """Return every person and group that config gives a say in some question of this graph."""
        return self.regulars.union(*(route.approvers or () for route in self.routes))

    @cached_property
    def groups(self) -> frozenset[str]:
        return frozenset(filter(is_group, (*self.everyone, *self.may_name, *self.may_cover)))

    @cached_property
    def channels(self) -> tuple[str, ...]:
        """Return every channel in which this graph's cards can appear."""
        routed = (route.channel for route in self.routes if route.channel)
        return tuple(channel for channel in dict.fromkeys((self.channel, *routed)) if channel != DM)

    @property
    def names_to_look_up(self) -> list[str]:
        """List the e-mail addresses, `@group`s and `#channel`s that stand in place of ids."""
        used = {*self.channels, *self.everyone, *self.may_name, *self.may_cover}
        return sorted(filter(names.is_name, used))

    def with_ids(self, ids: Mapping[str, str]) -> Self:
        """Replace names by their ids. Raises ValidationError if that leaves too few people."""

        def replaced(table: Mapping[str, Any]) -> dict[str, Any]:
            new = {k: [ids.get(n, n) for n in table[k]] for k in _LISTS_OF_PEOPLE if k in table}
            channel = {"channel": ids[table["channel"]]} if table.get("channel") in ids else {}
            return {**table, **new, **channel}

        tables = {key: list(map(replaced, self.in_force[key])) for key in ("rules", "routes")}
        return self.with_policy(Policy.model_validate({**replaced(self.in_force), **tables}))

    def with_policy(self, other: "Policy") -> Self:
        """Take over another's policy. A `model_copy` would keep the old cached properties."""
        own = {key: getattr(self, key) for key in type(self).model_fields}
        taken = {key: getattr(other, key) for key in Policy.model_fields}
        return self.model_construct(self.model_fields_set, **{**own, **taken})

    @cached_property
    def in_force(self) -> dict[str, Any]:
        """Return this policy as the record stores it."""
        return self.model_dump(mode="json", include=set(Policy.model_fields), exclude_none=True)

    def route_for(self, facts: Facts) -> Route | None:
        """Return the first route that matches. A missing value matches none."""
        return next((r for r in self.routes if r.when.why(facts, if_missing=False)), None)

    def seats_by_rule(self, facts: Facts) -> list[Seats]:
        """Return the seats of each rule that matches. A missing value matches."""
        matches = ((rule, rule.when.why(facts, if_missing=True)) for rule in self.rules)
        return [Seats(rule.approvers, rule.quorum, why) for rule, why in matches if why]

    def next_open(self, moment: datetime) -> datetime:
        return self.working_hours.next_open(moment) if self.working_hours else moment


def _check_enough_people(quorums: Mapping[str, Seats]) -> None:
    """Refuse quorums that one question can need together, if too few people are named for them.

    A group's size is not known here.
    """
    counted = {key: row for key, row in quorums.items() if all(map(is_person, row.approvers))}
    seats = list(counted.values())
    people = {name for row in seats for name in row.approvers}
    if unfilled(seats, [[name] for name in people]):
        need = "together need" if len(seats) > 1 else "needs"
        raise ValueError(
            f"{', '.join(counted)} {need} {sum(row.count for row in seats)} different "
            "people, and too few are listed. Lower a quorum or add approvers"
        )
