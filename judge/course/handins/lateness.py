"""Moodle says only in its worksheet that work is late or a draft, and only of the latest version.

The status decides, since it knows Moodle's extensions and needs no time zone. The sheet's dates are
in the zone of whoever downloaded it, so they serve to check that the due times agree.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from judge.course.assignment import Deadline
from judge.course.gradebook.moodle_dates import read_date
from judge.course.gradebook.moodle_status import Status
from judge.course.handins.sent_attempts import Handin
from judge.course.students import Student, listed_names
from judge.messages import Message
from judge.support.terminal import printable

_MINUTE, _HOUR = timedelta(minutes=1), timedelta(hours=1)


def with_statuses(
    handins: Sequence[Handin], statuses: Mapping[Student, Status], deadline: Deadline
) -> tuple[list[Handin], list[Message]]:
    """Also give remarks on those whose lateness the worksheet does not settle."""
    dated, unknown, differ = [], [], []
    for handin in handins:
        names, (*earlier, latest) = [member.name for member in handin.members], handin.attempts
        if status := _status_of(handin.members, statuses):
            differ += names if _has_other_due(status, deadline) else []
            handin = _with_status(handin, status, deadline)
        elif latest.platform == "moodle" and deadline.days is not None:
            unknown += names
            latest = replace(latest, late_name=handin.members[0].key)
            handin = replace(handin, attempts=(*earlier, latest))
        dated.append(handin)
    remarks = []
    if unknown:
        remarks.append(Message("download.lateness_unknown", names=listed_names(unknown)))
    if differ:
        remarks.append(Message("download.other_due_time", names=listed_names(differ)))
    return dated, remarks


def _status_of(members: Sequence[Student], statuses: Mapping[Student, Status]) -> Status | None:
    """A group has the longest of its members' extensions, so the least late member speaks."""
    known = [statuses[each] for each in members if each in statuses and statuses[each].has_work]
    return min(known, key=lambda s: (bool(s.lateness), s.late_by or timedelta.max), default=None)


def _with_status(handin: Handin, status: Status, deadline: Deadline) -> Handin:
    members, flags, (*earlier, latest) = handin.members, list(handin.flags), handin.attempts
    if status.is_draft:
        flags.append(Message("download.draft"))
    if status.lateness:
        name = "" if status.late_by else f"{members[0].key}: {printable(status.lateness)}"
        latest = replace(latest, late=True, late_by=status.late_by, late_name=name)
        if earlier:
            flags.append(Message("download.earlier_on_time"))
    if latest.late_by and status.has_extension and any(each.due for each in members):
        # The lateness is counted from Moodle's extension, so the roster's must not be added to it.
        flags.append(Message("download.two_extensions"))
        if time := _time(status, deadline):
            due, latest = time - latest.late_by, replace(latest, time=time)
            members = tuple(replace(m, due=max(due, deadline.local(m.due or due))) for m in members)
    return Handin(members, (*earlier, latest), tuple(flags))


def _has_other_due(status: Status, deadline: Deadline) -> bool:
    if not deadline.due or status.has_extension or not (time := _time(status, deadline)):
        return False
    by_date = timedelta(seconds=time.timestamp() - deadline.due.timestamp())
    if not status.lateness:
        return by_date > timedelta()
    # A date has no seconds, and a status in days has no minutes.
    return bool(status.late_by and not -2 * _MINUTE < by_date - status.late_by < _HOUR)


def _time(status: Status, deadline: Deadline) -> datetime | None:
    time = read_date(status.submitted or "")
    return time and deadline.local(time)
