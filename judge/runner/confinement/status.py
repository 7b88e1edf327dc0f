"""What confinement this machine gives, and what it leaves open."""

import stat
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from judge.runner.confinement import FULL, UNPRIVILEGED_USER
from judge.runner.process import package_folders
from judge.runner.runners import open_runner
from judge.submission.source import Submission
from judge.support.bundled import PACKAGE
from judge.support.errors import JudgeError
from judge.verdicts import Failure


@cache
def available_confinement() -> str:
    """Start a worker and ask it."""
    empty = Submission("probe", "probe.py", {"probe.py": b"def calc_score(groups): return 0"})
    with open_runner(empty) as runner, runner.start() as session:
        try:
            session.score_groups([[[-1], [1]]])
        except Failure as failure:
            raise JudgeError(f"no submission can run here: {failure.fault.message}") from None
        return session.confinement


def exposed(paths: Iterable[Path], guards: str) -> list[Path]:
    """Those of these files and folders that a submission could read under these guards."""
    return [path for path in paths if path.exists() and _is_exposed(path.resolve(), guards)]


def _is_exposed(path: Path, guards: str) -> bool:
    packages = [Path(folder) for folder in package_folders()]
    if guards == FULL:
        return any(map(path.is_relative_to, packages)) and not path.is_relative_to(PACKAGE)
    if guards != UNPRIVILEGED_USER:
        return True
    # A worker can walk from the root, and from the folders that it imports from.
    starts = [Path(path.anchor), Path(sys.base_prefix).resolve(), *packages]
    is_open = path.stat().st_mode & (stat.S_IXOTH if path.is_dir() else stat.S_IROTH)
    return bool(is_open) and _highest_open(path) in map(_highest_open, starts)


def _highest_open(path: Path) -> Path:
    """How far up from here another user can walk."""
    while path != path.parent and path.parent.stat().st_mode & stat.S_IXOTH:
        path = path.parent
    return path
