"""Whether a submission ranks the splits of a node as a criterion does, and if not, why."""

import os

from judge.checking.check_result import Check
from judge.checking.criteria import CRITERIA
from judge.diagnosis.result import judges_fault
from judge.runner.limits import Limits
from judge.runner.runners import Source, open_runner
from judge.support.errors import InputError

__all__ = ["Check", "check"]

MAX_CLASSES = MAX_GROUPS = 32


def check(
    submission: Source,
    criterion: str | Source | None = None,
    *,
    values: bool = False,
    classes: int = 2,
    groups: int = 2,
    limits: Limits | None = None,
) -> Check:
    """`criterion` is a name in `CRITERIA`, a reference submission, or None for any known one.

    With `values`, the scores themselves must be the criterion's. Nodes have up to `classes`
    classes and are split into up to `groups` groups. A submission that fails gives a result with
    its verdict; bad options, or a reference that fails, raise `InputError`.
    """
    for option, count, most in (("classes", classes, MAX_CLASSES), ("groups", groups, MAX_GROUPS)):
        if not 2 <= count <= most:
            raise InputError(f"--{option} must be from 2 to {most}")
    if isinstance(criterion, str):
        criterion = _name_or_path(criterion)

    with open_runner(submission, limits) as runner:
        runner.warm_up()  # First, so that it starts up while numpy loads.
        from judge.checking.examination import Examination

        result = Check(runner.name, values=values, classes=classes, groups=groups)
        result.submission_sha256 = runner.sha256
        try:
            Examination(runner, criterion, result).run()
        except InputError:
            raise
        except Exception as error:
            result.fault = judges_fault(error)
        return result


def _name_or_path(text: str) -> str:
    if (name := text.lower().replace("-", "_")) in CRITERIA:
        return name
    if os.path.exists(text):  # noqa: PTH110 (`Path.exists` raises for a name that is too long)
        return text
    raise InputError(f"{text} is not a file, nor one of the criteria: {', '.join(CRITERIA)}")
