"""When an assignment opens, when work is due, and what lateness costs."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from judge.course.assignment.schema import LateKeys, TopKeys, checked
from judge.messages import Message
from judge.support.errors import InputError
from judge.support.text import suggestion

DAY = timedelta(days=1)
_TIME = re.compile(
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T]+(\d\d?):(\d\d)(?::(\d\d))? ?(Z|[+-]\d\d:?\d\d)?)?"
)


@dataclass(frozen=True)
class Deadline:
    """An `extension` is one student's own due time. If it is naive, it is in `timezone`."""

    due: datetime | None = None
    timezone: tzinfo = timezone.utc
    percent_per_day: float = 0
    days: int | None = None
    """How many days late work is still accepted. None if lateness costs nothing."""
    late_until: datetime | None = field(default=None, repr=False)
    """Gradescope may end the late period before the last of those days is over."""
    opens: datetime | None = field(default=None, repr=False)
    """These two move no stored grade, so they stay out of the `repr`, which digests use."""

    def has_opened(self, now: datetime) -> bool:
        """Until then, students must not learn even that the assignment exists."""
        return self.opens is None or now.timestamp() >= self.opens.timestamp()

    def due_for(self, extension: datetime | None = None) -> datetime | None:
        """An extension never makes it earlier, and sets no time where there was none."""
        if self.due is None:
            return None
        return max(map(self.local, [self.due, extension or self.due]), key=datetime.timestamp)

    def extends(self, extension: datetime) -> bool:
        """With no due time, an extension still excuses what a platform calls late."""
        return self.due is None or self.local(extension).timestamp() > self.due.timestamp()

    def local(self, moment: datetime) -> datetime:
        zone = self.timezone
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)

    def closes_at(self, extension: datetime | None = None) -> datetime | None:
        """After this, work earns nothing. None if that time never comes."""
        due = self.due_for(extension)
        return None if due is None or self.days is None else due + self.days * DAY

    def days_late(self, handed_in: datetime, extension: datetime | None = None) -> int:
        """Every day that has begun counts. Days follow the wall clock, through daylight saving."""
        due = self.due_for(extension)
        if due is None or handed_in.timestamp() <= due.timestamp():
            return 0
        return max(1, math.ceil((handed_in.astimezone(self.timezone) - due) / DAY))

    def accepts(self, days_late: int) -> bool:
        return self.days is None or days_late <= self.days

    def penalty_percent(self, days_late: int) -> float:
        return min(100, self.percent_per_day * days_late) if self.accepts(days_late) else 100

    def show(self, moment: datetime) -> Message:
        """
        >>> print(Deadline(timezone=ZoneInfo("Asia/Shanghai")).show(read_time("2027-03-01 15:59Z")))
        Mon 2027-03-01 23:59 (UTC+08:00)
        """
        local = moment.astimezone(self.timezone)
        return Message(
            "time.moment",
            weekday=Message(f"time.weekday_{local.isoweekday()}"),
            date=f"{local:%Y-%m-%d}",
            clock=f"{local:%H:%M}",
            offset=local.isoformat()[-6:],
        )

    def stamp(self, moment: datetime) -> str:
        """The same in every language."""
        local = moment.astimezone(self.timezone)
        return f"{local:%Y-%m-%d %H:%M} (UTC{local.isoformat()[-6:]})"


def course_clock(deadlines: Sequence[Deadline]) -> Deadline:
    """For times that belong to no one assignment. It has the zone of the last that names one."""
    zones = [each.timezone for each in deadlines if each.timezone is not timezone.utc]
    return Deadline(timezone=zones[-1]) if zones else Deadline()


def read_deadline(top: TopKeys) -> Deadline:
    due = None if top.due is None else read_time(top.due)
    opens = None if top.opens is None else read_time(top.opens, is_start=True)
    own_zone = due.tzinfo if due else None
    zone = _zone(top.timezone) if top.timezone else own_zone
    due, opens = _in_zone(due, zone), _in_zone(opens, zone)
    if due and opens and opens.timestamp() >= due.timestamp():
        raise InputError(Message("deadline.opens_too_late"))
    if top.late is None:
        return Deadline(due, zone or timezone.utc, days=0 if due else None, opens=opens)
    late = checked(top.late, LateKeys)
    percent, days = late.percent_per_day, late.days
    if percent is None or (days is None and not percent):
        raise InputError(Message("deadline.bad_late"))
    days = min(365, math.ceil(100 / percent)) if days is None else days
    return Deadline(due, zone or timezone.utc, percent, days, opens=opens)


def _in_zone(moment: datetime | None, zone: tzinfo | None) -> datetime | None:
    if moment is None or moment.tzinfo:
        return moment
    if not zone:
        raise InputError(Message("deadline.no_timezone"))
    moment = moment.replace(tzinfo=zone)
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise InputError(Message("deadline.clocks_change", time=f"{moment:%Y-%m-%d %H:%M}"))
    return moment


def read_time(given: object, is_start: bool = False) -> datetime:
    """A day, or a minute with no seconds, lasts to its end. Naive unless it has an offset.

    >>> str(read_time("2027/3/1")), str(read_time("2027-03-01 12:00"))
    ('2027-03-01 23:59:59', '2027-03-01 12:00:59')
    >>> str(read_time("2027/3/1", is_start=True))
    '2027-03-01 00:00:00'
    """
    moment, clock = None, (0, 0, 0) if is_start else (23, 59, 59)
    if isinstance(given, date):
        moment = given if isinstance(given, datetime) else datetime.combine(given, time(*clock))
    elif found := _TIME.fullmatch(str(given).strip()):
        *parts, offset = found.groups()
        ends = (0, 0, 0, *clock)
        text = "{}-{}-{} {}:{}:{}".format(*(p or end for p, end in zip(parts, ends, strict=True)))
        layout = "%Y-%m-%d %H:%M:%S" + ("%z" if offset else "")
        with suppress(ValueError):
            moment = datetime.strptime(text + (offset or ""), layout)
    if moment is None or not 1970 < moment.year < 9000:
        raise InputError(Message("deadline.bad_time", text=str(given)[:40]))
    return moment


def _zone(name: str) -> ZoneInfo:
    """An abbreviation will not do: CST is both China's time and Chicago's."""
    known = [zone for zone in available_timezones() if "/" in zone or zone == "UTC"]
    if zone := next((zone for zone in known if zone.casefold() == name.casefold()), None):
        return ZoneInfo(zone)
    hint = suggestion(name, known)
    raise InputError(Message.joined(Message("deadline.bad_timezone", name=name), hint))
