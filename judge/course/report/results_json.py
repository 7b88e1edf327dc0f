"""`results.json`: the whole record of a graded class, written and read back."""

import json
from dataclasses import replace
from typing import Any

import msgspec

from judge import __version__
from judge.course.grades import Grade, Results

FORMAT = 1


def results_text(results: Results) -> str:
    head = {"format": FORMAT, "judge_version": __version__, "max_points": results.max_points}
    head |= msgspec.to_builtins(replace(results, grades=()))
    del head["grades"]
    # A line to a student reads well in a diff, and takes a fraction of the memory of `indent`.
    students = ",\n".join(json.dumps(_student(grade)) for grade in results.grades)
    return f'{json.dumps(head).removesuffix("}")}, "students": [\n{students}\n]}}\n'


def read_results(data: bytes) -> Results:
    """Raises ValueError, with words that follow the file's name."""
    try:
        document = json.loads(data)
        if document["format"] <= FORMAT:
            for student in document["students"]:
                tests = zip(document["tests"], student["tests"], strict=True)
                student["scores"] = [each | {"test": test, "outcome": each} for test, each in tests]
            return msgspec.convert(document | {"grades": document["students"]}, Results)
    except (ValueError, LookupError, TypeError, RecursionError, msgspec.ValidationError):
        raise ValueError("is damaged, or was not written by judge grade") from None
    raise ValueError("was written by a later split-judge than this")


def _student(grade: Grade) -> dict[str, Any]:
    record = msgspec.to_builtins(grade)
    tests = [
        {"name": each["test"]["name"], "points": each["points"], "waits_for": each["waits_for"]}
        | each["outcome"]
        for each in record.pop("scores")
    ]
    head = {"student": grade.student, "points": grade.points, "max_points": grade.max_points}
    tail = {"before_penalty": grade.before_penalty, "reason": grade.reason, "tests": tests}
    return {**head, **record, **tail}
