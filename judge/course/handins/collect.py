"""What grading still imports."""

from dataclasses import dataclass, field, replace
from typing import Any

from judge.course.handins.attempts import Attempt
from judge.course.handins.download import open_download
from judge.course.students import Student
from judge.submission.work import Work


@dataclass(frozen=True, kw_only=True)
class _Collected(Student):
    attempt: Attempt = field(compare=False)

    def read(self) -> Work:
        return replace(self.attempt.read(), late=self.attempt.late)


def collect(path: Any, **options: Any) -> list[Any]:
    handins = open_download(path, **options).handins
    return [_Collected(**vars(each.members[0]), attempt=each.attempts[-1]) for each in handins]
