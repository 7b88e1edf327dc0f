"""The teacher's pages: setting a platform up, and what has become of each grade."""

import json
from collections import Counter
from functools import partial
from typing import Any, TypeVar

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from judge.messages import Message
from judge.support.errors import InputError
from judge.web.changes import PendingChange
from judge.web.lti import members, registration, services, signing_key, teacher_changes
from judge.web.models import (
    COUNTED,
    TO_STUDENTS,
    LtiActivity,
    LtiCourse,
    LtiPlatform,
    LtiScore,
    Person,
    ShownGrade,
)
from judge.web.views.access import Request, typed
from judge.web.views.forms import send_change
from judge.web.views.paging import searched_page

State = LtiScore.State
_Row = TypeVar("_Row", LtiPlatform, LtiCourse, LtiActivity)
_ORDER = ("differs", "refused", "waiting", "sent", "none")


def set_up(request: Request) -> HttpResponse:
    context = {
        "platforms": LtiPlatform.objects.order_by("pk"),
        "invitation": registration.invitation(request.person),
        "days": registration.INVITATION_DAYS,
        "address": registration.own_address,
        "public_pem": signing_key.public_pem(),
        "public_jwk": json.dumps(signing_key.public_jwk()),
        "counts_of": lambda activity: Counter(row["state"] for row in _rows(activity)),
    }
    return render(request, "lti/set_up.html", context)


def change_platform(request: Request) -> HttpResponse:
    def change(pending: PendingChange) -> Message:
        is_known = "platform" in request.POST
        platform = _chosen(request, LtiPlatform, "platform") if is_known else LtiPlatform()
        if is_known and "remove" in request.POST:
            return teacher_changes.remove_platform(pending, platform)
        values = {name: typed(request, name, 1000) for name in teacher_changes.TYPED_FIELDS}
        return teacher_changes.save_platform(pending, platform, values)

    return send_change(request, change, reverse("lti"))


def change_course(request: Request) -> HttpResponse:
    act = teacher_changes.unlink_course if "remove" in request.POST else teacher_changes.link_course
    return send_change(
        request, lambda pending: act(pending, _chosen(request, LtiCourse, "course")), reverse("lti")
    )


def fetch_roster(request: Request) -> HttpResponse:
    """It is fetched again after each question, and consent holds only if the effect is the same."""
    course = _chosen(request, LtiCourse, "course")
    if not (course.is_linked and course.roster_url):
        raise InputError(Message("lti.no_roster"))
    fetched = services.fetch_roster(course)
    return send_change(
        request, lambda pending: members.follow_roster(pending, course, fetched), reverse("lti")
    )


def grades(request: Request, activity: int) -> HttpResponse:
    found = get_object_or_404(LtiActivity, pk=activity)
    rows = sorted(_rows(found), key=lambda row: (_ORDER.index(row["state"]), row["name"]))
    counts = Counter(row["state"] for row in rows)
    if wanted := request.GET.get("show"):
        rows = [row for row in rows if row["state"] == wanted]
    page = searched_page(request, rows, "name", "id", "group")
    return render(request, "lti/grades.html", {"activity": found, "page": page, "counts": counts})


def change_activity(request: Request) -> HttpResponse:
    chosen = partial(_chosen, request, LtiActivity, "activity")
    if "remove" in request.POST:
        return send_change(
            request,
            lambda pending: teacher_changes.forget_activity(pending, chosen()),
            reverse("lti"),
        )
    activity = chosen()
    if "replace" in request.POST:
        back = reverse("lti-grades", args=[activity.pk])
        return send_change(
            request, lambda pending: teacher_changes.replace_typed(pending, activity), back
        )
    teacher_changes.try_again(activity)
    messages.success(request, str(Message("lti.trying_again")))
    return redirect("lti-grades", activity.pk)


def _chosen(request: Request, model: type[_Row], field: str) -> _Row:
    """A row that another tab has removed is bad input, and no missing page."""
    number = typed(request, field, 15)
    if not (row := number.isdecimal() and model.objects.filter(pk=int(number)).first()):
        raise InputError(Message("lti.gone"))
    return row


def _rows(activity: LtiActivity) -> list[dict[str, Any]]:
    """One for each student of the activity's course, and each graded one whom no course has."""
    scores = activity.scores.filter(TO_STUDENTS).select_related("member__person")
    problem, rows = activity.course.platform.problem, []
    for score in scores.defer("member__person__student"):
        state, reason, grade = score.state, score.reason, score.grade
        if state == State.HELD:
            state, grade = State.WAITING, None
        elif state == State.WAITING:
            reason = problem
        elif state == State.SENT and grade is None:
            state = State.NONE
        elif state == State.SENT and grade and grade.points > grade.total:
            reason = Message("lti.above_total")
        rows.append(_row(score.member.person, state, reason, grade))
    strangers = activity.served.mark_set.filter(
        COUNTED, points__isnull=False, person__ltimember=None
    )
    unknown = Message("lti.not_a_member")
    people = Person.objects.filter(mark__in=strangers)
    return rows + [_row(person, State.WAITING, unknown, None) for person in people]


def _row(
    person: Person, state: str, reason: Message | None, grade: ShownGrade | None
) -> dict[str, Any]:
    who = {"name": person.name, "id": person.shown_id, "group": person.group}
    return who | {"state": str(state), "reason": reason, "grade": grade}
