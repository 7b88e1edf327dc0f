"""The people of the course, as a teacher sees and changes them."""

import re
import secrets
from dataclasses import replace
from functools import partial
from io import BytesIO
from typing import Any, get_args

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from judge.course.handins import read_roster_rows
from judge.course.students import Role, roster_student, typed_id
from judge.messages import Message
from judge.support.errors import InputError
from judge.web import people, rosters
from judge.web.access_file import Access, access_path
from judge.web.changes import PendingChange
from judge.web.models import Course, Person
from judge.web.views.access import Request, allow, typed
from judge.web.views.accounts import account_page
from judge.web.views.forms import saved_upload, send_change
from judge.web.views.paging import searched_page
from judge.web.views.teacher import download

_LONGEST = {"id": 60, "name": 100, "group": 200, "role": 20, "aliases": 1000}


@allow("teacher")
def people_page(request: Request) -> HttpResponse:
    columns = "pk", "name", "shown_id", "group", "role", "link_hash"
    rows = sorted(Person.objects.values(*columns), key=lambda r: (r["role"] == "student", r["pk"]))
    if request.GET.get("show") == "withdrawn":
        rows = [row for row in rows if not row["link_hash"]]
    context = {
        "page": searched_page(request, rows, "name", "shown_id", "group"),
        "class_code": people.class_code(Course.objects.get()),
    }
    return render(request, "people.html", context)


@allow("teacher", "POST", back="people")
def add_people(request: Request) -> HttpResponse:
    if "roster" not in request.POST:
        return _add_person(request)
    with saved_upload(request) as path:
        rows = read_roster_rows(path)

    def change(pending: PendingChange) -> Message:
        rosters.enrol(pending, rows)
        return Message(
            "people.roster_uploaded",
            file=path.name,
            added=len(pending.added),
            changed=len(pending.edits),
        )

    return send_change(request, change, reverse("people"))


def _add_person(request: Request) -> HttpResponse:
    fields = _typed_fields(request, ["id", "name", "group", "role"])
    student = replace(roster_student(fields["id"], fields["name"]), **fields)
    change = partial(people.add, student=student)
    return send_change(request, change, reverse("people"), partial(_new_link, request))


@allow("teacher")
def person_page(request: Request, person: int) -> HttpResponse:
    return render(request, "person.html", {"owner": get_object_or_404(Person, pk=person)})


@allow("teacher", "POST", back="person")
def edit_person(request: Request, person: int) -> HttpResponse:
    """A field that is as the page showed it is left alone, since it may have changed meanwhile."""
    form = request.POST
    names = [name for name in _LONGEST if name in form and form[name] != form.get(f"was_{name}")]
    fields = _typed_fields(request, names)
    return send_change(
        request,
        lambda pending: people.edit(pending, get_object_or_404(Person, pk=person), **fields),
        reverse("person", args=[person]),
    )


@allow("teacher", "POST")
def change_access(request: Request, person: int) -> HttpResponse:
    act = people.withdraw if "withdraw" in request.POST else people.replace_access
    return send_change(
        request,
        lambda pending: act(pending, _somebody_else(request, person)),
        reverse("people"),
        partial(_new_link, request),
    )


@allow("teacher", "POST", back="person")
def merge_people(request: Request, person: int) -> HttpResponse:
    def change(pending: PendingChange) -> Message:
        return people.merge(pending, get_object_or_404(Person, pk=person), typed(request, "other"))

    return send_change(request, change, reverse("person", args=[person]))


@allow("teacher", "POST")
def delete_person(request: Request, person: int) -> HttpResponse:
    return send_change(
        request,
        lambda pending: people.delete(pending, _somebody_else(request, person)),
        reverse("people"),
    )


@allow("teacher", "POST")
def change_class_code(request: Request) -> HttpResponse:
    def change(pending: PendingChange) -> Message:
        stops = "undo" in request.POST
        pending.set(Course.objects.get(), joining="" if stops else secrets.token_hex(16))
        return Message("people.joining_stopped") if stops else Message("people.new_class_code")

    return send_change(request, change, reverse("people"))


@allow("teacher")
def access_file(request: Request) -> FileResponse:
    path = access_path(staff="staff" in request.GET)
    return download(BytesIO(path.read_bytes() if path.exists() else b""), path.name)


def _typed_fields(request: Request, names: list[str]) -> dict[str, Any]:
    """As a `Student` has them."""
    fields: dict[str, Any] = {name: typed(request, name, _LONGEST[name]) for name in names}
    if "id" in fields:
        fields["id"] = typed_id(fields["id"])
    is_role_known = fields.get("role", "student") in get_args(Role)
    if "" in (fields.get("id"), fields.get("name")) or not is_role_known:
        raise InputError(Message("people.incomplete"))
    if "group" in fields:
        fields["group"] = fields["group"] or None
    if "aliases" in fields:
        ids = re.split("[,，、]", fields["aliases"])
        fields["aliases"] = tuple(filter(None, map(typed_id, ids)))
    return fields


def _somebody_else(request: Request, person: int) -> Person:
    return get_object_or_404(Person.objects.exclude(pk=request.person.pk), pk=person)


def _new_link(request: Request, form_key: str) -> HttpResponse | None:
    """The link that this form made, for as long as it works."""
    access = Access.new(form_key)
    owner = access.owner()
    return account_page(request, owner, access) if owner else None
