"""The leaderboard. It takes seconds for a large class, so a process of its own works it out."""

import os
from dataclasses import replace
from typing import Any

from judge.course import contest
from judge.course.students import name_and_id
from judge.web.assignments import snapshot_of
from judge.web.models import COUNTED, Course, Leaderboard, Mark, Person, ServedAssignment
from judge.web.teams import Team

_NICENESS = 10
_ROWS_SHOWN = 100


def are_due(served: ServedAssignment) -> bool:
    current = Leaderboard.objects.filter(served=served, revision=served.revision)
    return bool(snapshot_of(served).assignment.leaderboard) and not current.exists()


def update(served: ServedAssignment) -> None:
    os.nice(_NICENESS)
    assignment = snapshot_of(served).assignment
    board = Leaderboard.objects.filter(served=served).first() or Leaderboard(served=served)
    if board.digest != served.digest:
        board.digest, board.references = served.digest, contest.reference_entries(assignment)
    board.revision = served.revision
    marks = Mark.objects.filter(COUNTED, served=served, counting__isnull=False)
    grades = marks.values_list("team", "grade")
    entries = contest.entries_of({team: grade for team, grade in grades if grade})
    secret = Course.objects.get().pseudonym_secret
    board.public, board.final = (
        contest.standings(
            assignment, entries, final, board.references, lambda key: contest.pseudonym(key, secret)
        )
        for final in (False, True)
    )
    board.save()


def shown_to(reader: Person, team: Team, wanted: str | None) -> dict[str, Any]:
    """The top, the references and the reader's own row. Only staff are told who is who."""
    assignment = team.assignment
    has_final = any(t.hidden and t.name in assignment.leaderboard for t in assignment.tests)
    may_see_final = has_final and (reader.is_staff or team.sees_hidden)
    wanted = wanted or ("final" if team.sees_hidden else "public")
    kind = "final" if may_see_final and wanted == "final" else "public"
    boards = Leaderboard.objects.filter(served=team.served, digest=team.served.digest)
    table, revision = boards.values_list(kind, "revision").first() or (None, None)
    rows = [
        row
        for place, row in enumerate(table.rows if table else ())
        if place < _ROWS_SHOWN or row.key in (None, team.key)
    ]
    names: dict[str, list[str]] = {}
    teams = [row.key for row in rows if reader.is_staff]
    members = Mark.objects.filter(COUNTED, served=team.served, team__in=teams)
    for key, student in members.values_list("team", "person__student"):
        names.setdefault(key, []).append(name_and_id(student))
    if table and reader.is_staff:
        table = replace(table, withheld=())
    unfinished = Mark.objects.filter(COUNTED, served=team.served, is_final=False)
    return {
        "table": table,
        "is_incomplete": kind == "final" and unfinished.exists(),
        "is_stale": revision != team.served.revision,
        "rows": rows,
        "names": names,
        "kind": kind,
        "has_final": has_final,
        "may_see_final": may_see_final,
        "pseudonym": contest.pseudonym(team.key, Course.objects.get().pseudonym_secret),
    }
