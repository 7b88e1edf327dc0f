"""`results.json`: the whole record of a graded class, written and read back."""

import json
from dataclasses import asdict, fields
from typing import Any, TypeVar

from judge import __version__
from judge.course.grades import Grade, Heading, Outcome, Override, Results, Score
from judge.verdicts import Verdict

FORMAT = 1

Record = TypeVar("Record", Grade, Heading, Outcome, Results)


def results_text(results: Results) -> str:
    document = {
        "format": FORMAT,
        "judge_version": __version__,
        "title": results.title,
        "max_points": results.max_points,
        "confinement": results.confinement,
        "leaderboard": results.leaderboard,
        "fingerprints": results.fingerprints,
        "tests": [asdict(test) for test in results.tests],
    }
    # A line to a student reads well in a diff, and takes a fraction of the memory of `indent`.
    students = ",\n".join(json.dumps(_student(grade)) for grade in results.grades)
    return f'{json.dumps(document).removesuffix("}")}, "students": [\n{students}\n]}}\n'


def read_results(data: bytes) -> Results:
    """Raises ValueError, with words that follow the file's name."""
    try:
        document = json.loads(data)
        if document["format"] <= FORMAT:
            tests = tuple(_record(Heading, test) for test in document["tests"])
            grades = tuple(_grade(student, tests) for student in document["students"])
            return _record(Results, document, tests=tests, grades=grades)
    except (ValueError, LookupError, TypeError):
        raise ValueError("is damaged, or was not written by judge grade") from None
    raise ValueError("was written by a later split-judge than this")


def read_outcome(record: dict[str, Any]) -> Outcome:
    return _record(Outcome, record, verdict=record["verdict"] and Verdict(record["verdict"]))


def _student(grade: Grade) -> dict[str, Any]:
    record = {"student": grade.student, "points": grade.points, "max_points": grade.max_points}
    rest = {name: value for name, value in vars(grade).items() if name != "scores"}
    tests = [
        {"name": each.test.name, "points": each.points, "waits_for": each.waits_for}
        | vars(each.outcome)
        for each in grade.scores
    ]
    override = grade.override and asdict(grade.override)
    return record | rest | {"override": override, "reason": grade.reason, "tests": tests}


def _grade(student: dict[str, Any], tests: tuple[Heading, ...]) -> Grade:
    scores = tuple(
        Score(test, each["points"], read_outcome(each), tuple(each["waits_for"]))
        for test, each in zip(tests, student["tests"], strict=True)
    )
    return _record(
        Grade,
        student,
        verdict=Verdict(student["verdict"]),
        scores=scores,
        notes=tuple(student["notes"]),
        flags=tuple(student["flags"]),
        override=student["override"] and Override(**student["override"]),
    )


def _record(kind: type[Record], found: dict[str, Any], **converted: Any) -> Record:
    known = {field.name: found[field.name] for field in fields(kind) if field.name in found}
    return kind(**known | converted)
