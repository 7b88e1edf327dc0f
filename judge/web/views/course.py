"""The teacher's pages about the whole course: the first page, a new assignment, the term's end."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from django.conf import settings
from django.contrib import messages
from django.db.models import Count
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from judge.checking.criteria import CRITERIA, DEFAULT_CRITERION
from judge.course.authoring.new import create, create_with_own
from judge.language.translation import current_language, languages, speaking
from judge.messages import Message
from judge.support.errors import InputError, JudgeError
from judge.web import people, term
from judge.web.assignments import served_to
from judge.web.course_folder import assignment_folders, is_one_assignment
from judge.web.editing import starting
from judge.web.editing.settings_form import language_names
from judge.web.editing.working_copy import WorkingCopy
from judge.web.models import COUNTED, Course, EditedFile, FolderProblem, Mark, Person, counted
from judge.web.teams import team_of
from judge.web.views.access import Request, allow, typed
from judge.web.views.editing import find_copy
from judge.web.views.forms import saved_upload, send_change
from judge.web.views.teacher import download

_ARCHIVED = "archived term"
"""In the session: the stamp of the last archive that this browser asked for."""


def first_page(request: Request) -> HttpResponse:
    all_served = served_to(request.person)
    edited = set(EditedFile.objects.values_list("name", flat=True))
    problems = list(FolderProblem.objects.order_by("name"))
    names = assignment_folders(settings.COURSE_FOLDER).keys() | edited
    unserved = names - {served.name for served in all_served}
    submitted = Mark.objects.filter(COUNTED, attempts__gt=0).values_list("served")
    context = {
        "teams": [team_of(served, request.person) for served in all_served],
        "edited": edited,
        "unserved": [WorkingCopy(name) for name in sorted(unserved)],
        "folder_problems": problems,
        "submitted": dict(submitted.annotate(Count("pk"))),
        "students": Person.objects.filter(counted()).count(),
        "class_code": people.class_code(Course.objects.get()),
    }
    return render(request, "course.html", context)


@allow("teacher")
def new_page(request: Request) -> HttpResponse:
    return _new_page(request, None)


def _new_page(request: Request, problem: Message | None) -> HttpResponse:
    form, is_single = request.POST, is_one_assignment(settings.COURSE_FOLDER)
    context = {
        "problem": Message("editing.one_assignment") if is_single else problem,
        "is_one_assignment": is_single,
        "name": form.get("name") or starting.free_name(),
        "source": form.get("source", "criteria"),
        "criteria": CRITERIA.values(),
        "chosen": form.getlist("criterion") or [DEFAULT_CRITERION.name],
        "language": form.get("language", current_language()),
        "languages": language_names(),
        "earlier": list(assignment_folders(settings.COURSE_FOLDER)),
    }
    return render(request, "editing/new.html", context, status=400 if problem else 200)


@allow("teacher", "POST")
def make_assignment(request: Request) -> HttpResponse:
    try:
        name = typed(request, "name")
        if EditedFile.objects.filter(name=name).exists():  # As when the form is sent twice.
            messages.success(request, str(Message("editing.draft_exists", name=name)))
        else:
            starting.begin(name, partial(_first_files, request))
            is_copy = request.POST.get("source") == "copy"
            times = Message("editing.copy_has_no_times") if is_copy else None
            messages.success(request, str(Message.joined(Message("editing.made"), times)))
    except (InputError, JudgeError) as error:
        return _new_page(request, error.message)
    return redirect("edit", name)


def _first_files(request: Request) -> starting.Files:
    form = request.POST
    source, language = form.get("source"), form.get("language", "")

    def written_by(write: Callable[[Path], object]) -> starting.Files:
        with speaking(language if language in languages() else current_language()):
            return starting.written_by(write)

    if source == "copy":
        return starting.copied_from(find_copy(form.get("earlier", "")))
    if source in ("zip", "own"):
        with saved_upload(request, source) as path:
            if source == "zip":
                return starting.unzipped(path.name, path.read_bytes())
            return written_by(lambda folder: create_with_own(folder, path))
    if source == "contest":
        return written_by(lambda folder: create(folder, []))
    if not (chosen := [each for key, each in CRITERIA.items() if key in form.getlist("criterion")]):
        raise InputError(Message("editing.no_criterion"))
    return written_by(lambda folder: create(folder, chosen))


@allow("teacher")
def term_page(request: Request) -> HttpResponse:
    waiting = set(Mark.objects.filter(COUNTED, is_final=False).values_list("served", flat=True))
    unfinished = [served for served in served_to(request.person) if served.pk in waiting]
    context = {
        "unfinished": [team_of(served, request.person) for served in unfinished],
        "students": Person.objects.filter(role="student").count(),
    }
    return render(request, "term.html", context)


@allow("teacher")
def term_archive(request: Request) -> FileResponse:
    file = tempfile.TemporaryFile(dir=settings.SERVER_DATA)  # noqa: SIM115 (the response closes it)
    request.session[_ARCHIVED] = term.write_archive(file)
    file.seek(0)
    return download(file, f"{settings.COURSE_FOLDER.name}-{timezone.now():%Y-%m-%d}.zip")


@allow("teacher", "POST", back="term")
def end_term(request: Request) -> HttpResponse:
    def finish(_: str) -> HttpResponse:
        if not term.scrub():
            raise InputError(Message("term.not_scrubbed"))
        messages.success(request, str(Message("term.ended")))
        return redirect("home")

    erase = partial(term.end, archived=request.session.get(_ARCHIVED))
    return send_change(request, erase, reverse("term"), then=finish)
