"""Working hours: when people may be nudged."""

import re
from datetime import UTC, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

_DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]


class WorkingHours(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, serialize_by_alias=True)

    days: tuple[str, ...] = Field("mon-fri", validate_default=True)
    opens: time = Field(time(9), alias="from")
    closes: time = Field(time(18), alias="to")
    timezone: str

    def next_open(self, moment: datetime) -> datetime:
        """Return `moment` if it is within working hours, and otherwise when they next begin."""
        zone = ZoneInfo(self.timezone)
        today = moment.astimezone(zone).date()
        overnight = timedelta(days=self.closes <= self.opens)
        for offset in range(-1, 15):
            day = today + timedelta(days=offset)
            # Compared in UTC: within one zone Python compares wall clocks, which repeat and skip.
            opens = datetime.combine(day, self.opens, zone).astimezone(UTC)
            closes = datetime.combine(day + overnight, self.closes, zone).astimezone(UTC)
            if _DAYS[day.weekday()] in self.days and max(moment, opens) < closes:
                return max(moment, opens)
        raise AssertionError("working hours have at least one day")

    @field_validator("days", mode="before")
    @classmethod
    def _read_days(cls, value: object) -> list[str]:
        text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        days: set[int] = set()
        for span in text.split(","):
            ends = [_day(name) for name in re.split("[-–]", span, maxsplit=1)]
            days.update((ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1))
        return [_DAYS[day] for day in sorted(days)]

    @field_validator("opens", "closes", mode="before")
    @classmethod
    def _read_time(cls, value: object) -> time:
        found = re.fullmatch(r"([01]?\d|2[0-3]|24(?=:00)):([0-5]\d)(:00)?", str(value).strip())
        if not found:
            raise ValueError(f'{value!r} is no time of day. Write it like "09:00" or "18:30"')
        return time(int(found[1]) % 24, int(found[2]))

    @field_validator("timezone")
    @classmethod
    def _read_zone(cls, value: str) -> str:
        if zone := _zones().get(value.strip().lower()):
            return zone
        raise ValueError(f'{value!r} is not a known time zone. Use a name like "Asia/Seoul"')

    @model_validator(mode="after")
    def _not_empty(self) -> "WorkingHours":
        if self.opens == self.closes != time(0):
            raise ValueError('from and to are the same. For whole days write "00:00" and "24:00"')
        return self


def _day(name: str) -> int:
    name = name.strip().lower()
    for number, day in enumerate(_DAYS):
        if len(name) >= 3 and day.startswith(name):
            return number
    raise ValueError(f'{name!r} is no day. Write days like "mon-fri" or "mon,wed,sat"')


@cache
def _zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in available_timezones()}
