"""The autograder's zip: two scripts, this package, and the assignment."""

import io
import json
import zipfile
from dataclasses import asdict
from importlib import metadata
from pathlib import Path

from judge.course.assignment import Assignment
from judge.course.assignment.copies import whole_copy
from judge.course.assignment.document import read_document
from judge.course.gradescope.autograder_results import Settings
from judge.support.bundled import DATASETS, PACKAGE, SUBMISSIONS

_SCRIPTS = ("setup.sh", "run_autograder")
_DISTRIBUTION = "split-judge"
_UNIX = 3


def autograder_zip(assignment: Assignment, settings: Settings) -> bytes:
    scripts = {name: Path(__file__).with_name(name).read_bytes() for name in _SCRIPTS}
    files = {
        # A checkout on Windows may have given the scripts line ends that Bash cannot read.
        **{name: script.replace(b"\r\n", b"\n") for name, script in scripts.items()},
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(assignment)).encode(),
        "settings.json": json.dumps(asdict(settings)).encode(),
        **{f"assignment/{name}": content for name, content in whole_copy(assignment).items()},
        **_tree(PACKAGE, "judge"),
        **_tree(DATASETS, "judge/datasets"),
        **_tree(SUBMISSIONS, "judge/submissions"),
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = _UNIX
            entry.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _tree(folder: Path, place: str) -> dict[str, bytes]:
    return {
        f"{place}/{path.relative_to(folder).as_posix()}": path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.parent.name != "__pycache__"
    }


def _requirements(assignment: Assignment) -> list[str]:
    """Not pinned: the teacher's versions may not exist for Gradescope's Python."""
    allowed = assignment.limits.imports or ()
    distributions = metadata.packages_distributions() if set(allowed) - {"numpy"} else {}
    return _dependencies() + [distributions.get(name, [name])[0] for name in allowed]


def _dependencies() -> list[str]:
    if DATASETS.parent != PACKAGE:  # A checkout, whose installed metadata may be stale.
        return list(read_document(PACKAGE.parent / "pyproject.toml")["project"]["dependencies"])
    return [line for line in metadata.requires(_DISTRIBUTION) or () if "extra ==" not in line]
