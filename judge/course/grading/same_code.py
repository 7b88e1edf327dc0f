"""Each student's graded code, and which hand-ins are the same but for comments, layout and names.

There is no score of similarity: on answers of ten lines, those flag honest textbook spellings.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from judge.course.assignment import Assignment
from judge.course.assignment.model import digest
from judge.course.grades import Grade, SameCode
from judge.course.grading.batch import Batch
from judge.course.grading.store import Store
from judge.course.handins import Handin, Student
from judge.messages import Message
from judge.runner.code_text import code_keys, readable_files
from judge.submission.source import Submission
from judge.submission.work import read_work
from judge.support.bundled import SUBMISSIONS

_HELD_BYTES = 16 << 20
"""Hand-ins are read in batches of this size, since each call of `code_keys` starts a process."""


@dataclass(frozen=True)
class GradedCode:
    files: dict[str, str]
    """The text of each file that counts."""
    keys: tuple[str | None, ...]
    """One for each function that is compared. None for one that is missing or unwritten."""


def graded_files(submissions: Sequence[Submission]) -> dict[str, str]:
    distinct = {(each.name, each.sha256): each for each in submissions}.values()
    return {name: text for each in distinct for name, text in readable_files(each).items()}


class ClassCode:
    """Kept in the store, so that a regrade need not read the hand-ins again."""

    def __init__(
        self,
        assignment: Assignment,
        store: Store,
        handins: Sequence[Handin],
        grades: Mapping[Student, Grade],
    ) -> None:
        self._assignment, self._store = assignment, store
        self._handins = [handin for handin in handins if grades[handin.members[0]].file]
        self._places = {grade.key: self._place(grade) for grade in grades.values() if grade.file}
        """Where in the store each student's code is."""
        self._store_the_new(grades)

    def files_of(self, student_key: str) -> dict[str, str]:
        return self._code_of(student_key).files

    def same_code(self) -> tuple[SameCode, ...]:
        groups: dict[tuple[str | None, ...], list[Handin]] = defaultdict(list)
        for handin in self._handins:
            groups[self._code_of(handin.members[0].key).keys].append(handin)
        originals, found = self._originals(), []
        in_part: dict[Message, tuple[str, ...]] = defaultdict(tuple)
        for keys, group in groups.items():
            students = tuple(member.key for handin in group for member in handin.members)
            original = next((originals[key] for key in keys if key in originals), None)
            if original and any(originals.get(key) != original for key in keys):
                in_part[original] += students
                original = None
            if original or (len(group) > 1 and any(keys)):
                found.append(SameCode(students, original))
        found += (SameCode(keys, original, in_part=True) for original, keys in in_part.items())
        return tuple(sorted(found, key=lambda same: -len(same.keys)))

    def _place(self, grade: Grade) -> str:
        return digest(self._store.judge_digest, grade.file, grade.sha256, *self._assignment.parts)

    def _store_the_new(self, grades: Mapping[Student, Grade]) -> None:
        batch = Batch(self._assignment, self._store)
        held: dict[str, list[Submission]] = {}
        size = 0
        for handin in self._handins:
            grade = grades[handin.members[0]]
            if not self._store.get(place := self._places[grade.key], GradedCode):
                held[place] = batch.graded_submissions(handin, grade)
                size += sum(len(data) for each in held[place] for data in each.files.values())
            if size > _HELD_BYTES:
                self._store.put(_describe(held))
                held, size = {}, 0
        self._store.put(_describe(held))

    def _code_of(self, student_key: str) -> GradedCode:
        return self._store.get(self._places.get(student_key, ""), GradedCode) or GradedCode({}, ())

    def _originals(self) -> dict[str | None, Message]:
        names, answers = zip(*_known_answers(self._assignment), strict=True)
        inputs = [(each.sha256, each.function) for each in answers]
        keys = self._store.worked_out(inputs, list[str | None], lambda: code_keys(answers))
        return _by_key(keys, names)


def originals_of(assignment: Assignment, works: Sequence[list[Submission]]) -> list[Message | None]:
    """For each piece of work, the known answer that one of its functions is the same as, if any."""
    names, answers = zip(*_known_answers(assignment), strict=True)
    compared = list(map(_compared, works))
    keys = iter(code_keys([*answers, *chain(*compared)]))
    originals = _by_key(list(islice(keys, len(answers))), names)
    found = ([originals.get(key) for key in islice(keys, len(parts))] for parts in compared)
    return [next(filter(None, each), None) for each in found]


def _known_answers(assignment: Assignment) -> list[tuple[Message, Submission]]:
    """Those that come with the judge, and then the teacher's, each with its name."""
    answers = [
        (Message("grading.shipped_answer", file=path.relative_to(SUBMISSIONS).as_posix()), path)
        for path in sorted(SUBMISSIONS.rglob("*.py"))
    ]
    named = [(name, read_work(path).candidates()[0]) for name, path in answers]
    if solution := assignment.files.get("solution"):
        work, name = read_work(solution), Message("grading.reference_solution")
        named += [(name, work.candidates(each)[0]) for each in assignment.parts]
    return named


def _by_key(keys: Sequence[str | None], names: Sequence[Message]) -> dict[str | None, Message]:
    pairs = [(key, name) for key, name in zip(keys, names, strict=True) if key]
    return dict(reversed(pairs))  # Students can find a shipped answer, so that name wins.


def _describe(held: Mapping[str, list[Submission]]) -> dict[str, GradedCode]:
    compared = {key: _compared(submissions) for key, submissions in held.items()}
    keys = iter(code_keys([each for parts in compared.values() for each in parts]) if held else ())
    return {
        key: GradedCode(graded_files(held[key]), tuple(islice(keys, len(parts))))
        for key, parts in compared.items()
    }


def _compared(submissions: list[Submission]) -> list[Submission]:
    """An impurity is three lines, which most of a class would share."""
    return [each for each in submissions if not each.function.takes_labels] or submissions
