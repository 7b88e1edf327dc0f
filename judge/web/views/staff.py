"""Reviewing and adjusting grades, which assistants do as well as teachers."""

from collections.abc import Callable

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from judge.course.assignment.deadline import read_time
from judge.course.assignment.model import digest
from judge.course.class_summary import SummaryRow, summarise
from judge.course.grading.overrides import parse_override
from judge.messages import Message
from judge.support.errors import InputError
from judge.web import adjustments
from judge.web.assignments import snapshot_of
from judge.web.changes import PendingChange, StaffChange
from judge.web.models import COUNTED, Alert, Mark, Person
from judge.web.teams import team_of
from judge.web.views.access import Request, allow, find_attempt, find_served, typed
from judge.web.views.attempt_result import report_of
from judge.web.views.forms import send_change
from judge.web.views.history import record_of
from judge.web.views.paging import Row, searched_page
from judge.web.views.student import standing_of

_SUBSETS: dict[str, Callable[[Row], object]] = {
    "submitted": lambda row: row["attempts"],
    "absent": lambda row: not row["attempts"],
    "passing": lambda row: row["verdict"] == "OK",
    "stuck": lambda row: row["trouble"],
    "late": lambda row: row["is_late"],
    "adjusted": lambda row: row["extension"] or row["override"],
    "copied": lambda row: row["counting__original"],
    "ungraded": lambda row: row["points"] is None and (row["verdict"] or row["override"]),
}


@allow("staff")
def class_page(request: Request, name: str) -> HttpResponse:
    served = find_served(name)
    current = snapshot_of(served)
    students = Mark.objects.filter(COUNTED, served=served).order_by("person")
    rows: list[Row] = list(
        students.values(
            *("person", "person__name", "person__shown_id", "group", "attempts", "last_at"),
            *("points", "is_final", "is_late", "verdict", "trouble", "extension", "override"),
            *("counting", "counting__original"),
        )
    )
    subsets = {label: list(filter(fits, rows)) for label, fits in _SUBSETS.items()}
    light = (SummaryRow(r["person"], r["person__name"], r["points"], r["trouble"]) for r in rows)
    summary = summarise(light, current.assignment.max_points)
    by_key = {row["person"]: row for row in rows}
    for row in subsets["stuck"]:
        row["name_and_id"] = f"{row['person__name']} ({row['person__shown_id']})"
    troubles = [
        (digest(trouble.title), str(trouble.title), [by_key[row.key] for row in stuck])
        for trouble, stuck in summary.troubles
    ]
    show = request.GET.get("show", "")
    shown = (subsets | {key: stuck for key, _, stuck in troubles}).get(show, rows)
    context = {
        "served": served,
        "assignment": current.assignment,
        "is_outdated": current.is_outdated,
        "students": len(rows),
        "counts": {label: len(subset) for label, subset in subsets.items()},
        "troubles": troubles,
        "mean": summary.mean,
        "alerts": Alert.objects.filter(attempt__served=served).count(),
        "show": show,
        "page": searched_page(request, shown, "person__name", "person__shown_id", "group"),
    }
    return render(request, "class.html", context)


@allow("staff")
def student_page(request: Request, name: str, person: int) -> HttpResponse:
    return _student_page(request, name, person, None)


def _student_page(
    request: Request, name: str, person: int, problem: Message | None
) -> HttpResponse:
    student = get_object_or_404(Person, pk=person)
    team = team_of(find_served(name), student)
    context = standing_of(team, student, request.person)
    context |= {"report": None, "problem": problem, "record": record_of(team.served, student)}
    if shown := team.counting or next(reversed(team.attempts), None):
        context["report"] = report_of(team, find_attempt(request.person, shown.pk), request.person)
    return render(request, "student.html", context, status=400 if problem else 200)


@allow("staff", "POST")
def extend(request: Request, name: str, person: int) -> HttpResponse:
    def change(pending: PendingChange) -> Message:
        due = None if "remove" in request.POST else read_time(typed(request, "due"))
        return adjustments.extend(
            pending, find_served(name), get_object_or_404(Person, pk=person), due
        )

    return _adjust(request, name, person, change)


@allow("staff", "POST")
def override(request: Request, name: str, person: int) -> HttpResponse:
    def change(pending: PendingChange) -> Message:
        served, new = find_served(name), None
        if "remove" not in request.POST:
            total = snapshot_of(served).assignment.max_points
            new = parse_override(typed(request, "points"), typed(request, "reason", 1000), total)
        return adjustments.override(pending, served, get_object_or_404(Person, pk=person), new)

    return _adjust(request, name, person, change)


def _adjust(request: Request, name: str, person: int, change: StaffChange) -> HttpResponse:
    """A refusal is shown on the form itself, which keeps what was typed."""
    try:
        return send_change(request, change, reverse("student", args=[name, person]))
    except InputError as error:
        return _student_page(request, name, person, error.message)
