"""Reading the record of changes."""

from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from judge.course.assignment.deadline import Deadline, course_clock
from judge.web.assignments import snapshot_of
from judge.web.models import GradeChange, HistoryEntry, Person, ServedAssignment
from judge.web.views.access import Request, allow
from judge.web.views.paging import page_of


@allow("staff")
def history(request: Request) -> HttpResponse:
    return render(request, "history.html", {"page": page_of(request, entries_of(None))})


@allow("staff")
def entry_page(request: Request, entry: int) -> HttpResponse:
    """Lost grades come first, then falls from the largest."""
    found = get_object_or_404(HistoryEntry, pk=entry)
    rise = Coalesce(F("after"), -1e9) - Coalesce(F("before"), 0.0)
    moves = found.gradechange_set.select_related("person", "served").order_by(rise, "pk")
    return render(request, "history_entry.html", {"entry": found, "page": page_of(request, moves)})


@allow("teacher", "POST")
def mark_as_seen(request: Request, entry: int) -> HttpResponse:
    HistoryEntry.objects.filter(pk=entry).update(needs_attention=False)
    return redirect("history")


def history_clock() -> Deadline:
    listed = ServedAssignment.objects.filter(is_listed=True).order_by("pk")
    return course_clock([snapshot_of(served).assignment.deadline for served in listed])


def first_undecided() -> HistoryEntry | None:
    return HistoryEntry.objects.filter(needs_attention=True).only("what").first()


def entries_of(served: ServedAssignment | None) -> QuerySet[HistoryEntry]:
    """The newest first, each with how many grades it moved."""
    entries = HistoryEntry.objects.select_related("served").defer("details", "alerts")
    if served:
        moved_here = GradeChange.objects.filter(served=served, entry__isnull=False)
        entries = entries.filter(Q(served=served) | Q(pk__in=moved_here.values("entry")))
    return entries.annotate(moved=Count("gradechange")).order_by("-pk")


def record_of(
    served: ServedAssignment, person: Person
) -> list[tuple[HistoryEntry | None, GradeChange | None]]:
    """Each move of their grade, and each other change that was about them. The newest first."""
    moves = list(
        person.gradechange_set.filter(served=served).select_related("entry").defer("entry__details")
    )
    entries = person.historyentry_set.filter(Q(served=served) | Q(served=None)).defer("details")
    with_moves = {move.entry_id for move in moves}
    dated = [(move.at, move.entry, move) for move in moves]
    others = [(entry.at, entry, None) for entry in entries if entry.pk not in with_moves]
    return [row[1:] for row in sorted([*dated, *others], key=lambda row: row[0], reverse=True)]
